package rhumb.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.testing.KafkaClient;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** What {@code docs/seatunnel.md} says of Rhumb, on jobs in the style of SeaTunnel's users. */
class SeaTunnelJobsTest {
    private static final String PAGE = Manual.read(Manual.CHECKOUT.resolve("docs/seatunnel.md"));

    @TempDir
    Path folder;

    @Test
    void aChangeJobRunsWithItsStrayOptionsAndGivesTheIdsTypesAndEventsOnThePage() {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE visits (site VARCHAR(9), day DATETIME, seen TIMESTAMP, flags BIT(8), built YEAR,"
                        + " worth DECIMAL(50,2), area GEOMETRY SRID 4326, PRIMARY KEY (site, day))",
                "SET time_zone = '+09:00'",
                "INSERT INTO visits VALUES ('north', '2024-01-31 08:00', '2024-01-31 09:00', 5, 1999, 1.25,"
                        + " ST_SRID(POINT(1, 2), 4326))");
        SearchClient search = TestServers.openSearch();
        KafkaClient kafka = TestServers.kafka();
        String index = search.newIndexName();
        String topic = kafka.newTopicName();
        Rhumb job = Rhumb.job(folder, """
                env {
                  execution.parallelism = 1
                  job.mode = "STREAMING"
                  checkpoint.interval = 200
                  jars = "file:///opt/udf.jar"
                }
                source {
                  MySQL-CDC {
                    result_table_name = "visits"
                    catalog { factory = MySQL }
                    base-url = "%s"
                    username = "%s"
                    password = "%s"
                    server-id = 5652-5657
                    table-names = ["%s.visits"]
                    sample-sharding.threshold = 1000
                  }
                }
                transform {
                }
                sink {
                  Elasticsearch {
                    source_table_name = "visits"
                    hosts = ["%s"]
                    index = "%s"
                    index_type = "_doc"
                    multi_table_sink_replica = 1
                    "data_save_mode" = "APPEND_DATA"
                  }
                  kafka {
                    source_table_name = "visits"
                    bootstrap.servers = "%s"
                    topic = "%s"
                    format = debezium_json
                    kafka.config = { acks = "all", request.timeout.ms = 60000 }
                  }
                }
                """.formatted(
                        mysql.url(),
                        mysql.user(),
                        mysql.password(),
                        mysql.databaseName(),
                        search.url().replace("http://", ""),
                        index,
                        kafka.bootstrapServers(),
                        topic));

        assertThat(job.plan().assertDone().out())
                .containsPattern("built +SMALLINT")
                .containsPattern("worth +DECIMAL\\(50, ?2\\)");
        job.runUntilCaughtUp().assertDone();
        mysql.execute("UPDATE visits SET flags = 6");
        assertThat(job.runUntilCaughtUp().assertDone().err())
                .contains("\"jars\", which changes no result; it is ignored", "\"index_type\"");

        JsonNode document = search.document(index, "north_2024-01-31T08:00:00").orElseThrow();
        assertThat(document.get("seen").asText()).isEqualTo("2024-01-31T00:00:00Z");
        assertThat(document.get("flags").intValue()).isEqualTo(6);
        assertThat(search.mapping(index).findValue("area").get("type").asText()).isEqualTo("geo_shape");
        List<ConsumerRecord<String, String>> records = kafka.records(topic);
        assertThat(records)
                .extracting(ConsumerRecord::key)
                .allSatisfy(key -> assertThat(key).contains("north"));
        assertThat(records)
                .extracting(event -> SearchClient.json(event.value()))
                .extracting(event ->
                        event.get("op").asText() + " " + event.at("/source/db").asText())
                .containsExactly("c " + mysql.databaseName(), "u " + mysql.databaseName());
    }

    @Test
    void aBatchJobInJsonCopiesAQueryThroughATransformToFiles() throws IOException {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE people (id INT PRIMARY KEY, name TEXT, age INT)",
                "INSERT INTO people VALUES (1, 'Ada', 36), (2, 'Bo', 7)");
        Path out = folder.resolve("out");
        Path file = Files.writeString(
                folder.resolve("job.json"), """
                {
                  "env": {"parallelism": 1, "job.mode": "BATCH"},
                  "source": [{
                    "plugin_name": "Jdbc", "plugin_output": "people", "driver": "com.mysql.cj.jdbc.Driver",
                    "url": "%s", "user": "%s", "password": "%s", "connection_check_timeout_sec": 100,
                    "query": "select * from people", "partition_column": "id", "partition_num": 2
                  }],
                  "transform": [{
                    "plugin_name": "Sql", "plugin_input": ["people"], "plugin_output": "adults",
                    "query": "select id, concat(name, '_') as name, age + 1 as age from dual where age > ${least}"
                  }],
                  "sink": [{
                    "plugin_name": "LocalFile", "plugin_input": ["adults"], "path": "${out}",
                    "file_format_type": "text", "field_delimiter": "\\t", "row_delimiter": "\\n",
                    "is_enable_transaction": true
                  }]
                }
                """.formatted(mysql.url(), mysql.user(), mysql.password()));

        Rhumb.command(
                        "run",
                        "--config",
                        file.toString(),
                        "-i",
                        "least=17",
                        "-i",
                        "out=" + out,
                        "--state",
                        folder.resolve("state").toString())
                .assertDone();

        try (Stream<Path> files = Files.list(out)) {
            assertThat(files.map(Manual::read)).containsExactly("1\tAda_\t37\n");
        }
    }

    @Test
    void whatRhumbLacksIsRefusedByNameInOneGo() {
        Rhumb.job(folder, """
                env { read_limit.bytes_per_second = 7000000, shade.identifier = "base64" }
                source {
                  FakeSource { plugin_output = "fake", schema = { fields { embedding = float_vector } } }
                  LocalFile { plugin_output = "orc", path = "in", file_format_type = "orc" }
                  Oracle-CDC { plugin_output = "oracle" }
                }
                transform { LLM { plugin_input = "fake", plugin_output = "copied" } }
                sink {
                  Doris { plugin_input = ["copied", "oracle"] }
                  Kafka { plugin_input = "orc", topic = "out", format = canal_json }
                  Iceberg { plugin_input = "orc", data_save_mode = "CUSTOM_PROCESSING" }
                }
                """)
                .plan()
                .assertRefused(
                        "read_limit.rows_per_second",
                        "Give passwords as variables",
                        "no type FLOAT_VECTOR",
                        "not \"orc\"",
                        "no source named \"Oracle-CDC\"",
                        "no transform named \"LLM\"",
                        "no sink named \"Doris\"",
                        "not \"canal_json\"",
                        "not \"CUSTOM_PROCESSING\"");
    }

    @Test
    void theQueriesOnThePageDoWhatTheirTransformsDo() {
        String transforms = Pattern.compile("`(SELECT .*? FROM dual)`")
                .matcher(PAGE)
                .results()
                .map(query -> "Sql { query = \"" + query.group(1) + "\" }\n")
                .collect(Collectors.joining());
        Result result = Rhumb.job(folder, """
                source {
                  FakeSource {
                    schema = { fields { name = "string", details = "string" } }
                    rows = [{ kind = INSERT, fields = ["Pier 39", "{\\"phone\\": \\"555\\"}"] }]
                  }
                }
                transform { %s }
                sink { Console {} }
                """.formatted(transforms)).run();

        assertThat(result.assertDone().out()).contains("\"digits\":\"39\"");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '"', textBlock = """
            TYPEOF(1.5) LIKE 'DECIMAL%' => true
            TYPEOF(NOW()) => TIMESTAMP_TZ
            FROM_UNIXTIME(0, 'HH:mm') => 00:00
            TIMESTAMPTZ '2024-01-31T00:00:00Z' AT TIME ZONE 'Asia/Tokyo' => 2024-01-31T09:00:00
            TYPEOF(COALESCE(1, 1e0)) => DOUBLE
            TRY_CAST(1.25 AS DECIMAL(3, 1)) IS NULL => true
            TYPEOF(FLOOR(1.5e0)) => DOUBLE
            LOCATE('a', NULL) IS NULL => true
            LENGTH('😀') => 1
            LPAD('a', 4, 'xy') => xyxa
            FROM_BASE64('aGk=')::STRING => hi
            WEEK(DATE '2021-01-01') => 53
            IS_DATE('2021-02-30', 'yyyy-MM-dd') => false
            """)
    void functionsDifferAsThePageSays(String expression, String expected) {
        assertThat(Rhumb.command("query", "--format", "csv", "SELECT " + expression + " AS result")
                        .assertDone()
                        .out()
                        .lines())
                .containsExactly("result", expected);
    }
}
