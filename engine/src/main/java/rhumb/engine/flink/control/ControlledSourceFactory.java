package rhumb.engine.flink.control;

import static java.util.Objects.requireNonNull;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import rhumb.core.event.Event;

/** Makes Flink's own operator and coordinator of a source, and tells that copy of the source where it runs. */
final class ControlledSourceFactory extends SourceOperatorFactory<Event> {
    private static final long serialVersionUID = 1;

    private final ControlledSource<?, ?> source;

    ControlledSourceFactory(ControlledSource<?, ?> source) {
        super(source, WatermarkStrategy.noWatermarks());
        this.source = source;
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals") // Flink's signature
    public <T extends StreamOperator<Event>> T createStreamOperator(StreamOperatorParameters<Event> parameters) {
        source.runIn(parameters.getContainingTask());
        return super.createStreamOperator(parameters);
    }

    @Override
    public OperatorCoordinator.Provider getCoordinatorProvider(String operatorName, OperatorID operator) {
        return new Provider(super.getCoordinatorProvider(operatorName, operator), source);
    }

    private record Provider(OperatorCoordinator.Provider flinks, ControlledSource<?, ?> source)
            implements OperatorCoordinator.Provider {
        @Override
        public OperatorID getOperatorId() {
            return flinks.getOperatorId();
        }

        @Override
        public OperatorCoordinator create(OperatorCoordinator.Context context) throws Exception {
            // The store is the job's own. As a periodic one, a checkpoint cannot follow the savepoint of a stop.
            JobBoard board = (JobBoard) context.getCoordinatorStore()
                    .compute(
                            JobBoard.class,
                            (key, made) -> made != null
                                    ? made
                                    : new JobBoard(
                                            () -> requireNonNull(context.getCheckpointCoordinator())
                                                    .triggerCheckpoint(/* isPeriodic= */ true),
                                            System::nanoTime));
            SourceProgress progress = board.add(source.role(), context::currentParallelism);
            source.reportTo(progress);
            return new ControlCoordinator(flinks.create(context), board, progress);
        }
    }
}
