package rhumb.engine.flink.control;

import java.util.stream.Stream;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.operators.sink.CommitterOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import rhumb.spi.SinkStatus;

/** Makes Flink's own writer or committer of a sink, with the {@link SinkStatus} that it registers reported. */
final class ControlledSinkFactory extends AbstractStreamOperatorFactory<CommittableMessage<Object>>
        implements OneInputStreamOperatorFactory<Object, CommittableMessage<Object>> {
    private static final long serialVersionUID = 1;

    enum Part {
        WRITER,
        COMMITTER
    }

    private final Sink<?> sink;
    private final Part part;
    private final JobControl control;

    ControlledSinkFactory(Sink<?> sink, Part part, JobControl control) {
        this.sink = sink;
        this.part = part;
        this.control = control;
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals") // Flink's signature
    public <T extends StreamOperator<CommittableMessage<Object>>> T createStreamOperator(
            StreamOperatorParameters<CommittableMessage<Object>> parameters) {
        // These are what Flink's two operators ask a sink about.
        Class<?>[] interfaces = Stream.of(
                        Sink.class,
                        SupportsWriterState.class,
                        SupportsCommitter.class,
                        SupportsPostCommitTopology.class)
                .filter(type -> type.isInstance(sink))
                .toArray(Class<?>[]::new);
        var flinks = flinksFor(StatusCarrier.of(
                        status -> control.report(status, parameters.getContainingTask(), parameters.getStreamConfig()))
                .into(sink, interfaces));
        flinks.setProcessingTimeService(processingTimeService);
        flinks.setMailboxExecutor(parameters.getMailboxExecutor());
        return flinks.createStreamOperator(parameters);
    }

    @Override
    @SuppressWarnings("rawtypes") // Flink's signature
    public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader classLoader) {
        return flinksFor(sink).getStreamOperatorClass(classLoader);
    }

    @SuppressWarnings("unchecked")
    private AbstractStreamOperatorFactory<CommittableMessage<Object>> flinksFor(Sink<?> made) {
        return part == Part.WRITER
                ? new SinkWriterOperatorFactory<>(made)
                : new CommitterOperatorFactory<>(
                        (SupportsCommitter<Object>) made, /* isBatchMode= */ false, /* isCheckpointingEnabled= */ true);
    }
}
