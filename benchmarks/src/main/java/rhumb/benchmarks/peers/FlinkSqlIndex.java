package rhumb.benchmarks.peers;

import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** Flink CDC into Flink's own sink for OpenSearch, for the table of places without the POINT. It runs until it is ended. */
public final class FlinkSqlIndex {
    private static final String COLUMNS =
            " (id BIGINT, name STRING, category STRING, rating DECIMAL(3,2), visits INT, updated TIMESTAMP(6), tags STRING,"
                    + " PRIMARY KEY (id) NOT ENFORCED)";

    private FlinkSqlIndex() {}

    /** Takes a {@link Reading}, and then the server's URL. The index is named as the table. */
    public static void main(String[] arguments) throws Exception {
        Reading reading = Reading.of(arguments);
        Configuration settings = Configuration.fromMap(
                Map.of("parallelism.default", "1", "pipeline.object-reuse", "true", "restart-strategy.type", "none"));
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.newInstance()
                .withConfiguration(LocalFlink.settings(settings, reading.folder()))
                .build());
        tables.executeSql(LocalFlink.cdcTable(reading.table() + COLUMNS, "" + reading.port(), "bench", 5400));
        tables.executeSql("""
                CREATE TABLE documents %s WITH ('connector' = 'opensearch-2', 'hosts' = '%s', 'index' = '%s',
                  'sink.bulk-flush.max-actions' = '5000', 'json.timestamp-format.standard' = 'ISO-8601')
                """.formatted(COLUMNS, arguments[arguments.length - 1], reading.table()));
        tables.executeSql("INSERT INTO documents SELECT * FROM " + reading.table())
                .await();
    }
}
