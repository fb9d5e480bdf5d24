package rhumb.connector.jdbc.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.testing.Tables.table;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.cdc.sink.TargetDatabase;
import rhumb.cdc.sink.TargetTable;
import rhumb.connector.mysql.sink.MySqlTargetDialect;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.StepFolder;
import rhumb.spi.resync.StaleKeys;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.resync.WrittenKeys;
import rhumb.spi.schema.SchemaValidationMode;
import rhumb.testing.jobs.StepSettings;

/** Samples of what version 1 keeps in a job's state and in a table's comment. */
class SavedNotesTest {
    private static final CatalogTable INPUT = table("shop.items", "id* INT", "name STRING", "old INT");
    private static final UUID AUTHOR = UUID.fromString("00000000-0000-3000-8000-000000000001");

    @TempDir
    Path state;

    @Test
    void aHistoryOfSchemasOpensAndAnAlterThatWasNotMadeDoesNotCount() {
        StepFolder folder = new StepFolder(state);
        folder.write("schemas of shop.items in MySQL table \"copy.items\"", """
                [{"version":1,"before":["id INT","name STRING","old INT"],"after":["id INT","title STRING"],
                  "renamed":{"name":"title"},"lost":["old"],"changesKey":false,"unless":"d1"}]""");
        SchemaHistory history = new SchemaHistory(folder, planned());

        List<SchemaHistory.Step> steps = history.after(INPUT, 0, target("", "d2"));
        assertThat(INPUT.columnNames())
                .extracting(name -> SchemaHistory.nameAfter(steps, name))
                .containsExactly("id", "title", "");
        assertThat(history.after(INPUT, 0, target("", "d1"))).isEmpty();
    }

    @Test
    void theKeysOfAResyncOpenUpToOneThatACrashTore() throws IOException {
        StepFolder folder = new StepFolder(state);
        folder.write("resync of shop.items", "7");
        Path keys = Files.createDirectory(state.resolve("sent-1fb5b104-9b41-3de6-8bb1-28a34e0d6b70.v1"));
        Files.write(keys.resolve("a-writer"), HexFormat.of().parseHex("0000000131" + "000000023232" + "0000000233"));

        List<String> stale = new ArrayList<>();
        try (SentKeys sent = new SentKeys(folder);
                StaleKeys all = new StaleKeys(state.resolve("keys"))) {
            assertThat(sent.isUnderWay(INPUT.id(), 7)).isTrue();
            for (String key : List.of("1", "22", "3")) {
                all.stale(key.getBytes(UTF_8), 0);
            }
            sent.settle(INPUT.id(), all);
            all.forEach(key -> stale.add(new String(key, UTF_8)));
        }
        assertThat(stale).containsExactly("3");
    }

    @Test
    void writtenKeysOpenAndSayTheSameOnceMerged() throws IOException {
        WrittenKeys written = new Ownership(AUTHOR, false, UnownedRows.FAIL, new StepFolder(state)).keysOf(planned());
        Path folder = state.resolve("keys-da8b87c2-91cc-3551-a8ef-950148a6dd77");
        Files.writeString(
                Files.createDirectories(folder.resolve("added")).resolve("a.v1"), "@0\n+1\n+2\n+3\n+two\\nlines\n");
        Files.writeString(Files.createDirectories(folder.resolve("changed")).resolve("b.v1"), "@50\n-2\n+4\n-4\n+5\n");
        Files.writeString(Files.createDirectories(folder.resolve("open")).resolve("c.v1"), "@70\n-3\n+6\n");

        for (int round = 0; round < 2; round++) {
            List<String> others = new ArrayList<>();
            try (StaleKeys all = new StaleKeys(state.resolve("all"))) {
                for (String key : List.of("1", "2", "3", "4", "5", "6", "7", "two\nlines")) {
                    all.stale(key.getBytes(UTF_8), 0);
                }
                written.settle(all);
                all.forEach(key -> others.add(new String(key, UTF_8)));
            }
            assertThat(others).containsExactlyInAnyOrder("2", "3", "4", "7");
            written.merge();
        }
        assertThat(folder.resolve("changed")).isEmptyDirectory();
    }

    @Test
    void aMarkInACommentSaysWhoseTheTableIs() {
        Ownership ownership = new Ownership(AUTHOR, false, UnownedRows.FAIL, new StepFolder(state));
        assertThat(ownership.doubt(target("Items [rhumb.author.v1 " + AUTHOR + " empty]", "")))
                .isEmpty();
        assertThat(ownership.doubt(target("Items [rhumb.author.v1 " + AUTHOR + " rows]", "")))
                .contains("it held rows before this job came");
    }

    private static PlannedTable planned() {
        TargetDatabase database = new MySqlTargetDialect()
                .database(StepSettings.of(
                        new JdbcSinkFactory(), Map.of("url", "jdbc:mysql://127.0.0.1:3306/copy", "user", "sync")));
        return new PlannedTable(
                database,
                INPUT,
                TableId.of("copy", "items"),
                List.of(),
                false,
                SchemaValidationMode.EVERY_COLUMN,
                true,
                true);
    }

    private static TargetTable target(String comment, String definition) {
        return new TargetTable(
                TableId.of("copy", "items"),
                List.of(),
                List.of(),
                List.of(),
                Set.of(),
                Set.of(),
                comment,
                definition,
                List.of());
    }
}
