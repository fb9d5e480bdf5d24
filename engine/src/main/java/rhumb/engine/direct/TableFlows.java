package rhumb.engine.direct;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import rhumb.core.table.CatalogTable;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSink;
import rhumb.engine.plan.PlannedSource;
import rhumb.engine.plan.PlannedTransform;
import rhumb.engine.plan.Producer;
import rhumb.spi.TableSource;

/** The way of every table that reaches a sink of a plan, or else why its rows can be had only from a running job. */
public record TableFlows(List<TableFlow> flows, List<Refusal> refusals) {
    /** The reason is a sentence without its capital. */
    public record Refusal(PlannedSink sink, CatalogTable table, String reason) {}

    private record Place(Producer producer, int position) {}

    /** Touches no server. */
    public static TableFlows of(Plan plan) {
        List<TableFlow> flows = new ArrayList<>();
        List<Refusal> refusals = new ArrayList<>();
        for (PlannedSink sink : plan.sinks()) {
            for (Producer input : sink.inputs()) {
                for (int position = 0; position < input.tables().size(); position++) {
                    trace(sink, input, position, flows, refusals);
                }
            }
        }
        return new TableFlows(List.copyOf(flows), List.copyOf(refusals));
    }

    private static void trace(
            PlannedSink sink, Producer input, int index, List<TableFlow> flows, List<Refusal> refusals) {
        CatalogTable table = input.tables().get(index);
        List<PlannedTransform> transforms = new ArrayList<>();
        Producer producer = input;
        int position = index;
        while (producer instanceof PlannedTransform transform) {
            transforms.add(0, transform);
            // A transform keeps its tables' ids and order, but in a plan with faults it lacks the tables that have one.
            long namesakes = transform.tables().subList(0, position).stream()
                    .filter(earlier -> earlier.id().equals(table.id()))
                    .count();
            Place place = transform.inputs().stream()
                    .flatMap(each -> IntStream.range(0, each.tables().size())
                            .filter(i -> each.tables().get(i).id().equals(table.id()))
                            .mapToObj(i -> new Place(each, i)))
                    .skip(namesakes)
                    .findFirst()
                    .orElseThrow();
            producer = place.producer();
            position = place.position();
        }
        if (!(producer instanceof PlannedSource source)) {
            refusals.add(new Refusal(
                    sink,
                    table,
                    "its rows come from lookup \"" + producer.step().label()
                            + "\", whose result depends on what the dimension held when each fact arrived."));
        } else if (source.source().can(TableSource.Ability.READ_ROWS)) {
            flows.add(new TableFlow(source, source.tables().get(position), transforms, table, sink));
        } else {
            refusals.add(new Refusal(
                    sink,
                    table,
                    "its rows come from " + source.step().connector()
                            + ", which cannot be asked for its present rows."));
        }
    }
}
