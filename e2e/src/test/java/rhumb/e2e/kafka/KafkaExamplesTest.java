package rhumb.e2e.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.testing.Await;
import rhumb.testing.KafkaClient;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

class KafkaExamplesTest {
    private final KafkaClient kafka = TestServers.kafka();

    @TempDir
    Path folder;

    @Test
    void thePingsExampleReadsThePingThatItShows() throws IOException {
        String example = example("kafka-pings.conf");
        String topic = kafka.newTopic(1);
        kafka.send(topic, example.lines().toList().get(1).substring(1), "{\"vehicle\": \"seven\"}");

        Result result = job(example).withEnvironment("TOPIC", topic).runUntilCaughtUp();

        assertThat(result.assertDone().err()).contains("Caught up: 1 row", "skipped 1 bad record");
    }

    @Test
    void theChangesExamplePublishesEachTableToItsTopic() throws IOException {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE cities (id INT PRIMARY KEY, location POINT SRID 4326)",
                "INSERT INTO cities VALUES (1, ST_SRID(POINT(1, 2), 4326)), (2, NULL)",
                "CREATE TABLE countries (id INT PRIMARY KEY)",
                "INSERT INTO countries VALUES (1)");

        job(example("kafka-changes.conf").replace("world", mysql.databaseName()))
                .withEnvironment("MYSQL_HOST", mysql.host())
                .withEnvironment("MYSQL_PORT", Integer.toString(mysql.port()))
                .withEnvironment("MYSQL_USER", mysql.user())
                .withEnvironment("MYSQL_PASSWORD", mysql.password())
                .runUntilCaughtUp()
                .assertDone();

        for (String table : List.of(mysql.databaseName() + ".cities", mysql.databaseName() + ".countries")) {
            int rows = mysql.value(Long.class, "SELECT COUNT(*) FROM " + table).intValue();
            Await.eventually(
                    "the commit shows", () -> assertThat(kafka.values(table)).hasSize(rows));
        }
    }

    private Rhumb job(String text) {
        return Rhumb.job(folder, text).withEnvironment("KAFKA_SERVERS", kafka.bootstrapServers());
    }

    private static String example(String name) throws IOException {
        return Files.readString(Path.of(System.getProperty("rhumb.checkout"), "examples", name));
    }
}
