package rhumb.e2e.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.testing.KafkaClient;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

class TruncationTest {
    private final KafkaClient kafka = TestServers.kafka();
    private final SearchClient search = TestServers.openSearch();

    @TempDir
    Path folder;

    @Test
    void anIndexBehindATopicOfFourPartitionsEqualsTheTruncatedTable() {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute("CREATE TABLE things (id INT PRIMARY KEY)", "INSERT INTO things VALUES (-1)");
        String topic = kafka.newTopic(4);
        Rhumb publish = Rhumb.job(
                folder, """
                env { job.mode = STREAMING, parallelism = 2 }
                source { MySQL-CDC { %s, table-names = ["%s.things"], on_truncate = apply } }
                sink { Kafka { %s, topic = %s, format = debezium_json } }
                """.formatted(Rhumb.connection(mysql), mysql.databaseName(), kafka.connection(), topic));
        publish.runUntilCaughtUp().assertDone();
        Random random = new Random(1);
        for (int round = 0; round < 3; round++) {
            mysql.execute(
                    "TRUNCATE things",
                    random.ints(0, 1000)
                            .distinct()
                            .limit(200)
                            .mapToObj(id -> "(" + id + ")")
                            .collect(Collectors.joining(",", "INSERT INTO things VALUES ", "")),
                    "DELETE FROM things WHERE id % 7 = 0");
        }
        publish.runUntilCaughtUp().assertDone();
        String ids = mysql.value(String.class, "SELECT GROUP_CONCAT(id) FROM things");

        // In small polls one partition is read to its end before the next, so some are ahead and some behind.
        for (String mode : List.of("BATCH", "STREAMING")) {
            String index = search.newIndexName();
            Rhumb.job(
                            folder,
                            "env { parallelism = 2, job.mode = " + mode + " }\n"
                                    + reading(topic, "on_truncate = apply, kafka.config.max.poll.records = 7", index))
                    .runUntilCaughtUp()
                    .assertDone();

            assertThat(search.documents(index).keySet()).as(mode).containsExactlyInAnyOrder(ids.split(","));
        }
    }

    @Test
    void aTruncationThatCannotBePutInOrderStopsTheJobUntilItIsIgnored() {
        String topic = kafka.newTopic(2);
        kafka.send(topic, "{\"op\": \"t\"}", "{\"op\": \"c\", \"after\": {\"id\": 1}}");
        String index = search.newIndexName();

        Rhumb.job(folder, reading(topic, "", index)).run().assertFailed("partition 0, offset 0", "Set on_truncate");
        Rhumb job = Rhumb.job(folder, reading(topic, "on_truncate = apply", index));
        job.run().assertFailed("does not say which records of the other partitions");
        assertThat(job.edit(reading(topic, "on_truncate = ignore", index))
                        .run()
                        .assertDone()
                        .err())
                .contains("leaves as it is");
        assertThat(search.documents(index)).containsOnlyKeys("1");
        job.edit(reading(topic, "on_truncate = apply, pattern = true", index))
                .run()
                .assertRefused("would remove the rows of all");
    }

    private String reading(String topic, String options, String index) {
        return """
                source { Kafka { %s, topic = %s, format = debezium_json, schema { fields.id = int, primaryKey.columnNames = [id] }
                  %s } }
                sink { OpenSearch { hosts = ["%s"], index = %s } }
                """.formatted(kafka.connection(), topic, options, search.url(), index);
    }
}
