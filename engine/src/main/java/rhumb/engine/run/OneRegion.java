package rhumb.engine.run;

import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamGraphGenerator;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamFilter;
import org.apache.flink.util.OutputTag;

/**
 * Makes all subtasks of a job go back to a checkpoint together, as a source's must: they share one order of changes. A
 * cluster ignores a job's failover strategy, and by default restarts only the tasks that are connected to the one that
 * failed. So every subtask of every source gets a channel to one task, over which no row goes.
 */
final class OneRegion {
    private static final String NAME = "Restart together";

    private OneRegion() {}

    static StreamGraph of(StreamGraph graph) {
        List<Integer> sources = List.copyOf(graph.getSourceIDs());
        if (sources.size() == 1 && graph.getStreamNode(sources.get(0)).getParallelism() == 1) {
            return graph;
        }
        int knot = Transformation.getNewNodeId();
        graph.addOperator(
                knot,
                StreamGraphGenerator.DEFAULT_SLOT_SHARING_GROUP,
                null,
                SimpleOperatorFactory.of(new StreamFilter<String>(row -> false)),
                Types.STRING,
                Types.STRING,
                NAME);
        graph.setParallelism(knot, 1, true);
        graph.setMaxParallelism(knot, 1);
        graph.setTransformationUID(knot, NAME);
        for (int source : sources) {
            int unused = Transformation.getNewNodeId();
            graph.addVirtualSideOutputNode(source, unused, new OutputTag<>(NAME, Types.STRING));
            graph.addEdge(unused, knot, 0);
        }
        return graph;
    }
}
