package rhumb.connector.iceberg.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.connector.iceberg.commit.SinkRun.insert;
import static rhumb.connector.iceberg.commit.Updates.PLACES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.PartitionUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.connector.iceberg.Fixtures;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.position.PositionIndex;
import rhumb.connector.iceberg.schema.NewTable;
import rhumb.connector.iceberg.schema.PlannedTable;
import rhumb.connector.iceberg.upkeep.Upkeep;
import rhumb.connector.iceberg.write.Batch;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.testing.Tables;

/** Judged by Iceberg's own catalog and reader. */
class UpkeepTest {
    private static final String SHORT_HISTORY = "iceberg.table.write-props.rhumb.history.max-snapshots=5";

    @TempDir
    Path folder;

    private final Updates updates = new Updates();

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void filesAndMetadataStopGrowingAndATagKeepsItsRows(int format) {
        SinkRun run = start(
                PLACES,
                SHORT_HISTORY,
                "iceberg.table.write-props.format-version=" + format,
                "iceberg.table.write-props.write.metadata.previous-versions-max=2");
        update(run, 3);
        List<List<Object>> tagged = updates.rows();
        table().manageSnapshots()
                .createTag("audit", table().currentSnapshot().snapshotId())
                .commit();
        for (int checkpoint = 0; checkpoint < 20; checkpoint++) {
            update(run, 1);
            assertThat(tasks()).hasSizeLessThanOrEqualTo(3);
            assertThat(table().snapshots()).hasSizeLessThan(9);
            assertThat(Fixtures.files(folder, "")).hasSizeLessThan(80);
        }
        assertRows();
        assertThat(table().snapshots())
                .allSatisfy(
                        snapshot -> assertThat(rowsAt(snapshot.snapshotId())).isNotEmpty());
        assertThat(rowsAt(table().snapshot("audit").snapshotId())).containsExactlyInAnyOrderElementsOf(tagged);
        assertThat(Fixtures.files(folder, format == 3 ? "-deletes.puffin" : "-deletes.parquet"))
                .isNotEmpty();
        assertThat(Fixtures.files(folder, "-keys.parquet")).isEmpty();
    }

    @Test
    void historyGoesOnlyWhereTheTableOrTheJobSaysSo() {
        start(PLACES, "upkeep=false");
        assertThat(table().properties()).containsKeys(TableProperties.MAX_SNAPSHOT_AGE_MS, NewTable.MOST_SNAPSHOTS);
        update(start(PLACES, "upkeep=false", SHORT_HISTORY), 7);
        assertThat(table().snapshots())
                .hasSize(7)
                .noneMatch(snapshot -> snapshot.operation().equals(DataOperations.REPLACE));
        Snapshot first = table().snapshots().iterator().next();

        table().updateProperties()
                .remove(TableProperties.MAX_SNAPSHOT_AGE_MS)
                .remove(NewTable.MOST_SNAPSHOTS)
                .commit();
        update(start(PLACES), 1);
        table().updateProperties()
                .set(TableProperties.MAX_SNAPSHOT_AGE_MS, "1")
                .set(TableProperties.GC_ENABLED, "false")
                .commit();
        update(start(PLACES), 1);
        assertThat(table().snapshots()).contains(first);

        table().updateProperties()
                .remove(TableProperties.GC_ENABLED)
                .set(TableProperties.MIN_SNAPSHOTS_TO_KEEP, "3")
                .commit();
        start(PLACES).commit(List.of());
        assertThat(table().snapshots()).hasSize(3);
        assertRows();
    }

    @Test
    void aTableAtRestBecomesOneFileOnceItHasHadManyCommits() {
        SinkRun run = start(PLACES);
        run.write(
                        0,
                        LongStream.range(0, 500)
                                .mapToObj(n -> insert(PLACES, "k" + n, n))
                                .toArray(Row[]::new))
                .commit();
        run.write(0, insert(PLACES, "k7", -7L)).commit();
        List<List<Object>> rows = rowsAt(table().currentSnapshot().snapshotId());
        start(PLACES).commit(List.of());
        assertThat(tasks()).hasSize(2);

        Table table = table();
        for (int commit = 0; commit < 100; commit++) {
            table.newFastAppend().commit();
        }
        run.write(0, insert(PLACES, "k7", -7L)).commit();
        assertThat(tasks()).hasSize(2);
        start(PLACES).commit(List.of());
        assertThat(tasks())
                .singleElement()
                .satisfies(task -> assertThat(task.deletes()).isEmpty());
        assertThat(rowsAt(table().currentSnapshot().snapshotId()))
                .hasSize(500)
                .containsExactlyInAnyOrderElementsOf(rows);
    }

    @Test
    void aQuietSinkGivesItsCommitterATurn() {
        try (IcebergWriter writer = new IcebergWriter(start(PLACES).flink, 1)) {
            assertThat(writer.prepareCommit())
                    .singleElement()
                    .satisfies(turn -> assertThat(turn.batches()).isEmpty());
        }
    }

    @Test
    void rowsAreFoundAgainAfterAnotherEnginesCompactionOrARollback() {
        SinkRun run = start(PLACES);
        update(run, 2);
        long before = table().currentSnapshot().snapshotId();
        OtherEngine.compact(table());
        run.write(0, insert(PLACES, "k1", 1L)).commit();
        table().manageSnapshots().rollbackTo(before).commit();
        update(run, 2);
        assertRows();

        List<PendingCommit> state = run.write(0, updates.next()).checkpoint();
        AtomicInteger attempts = new AtomicInteger();
        commits(run).tidy(table().uuid(), staging -> {
            for (Batch batch : state.get(0).batches()) {
                staging.delta().add(batch);
            }
            if (attempts.incrementAndGet() == 1) {
                OtherEngine.compact(table());
            }
        });
        assertThat(attempts).hasValue(2);
        assertRows();
        update(run, 4);
        assertRows();
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "update", "compact"})
    void aCommitThatComesWhileFilesAreMergedIsKept(String kind) {
        SinkRun run = start(PLACES, "upkeep=false");
        update(run, 4);
        List<List<Object>> expected = new ArrayList<>(updates.rows());
        TableCommit commits = commits(run);
        Upkeep.Commits overtaken = (uuid, change) -> {
            switch (kind) {
                case "append" -> {
                    expected.add(List.of("new", 0L));
                    OtherEngine.append(table(), ".parquet", List.of("new", 0L));
                }
                case "update" -> {
                    expected.set(0, List.of(expected.get(0).get(0), 7L));
                    start(PLACES, "upkeep=false")
                            .write(0, insert(PLACES, expected.get(0).toArray()))
                            .commit();
                }
                default -> OtherEngine.compact(table());
            }
            commits.tidy(uuid, change);
        };
        SinkRun.withoutWarnings(() -> new Upkeep(
                        commits.catalog(), List.copyOf(run.flink.writes().all()), overtaken, folder)
                .run(System.currentTimeMillis(), () -> true));

        assertThat(Fixtures.libraryRows(table())).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(table().currentSnapshot().operation())
                .isEqualTo(kind.equals("update") ? DataOperations.OVERWRITE : DataOperations.REPLACE);
    }

    @Test
    void onlyTheJobsOwnOldOrphansGo() throws IOException {
        SinkRun killed = start(PLACES);
        update(killed, 5);
        List<Path> named = Fixtures.files(folder.resolve("world/places/data"), "");
        List<PendingCommit> lost = killed.write(0, updates.next()).checkpoint();
        Path orphan = Path.of(lost.get(0).batches().get(0).data(table()).get(0).location());
        Path ofAnotherTable = Files.copy(
                orphan,
                orphan.resolveSibling(
                        "00000000" + orphan.getFileName().toString().substring(8)));
        Path ofAnotherEngine = Path.of(OtherEngine.file(table(), ".parquet", List.of(List.of("x", 0L)))
                .location()
                .replace("file:", ""));
        for (Path file : Fixtures.files(folder, "")) {
            Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(2))));
        }
        SinkRun run = start(PLACES);
        List<PendingCommit> waiting = run.write(0, insert(PLACES, "late", 1L)).checkpoint();

        run.commit(List.of());

        assertThat(orphan).doesNotExist();
        assertThat(Fixtures.files(folder, "")).containsAll(named).contains(ofAnotherTable, ofAnotherEngine);
        run.commit(waiting);
        assertThat(Fixtures.libraryRows(table())).contains(List.of("late", 1L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"native", "wkb"})
    void mergedRowsLieNearTheirNeighboursAndKeepTheirIds(String encoding) throws IOException {
        CatalogTable points = Tables.table("world.places", "id* INT", "site GEOMETRY(4326)");
        List<Integer> cells = new ArrayList<>(IntStream.range(0, 64).boxed().toList());
        Collections.shuffle(cells, new Random(1));
        SinkRun run = start(points, "spatial_encoding=" + encoding, "upkeep=false");
        for (int i = 0; i < cells.size(); i++) {
            int cell = cells.get(i);
            run.write(0, insert(points, cell, Fixtures.shape(4326, "POINT(" + cell % 8 + " " + cell / 8 + ")")));
            if (i % 16 == 15) {
                run.commit();
            }
        }
        List<List<Object>> lineage = lineage();

        start(points, "spatial_encoding=" + encoding).commit(List.of());

        assertThat(tasks()).hasSize(1);
        assertThat(lineage())
                .containsExactlyInAnyOrderElementsOf(lineage)
                .allSatisfy(row -> assertThat(row).doesNotContainNull());
        List<Integer> order =
                lineage().stream().map(row -> (Integer) row.get(0)).toList();
        for (int i = 1; i < order.size(); i++) {
            assertThat(Math.abs(order.get(i) - order.get(i - 1))).isIn(1, 8);
        }
    }

    @Test
    void aTablesOwnSortOrderComesFirst() {
        update(start(PLACES, "upkeep=false"), 4);
        table().replaceSortOrder().desc("n").commit();
        start(PLACES).commit(List.of());
        assertRows();
        assertThat(Fixtures.libraryRows(table()))
                .isSortedAccordingTo(Comparator.comparing(row -> (Long) row.get(1), Comparator.reverseOrder()));
    }

    /** The id, the row's own id, and the number of its last change. */
    private List<List<Object>> lineage() throws IOException {
        Schema schema = MetadataColumns.schemaWithRowLineage(table().schema().select("id"));
        List<List<Object>> rows = new ArrayList<>();
        for (FileScanTask task : tasks()) {
            try (CloseableIterable<Record> records = Parquet.read(table().io().newInputFile(task.file()))
                    .project(schema)
                    .createReaderFunc(stored ->
                            GenericParquetReaders.buildReader(schema, stored, PartitionUtil.constantsMap(task)))
                    .build()) {
                records.forEach(row -> rows.add(Arrays.asList(row.get(0), row.get(1), row.get(2))));
            }
        }
        return rows;
    }

    private void update(SinkRun run, int checkpoints) {
        for (int i = 0; i < checkpoints; i++) {
            run.write(0, updates.next()).commit();
        }
    }

    private void assertRows() {
        assertThat(Fixtures.libraryRows(table())).containsExactlyInAnyOrderElementsOf(updates.rows());
        Fixtures.assertNeverHadEqualityDeletes(table());
    }

    private List<List<Object>> rowsAt(long snapshot) {
        List<List<Object>> rows = new ArrayList<>();
        IcebergGenerics.read(table())
                .useSnapshot(snapshot)
                .build()
                .forEach(row -> rows.add(List.of(row.get(0), row.get(1))));
        return rows;
    }

    private List<FileScanTask> tasks() {
        List<FileScanTask> tasks = new ArrayList<>();
        table().newScan().planFiles().forEach(tasks::add);
        return tasks;
    }

    private TableCommit commits(SinkRun run) {
        return new TableCommit(
                IcebergCatalog.open(CatalogSettings.local(folder)),
                TableName.of(PLACES.id()),
                run.flink.writes().all().stream().map(PlannedTable::author).toList(),
                new PositionIndex(folder));
    }

    private SinkRun start(CatalogTable table, String... settings) {
        return new SinkRun(SinkRun.plan(folder, Changes.ALL, table, settings));
    }

    private Table table() {
        return Fixtures.throughHadoop(folder, "world.places");
    }
}
