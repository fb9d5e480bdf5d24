package rhumb.e2e.cdc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.e2e.Rhumb;
import rhumb.testing.KafkaClient;
import rhumb.testing.PostgresClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** Whole jobs on a PostgreSQL table whose log has no old rows, and lacks the large values that an update leaves alone. */
class DefaultIdentityTest {
    @TempDir
    Path folder;

    @AutoClose
    private final PostgresClient db = TestServers.postgres().newDatabase();

    private final SearchClient search = TestServers.openSearch();

    @BeforeEach
    void makeTheTable() {
        db.execute(
                "CREATE TABLE notes (id int PRIMARY KEY, land text NOT NULL, body text NOT NULL, secret text, unread text)",
                "ALTER TABLE notes ALTER body SET STORAGE EXTERNAL, ALTER secret SET STORAGE EXTERNAL, ALTER unread SET STORAGE EXTERNAL",
                "INSERT INTO notes SELECT id, CASE WHEN id < 5 THEN 'no' ELSE 'se' END, repeat('shown' || id, 500), repeat('hidden' || id, 500),"
                        + " repeat('unread', 50000) FROM generate_series(1, 6) id");
    }

    private Rhumb job(String steps) {
        return Rhumb.job(folder, """
                env { job.mode = STREAMING, checkpoint.interval = 500 }
                source { Postgres-CDC { url = "%s", username = %s, password = "%s", table-names = [public.notes], plugin_output = notes } }
                %s
                """.formatted(db.url(), db.user(), db.password(), steps));
    }

    @Test
    void sinksBehindAWhereEndWithTheQuerysRowsAndNoHashedValueIsKeptInClear() throws IOException {
        String query = "SELECT id, land, body, md5(secret) AS digest FROM notes WHERE land <> 'se'";
        KafkaClient kafka = TestServers.kafka();
        String topic = kafka.newTopic(1);
        String index = search.newIndexName();

        Rhumb job = job("""
                transform { Sql { query = "%s" } }
                sink {
                  OpenSearch { hosts = ["%s"], index = %s }
                  Kafka { %s, topic = %s, format = debezium_json }
                  Iceberg { iceberg.catalog.config.warehouse = "%s", iceberg.table.partition-keys = land }
                }
                """.formatted(query, search.url(), index, kafka.connection(), topic, folder.resolve("lake")));

        job.runUntilCaughtUp().assertDone();
        db.execute(
                "UPDATE notes SET land = 'se' WHERE id = 1",
                "UPDATE notes SET land = 'dk' WHERE id IN (2, 3, 5)",
                "UPDATE notes SET id = 7 WHERE id = 3",
                "DELETE FROM notes WHERE id IN (4, 6)");

        job.runUntilCaughtUp().assertDone();

        List<JsonNode> rows = db.column(String.class, "SELECT to_json(found)::text FROM (" + query + ") found").stream()
                .map(SearchClient::json)
                .toList();
        assertThat(rows).hasSize(3);
        assertThat(search.documents(index).values()).containsExactlyInAnyOrderElementsOf(rows);
        Map<JsonNode, JsonNode> consumed = new HashMap<>();
        kafka.changes(topic).stream()
                .map(SearchClient::json)
                .forEach(change -> consumed.put(change.findValue("id"), change.get("after")));
        assertThat(consumed.values()).filteredOn(JsonNode::isObject).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(Rhumb.command(
                                "query",
                                "--format",
                                "json",
                                "--warehouse",
                                folder.resolve("lake").toString(),
                                "SELECT * FROM " + db.databaseName() + ".notes")
                        .assertDone()
                        .out()
                        .lines()
                        .map(SearchClient::json))
                .containsExactlyInAnyOrderElementsOf(rows);
        assertThat(keptBy(job)).contains("shown2").doesNotContain("hidden").hasSizeLessThan(100_000);
    }

    private static String keptBy(Rhumb job) throws IOException {
        StringBuilder text = new StringBuilder();
        try (Stream<Path> files = Files.walk(job.state())) {
            for (Path file : files.filter(path -> path.getFileName().toString().startsWith("links-"))
                    .toList()) {
                text.append(Files.readString(file, ISO_8859_1));
            }
        }
        return text.toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sink { OpenSearch { hosts = [\"SEARCH\"], index = \"notes-${land}\" } }",
                "sink { OpenSearch { hosts = [\"SEARCH\"], index = notes, primary_keys = [land] } }",
                "sink { Iceberg { iceberg.catalog.config.warehouse = \"LAKE\", iceberg.table.primary-keys = land } }",
                "transform { Sql { query = \"SELECT * FROM notes\", primary_keys = [land] } }\nsink { Console {} }"
            })
    void aStepThatNeedsAnOldValueIsRefusedWithTheStatementThatGivesIt(String steps) {
        Rhumb job = job(steps.replace("SEARCH", search.url())
                .replace("LAKE", folder.resolve("lake").toString()));
        String remedy = "ALTER TABLE \"public\".\"notes\" REPLICA IDENTITY FULL;";

        job.plan().assertRefused("the old value of \"land\"", remedy);

        db.execute(remedy);
        job.plan().assertDone();
    }
}
