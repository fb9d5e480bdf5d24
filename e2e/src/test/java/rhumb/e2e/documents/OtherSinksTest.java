package rhumb.e2e.documents;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.table.TableId;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.spi.scan.Scan;
import rhumb.spi.scan.WarehouseFactory;
import rhumb.testing.FlussDatabase;
import rhumb.testing.KafkaClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

class OtherSinksTest {
    @TempDir
    Path folder;

    private final Products products = new Products();

    @Test
    void kafkaFlussIcebergAndTheConsoleFollowDocumentsAndTheTablesAreVerified() {
        KafkaClient kafka = TestServers.kafka();
        String topic = kafka.newTopic(2);
        FlussDatabase fluss = FlussDatabase.fresh();
        Rhumb job = Rhumb.job(folder, """
                env { job.mode = STREAMING, parallelism = 2, checkpoint.interval = 1000 }
                source { %s }
                sink {
                  Kafka { %s, topic = %s, format = debezium_json }
                  Fluss { bootstrap.servers = "%s", database = %s }
                  Iceberg { iceberg.catalog.config.warehouse = "%s", iceberg.table.partition-keys = "truncate(6, name)" }
                  Console {}
                }
                """.formatted(
                        products.source("MySQL-CDC", "schema-changes.enabled = true"),
                        kafka.connection(),
                        topic,
                        TestServers.fluss(),
                        fluss.name(),
                        folder.resolve("lake")));
        String printed;
        try (Running running = job.start()) {
            running.await("the first load", () -> lake().equals(products.expected()));
            products.change();
            products.mysql.execute("UPDATE products SET name = 'moved' WHERE id = 1");
            running.await("the changes", () -> lake().equals(products.expected()));
            printed = running.stop().assertDone().out();
        }
        assertThat(Products.shown(fluss.rows("products"))).isEqualTo(products.expected());
        assertThat(latest(kafka.changes(topic).stream(), "after")).isEqualTo(products.expected());
        assertThat(kafka.changes(topic).stream().map(SearchClient::json))
                .filteredOn(change -> change.get("op").asText().equals("u"))
                .isNotEmpty()
                .allMatch(update -> update.get("before").isNull());
        assertThat(latest(printed.lines(), "row")).isEqualTo(products.expected());
        assertThat(printed).contains("\"srid\":4326").doesNotContain("before");

        products.mysql.execute(
                "SET sql_log_bin = 0", "UPDATE stock SET store_id = 1 WHERE product_id = 4 AND store_id = 2");
        assertThat(job.startCommand("verify").awaitEnd().assertFailed().out().lines())
                .filteredOn(line -> line.contains("stock[2].store.name: expected \"Oslo\", found \"Rome\""))
                .hasSize(2);
        job.startCommand("verify", "--repair").awaitEnd().assertDone();
        assertThat(lake()).isEqualTo(products.expected());
        assertThat(Products.shown(fluss.rows("products"))).isEqualTo(products.expected());

        products.mysql.execute("ALTER TABLE brands ADD country CHAR(2)");
        job.runUntilCaughtUp().assertRefused("Fluss cannot change the fields inside a column", "RECREATE_SCHEMA");
    }

    @Test
    void anIcebergTableFollowsTheFieldsOfAPart() {
        products.mysql.execute("ALTER TABLE brands ADD old INT DEFAULT 1");
        Rhumb job = Rhumb.job(folder, """
                env { job.mode = STREAMING, checkpoint.interval = 500 }
                source { %s }
                sink { Iceberg { iceberg.catalog.config.warehouse = "%s" } }
                """.formatted(
                        products.source("MySQL-CDC", "schema-changes.enabled = true"), folder.resolve("lake")));
        job.runUntilCaughtUp().assertDone();
        products.mysql.execute(
                "ALTER TABLE brands DROP old, ADD country CHAR(2) DEFAULT 'NO'",
                "ALTER TABLE stock MODIFY quantity BIGINT",
                "UPDATE stock SET quantity = 5000000 WHERE product_id = 1");
        job.runUntilCaughtUp().assertDone();
        assertThat(lake()).isEqualTo(products.expected("TRUE", "b.name, 'null', country"));
    }

    @Test
    void aLookupGivesAFactThePartsOfItsDocument() {
        String printed = Rhumb.job(folder, """
            env { job.mode = STREAMING, checkpoint.interval = 500 }
            source {
              FakeSource { plugin_output = orders, schema.fields.id = int, rows = [{ fields = [4] }] }
              %s
            }
            dynamic_lookup { enriched {
              fact { input = orders, key = [id] }
              dimension { input = products, key = [id] }
              join.fields = ["dimension.*"]
            } }
            sink { Console {} }
            """.formatted(products.source("MySQL-CDC", "plugin_output = products")))
                .runUntilCaughtUp()
                .assertDone()
                .out();

        assertThat(latest(printed.lines(), "row")).isEqualTo(products.expected("id = 4", "b.name"));
    }

    @Test
    void flussRefusesAPartitionThatADeleteCouldNotName() {
        Rhumb.job(
                        folder,
                        "env { job.mode = STREAMING }\nsource { " + products.source("MySQL-CDC", "") + "}\n"
                                + FlussDatabase.fresh().sink("partition_keys = [name]"))
                .run()
                .assertRefused("partition_keys names \"name\"", "primary key [id]");
    }

    @Test
    void filesTakeTheDocumentsThatJdbcReads() throws IOException {
        Rhumb.job(folder, """
                source { %s }
                sink {
                  LocalFile { path = "HERE/json", file_format_type = json }
                  LocalFile { path = "HERE/parquet", file_format_type = parquet }
                }
                """.formatted(products.source("Jdbc", "")).replace("HERE", folder.toString()))
                .run()
                .assertDone();

        try (Stream<Path> files = Files.list(folder.resolve("json"))) {
            Path file = files.filter(path -> path.toString().endsWith(".json"))
                    .findFirst()
                    .orElseThrow();
            assertThat(Products.shown(Files.readAllLines(file).stream()
                            .map(SearchClient::json)
                            .toList()))
                    .isEqualTo(products.expected());
        }
        String read = Rhumb.command("query", "--format", "json", "SELECT * FROM '" + folder.resolve("parquet") + "'")
                .assertDone()
                .out();
        assertThat(Products.shown(read.lines().map(SearchClient::json).toList()))
                .isEqualTo(products.expected());
    }

    /** What a reader of Debezium's records, or of the console's lines, ends with. */
    private static List<String> latest(Stream<String> changes, String member) {
        Map<JsonNode, JsonNode> documents = new HashMap<>();
        changes.map(SearchClient::json).forEach(change -> {
            JsonNode row = change.get(member);
            if (row.isNull() || change.path("kind").asText().equals("DELETE")) {
                documents.remove(change.findValue("id"));
            } else {
                documents.put(row.get("id"), row);
            }
        });
        return Products.shown(documents.values());
    }

    private List<String> lake() {
        List<List<Object>> rows = new ArrayList<>();
        ServiceLoader.load(WarehouseFactory.class)
                .findFirst()
                .orElseThrow()
                .open(folder.resolve("lake"))
                .findTable(TableId.of("products"))
                .ifPresent(table -> {
                    try (Scan scan = table.scan(table.table().columnNames(), List.of())) {
                        for (Object[] row = scan.next(); row != null; row = scan.next()) {
                            rows.add(Arrays.asList(row.clone()));
                        }
                    }
                });
        return Products.shown(rows);
    }
}
