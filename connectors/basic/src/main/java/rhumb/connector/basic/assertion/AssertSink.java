package rhumb.connector.basic.assertion;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Delivery;
import rhumb.spi.TableSink;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Options;
import rhumb.spi.sink.PerSchema;

/** Checks each row's values as it passes, and the counts when the run has ended. */
record AssertSink(Options rules, List<CatalogTable> tables) implements TableSink, Sink<Event> {
    /** The rules for every table, then the table's own. */
    List<Options> rulesFor(TableId table) {
        return Stream.concat(
                        Stream.of(rules),
                        rules.get(AssertOptions.TABLES).stream()
                                .filter(own -> own.get(AssertOptions.TABLE_PATH).equals(table.toString())))
                .toList();
    }

    List<ValueRule> valueRules(CatalogTable table) {
        return rulesFor(table.name()).stream()
                .flatMap(block -> block.get(AssertOptions.FIELD_RULES).stream())
                .flatMap(field -> ValueRule.of(field, table).stream())
                .toList();
    }

    @Override
    public Delivery delivery() {
        return Delivery.APPEND;
    }

    @Override
    public boolean judgesRun() {
        return true;
    }

    @Override
    public void judgeRun(Map<TableId, Long> rowsByTable) {
        judge(
                rules,
                "the sink",
                rowsByTable.values().stream().mapToLong(Long::longValue).sum());
        Map<TableId, TableId> names = new HashMap<>();
        tables.forEach(table -> names.put(table.id(), table.name()));
        Map<TableId, Long> rowsByName = new LinkedHashMap<>();
        rowsByTable.forEach((table, rows) -> rowsByName.merge(names.getOrDefault(table, table), rows, Long::sum));
        rowsByName.forEach(
                (table, rows) -> rulesFor(table).stream().skip(1).forEach(own -> judge(own, table.toString(), rows)));
    }

    private static void judge(Options block, String what, long rows) {
        for (Options rule : block.get(AssertOptions.ROW_RULES)) {
            AssertOptions.RowRule kind = rule.get(AssertOptions.ROW_RULE);
            long bound = rule.get(AssertOptions.ROW_BOUND);
            if (kind == AssertOptions.RowRule.MIN_ROW ? rows < bound : rows > bound) {
                throw new JobException(
                        rule.location(),
                        "Assert failed: " + what + " got " + rows + " rows in this run, and " + kind + " is " + bound
                                + ".");
            }
        }
    }

    @Override
    public Sink<Event> createFlinkSink() {
        return this;
    }

    @Override
    public SinkWriter<Event> createWriter(WriterInitContext context) {
        PerSchema<List<ValueRule>> compiled = new PerSchema<>(this::valueRules);
        return new SinkWriter<>() {
            @Override
            public void write(Event event, Context unused) {
                if (event instanceof Row row) {
                    compiled.get(row.table()).forEach(rule -> rule.check(row));
                }
            }

            @Override
            public void flush(boolean endOfInput) {}

            @Override
            public void close() {}
        };
    }
}
