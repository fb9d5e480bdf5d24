package rhumb.engine.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.engine.direct.FlowReader;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.direct.TableFlows;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSink;
import rhumb.spi.disk.Chains;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.source.RowReceiver;

/** Reads the tables that a merge sends to one keyed target, and refuses them if a key is in two. */
public final class MergedKeys {
    private static final int ROWS_PER_STEP = 100_000;
    private static final String BY_SHARD =
            "\n  Make the shard a part of the key: before TableMerge, put Metadata { metadata_fields { Database = tenant, Table = shard }, primary_keys = [tenant, shard, %s] }, and have the sink use that key.";

    private MergedKeys() {}

    /** Reads only the merges that have a new table, which is one whose rows have yet to be sent. */
    public static void requireApart(Plan plan, Predicate<TableId> isNew) {
        // Sinks with the same inputs and keys need one reading.
        Map<List<?>, List<Input>> merges = new LinkedHashMap<>();
        for (PlannedSink sink : plan.sinks()) {
            mergesOf(sink).stream()
                    .filter(tables -> tables.stream().anyMatch(table -> isNew.test(table.id())))
                    .map(tables -> shardsOf(plan, sink, tables))
                    .forEach(shards -> merges.putIfAbsent(
                            shards.stream().map(Input::reading).toList(), shards));
        }
        merges.values().forEach(MergedKeys::compare);
    }

    /** The tables of each merge whose keys the sink needs to be apart. */
    static List<List<CatalogTable>> mergesOf(PlannedSink sink) {
        return sink.tables().stream()
                .filter(table -> table.whole().isPresent()
                        && !sink.sink().keyToKeepApart(table).isEmpty())
                .collect(Collectors.groupingBy(CatalogTable::whole, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(tables -> tables.size() > 1)
                .toList();
    }

    static List<String> keyOf(TableFlow flow) {
        return flow.sink().sink().keyToKeepApart(flow.table()).stream().sorted().toList();
    }

    static String collision(TableId one, TableId other, TableId whole, String key, List<String> columns) {
        return "cannot merge " + one + " and " + other + " into " + whole + ": both have a row with " + key
                + ", and one would overwrite the other." + BY_SHARD.formatted(String.join(", ", columns));
    }

    private static List<Input> shardsOf(Plan plan, PlannedSink sink, List<CatalogTable> tables) {
        TableFlows all = TableFlows.of(plan);
        for (TableFlows.Refusal refusal : all.refusals()) {
            if (refusal.sink().equals(sink) && tables.contains(refusal.table())) {
                throw new JobException(
                                "cannot tell whether the tables that are merged into "
                                        + refusal.table().name()
                                        + " have a key in common, and would overwrite each other. Of "
                                        + refusal.table().id()
                                        + ", " + refusal.reason()
                                        + "\n  If no key is in two of them, set disjoint_keys = true on this sink."
                                        + " Otherwise first make the shard a part of the key, with the Metadata transform and its primary_keys.")
                        .at(sink.step().location());
            }
        }
        return all.flows().stream()
                .filter(flow -> flow.sink().equals(sink) && tables.contains(flow.table()))
                .map(flow -> new Input(flow, new ColumnTexts(flow.table(), keyOf(flow))))
                .toList();
    }

    private static void compare(List<Input> shards) {
        UserLog.info("Comparing the keys of the " + shards.size() + " tables that are merged into "
                + shards.get(0).flow().table().name() + ".");
        Path scratch = Path.of(System.getProperty("java.io.tmpdir"));
        try (Chains seen = new Chains(scratch)) {
            for (int i = 0; i < shards.size(); i++) {
                Input shard = shards.get(i);
                int number = i + 1;
                shard.readAll((texts, row) -> {
                    int earlier;
                    try {
                        earlier = (int) seen.append(
                                Chains.hashOf(String.join("\0", texts).getBytes(UTF_8)), number);
                    } catch (IOException e) {
                        throw noRoom(scratch, e);
                    }
                    // The row may have moved since the earlier shard was read.
                    if (earlier != 0
                            && earlier != number
                            && shards.get(earlier - 1).has(texts)) {
                        throw refusal(shards.get(earlier - 1), shard, row);
                    }
                });
            }
        } catch (IOException e) {
            throw noRoom(scratch, e);
        }
    }

    private static JobException refusal(Input one, Input other, Row row) {
        CatalogTable table = one.flow().table();
        return new JobException(
                one.flow().sink().step().location(),
                collision(
                        table.id(), row.table().id(), table.name(), other.key().describe(row), keyOf(other.flow())));
    }

    private static JobException noRoom(Path scratch, IOException cause) {
        return new JobException(
                "cannot keep the merged tables' keys in " + scratch + ": " + cause
                        + "\n  Make room there, or name another folder with -Djava.io.tmpdir.",
                cause);
    }

    private record Input(TableFlow flow, ColumnTexts key) {
        List<?> reading() {
            return List.of(
                    flow.source().step().id(),
                    flow.table().id(),
                    flow.transforms().stream().map(each -> each.step().id()).toList(),
                    keyOf(flow));
        }

        void readAll(BiConsumer<List<String>, Row> rows) {
            try (FlowReader reader = flow.open()) {
                flow.source().step().run(() -> reader.readInSteps(ROWS_PER_STEP, () -> {}, receiver(rows)));
            }
        }

        boolean has(List<String> texts) {
            AtomicBoolean found = new AtomicBoolean();
            RowReceiver finder = receiver((own, row) -> found.compareAndSet(false, own.equals(texts)));
            key.valuesOf(texts).ifPresent(values -> {
                try (FlowReader reader = flow.open()) {
                    flow.source().step().run(() -> reader.readKeys(keyOf(flow), List.of(values), finder));
                }
            });
            return found.get();
        }

        /** Passes over a row that cannot be written, which the run itself refuses. */
        private RowReceiver receiver(BiConsumer<List<String>, Row> rows) {
            return new RowReceiver() {
                @Override
                public void row(Row row) {
                    key.keyOf(row).ifPresent(texts -> rows.accept(texts, row));
                }

                @Override
                public void unreadable(Row partial, String reason) {}
            };
        }
    }
}
