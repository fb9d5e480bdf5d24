package rhumb.e2e.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.e2e.Forked;
import rhumb.e2e.Rhumb;

class IcebergSourceTest {
    private static final TableId EVENTS = TableId.of("events");
    private static final TableId COPY = TableId.of("copy", "events");
    private static final int ROWS = 600;

    @TempDir
    Path folder;

    private Lake lake;

    /** Three files, the last of which replaces rows of the first. */
    @BeforeEach
    void fill() {
        lake = new Lake(folder.resolve("lake"));
        List<Column> columns = List.of(Column.of("id", BasicType.INT), Column.of("note", BasicType.STRING));
        lake.warehouse()
                .create(
                        new CatalogTable("test", EVENTS, columns, List.of(Key.primary(List.of("id"))), null),
                        rows(0, 300, "first"));
        lake.warehouse().append(EVENTS, rows(300, ROWS, "second"));
        lake.warehouse().append(EVENTS, rows(0, 100, "third"));
    }

    @Test
    void aCopyThatIsKilledAppendsEachRowOfItsSnapshotOnceAtAnotherParallelism() {
        List<List<Object>> snapshot = lake.rows(EVENTS);
        Rhumb job = Rhumb.job(folder, text("parallelism = 2, read_limit.rows_per_second = 20", "table = events", ""));
        try (Forked first = job.fork()) {
            first.await("rows are committed", () -> lake.rows(COPY).size() > 10);
            first.kill();
        }
        assertThat(lake.rows(COPY)).hasSizeLessThan(ROWS);
        lake.warehouse().append(EVENTS, rows(400, 800, "too late"));

        job.edit(text("parallelism = 3", "table = events", "")).run().assertDone();

        assertThat(lake.rows(COPY)).hasSize(ROWS).containsExactlyInAnyOrderElementsOf(snapshot);
    }

    @Test
    void anEarlierSnapshotReplacesTheRowsOfATarget() throws IOException {
        JsonNode first = new ObjectMapper()
                .readTree(lake.folder()
                        .resolve("default/events/metadata/v1.metadata.json")
                        .toFile())
                .get("current-snapshot-id");
        lake.warehouse()
                .create(
                        lake.warehouse()
                                .findTable(EVENTS)
                                .map(table -> new CatalogTable(
                                        "test", COPY, table.table().columns(), List.of(), null))
                                .orElseThrow(),
                        rows(0, 5, "stale"));
        String earlier = "table_list = [{table = events, use_snapshot_id = %s}]".formatted(first);

        Rhumb.job(folder, text("", earlier, "data_save_mode = ERROR_WHEN_DATA_EXISTS"))
                .run()
                .assertRefused("holds rows");
        Rhumb.job(folder, text("", earlier, "data_save_mode = DROP_DATA")).run().assertDone();

        assertThat(lake.rows(COPY)).hasSize(300).allMatch(row -> row.get(1).equals("first"));
    }

    @Test
    void whatCannotBeReadIsRefusedWhenPlanning() {
        Rhumb.job(folder, text("", "table = event", "")).plan().assertRefused("Did you mean \"default.events\"");
        Rhumb.job(folder, text("", "table = events, use_snapshot_timestamp = 5", ""))
                .plan()
                .assertRefused("has no snapshot");
        Rhumb.job(folder, text("", "table = events, start_snapshot_id = 5", ""))
                .plan()
                .assertRefused("whole snapshots");
        Rhumb.job(folder, text("job.mode = STREAMING", "table = events", ""))
                .plan()
                .assertRefused("would miss every later commit", "job.mode = BATCH");
        Rhumb.job(
                        folder,
                        text(
                                "job.mode = STREAMING",
                                "table = events, use_snapshot_timestamp = " + System.currentTimeMillis(),
                                ""))
                .plan()
                .assertDone();
    }

    private String text(String env, String source, String sink) {
        return "env { checkpoint.interval = 200\n%s\n}\nsource { %s }\nsink { %s }"
                .formatted(
                        env,
                        lake.block(source),
                        lake.block("namespace = copy, iceberg.table.upsert-mode-enabled = false\n" + sink));
    }

    private static Iterator<Object[]> rows(int from, int to, String note) {
        return IntStream.range(from, to).mapToObj(id -> new Object[] {id, note}).iterator();
    }
}
