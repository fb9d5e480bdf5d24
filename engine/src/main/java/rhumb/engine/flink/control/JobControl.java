package rhumb.engine.flink.control;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.graph.StreamingJobGraphGenerator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.CommitterOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import rhumb.engine.flink.control.ControlledSinkFactory.Part;
import rhumb.spi.SinkStatus;

/** Puts a job's graph under its {@link JobBoard}. It adds no operator and changes no id, so checkpoints do not know of it. */
public final class JobControl implements Serializable {
    private static final long serialVersionUID = 1;

    private final OperatorID coordinator;

    /** Takes the uid of any of the job's sources. */
    public JobControl(String source) {
        coordinator = StreamingJobGraphGenerator.generateOperatorID(source);
    }

    /** Flink's API has no say in how a source's or a sink's operators are made, so their factories are replaced. */
    public StreamGraph install(StreamGraph graph, Map<String, ControlledSource<?, ?>> sourcesByUid) {
        Map<StreamNode, StreamOperatorFactory<?>> factories = new HashMap<>();
        for (StreamNode node : graph.getStreamNodes()) {
            if (graph.getSourceIDs().contains(node.getId())) {
                ControlledSource<?, ?> source = requireNonNull(sourcesByUid.get(node.getTransformationUID()));
                factories.put(node, new ControlledSourceFactory(source));
            } else if (node.getOperatorFactory() instanceof SinkWriterOperatorFactory) {
                factories.put(node, new ControlledSinkFactory(sinkOf(graph, node), Part.WRITER, this));
            } else if (node.getOperatorFactory() instanceof CommitterOperatorFactory) {
                factories.put(node, new ControlledSinkFactory(sinkOf(graph, node), Part.COMMITTER, this));
            }
        }
        factories.forEach((node, factory) -> {
            factory.setChainingStrategy(
                    requireNonNull(node.getOperatorFactory()).getChainingStrategy());
            node.setOperatorFactory(factory);
        });
        return graph;
    }

    private static Sink<?> sinkOf(StreamGraph graph, StreamNode node) {
        return node.getOperatorFactory() instanceof SinkWriterOperatorFactory<?, ?> writer
                ? writer.getSink()
                : sinkOf(graph, graph.getSourceVertex(node.getInEdges().get(0)));
    }

    /** Reports an operator's lag for as long as its task lives. */
    public void report(SinkStatus status, StreamTask<?, ?> task, StreamConfig operator) {
        String name = operator.getOperatorID() + " " + task.getIndexInSubtaskGroup();
        TaskReporter reporter = new TaskReporter(task, coordinator);
        reporter.start(
                () -> new TaskReport.OfSink(name, status.lagMillis(), false),
                () -> reporter.sendNow(() -> new TaskReport.OfSink(name, 0, true)));
    }
}
