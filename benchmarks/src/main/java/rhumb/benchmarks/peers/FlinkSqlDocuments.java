package rhumb.benchmarks.peers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import rhumb.benchmarks.Meter;

/**
 * The shop's documents by Flink SQL's joins over Flink CDC. It loads them, writes its state into {@code state} and makes
 * the file {@code loaded}. It then holds all changes back until the file {@code changed} gives the checksum after them.
 */
public final class FlinkSqlDocuments {
    private static final List<String> TABLES = List.of(
            "brands (id INT, name STRING, PRIMARY KEY (id) NOT ENFORCED)",
            "tags (id INT, label STRING, PRIMARY KEY (id) NOT ENFORCED)",
            "products (id INT, brand_id INT, name STRING, price_cents INT, PRIMARY KEY (id) NOT ENFORCED)",
            "product_tags (product_id INT, tag_id INT, PRIMARY KEY (product_id, tag_id) NOT ENFORCED)",
            "variants (id INT, product_id INT, sku STRING, quantity INT, PRIMARY KEY (id) NOT ENFORCED)");

    /** Each array is made before its join, so that the two do not multiply and every join has a unique key. */
    private static final String QUERY = """
            INSERT INTO documents
            SELECT p.id, p.name, p.price_cents, ROW(b.id, b.name), t.labels, v.items
            FROM (SELECT * FROM products WHERE admitted(id)) p
            LEFT JOIN brands b ON b.id = p.brand_id
            LEFT JOIN (SELECT l.product_id, ARRAY_AGG(tags.label) AS labels
                       FROM (SELECT * FROM product_tags WHERE admitted(product_id)) l JOIN tags ON tags.id = l.tag_id
                       GROUP BY l.product_id) t ON t.product_id = p.id
            LEFT JOIN (SELECT product_id, ARRAY_AGG(ROW(id, sku, quantity)) AS items
                       FROM variants WHERE admitted(id) GROUP BY product_id) v ON v.product_id = p.id""";

    /** Gives the present meter, once rows may pass. */
    private static volatile CompletableFuture<Meter> gate = new CompletableFuture<>();

    private FlinkSqlDocuments() {}

    /** Takes the port, the database, how many documents there are, their checksum, a folder, and the state backend. */
    public static void main(String[] arguments) {
        try {
            run(
                    arguments[0],
                    arguments[1],
                    Integer.parseInt(arguments[2]),
                    Long.parseLong(arguments[3]),
                    Path.of(arguments[4]),
                    arguments[5]);
            Runtime.getRuntime().halt(0);
        } catch (Exception e) {
            // Flink's threads would keep the process alive.
            e.printStackTrace(System.out);
            Runtime.getRuntime().halt(1);
        }
    }

    private static void run(String port, String database, int documents, long checksum, Path folder, String backend)
            throws Exception {
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.newInstance()
                .withConfiguration(settings(folder, backend))
                .build());
        tables.createTemporarySystemFunction("admitted", Admitted.class);
        for (String table : TABLES) {
            tables.executeSql(LocalFlink.cdcTable(table, port, database, 5400 + TABLES.indexOf(table)));
        }
        tables.executeSql("""
                CREATE TABLE documents (id INT, name STRING, price_cents INT, brand ROW<id INT, name STRING>, tags ARRAY<STRING>,
                  variants ARRAY<ROW<id INT, sku STRING, quantity INT>>) WITH ('connector' = 'tally')""");
        admit(documents, checksum);
        JobClient job = tables.executeSql(QUERY).getJobClient().orElseThrow();
        FlinkSqlTally.awaitAndPrint(job);

        job.triggerSavepoint(folder.resolve("state").toUri().toString(), SavepointFormatType.NATIVE)
                .get();
        gate = new CompletableFuture<>();
        Files.createFile(folder.resolve("loaded"));
        Path changed = folder.resolve("changed");
        while (!Files.exists(changed)) {
            Thread.sleep(100);
        }
        admit(documents, Long.parseLong(Files.readString(changed)));
        FlinkSqlTally.awaitAndPrint(job);
    }

    private static void admit(int documents, long checksum) {
        Meter meter = new Meter(documents);
        FlinkSqlTally.expect(meter, checksum);
        gate.complete(meter);
    }

    private static Configuration settings(Path folder, String backend) {
        Configuration settings = Configuration.fromMap(Map.of(
                "parallelism.default",
                "1",
                "pipeline.object-reuse",
                "true",
                "state.backend.type",
                backend,
                // RocksDB's cache and write buffers, beside the heap.
                "taskmanager.memory.managed.size",
                "1 gb",
                "execution.checkpointing.dir",
                folder.resolve("checkpoints").toUri().toString(),
                "restart-strategy.type",
                "none",
                "table.exec.mini-batch.enabled",
                "true",
                "table.exec.mini-batch.allow-latency",
                "500 ms",
                "table.exec.mini-batch.size",
                "20000",
                // With one subtask, a local aggregate would only cost time.
                "table.optimizer.agg-phase-strategy",
                "ONE_PHASE"));
        return LocalFlink.settings(settings, folder);
    }

    /** Lets a source's row through. The first starts the clock. */
    public static final class Admitted extends ScalarFunction {
        private static final long serialVersionUID = 1;

        public boolean eval(Integer key) {
            gate.join().startClock();
            return true;
        }
    }
}
