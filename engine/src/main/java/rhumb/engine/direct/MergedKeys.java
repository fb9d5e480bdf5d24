package rhumb.engine.direct;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.json.JsonValues;
import rhumb.core.json.TextValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.core.type.DataType;
import rhumb.core.type.RefusedValueException;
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
        Map<List<?>, List<Shard>> merges = new LinkedHashMap<>();
        for (PlannedSink sink : plan.sinks()) {
            sink.tables().stream()
                    .filter(table -> table.whole().isPresent()
                            && !sink.sink().keyToKeepApart(table).isEmpty())
                    .collect(Collectors.groupingBy(CatalogTable::whole, LinkedHashMap::new, Collectors.toList()))
                    .values()
                    .stream()
                    .filter(tables -> tables.size() > 1 && tables.stream().anyMatch(table -> isNew.test(table.id())))
                    .map(tables -> shardsOf(plan, sink, tables))
                    .forEach(shards -> merges.putIfAbsent(
                            shards.stream().map(Shard::reading).toList(), shards));
        }
        merges.values().forEach(MergedKeys::compare);
    }

    private static List<Shard> shardsOf(Plan plan, PlannedSink sink, List<CatalogTable> tables) {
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
                .map(flow -> new Shard(
                        flow,
                        sink.sink().keyToKeepApart(flow.table()).stream()
                                .sorted()
                                .toList()))
                .toList();
    }

    private static void compare(List<Shard> shards) {
        UserLog.info("Comparing the keys of the " + shards.size() + " tables that are merged into "
                + shards.get(0).flow().table().name() + ".");
        Path scratch = Path.of(System.getProperty("java.io.tmpdir"));
        try (Chains seen = new Chains(scratch)) {
            for (int i = 0; i < shards.size(); i++) {
                Shard shard = shards.get(i);
                int number = i + 1;
                shard.readAll((texts, key) -> {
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
                        throw collision(shards.get(earlier - 1), shard, key);
                    }
                });
            }
        } catch (IOException e) {
            throw noRoom(scratch, e);
        }
    }

    private static JobException collision(Shard one, Shard other, List<Object> key) {
        return new JobException("cannot merge " + one.flow().table().id() + " and "
                        + other.flow().table().id()
                        + " into " + one.flow().table().name() + ": both have a row with "
                        + Values.describeKey(other.columns(), key::get) + ", and one would overwrite the other."
                        + BY_SHARD.formatted(String.join(", ", other.columns())))
                .at(one.flow().sink().step().location());
    }

    private static JobException noRoom(Path scratch, IOException cause) {
        return new JobException(
                "cannot keep the merged tables' keys in " + scratch + ": " + cause
                        + "\n  Make room there, or name another folder with -Djava.io.tmpdir.",
                cause);
    }

    private record Shard(TableFlow flow, List<String> columns) {
        List<?> reading() {
            return List.of(
                    flow.source().step().id(),
                    flow.table().id(),
                    flow.transforms().stream().map(each -> each.step().id()).toList(),
                    columns);
        }

        void readAll(BiConsumer<List<String>, List<Object>> keys) {
            try (FlowReader rows = flow.open()) {
                flow.source().step().run(() -> rows.readInSteps(ROWS_PER_STEP, () -> {}, receiver(keys)));
            }
        }

        /** Asked by texts, since the shards' types may differ. */
        boolean has(List<String> texts) {
            List<DataType> types = types();
            if (types.size() != texts.size()) {
                return false;
            }
            List<Object> key;
            try {
                key = IntStream.range(0, types.size())
                        .mapToObj(i -> TextValues.read(texts.get(i), types.get(i)))
                        .toList();
            } catch (RefusedValueException cannotHold) {
                return false;
            }
            AtomicBoolean found = new AtomicBoolean();
            try (FlowReader rows = flow.open()) {
                flow.source()
                        .step()
                        .run(() -> rows.readKeys(
                                columns,
                                List.of(key),
                                receiver((own, values) -> found.compareAndSet(false, own.equals(texts)))));
            }
            return found.get();
        }

        private List<DataType> types() {
            return columns.stream()
                    .map(name -> flow.table().column(name).orElseThrow().type())
                    .toList();
        }

        /** Passes over a row that cannot be written, which the run itself refuses. */
        private RowReceiver receiver(BiConsumer<List<String>, List<Object>> keys) {
            int[] positions = flow.table().indexesOf(columns);
            List<Function<Object, String>> writers =
                    types().stream().map(JsonValues::textOf).toList();
            return new RowReceiver() {
                @Override
                public void row(Row row) {
                    List<Object> values = new ArrayList<>(positions.length);
                    List<String> texts = new ArrayList<>(positions.length);
                    for (int i = 0; i < positions.length; i++) {
                        Object value = row.get(positions[i]);
                        if (value == null) {
                            return;
                        }
                        values.add(value);
                        texts.add(
                                value instanceof BigDecimal number
                                        ? number.stripTrailingZeros().toPlainString()
                                        : writers.get(i).apply(value));
                    }
                    keys.accept(texts, values);
                }

                @Override
                public void unreadable(Row partial, String reason) {}
            };
        }
    }
}
