package rhumb.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.CatalogTableJson;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.ArrayType;
import rhumb.core.type.DataType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RowType;
import rhumb.engine.flink.SavedSplits;
import rhumb.engine.plan.Edge;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedLookup;
import rhumb.engine.plan.PlannedSink;
import rhumb.engine.plan.PlannedSource;
import rhumb.engine.plan.Producer;
import rhumb.engine.plan.Step;
import rhumb.engine.state.Start;
import rhumb.spi.Delivery;
import rhumb.spi.Target;
import rhumb.spi.error.Figures;

/** A plan for a person, and for a program. Neither shows an option's value, so neither can show a secret. */
record PlanReport(Plan plan, Start start, boolean untilCaughtUp) {
    String text() {
        List<String> lines = new ArrayList<>();
        lines.add("job " + plan.name() + ": " + plan.mode() + (untilCaughtUp ? " until caught up" : "") + ", "
                + start.checkpoint()
                        .map(checkpoint -> "resumes from " + checkpoint)
                        .orElse("first start"));
        for (Producer producer : plan.producers()) {
            String kind = producer instanceof PlannedLookup lookup
                    ? lookup.join().type() + " join on " + lookup.join().condition()
                    : producer.changes().insertsOnly() ? "inserts" : "changelog";
            lines.add(heading(producer.step()) + ", " + kind);
            producer.edges().forEach(edge -> lines.add(line(edge)));
            if (producer instanceof PlannedLookup) {
                lines.add("  its gate holds " + producer.origin().step().name());
            }
            for (CatalogTable table : producer.tables()) {
                lines.addAll(lines(table));
                List<String> queries = queries(producer, table);
                if (!queries.isEmpty()) {
                    lines.add("  " + table.id() + " is made by these queries, each for many documents at once");
                    queries.forEach(line -> lines.add("    " + line));
                }
            }
        }
        for (PlannedSink sink : plan.sinks()) {
            lines.add(heading(sink.step())
                    + (sink.sink().delivery() == Delivery.KEYED ? ", writes by key" : ", appends"));
            sink.edges().forEach(edge -> lines.add(line(edge)));
            for (Target target : sink.sink().targets()) {
                target.tables().forEach(table -> lines.add("  " + table + " -> " + target.describe()));
            }
        }
        List<String> costs = costsOfResuming();
        if (!costs.isEmpty()) {
            lines.add("\nat the next start");
            costs.forEach(line -> lines.add("  " + line));
        }
        return String.join("\n", lines);
    }

    private List<String> costsOfResuming() {
        List<TableId> redefined = redefined();
        Map<String, Long> rows = rowsToRead(redefined);
        UnaryOperator<String> cost = table ->
                rows.containsKey(table) ? ": about " + Figures.rows(requireNonNull(rows.get(table))) + " to read" : "";
        List<String> lines = new ArrayList<>();
        start.gainedTables(plan).forEach(table -> lines.add(table + " joins the job" + cost.apply(table.toString())));
        resyncs()
                .forEach(table ->
                        lines.add(table + " is resynced, since its transform has changed" + cost.apply(table)));
        redefined.forEach(table ->
                lines.add(table + " is resynced, since its definition has changed" + cost.apply(table.toString())));
        rewrittenTargets()
                .forEach(target ->
                        lines.add(target + " is rewritten in place, so that the sink's edit holds for all its rows"));
        return lines;
    }

    ObjectNode json() {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("job", plan.name())
                .put("mode", plan.mode().name())
                .put("untilCaughtUp", untilCaughtUp)
                .put("resumesFrom", start.checkpoint().map(Object::toString).orElse(null));
        start.gainedTables(plan).stream().map(TableId::toString).forEach(json.putArray("gainedTables")::add);
        List<TableId> redefined = redefined();
        Stream.concat(resyncs().stream(), redefined.stream().map(TableId::toString))
                .distinct()
                .forEach(json.putArray("resyncedTables")::add);
        rowsToRead(redefined).forEach(json.putObject("rowsToRead")::put);
        rewrittenTargets().forEach(json.putArray("rewrittenTargets")::add);
        ArrayNode steps = json.putArray("steps");
        for (Producer producer : plan.producers()) {
            ObjectNode step = add(producer.step(), steps);
            if (producer instanceof PlannedLookup lookup) {
                step.put("uid", lookup.join().uid())
                        .put("joinType", lookup.join().type().name())
                        .put("condition", lookup.join().condition())
                        .put("gatedSource", lookup.origin().step().id());
            }
            ArrayNode kinds = step.putArray("rowKinds");
            producer.changes().rowKinds().stream().sorted().forEach(kind -> kinds.add(kind.name()));
            step.putArray("tables")
                    .addAll(producer.tables().stream()
                            .map(table -> json(producer, table))
                            .toList());
        }
        for (PlannedSink sink : plan.sinks()) {
            ArrayNode targets = add(sink.step(), steps)
                    .put("delivery", sink.sink().delivery().name())
                    .putArray("targets");
            for (Target target : sink.sink().targets()) {
                for (TableId table : target.tables()) {
                    targets.addObject().put("table", table.toString()).put("target", target.describe());
                }
            }
        }
        ArrayNode edges = json.putArray("edges");
        plan.edges()
                .forEach(edge -> edges.addObject()
                        .put("from", edge.from().step().id())
                        .put("to", edge.to().id())
                        .put("port", edge.port())
                        .put("exchange", edge.exchange().name()));
        return json;
    }

    /** The sources' estimates for the tables that a resume gains or resyncs. */
    private Map<String, Long> rowsToRead(List<TableId> redefined) {
        Set<TableId> read = new HashSet<>(start.gainedTables(plan));
        read.addAll(redefined);
        start.edited().forEach(edit -> read.add(edit.table()));
        Map<String, Long> rows = new TreeMap<>();
        for (PlannedSource source : plan.sources()) {
            List<TableId> own = source.tables().stream()
                    .map(CatalogTable::id)
                    .filter(read::contains)
                    .toList();
            if (!own.isEmpty()) {
                source.step()
                        .call(() -> source.source().estimatedRows(own))
                        .forEach((table, count) -> rows.merge(table.toString(), count, Long::sum));
            }
        }
        return rows;
    }

    private List<String> resyncs() {
        return start.edited().stream()
                .map(edit -> edit.table().toString())
                .distinct()
                .toList();
    }

    private List<TableId> redefined() {
        return start.checkpoint().stream()
                .flatMap(checkpoint -> plan.sources().stream()
                        .flatMap(source -> SavedSplits.redefinedTables(plan, source, checkpoint).stream()))
                .toList();
    }

    private List<String> rewrittenTargets() {
        return plan.sinks().stream()
                .flatMap(sink -> sink.sink().targets().stream())
                .filter(Target::rewritesRowsToResume)
                .map(Target::describe)
                .toList();
    }

    private static String line(Edge edge) {
        return "  reads " + edge.from().step().name() + ", exchange " + edge.exchange() + ", port " + edge.port();
    }

    private static List<String> queries(Producer producer, CatalogTable table) {
        return producer instanceof PlannedSource source
                ? source.step().call(() -> source.source().explain(table.id()))
                : List.of();
    }

    private static ObjectNode json(Producer producer, CatalogTable table) {
        ObjectNode json =
                JsonNodeFactory.instance.objectNode().put("id", table.id().toString());
        table.primaryKeyColumns().forEach(json.putArray("primaryKey")::add);
        queries(producer, table)
                .forEach(line -> json.withArrayProperty("explanation").add(line));
        return json.setAll(CatalogTableJson.toTree(table));
    }

    private static ObjectNode add(Step step, ArrayNode steps) {
        return steps.addObject()
                .put("id", step.id())
                .put("role", step.role())
                .put("connector", step.connector())
                .put("parallelism", step.parallelism());
    }

    private static String heading(Step step) {
        return "\n" + step.id() + ": parallelism " + step.parallelism();
    }

    private static List<String> lines(CatalogTable table) {
        List<String> lines = new ArrayList<>();
        lines.add("  table " + table.id() + (table.alias() == null ? "" : " as " + table.name())
                + table.primaryKey()
                        .map(key -> ", key (" + String.join(", ", key.columns()) + ")")
                        .orElse(", no key"));
        addColumns(table.columns(), "    ", lines);
        return lines;
    }

    /** A document's parts are laid out as a tree, since the type of one would fill many lines. */
    private static void addColumns(List<Column> columns, String indent, List<String> lines) {
        int width = columns.stream()
                .mapToInt(column -> column.name().length())
                .max()
                .orElse(0);
        for (Column column : columns) {
            String name = indent
                    + column.name()
                    + " ".repeat(width + 2 - column.name().length());
            DataType element = column.type() instanceof ArrayType array ? array.element() : column.type();
            if (element instanceof RowType && column.isNested()) {
                lines.add(name + (column.type() instanceof ArrayType ? "ARRAY<ROW>" : "ROW"));
                List<Column> fields = column.fields().stream()
                        .map(field -> field.withName(
                                field.name().substring(column.name().length() + 1)))
                        .toList();
                addColumns(fields, indent + "  ", lines);
                continue;
            }
            String kind = column.type() instanceof GeometryType geometry
                            && !geometry.equals(new GeometryType(GeometryKind.GEOMETRY))
                    ? " " + geometry
                    : "";
            lines.add(name
                    + column.sqlSpelling()
                    + kind
                    + (column.isJson() ? " JSON" : "")
                    + (column.nullable() ? "" : " NOT NULL"));
        }
    }
}
