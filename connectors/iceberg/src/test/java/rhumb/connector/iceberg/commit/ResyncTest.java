package rhumb.connector.iceberg.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.iceberg.commit.SinkRun.insert;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.connector.iceberg.Fixtures;
import rhumb.connector.iceberg.IcebergSinkFactory;
import rhumb.core.event.Event;
import rhumb.core.event.Resync;
import rhumb.core.event.Row;
import rhumb.core.event.SchemaChange;
import rhumb.core.event.Truncation;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.JobMode;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.StepFolder;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.verify.StoredRow;
import rhumb.spi.verify.TargetRows;
import rhumb.testing.Tables;

/** Judged by Iceberg's own reader, beside another engine that is Iceberg's own writer. */
class ResyncTest {
    private static final CatalogTable PLACES = Tables.table("world.places", "id* INT", "zone STRING");

    @TempDir
    Path folder;

    @Test
    void rowsThatAreNotSentAgainGoAtTheEndAndOnlyThenThroughCrashes() {
        start("a", "iceberg.table.partition-keys=zone")
                .write(0, begin(1), row(1), row(2), row(3), end(1))
                .commit();
        assertThat(table().snapshots()).hasSize(1);
        assertThat(table().properties().keySet()).noneMatch(name -> name.startsWith("rhumb.resync"));

        List<PendingCommit> begun = start("a").write(0, row(4), begin(2)).checkpoint();
        SinkRun second = start("a");
        second.commit(begun);
        second.write(0, row(1)).write(1, row(5)).commit();
        second.write(0, row(2)).checkpoint();
        assertThat(ids()).containsExactly(1, 2, 3, 4, 5);

        SinkRun third = start("a");
        List<PendingCommit> ended = third.write(1, end(2), row(6)).commit();
        assertThat(ids()).containsExactly(1, 5, 6);
        start("a").commit(ended);
        third.write(0, end(2)).commit();
        assertThat(ids()).containsExactly(1, 5, 6);

        third.write(0, begin(3), row(1), begin(4), row(5), end(4)).commit();
        assertThat(ids()).containsExactly(5);
    }

    @Test
    void compactionsBeforeAndDuringAResyncHideNoRowFromIt() {
        SinkRun run = start("a");
        run.write(0, IntStream.range(0, 6).mapToObj(ResyncTest::row).toArray(Event[]::new))
                .commit();
        compact();
        expire();
        run.write(0, begin(1), row(0), row(1)).commit();
        compact();
        run.write(1, row(2), row(9)).commit();
        run.write(0, end(1)).commit();
        assertThat(ids()).containsExactly(0, 1, 2, 9);

        run.write(0, begin(2), row(0)).commit();
        compact();
        expire();
        assertThatThrownBy(() -> run.write(0, end(2)).commit())
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll("was compacted meanwhile", "--from-scratch");
        start("a").write(0, begin(3), row(0), end(3)).commit();
        assertThat(ids()).containsExactly(0);
    }

    @Test
    void upkeepChangesNobodysRowsAndNeverMixesSentRowsWithUnsent() {
        String history = "iceberg.table.write-props.rhumb.history.max-snapshots=2";
        SinkRun other = start("b", history);
        SinkRun run = start("a", history);
        for (int id = 0; id < 7; id++) {
            run.write(0, row(id)).commit();
            other.write(0, row(200 + id)).commit();
            if (id % 5 == 0) {
                appendAsAPerson(100 + id);
            }
        }
        assertThat(table().snapshots()).hasSizeLessThan(4);
        run.write(0, begin(1), row(0)).commit();
        for (int id = 10; id < 14; id++) {
            run.write(0, row(id)).commit();
        }
        assertThat(table().snapshots())
                .anyMatch(snapshot -> snapshot.operation().equals(DataOperations.REPLACE));
        run.write(0, end(1)).commit();
        assertThat(ids()).containsExactly(0, 10, 11, 12, 13, 100, 105, 200, 201, 202, 203, 204, 205, 206);
        other.write(0, new Truncation(PLACES)).commit();
        assertThat(ids()).containsExactly(0, 10, 11, 12, 13, 100, 105);
    }

    @Test
    void whatOthersWroteOutlastsAFirstStartAResyncAndATruncation() {
        SinkRun other = start("b");
        appendAsAPerson(100);
        compact();
        other.write(0, begin(1), row(200), end(1)).commit();
        SinkRun run = start("a");
        run.write(0, begin(1), row(1), row(2), end(1)).commit();
        appendAsAPerson(101);

        run.write(0, begin(2), row(1), end(2)).commit();
        assertThat(ids()).containsExactly(1, 100, 101, 200);
        run.write(0, new Truncation(PLACES)).commit();
        assertThat(ids()).containsExactly(100, 101, 200);
    }

    @Test
    void rowsOfNoKnownAuthorStopTheJobOnlyIfTheyWouldGoAndEitherChoiceGoesOn() {
        SinkRun run = start("a");
        run.write(0, row(1), row(2)).commit();
        appendAsAPerson(100);
        compact();

        List<PendingCommit> state = run.write(0, begin(1), row(1), end(1)).checkpoint();
        assertThatThrownBy(() -> run.commit(state))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll("remove 2 rows", "unowned_rows = KEEP", "unowned_rows = DELETE");
        start("a", "unowned_rows=KEEP").commit(state);
        assertThat(ids()).containsExactly(1, 2, 100);

        run.write(0, begin(2), row(1), row(2), row(100), end(2)).commit();
        assertThat(ids()).containsExactly(1, 2, 100);

        appendAsAPerson(101);
        compact();
        start("a", "unowned_rows=DELETE").write(0, begin(3), row(2), end(3)).commit();
        assertThat(ids()).containsExactly(2);
    }

    @Test
    void aComparisonKnowsWhichRowsARepairMayDelete() {
        start("b").write(0, row(200)).commit();
        start("a").write(0, row(1)).commit();
        appendAsAPerson(100);

        try (TargetRows rows = start("a").sink.targets().get(0).openRows()) {
            List<StoredRow> found = rows.find(
                    Stream.of(1, 100, 200).map(id -> rows.keyOf(row(id))).toList());
            assertThat(found)
                    .hasSize(3)
                    .filteredOn(rows::isOwn)
                    .map(StoredRow::key)
                    .containsExactly(rows.keyOf(row(1)));
        }
    }

    @Test
    void inputsThatShareATableEachLoseOnlyTheirOwnRows() {
        CatalogTable more = Tables.table("world.more", "id* INT", "zone STRING");
        List<InputTable> both =
                List.of(new InputTable(PLACES, Changes.CHANGELOG), new InputTable(more, Changes.CHANGELOG));
        SinkRun run = start("a", both, "table=places", "disjoint_keys=true");
        run.write(0, row(1), row(2), insert(more, 3, "z")).commit();
        run.write(0, begin(1), row(1), end(1)).commit();

        assertThat(ids()).containsExactly(1, 3);
        assertThatThrownBy(() -> start("a", both, "table=places", "disjoint_keys=true", "unowned_rows=DELETE"))
                .hasMessageContaining("several tables go to one target");
    }

    @Test
    void aTableThatWasFilledBeforeFilesHadTagsIsItsOnlySinks() {
        SinkRun run = start("a");
        run.write(0, row(1)).commit();
        Table table = table();
        OtherEngine.append(table, "-rhumb.parquet", List.of(2, "z"));
        table.newDelete()
                .deleteFile(Fixtures.files(folder, "-rhumb.parquet").stream()
                        .map(Path::toString)
                        .filter(name -> name.matches(".*-[0-9a-f]{16}-rhumb.parquet"))
                        .findFirst()
                        .orElseThrow())
                .commit();
        compact();
        expire();
        OtherEngine.append(table, "-rhumb.parquet", List.of(3, "z"));
        table.properties().keySet().stream()
                .filter(name -> name.startsWith("rhumb.author"))
                .forEach(name -> table.updateProperties().remove(name).commit());

        start("a").write(0, begin(1), row(4), end(1)).commit();
        assertThat(ids()).containsExactly(4);
    }

    @Test
    void aKeyMayWidenAndThenMoveToOtherColumns() {
        CatalogTable wide = Tables.table("world.places", "id* BIGINT", "zone STRING");
        CatalogTable moved = Tables.table("world.places", "zone STRING", "code* INT");
        SinkRun run = start("a", "iceberg.table.partition-keys=zone");
        run.write(0, row(1), row(2), row(3)).commit();
        run.write(
                        0,
                        Row.delete(PLACES, 0, new Object[] {3, "z"}),
                        new SchemaChange(PLACES, wide, 1, Map.of()),
                        Row.insert(wide, 1, new Object[] {1L, "y"}),
                        Row.insert(wide, 1, new Object[] {1L << 40, "y"}))
                .commit();
        assertThat(Fixtures.libraryRows(table()))
                .containsExactlyInAnyOrder(List.of(1L, "y"), List.of(2L, "z"), List.of(1L << 40, "y"));

        run.write(
                        0,
                        new SchemaChange(wide, moved, 2, Map.of()),
                        new Resync(moved, 1, Resync.Phase.BEGIN, Resync.Kind.REREAD),
                        Row.insert(moved, 2, new Object[] {"y", 7}))
                .commit();
        assertThat(Fixtures.libraryRows(table())).contains(Arrays.asList(null, "y", 7), Arrays.asList(2L, "z", null));
        run.write(0, new Resync(moved, 1, Resync.Phase.END, Resync.Kind.REREAD), Row.insert(moved, 2, new Object[] {
                    "x", 7
                }))
                .commit();
        assertThat(Fixtures.libraryRows(table())).containsExactly(Arrays.asList(null, "x", 7));
    }

    @Test
    void aTableThatIsSwappedInBringsItsColumnsAlsoAfterARestart() {
        CatalogTable swapped = Tables.table("world.places", "id* INT", "extra INT");
        start("a").write(0, row(1), row(2)).commit();
        table().updateSchema().allowIncompatibleChanges().requireColumn("zone").commit();

        start("a", List.of(new InputTable(swapped, Changes.ALL)))
                .write(0, begin(1).of(swapped), Row.insert(swapped, 1, new Object[] {1, 7}), end(1).of(swapped))
                .commit();

        assertThat(Fixtures.libraryRows(table())).containsExactly(Arrays.asList(1, null, 7));
    }

    @Test
    void aWriterThatOpensAnotherTableOfTheSameNameWritesNothing() {
        Target target = start("a").sink.targets().get(0);
        new StepFolder(folder.resolve("a"))
                .noteIdentity(target.describe(), target.identity().orElseThrow());
        target.drop();

        assertThatThrownBy(() -> start("a").write(0, row(1)))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll("dropped and created anew", "--from-scratch");
    }

    private static Row row(int id) {
        return insert(PLACES, id, "z");
    }

    private static Resync begin(long id) {
        return new Resync(PLACES, id, Resync.Phase.BEGIN, Resync.Kind.FIRST);
    }

    private static Resync end(long id) {
        return new Resync(PLACES, id, Resync.Phase.END, Resync.Kind.FIRST);
    }

    private SinkRun start(String owner, String... settings) {
        return start(owner, List.of(new InputTable(PLACES, Changes.ALL)), settings);
    }

    private SinkRun start(String owner, List<InputTable> inputs, String... settings) {
        IcebergSinkFactory factory = new IcebergSinkFactory();
        List<String> all = Stream.concat(Stream.of("iceberg.catalog.config.warehouse=" + folder), Stream.of(settings))
                .toList();
        return new SinkRun(factory.createSink(new SinkTableFactoryContext(
                factory.name(),
                Fixtures.options(factory.options(), all),
                JobMode.STREAMING,
                "job",
                "sink",
                inputs,
                DeadLetters.NONE,
                owner,
                new StepFolder(folder.resolve(owner)))));
    }

    private Table table() {
        return Fixtures.throughHadoop(folder, "world.places");
    }

    private List<Integer> ids() {
        Fixtures.assertNeverHadEqualityDeletes(table());
        return Fixtures.libraryRows(table()).stream()
                .map(row -> (Integer) row.get(0))
                .sorted()
                .toList();
    }

    private void appendAsAPerson(int id) {
        OtherEngine.append(table(), ".parquet", List.of(id, "z"));
    }

    private void compact() {
        OtherEngine.compact(table());
    }

    private void expire() {
        table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    }
}
