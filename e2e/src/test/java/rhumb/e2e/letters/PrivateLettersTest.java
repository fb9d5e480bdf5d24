package rhumb.e2e.letters;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.testing.KafkaClient;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

class PrivateLettersTest {
    @TempDir
    Path folder;

    private final MySqlClient mysql = TestServers.mysql().newDatabase();
    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    @Test
    void aLetterHoldsTheKeyAndWhatTheSinkMaySee() throws IOException {
        Letters letters = new Letters(folder);
        Files.setPosixFilePermissions(Files.createFile(letters.file()), PosixFilePermissions.fromString("rw-r--r--"));
        mysql.execute(
                "CREATE TABLE users (id INT PRIMARY KEY, name TEXT, email TEXT, pin TEXT, age TEXT, note TEXT, flag TINYINT(1))",
                "INSERT INTO users VALUES (1, 'Ann', 'hidden@a', '1', 'old', 'hidden note', 0),"
                        + " (2, 'Bob', 'hidden@b', 'hidden pin', '2', 'hidden note', 0), (3, 'Cy', 'hidden@c', '3', '3', '', 0),"
                        + " (4, 'Di', 'hidden@d', '4', '4', '', 77)");
        Rhumb job = job(letters, "users", """
                Sql { query = "SELECT * REPLACE (MD5('${SALT}' || email) AS email, CAST(pin AS INT) AS pin, CAST(age AS INT) AS age) FROM dual" }
                Filter { exclude_fields = [note, pin, flag] }
                """, "").withEnvironment("SALT", "hidden salt");

        Result run = job.runUntilCaughtUp().assertDone();
        assertThat(search.documents(index)).containsOnlyKeys("3");
        assertThat(letters.of(1).get("row")).hasToString("{\"id\":1,\"name\":\"Ann\",\"age\":\"old\"}");
        assertThat(letters.of(1).get("reason").asText()).contains("\"old\"");
        assertThat(letters.of(2).get("reason").asText()).contains("CAST(pin AS INT)", "no sink gets");
        assertThat(letters.of(4).get("reason").asText().replace(mysql.databaseName(), ""))
                .contains("int_type_narrowing = false")
                .doesNotContain("77");
        assertThat(Files.readString(letters.file()) + run.err()).doesNotContain("hidden");
        assertThat(mode(letters)).isEqualTo("rw-------");

        mysql.execute("UPDATE users SET age = '1' WHERE id = 1");
        Files.setAttribute(folder, "unix:mode", 02770);
        job.startCommand("replay").awaitEnd().assertFailed("id=2");
        assertThat(search.documents(index)).containsOnlyKeys("1", "3");
        assertThat(Files.readString(letters.file())).doesNotContain("hidden");
        assertThat(mode(letters)).as("in a folder that is shared on purpose").isEqualTo("rw-rw----");
    }

    @Test
    void everyRowThatExplodeMakesIsReplayedWhetherTheSourceOrATransformSetItAside() throws IOException {
        Letters letters = new Letters(folder);
        KafkaClient kafka = TestServers.kafka();
        String topic = kafka.newTopicName();
        mysql.execute(
                "CREATE TABLE posts (id INT PRIMARY KEY, tags TEXT, size TEXT)",
                "INSERT INTO posts VALUES (1, 'a,b,c', 'big'), (2, 'd,e', 'small'), (3, 'f', 'none')");
        Rhumb job = job(
                letters,
                "posts",
                """
                Sql {
                  query = "SELECT id, tag, CAST(size AS INT) AS size FROM dual LATERAL VIEW EXPLODE(SPLIT(tags, ',')) AS tag"
                  primary_keys = [id, tag]
                }
                """,
                "Kafka { %s, topic = %s, format = debezium_json }".formatted(kafka.connection(), topic));
        job.runUntilCaughtUp().assertDone();
        Files.write(
                letters.file(),
                Files.readAllLines(letters.file()).stream()
                        .map(line -> line.contains("\"key\":{\"id\":2}")
                                ? line.replace("transform Sql", "source MySQL-CDC")
                                : line)
                        .toList());
        assertThat(letters.of(2).get("step").asText()).startsWith("source");

        mysql.execute("UPDATE posts SET size = '1'", "DELETE FROM posts WHERE id = 3");
        job.startCommand("replay").awaitEnd().assertDone();

        assertThat(letters.all()).isEmpty();
        assertThat(search.documents(index).values())
                .extracting(post -> post.get("tag").asText())
                .containsExactlyInAnyOrder("a", "b", "c", "d", "e");
        assertThat(kafka.values(topic))
                .map(change -> SearchClient.json(change).at("/after/tag").asText())
                .containsExactlyInAnyOrder("a", "b", "c", "d", "e");
    }

    private static String mode(Letters letters) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(letters.file()));
    }

    private Rhumb job(Letters letters, String table, String transforms, String otherSink) {
        return Rhumb.job(folder, """
                env { job.mode = STREAMING, checkpoint.interval = 100, %s }
                source { MySQL-CDC { %s, table-names = ["%s.%s"] } }
                transform { %s }
                sink { OpenSearch { hosts = ["%s"], index = %s }
                %s }
                """.formatted(
                        letters.option(""),
                        Rhumb.connection(mysql.newSyncUser()),
                        mysql.databaseName(),
                        table,
                        transforms,
                        search.url(),
                        index,
                        otherSink));
    }
}
