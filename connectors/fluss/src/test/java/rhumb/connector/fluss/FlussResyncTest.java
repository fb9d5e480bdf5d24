package rhumb.connector.fluss;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.testing.FlussDatabase.layout;
import static rhumb.testing.Tables.row;
import static rhumb.testing.Tables.table;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.fluss.row.GenericRow;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.event.Event;
import rhumb.core.event.Resync;
import rhumb.core.event.Row;
import rhumb.core.event.Truncation;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.testing.Await;
import rhumb.testing.FlussDatabase;
import rhumb.testing.sink.SinkDriver;
import rhumb.testing.sink.SinkJob;

@Tag("server")
class FlussResyncTest {
    private static final CatalogTable PLACES = table("places", "id* INT");

    @TempDir
    Path folder;

    private final FlussDatabase fluss = FlussDatabase.fresh();

    @Test
    void aPartitionedTableLosesTheRowsThatDidNotComeAgainWhateverTheirKeysTypesAndOrder() {
        List<Column> columns = table("t", "note STRING", "seen TIMESTAMP", "zone STRING", "price DECIMAL(30,2)")
                .columns();
        CatalogTable t = new CatalogTable(
                "test", TableId.of("t"), columns, List.of(Key.primary(List.of("zone", "price", "seen"))), null);
        String seen = "2024-02-29T12:00:00.000001";
        try (SinkDriver sink = job("a").start(fluss.options("partition_keys", "zone", "bucket.num", 2), t)) {
            sink.write(
                    row(t, "old", seen, "a", "1"), row(t, "gone", seen, "a", "-1e27"), row(t, "gone", seen, "b", "1"));
            sink.write(resync(t, Resync.Kind.REREAD, row(t, "new", seen, "a", "1"), row(t, "new", seen, "c", "1")))
                    .checkpoint();
        }
        assertThat(fluss.rows("t"))
                .extracting(row -> row.get(0) + " " + row.get(2))
                .containsExactlyInAnyOrder("new a", "new c");
    }

    @Test
    void anotherJobsRowsOutlastAFirstStartAndStopAResyncUntilTheJobSaysWhatToDo() {
        try (SinkDriver other = job("b").start(fluss.options(), PLACES)) {
            other.write(row(PLACES, 100)).checkpoint();
        }
        Event[] swap = resync(PLACES, Resync.Kind.REMADE, row(PLACES, 1));
        try (SinkDriver sink = job("a").start(fluss.options(), PLACES)) {
            sink.write(resync(PLACES, Resync.Kind.FIRST, row(PLACES, 1), row(PLACES, 2)));
            assertThatThrownBy(() -> sink.write(swap))
                    .isInstanceOf(JobException.class)
                    .hasMessageContainingAll("remove 2 rows", "another job has written to it", "unowned_rows = KEEP");
        }
        try (SinkDriver sink = job("a").start(fluss.options("unowned_rows", "KEEP"), PLACES)) {
            sink.write(swap).checkpoint();
        }
        assertThat(fluss.rows("places")).containsExactlyInAnyOrder(List.of(1), List.of(2), List.of(100));
        try (SinkDriver sink = job("a").start(fluss.options("unowned_rows", "DELETE"), PLACES)) {
            sink.write(swap).checkpoint();
        }
        assertThat(fluss.rows("places")).containsExactly(List.of(1));
    }

    @Test
    void aProgramsRowsInTheJobsOwnTableStopAResyncAndOutlastItWithKeep() {
        Event[] swap = resync(PLACES, Resync.Kind.REMADE, row(PLACES, 1));
        try (SinkDriver sink = job("a").start(fluss.options(), PLACES)) {
            sink.write(resync(PLACES, Resync.Kind.FIRST, row(PLACES, 1), row(PLACES, 2), row(PLACES, 3)));
            sink.write(Row.delete(PLACES, 0, new Object[] {3})).checkpoint();
            fluss.upsert("places", GenericRow.of(3), GenericRow.of(100));
            assertThatThrownBy(() -> sink.write(swap))
                    .isInstanceOf(JobException.class)
                    .hasMessageContainingAll(
                            "remove 2 rows", "does not show that the job wrote", "unowned_rows = KEEP");
        }
        assertThat(fluss.rows("places")).containsExactlyInAnyOrder(List.of(1), List.of(2), List.of(3), List.of(100));
        try (SinkDriver sink = job("a").start(fluss.options("unowned_rows", "KEEP"), PLACES)) {
            sink.write(swap).checkpoint();
        }
        assertThat(fluss.rows("places")).containsExactlyInAnyOrder(List.of(1), List.of(3), List.of(100));
    }

    @Test
    void rowsThatWereSentBeforeACrashAndItsCheckpointAreStillTheJobs() {
        Row[] rows = IntStream.range(0, 30_000).mapToObj(id -> row(PLACES, id)).toArray(Row[]::new);
        try (SinkDriver sink = job("a").start(fluss.options(), PLACES)) {
            sink.write(rows);
            Await.await("a row in the table", () -> !fluss.rows("places").isEmpty());
            sink.crash().write(new Truncation(PLACES)).checkpoint();
        }
        assertThat(fluss.rows("places")).isEmpty();
    }

    @Test
    void anotherTableOfTheSameNameGetsNoRow() {
        try (SinkDriver sink = job("a").start(fluss.options("client.config.client.request-timeout", "2s"), PLACES)) {
            Target target = sink.sink().targets().get(0);
            String identity = target.identity().orElseThrow();
            sink.write(row(PLACES, 1)).checkpoint();
            fluss.create("places", layout("id INT NOT NULL", "id"));

            assertThatThrownBy(() -> sink.write(row(PLACES, 2)).checkpoint()).isInstanceOf(OutageException.class);
            assertThatThrownBy(() -> sink.crash().write(row(PLACES, 2)))
                    .isInstanceOf(JobException.class)
                    .hasMessageContainingAll("dropped and created anew", "--from-scratch");
            assertThat(target.continues(identity)).isFalse();
        }
        assertThat(fluss.rows("places")).isEmpty();
    }

    private SinkJob job(String name) {
        return SinkJob.of(new FlussSinkFactory(), folder.resolve(name));
    }

    private static Event[] resync(CatalogTable table, Resync.Kind kind, Row... rows) {
        List<Event> events = new ArrayList<>(List.of(rows));
        events.add(0, new Resync(table, kind == Resync.Kind.FIRST ? 1 : 2, Resync.Phase.BEGIN, kind));
        events.add(new Resync(table, kind == Resync.Kind.FIRST ? 1 : 2, Resync.Phase.END, kind));
        return events.toArray(Event[]::new);
    }
}
