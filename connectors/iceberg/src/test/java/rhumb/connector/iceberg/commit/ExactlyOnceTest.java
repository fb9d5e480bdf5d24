package rhumb.connector.iceberg.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.iceberg.commit.SinkRun.insert;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.connector.iceberg.Fixtures;
import rhumb.connector.iceberg.IcebergWarehouseFactory;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.event.SchemaChange;
import rhumb.core.event.Truncation;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.spi.Target;
import rhumb.spi.verify.Repair;
import rhumb.spi.verify.StoredRow;
import rhumb.spi.verify.TargetRows;
import rhumb.testing.Tables;

class ExactlyOnceTest {
    private static final CatalogTable PLACES = Tables.table("world.places", "id* INT", "zone STRING", "n BIGINT");
    private static final CatalogTable LOG = Tables.table("world.places", "id INT");

    @TempDir
    Path folder;

    @Test
    void randomChangesWithCrashesEndAsTheModelDoesInBothReaders() {
        Random random = new Random(6);
        Map<Integer, Object[]> model = new HashMap<>();
        Map<Integer, Object[]> saved = new HashMap<>();
        List<PendingCommit> state = List.of();
        for (int life = 0; life < 3; life++) {
            model.clear();
            model.putAll(saved);
            try (SinkRun run = start(Changes.ALL, PLACES, "iceberg.table.partition-keys=zone")) {
                run.commit(state);
                assertHolds(model);
                List<PendingCommit> unnotified = new ArrayList<>();
                for (int checkpoint = 0; checkpoint < 3; checkpoint++) {
                    change(run, random, model, life == 1 && checkpoint == 1);
                    unnotified.addAll(run.checkpoint());
                    state = List.copyOf(unnotified);
                    saved = new HashMap<>(model);
                    if (random.nextBoolean()) {
                        run.commit(unnotified);
                        unnotified.clear();
                    }
                }
                change(run, random, model, false);
            }
        }
        try (SinkRun last = start(Changes.ALL, PLACES)) {
            last.commit(state);
        }
        assertThat(saved).hasSizeGreaterThan(20);
        assertHolds(saved);
    }

    @Test
    void aRestoredCommitIsAppliedOnceThroughExpiryAndAFreshStart() {
        List<PendingCommit> state = start(Changes.INSERTS, LOG)
                .write(0, insert(LOG, 1))
                .write(1, insert(LOG, 2))
                .commit();
        start(Changes.INSERTS, LOG).write(0, insert(LOG, 3)).commit();
        table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
        assertThat(table().snapshots()).hasSize(1);

        start(Changes.INSERTS, LOG).commit(state);

        assertThat(Fixtures.libraryRows(table())).containsExactlyInAnyOrder(List.of(1), List.of(2), List.of(3));
    }

    @Test
    void aCommitOfUnknownFateIsRefused() {
        List<PendingCommit> state =
                start(Changes.INSERTS, LOG).write(0, insert(LOG, 1)).commit();
        PendingCommit first = state.get(0);
        Map<String, String> properties = table().properties();
        for (int run = 1; run <= CommitLog.MOST_RUNS; run++) {
            assertThat(CommitLog.admit(properties, first)).isEmpty();
            PendingCommit other = new PendingCommit(
                    first.step(),
                    "run " + run,
                    1,
                    first.writtenAt() + run,
                    first.table(),
                    first.tableUuid(),
                    List.of());
            properties = CommitLog.admit(properties, other).orElseThrow();
        }
        Map<String, String> crowded = properties;
        assertThatThrownBy(() -> CommitLog.admit(crowded, first)).hasMessageContaining("not known whether");

        Target target = SinkRun.plan(folder, Changes.INSERTS, LOG).targets().get(0);
        target.drop();
        assertThat(Fixtures.files(folder, ".parquet")).isEmpty();
        assertThatThrownBy(() -> start(Changes.INSERTS, LOG).commit(state))
                .hasMessageContaining("dropped and created anew");
    }

    @Test
    void newKeysLeaveNoDeletesAndIdleCheckpointsNoSnapshots() {
        SinkRun run = start(Changes.INSERTS, PLACES);
        for (int id = 0; id < 200; id++) {
            run.write(id % 2, insert(PLACES, id, "a", 0L));
        }
        List<PendingCommit> loaded = run.checkpoint();
        assertThat(loaded.get(0).batches()).hasSizeGreaterThan(1);
        run.committer.apply(loaded);
        assertThat(run.checkpoint()).isEmpty();
        assertThat(table().snapshots()).hasSize(1);
        assertThat(Fixtures.files(folder, ".puffin")).isEmpty();

        run.write(0, insert(PLACES, 7, "b", 1L), insert(PLACES, 500, "b", 1L)).commit();
        run.write(0, insert(PLACES, 900, "c", 2L))
                .write(1, insert(PLACES, 900, "c", 2L))
                .commit();

        assertThat(Fixtures.libraryRows(table())).hasSize(202).contains(List.of(7, "b", 1L));
        Target target = run.sink.targets().get(0);
        assertThat(target.holdsRows()).isTrue();
        target.clear();
        assertThat(target.holdsRows()).isFalse();
    }

    @Test
    void aLongRunOfRisingKeysIsStillReplacedTruncatedAndDiscarded() throws Exception {
        SinkRun run = start(Changes.ALL, PLACES, "iceberg.table.write-props.write.target-file-size-bytes=1");
        List<Event> load = IntStream.range(0, 5500)
                .<Event>mapToObj(id -> insert(PLACES, id, "a", 0L))
                .toList();
        try (IcebergWriter writer = new IcebergWriter(run.flink, Long.MAX_VALUE)) {
            List<Event> events = new ArrayList<>(load);
            events.addAll(List.of(insert(PLACES, 9000, "gone", 0L), new Truncation(PLACES)));
            events.addAll(load);
            events.addAll(List.of(
                    insert(PLACES, 5499, "b", 1L),
                    Row.delete(PLACES, 0, new Object[] {3, null, null}),
                    insert(PLACES, 6000, "c", 2L)));
            for (Event event : events) {
                writer.write(event, null);
            }
            run.committer.apply(writer.prepareCommit());
            for (Event event : load) {
                writer.write(event, null);
            }
        }
        Map<Integer, Object[]> model = new HashMap<>();
        IntStream.range(0, 5499).filter(id -> id != 3).forEach(id -> model.put(id, new Object[] {id, "a", 0L}));
        model.put(5499, new Object[] {5499, "b", 1L});
        model.put(6000, new Object[] {6000, "c", 2L});
        List<List<Object>> rows = Fixtures.libraryRows(table());
        assertThat(rows).hasSize(model.size()).allMatch(row -> row.equals(Arrays.asList(model.remove(row.get(0)))));
        assertThat(Fixtures.files(folder, "-rhumb.parquet")).hasSize(7);
    }

    @Test
    void schemaChangesSurviveAReplayOfTheRowsBeforeThem() {
        CatalogTable first = Tables.table("world.places", "id* INT", "a STRING", "b STRING", "gone INT");
        CatalogTable second = Tables.table("world.places", "key* BIGINT", "new INT", "b STRING", "a STRING");
        CatalogTable third =
                Tables.table("world.places", "key* BIGINT", "new INT", "b STRING", "a STRING", "gone DATE");
        Event[] stream = {
            insert(first, 2, "a2", "b2", 2),
            Row.delete(first, 0, new Object[] {3, null, null, null}),
            new SchemaChange(first, second, 1, Map.of("id", "key", "a", "b", "b", "a")),
            Row.insert(second, 1, new Object[] {4L, 4, "a4", "b4"}),
            new SchemaChange(second, third, 2, Map.of()),
            Row.insert(third, 2, new Object[] {1L << 40, 5, "a5", "b5", LocalDate.EPOCH})
        };
        String[] settings = {"schema-validation-mode=strict", "iceberg.table.partition-keys=bucket(2, id)"};
        try (SinkRun crashed = start(Changes.ALL, first, settings)) {
            crashed.write(0, insert(first, 1, "a1", "b1", 1), insert(first, 3, "a3", "b3", 3))
                    .commit();
            crashed.write(0, stream);
        }

        SinkRun resumed = start(Changes.ALL, third, settings);
        resumed.sink.targets().get(0).checkSchemaToResume();
        resumed.write(1, stream).commit();

        assertThat(table().schema().columns()).extracting(NestedField::name).isEqualTo(third.columnNames());
        assertThat(table().properties().keySet()).noneMatch(name -> name.startsWith("rhumb.replay"));
        List<List<Object>> expected = List.of(
                Arrays.asList(1L, null, "a1", "b1", null),
                Arrays.asList(2L, null, "a2", "b2", null),
                Arrays.asList(4L, 4, "a4", "b4", null),
                Arrays.asList(1L << 40, 5, "a5", "b5", LocalDate.EPOCH));
        assertThat(Fixtures.libraryRows(table())).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(ownRows()).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void aRepairLeavesAloneWhatTheJobHasWrittenSince() {
        SinkRun run = start(Changes.ALL, PLACES);
        run.write(0, insert(PLACES, 1, "wrong", 0L), insert(PLACES, 2, "wrong", 0L))
                .commit();
        TargetRows rows = run.sink.targets().get(0).openRows();
        List<Row> right = List.of(insert(PLACES, 1, "mended", 0L), insert(PLACES, 2, "mended", 0L));
        List<StoredRow> found = rows.find(right.stream().map(rows::keyOf).toList());
        assertThat(found).hasSize(2);

        run.write(0, insert(PLACES, 2, "newer", 0L)).commit();
        rows.repair(right.stream()
                .map(row -> new Repair(rows.keyOf(row), row.table().id(), rows.contentOf(row), List.of()))
                .toList());

        assertThat(ownRows()).containsExactlyInAnyOrder(List.of(1, "mended", 0L), List.of(2, "newer", 0L));
        Fixtures.assertNeverHadEqualityDeletes(table());
    }

    private static void change(SinkRun run, Random random, Map<Integer, Object[]> model, boolean truncates) {
        int subtask = random.nextInt(2);
        for (int i = 0; i < 90; i++) {
            int id = random.nextInt(80);
            int newId = random.nextInt(4) == 0 ? random.nextInt(80) : id;
            Object[] after = {newId, Arrays.asList("a/b", null).get(random.nextInt(2)), random.nextLong()};
            Object[] before = model.remove(id);
            if (before != null && random.nextInt(4) == 0) {
                run.write(subtask, Row.delete(PLACES, 0, before));
            } else {
                run.write(
                        subtask,
                        before == null
                                ? Row.insert(PLACES, 0, after)
                                : Row.update(PLACES, 0, before, after, new int[] {0}));
                model.put(newId, after);
            }
            if (truncates && i == 70) {
                run.write(subtask, new Truncation(PLACES));
                model.clear();
            }
        }
    }

    private void assertHolds(Map<Integer, Object[]> model) {
        List<List<Object>> expected =
                model.values().stream().map(Arrays::asList).toList();
        assertThat(ownRows()).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(Fixtures.libraryRows(table())).containsExactlyInAnyOrderElementsOf(expected);
        Fixtures.assertNeverHadEqualityDeletes(table());
    }

    private List<List<Object>> ownRows() {
        return Fixtures.rows(new IcebergWarehouseFactory()
                .open(folder)
                .findTable(PLACES.id())
                .orElseThrow());
    }

    private SinkRun start(Changes changes, CatalogTable table, String... settings) {
        return new SinkRun(SinkRun.plan(folder, changes, table, settings));
    }

    private Table table() {
        return IcebergCatalog.open(CatalogSettings.local(folder)).load(TableName.of(PLACES.id()));
    }
}
