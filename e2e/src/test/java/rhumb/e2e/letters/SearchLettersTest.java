package rhumb.e2e.letters;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Forked;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

class SearchLettersTest {
    private static final String SQUARE = "ST_GeomFromText('POLYGON((0 0, 0 1, 1 1, 1 0, 0 0))', 4326)";
    private static final String BOW_TIE = "ST_GeomFromText('POLYGON((0 0, 1 1, 0 1, 1 0, 0 0))', 4326)";

    @TempDir
    Path folder;

    private final MySqlClient mysql = TestServers.mysql().newDatabase();
    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    @Test
    void invalidShapesAreSetAsideOnceAcrossAKillAndReplayedOnceMended() throws IOException {
        Letters letters = new Letters(folder.resolve("letters"));
        mysql.execute(
                "CREATE TABLE parks (id INT PRIMARY KEY, name VARCHAR(20), outline POLYGON SRID 4326)",
                "INSERT INTO parks WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200)"
                        + " SELECT i, 'park', IF(i % 10 = 0, " + BOW_TIE + ", " + SQUARE + ") FROM n");
        Rhumb job = job(
                "parallelism = 2, read_limit.rows_per_second = ${rate:100000}, "
                        + letters.option("max_rows = ${most:20}"),
                "",
                "");

        try (Forked first = job.fork("-i", "rate=25")) {
            first.await("a row is set aside", () -> letters.count() > 0);
            first.kill();
        }
        Files.writeString(letters.file(), "{\"format\":1,\"job\":\"jo", StandardOpenOption.APPEND);

        assertThat(job.runUntilCaughtUp().assertDone().err()).contains("set aside in this run", "rhumb replay");
        assertThat(search.count(index)).isEqualTo(180);
        assertThat(letters.ids())
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.rangeClosed(1, 20).mapToObj(i -> 10 * i).toList());
        assertThat(letters.of(50).get("table").asText()).isEqualTo(mysql.databaseName() + ".parks");
        assertThat(letters.of(50).get("position").asText()).isEqualTo("snapshot");
        assertThat(letters.of(50).get("reason").asText()).contains("column \"outline\"", "mapper_parsing_exception");
        assertThat(letters.of(50).get("stale").asBoolean()).isFalse();

        mysql.execute(
                "UPDATE parks SET name = 'changed', outline = " + BOW_TIE + " WHERE id = 1",
                "UPDATE parks SET id = -2, outline = " + BOW_TIE + " WHERE id = 2");
        job.runUntilCaughtUp().assertFailed("column \"outline\"", "dead_letter.max_rows is 20");
        assertThat(letters.count()).isEqualTo(20);
        assertThat(job.run("--until-caught-up", "-i", "most=22").assertDone().err())
                .contains("2 rows set aside in this run, 22 in all", "For 1 row a change was refused");
        assertThat(letters.of(1).get("stale").asBoolean()).isTrue();
        assertThat(letters.of(1).get("position").asText()).matches(".+\\.\\d+:\\d+");
        assertThat(search.document(index, "1").orElseThrow().get("name").asText())
                .isEqualTo("park");
        assertThat(search.document(index, "2")).isEmpty();

        // No job runs, so only the replay can bring these changes.
        mysql.execute("UPDATE parks SET outline = " + SQUARE + " WHERE id <> 100", "DELETE FROM parks WHERE id = 1");
        job.startCommand("replay").awaitEnd().assertFailed("outline");
        assertThat(letters.ids()).containsExactly(100);
        assertThat(search.document(index, "1")).isEmpty();
        assertThat(search.count(index)).isEqualTo(198);

        try (Running running = job.start()) {
            mysql.execute("UPDATE parks SET name = 'mended', outline = " + SQUARE + " WHERE id = 100");
            running.await(
                    "the job has the mended row",
                    () -> search.document(index, "100").isPresent());
            job.awaitCheckpoint(running);
            assertThat(job.startCommand("replay").awaitEnd().assertDone().out()).contains("No dead letter is left");
        }
        assertThat(letters.all()).isEmpty();
        assertThat(search.count(index)).isEqualTo(199);
    }

    @Test
    void rowsThatATransformFailsOnOrThatMakeNoIdAreLettersToo() throws IOException {
        Letters letters = new Letters(folder.resolve("letters"));
        mysql.execute(
                "CREATE TABLE parks (id INT PRIMARY KEY, code VARCHAR(20), size VARCHAR(20))",
                "INSERT INTO parks VALUES (1, 'a', '1'), (2, 'b', 'wide'), (3, NULL, '3'), (4, 'd', '4'), (5, NULL, '5'), (6, 'f', '6')");
        Rhumb job = job(
                letters.option(""),
                "transform { Sql { query = \"SELECT id AS park, code, CAST(size AS INT) AS size FROM dual\" } }",
                "primary_keys = [code], parallelism = 2");

        try (Running running = job.start()) {
            running.await("the snapshot's rows are set aside", () -> letters.count() == 3);
            mysql.execute(
                    "UPDATE parks SET size = 'tall' WHERE id = 1",
                    "UPDATE parks SET size = '2' WHERE id = 2",
                    "UPDATE parks SET code = NULL WHERE id = 4",
                    "DELETE FROM parks WHERE id = 5",
                    "UPDATE parks SET id = 7, size = 'odd' WHERE id = 6");
            running.await("the changes are set aside", () -> letters.count() == 6);
            running.stop().assertDone();
        }

        assertThat(search.documents(index).keySet()).containsExactlyInAnyOrder("a", "b");
        assertThat(letters.all())
                .extracting(letter -> letter.get("step").asText().split(" ", -1)[0] + " " + letter.get("key") + " "
                        + letter.get("position").asText().replaceFirst(".*:\\d+", "binlog"))
                .containsExactlyInAnyOrder(
                        "transform {\"id\":1} binlog",
                        "transform {\"id\":2} snapshot",
                        "transform {\"id\":7} binlog",
                        "sink {\"park\":3} snapshot",
                        "sink {\"park\":4} binlog",
                        "sink {\"park\":5} snapshot");

        mysql.execute(
                "UPDATE parks SET size = 'taller' WHERE id = 1",
                "UPDATE parks SET code = 'c' WHERE id = 3",
                "DELETE FROM parks WHERE id = 7");
        job.startCommand("replay").awaitEnd().assertFailed("taller", "\"code\" is null");
        assertThat(letters.all())
                .extracting(letter -> letter.get("key").toString())
                .containsExactlyInAnyOrder("{\"id\":1}", "{\"park\":4}");
        assertThat(letters.of(1).get("reason").asText()).contains("taller");
        assertThat(search.documents(index).keySet()).containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void elasticsearchsRefusalsAreLettersTooAndABatchJobKeepsThemAtItsEnd() throws IOException {
        Letters letters = new Letters(folder.resolve("letters"));
        SearchClient elasticsearch = TestServers.elasticsearch();
        mysql.execute(
                "CREATE TABLE parks (id INT PRIMARY KEY, name TEXT, outline POLYGON SRID 4326)",
                "INSERT INTO parks VALUES (1, 'a', %s), (2, 'b', %s), (3, REPEAT('c', 40000), NULL)"
                        .formatted(SQUARE, BOW_TIE));

        Rhumb.job(folder, """
                env { %s }
                source { Jdbc { %s, table_path = "%s.parks" } }
                sink { Elasticsearch { hosts = ["%s"], index = %s, mappings { name { type = keyword, ignore_above = 50000 } } } }
                """.formatted(
                        letters.option(""), Rhumb.connection(mysql), mysql.databaseName(), elasticsearch.url(), index))
                .run()
                .assertDone();

        assertThat(elasticsearch.documents(index)).containsOnlyKeys("1");
        assertThat(letters.ids()).containsExactlyInAnyOrder(2, 3);
        assertThat(letters.of(3).get("reason").asText()).contains("immense term");
    }

    @Test
    void theSampleOfFormatOneIsReplayed() throws IOException {
        Path sample = Path.of(
                System.getProperty("rhumb.checkout"),
                "engine/src/test/resources/rhumb/engine/deadletter/letters-v1.jsonl");
        Letters letters = new Letters(folder);
        Files.writeString(
                letters.file(), Files.readString(sample).replace("world.parks", mysql.databaseName() + ".parks"));
        // The letter's id is the first that a double cannot hold.
        mysql.execute(
                "CREATE TABLE parks (id BIGINT, name VARCHAR(20), area INT, PRIMARY KEY (id, name))",
                "INSERT INTO parks VALUES (9007199254740992, 'Zürich \"Süd\"', 1), (9007199254740993, 'Zürich \"Süd\"', 2)");
        search.put(index, "{}");

        job("job.name = parks, " + letters.option(""), "", "")
                .startCommand("replay")
                .awaitEnd()
                .assertFailed("cannot replay visits");

        assertThat(search.documents(index).values())
                .extracting(park -> park.get("area").asInt())
                .containsExactly(2);
        assertThat(Files.readAllLines(letters.file()))
                .containsExactly(Files.readAllLines(sample).get(1));
    }

    @Test
    void aFaultOfTheWholeIndexIsNoLetter() throws IOException {
        Letters letters = new Letters(folder.resolve("letters"));
        search.put(index, "{\"settings\": {\"index.default_pipeline\": \"missing\"}}");
        mysql.execute("CREATE TABLE parks (id INT PRIMARY KEY)", "INSERT INTO parks VALUES (1)");

        job(letters.option(""), "", "").runUntilCaughtUp().assertFailed("missing");

        assertThat(letters.all()).isEmpty();
    }

    @Test
    void optionsThatCannotWorkAreRefusedBeforeAnyRow() throws IOException {
        mysql.execute("CREATE TABLE parks (id INT PRIMARY KEY)");
        Path file = Files.writeString(folder.resolve("notes"), "");

        job("dead_letter { max_rows = 5 }", "", "").run().assertRefused("dead_letter.path");
        job("dead_letter.path = \"gs://bucket/letters\"", "", "").run().assertRefused("local folder");
        job(new Letters(file).option(""), "", "").run().assertRefused("is a file, not a folder");
        job("", "", "").startCommand("replay").awaitEnd().assertRefused("keeps no dead letters");
        assertThat(search.exists(index)).isFalse();
    }

    private Rhumb job(String env, String transform, String sinkOptions) {
        return Rhumb.job(folder, """
                env { job.mode = STREAMING, checkpoint.interval = 200, %s }
                source { MySQL-CDC { %s, table-names = ["%s.parks"], snapshot.split.size = 50 } }
                %s
                sink { OpenSearch { hosts = ["%s"], index = %s, %s } }
                """.formatted(
                        env,
                        Rhumb.connection(mysql.newSyncUser()),
                        mysql.databaseName(),
                        transform,
                        search.url(),
                        index,
                        sinkOptions));
    }
}
