package rhumb.e2e.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.event.Truncation;
import rhumb.core.event.Values;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.KafkaClient;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;
import rhumb.testing.jobs.Collected;

/** Debezium and Rhumb capture the same changes of a real MySQL, and each one's records must say the same. */
class RealDebeziumTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> WRITTEN_ALIKE = List.of(
            "id", "place", "plain", "shape", "price", "huge", "day", "span", "coarse", "fine", "moment", "name", "raw",
            "ratio");
    private static final String SCHEMA = """
            primaryKey { columnNames = [id] }, columns = [
              {name = id, type = int}, {name = place, type = "GEOMETRY(4326)"}, {name = plain, type = "GEOMETRY(0)"},
              {name = shape, type = "GEOMETRY(ANY)"}, {name = price, type = "decimal(30, 4)"}, {name = huge, type = "decimal(20, 0)"},
              {name = day, type = date}, {name = span, type = time}, {name = coarse, type = timestamp, columnScale = 0},
              {name = fine, type = timestamp, columnScale = 6}, {name = moment, type = timestamp_tz}, {name = name, type = string},
              {name = raw, type = bytes}, {name = ratio, type = double}, {name = flag, type = boolean}, {name = size, type = string},
              {name = year, type = smallint}]""";

    private final KafkaClient kafka = TestServers.kafka();

    @TempDir
    Path folder;

    @Test
    void recordsOfBothGiveTheRowsThatMySqlHolds() throws IOException {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute("SET time_zone = '+00:00'", """
                CREATE TABLE things (id INT PRIMARY KEY, place POINT SRID 4326, plain POINT, shape GEOMETRY, price DECIMAL(30, 4),
                  huge BIGINT UNSIGNED, day DATE, span TIME(6), coarse DATETIME, fine DATETIME(6), moment TIMESTAMP(6) NULL,
                  name VARCHAR(20), raw VARBINARY(8), ratio DOUBLE, flag BOOLEAN, size ENUM('s', 'l'), year YEAR)""", """
                INSERT INTO things VALUES (1, ST_SRID(POINT(-8.89, 38.52), 4326), POINT(0, 0),
                  ST_GeomFromText('POLYGON((0 0, 4 0, 4 4, 0 0))', 3857), -12345678901234567890.1200, 18446744073709551615,
                  '1969-12-31', '-838:59:58.5', '9999-12-31 23:59:59', '1969-07-20 20:17:40.000001', '2024-02-29 12:00:00.25',
                  'Setúbal 🌍', 0x00ff, 0.1, TRUE, 'l', 2024)""");
        String ours = kafka.newTopic(1);
        String oursBare = kafka.newTopic(1);
        List<Debezium.Value> theirs;
        List<String> expected;
        try (Debezium debezium = new Debezium(mysql, folder);
                Collected captured = new Collected()) {
            Rhumb capture = Rhumb.job(folder, """
                    env { job.mode = STREAMING }
                    source { MySQL-CDC { %1$s, table-names = ["%2$s.things"], plugin_output = things, on_truncate = apply } }
                    sink {
                      Kafka { plugin_input = things, %3$s, topic = %4$s, format = debezium_json, debezium_record_include_schema = true }
                      Kafka { plugin_input = things, %3$s, topic = %5$s, format = debezium_json }
                      %6$s
                    }""".formatted(
                            Rhumb.connection(mysql),
                            mysql.databaseName(),
                            kafka.connection(),
                            ours,
                            oursBare,
                            captured.sink("plugin_input = things, delivery = APPEND")));
            try (Running running = capture.start()) {
                running.await("the snapshot is read", () -> captured.rows().size() == 1);
                debezium.await(1);
                mysql.execute(
                        "INSERT INTO things (id) VALUES (2)",
                        "UPDATE things SET price = 0.5, shape = POINT(1, 2), span = '25:00:00', flag = FALSE WHERE id = 1",
                        "UPDATE things SET id = 3 WHERE id = 1",
                        "DELETE FROM things WHERE id = 2",
                        "TRUNCATE things",
                        "INSERT INTO things (id) VALUES (4)");
                theirs = debezium.await(10);
                running.await("the changes are read", () -> captured.rows().size() == 6);
                running.stop().assertDone();
            }
            expected = captured.rows().stream()
                    .flatMap(RealDebeziumTest::withKeyChangeSplit)
                    .toList();
        }

        assertWrittenAlike(
                kafka.values(ours),
                theirs.stream().map(Debezium.Value::withSchema).toList());

        String withSchema = kafka.newTopic(1);
        String bare = kafka.newTopic(1);
        kafka.send(withSchema, theirs.size(), i -> theirs.get(i).withSchema());
        kafka.send(bare, theirs.size(), i -> theirs.get(i).bare());
        List<String> topics = List.of(withSchema, bare, ours, oursBare);
        try (Collected read = new Collected()) {
            String tables = topics.stream()
                    .map(topic -> "{ topic = %s, schema { %s } }".formatted(topic, SCHEMA))
                    .collect(Collectors.joining(", "));
            Result result = Rhumb.job(
                            folder,
                            "source { Kafka { %s, format = debezium_json, on_truncate = apply, table_list = [%s] } }\nsink { %s }"
                                    .formatted(kafka.connection(), tables, read.keyedSink()))
                    .run();
            assertThat(result.assertDone().err()).doesNotContain("warning");
            for (String topic : topics) {
                assertThat(read.rows(topic).stream().map(RealDebeziumTest::text))
                        .as(topic)
                        .containsExactlyElementsOf(expected);
            }
            assertThat(read.events()).filteredOn(Truncation.class::isInstance).hasSameSizeAs(topics);
        }
    }

    private static void assertWrittenAlike(List<String> ours, List<String> theirs) throws IOException {
        assertThat(ours).hasSameSizeAs(theirs);
        for (int i = 0; i < ours.size(); i++) {
            if (theirs.get(i) == null) {
                assertThat(ours.get(i)).as("a tombstone").isNull();
                continue;
            }
            JsonNode our = JSON.readTree(ours.get(i));
            JsonNode their = JSON.readTree(theirs.get(i));
            assertThat(our.at("/payload/op").asText())
                    .isEqualTo(their.at("/payload/op").asText().replace('r', 'c'));
            for (String column : WRITTEN_ALIKE) {
                for (String path : List.of("/payload/before/" + column, "/payload/after/" + column)) {
                    assertThat(comparable(column, our.at(path))).as(path).isEqualTo(comparable(column, their.at(path)));
                }
                String schema = "/schema/fields/1/fields/" + WRITTEN_ALIKE.indexOf(column);
                for (String part : List.of("/field", "/type", "/name", "/optional", "/parameters/scale", "/fields")) {
                    assertThat(our.at(schema + part)).as(column + part).isEqualTo(their.at(schema + part));
                }
            }
        }
    }

    /** Debezium pads an instant's fraction with zeros. */
    private static Object comparable(String column, JsonNode value) {
        return column.equals("moment") && value.isTextual() ? Instant.parse(value.asText()) : value;
    }

    private static Stream<String> withKeyChangeSplit(Row row) {
        return row.changesKey()
                ? Stream.of(
                        "DELETE " + Values.describe(row.before().values()), "INSERT " + Values.describe(row.values()))
                : Stream.of(text(row));
    }

    private static String text(Row row) {
        return row.kind() + " " + Values.describe(row.values())
                + (row.kind() == RowKind.UPDATE_AFTER
                        ? " from " + Values.describe(row.before().values())
                        : "");
    }
}
