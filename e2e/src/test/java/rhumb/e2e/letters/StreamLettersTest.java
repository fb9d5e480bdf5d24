package rhumb.e2e.letters;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.testing.Await;
import rhumb.testing.KafkaClient;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

class StreamLettersTest {
    @TempDir
    Path folder;

    private final MySqlClient mysql = TestServers.mysql().newDatabase();

    @Test
    void recordsThatAreTooLargeForTheTopicOrTheProducerAreSetAsideAndReplayed() throws Exception {
        Letters letters = new Letters(folder.resolve("letters"));
        KafkaClient kafka = TestServers.kafka();
        String topic = kafka.newTopicName();
        kafka.admin()
                .createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(Map.of("max.message.bytes", "5000"))))
                .all()
                .get();
        Await.await(
                "the broker to know the topic",
                () -> kafka.admin().listTopics().names().get().contains(topic));
        mysql.execute(
                "CREATE TABLE notes (id INT PRIMARY KEY, body MEDIUMTEXT)",
                "INSERT INTO notes VALUES (1, 'short'), (2, REPEAT('x', 6000)), (3, REPEAT('x', 2000000)), (4, REPEAT('x', 6000))");
        Rhumb job =
                job(letters, "Kafka { %s, topic = %s, format = debezium_json }".formatted(kafka.connection(), topic));

        job.runUntilCaughtUp().assertDone();

        assertThat(letters.ids()).containsExactlyInAnyOrder(2, 3, 4);
        assertThat(letters.of(2).get("reason").asText()).contains("max.message.bytes is 5000");
        assertThat(letters.of(3).get("reason").asText()).contains("max.request.size");

        mysql.execute("UPDATE notes SET body = 'cut' WHERE id = 2", "DELETE FROM notes WHERE id = 3");
        job.startCommand("replay").awaitEnd().assertFailed("id=4");

        assertThat(letters.ids()).containsExactly(4);
        assertThat(kafka.values(topic)).last().isNull();
        assertThat(kafka.changes(topic))
                .map(SearchClient::json)
                .map(change -> change.get("after").isNull()
                        ? "deleted " + change.at("/before/id")
                        : change.at("/after/body").asText())
                .containsExactly("short", "cut", "deleted 3");
    }

    @Test
    void aRowThatNamesNoFlussPartitionIsSetAside() throws IOException {
        Letters letters = new Letters(folder.resolve("letters"));
        mysql.execute(
                "CREATE TABLE notes (id INT, shelf VARCHAR(20), PRIMARY KEY (id, shelf))",
                "INSERT INTO notes VALUES (1, 'top'), (2, 'not a name')");
        Rhumb job = job(
                letters,
                "Fluss { bootstrap.servers = \"%s\", partition_keys = [shelf] }".formatted(TestServers.fluss()));

        job.runUntilCaughtUp().assertDone();

        assertThat(letters.ids()).containsExactly(2);
        assertThat(letters.of(2).get("reason").asText()).contains("cannot name a partition");

        mysql.execute("UPDATE notes SET shelf = 'low' WHERE id = 2");
        job.runUntilCaughtUp().assertDone();
        job.startCommand("replay").awaitEnd().assertDone();

        assertThat(letters.all()).isEmpty();
        assertThat(SearchClient.json(job.startCommand("verify", "--json")
                                .awaitEnd()
                                .assertDone()
                                .out())
                        .get("checked")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void aSinkThatTakesNoReplayKeepsItsLettersAndHoldsNoOtherUp() throws IOException {
        Letters letters = new Letters(folder.resolve("letters"));
        mysql.execute("CREATE TABLE notes (id INT PRIMARY KEY, pages INT)", "INSERT INTO notes VALUES (1, 5), (2, 0)");
        Path lake = folder.resolve("lake");
        Rhumb job = Rhumb.job(folder, """
                env { dead_letter.path = "%s" }
                source { Jdbc { %s, table_path = %s.notes } }
                transform { Sql { query = "SELECT id, 10 / pages AS share FROM dual" } }
                sink {
                  LocalFile { path = "%s", file_format_type = csv }
                  Iceberg { iceberg.catalog.config.warehouse = "%s", namespace = default }
                }
                """.formatted(
                        folder.resolve("letters"),
                        Rhumb.connection(mysql),
                        mysql.databaseName(),
                        folder.resolve("files"),
                        lake));
        job.run().assertDone();
        mysql.execute("UPDATE notes SET pages = 2 WHERE id = 2");

        job.startCommand("replay")
                .awaitEnd()
                .assertFailed("cannot replay", "job.conf:5", "LocalFile", "delete its line");

        assertThat(letters.ids()).containsExactly(2);
        assertThat(Rhumb.command(
                                "query",
                                "--warehouse",
                                lake.toString(),
                                "--format",
                                "csv",
                                "SELECT share FROM notes ORDER BY id")
                        .assertDone()
                        .out()
                        .lines())
                .containsExactly("share", "2", "5");
    }

    private Rhumb job(Letters letters, String sink) {
        return Rhumb.job(folder, """
                env { job.mode = STREAMING, checkpoint.interval = 200, %s }
                source { MySQL-CDC { %s, table-names = ["%s.notes"] } }
                sink { %s }
                """.formatted(
                        letters.option(""), Rhumb.connection(mysql.newSyncUser()), mysql.databaseName(), sink));
    }
}
