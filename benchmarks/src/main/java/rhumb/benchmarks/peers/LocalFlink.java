package rhumb.benchmarks.peers;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;

/** Sets a peer's Flink up: on the loopback address, and with its files in the peer's folder. */
public final class LocalFlink {
    private LocalFlink() {}

    static Configuration settings(Configuration settings, Path folder) {
        Stream.of("io.tmp.dirs", "web.tmpdir").forEach(name -> settings.setString(name, folder.toString()));
        return onLoopback(settings);
    }

    /** Declares a table that Flink CDC reads, from its name and its columns in brackets. */
    static String cdcTable(String table, String port, String database, int serverId) {
        return """
                CREATE TABLE %s WITH ('connector' = 'mysql-cdc', 'hostname' = '127.0.0.1', 'port' = '%s',
                  'username' = 'root', 'password' = '', 'database-name' = '%s', 'table-name' = '%s', 'server-id' = '%s',
                  'scan.incremental.snapshot.chunk.size' = '100000', 'scan.incremental.snapshot.backfill.skip' = 'true',
                  'debezium.poll.interval.ms' = '5', 'debezium.database.ssl.mode' = 'disabled', 'jdbc.properties.useSSL' = 'false')
                """.formatted(table, port, database, table.substring(0, table.indexOf(' ')), serverId);
    }

    public static Configuration onLoopback(Configuration settings) {
        Stream.of(
                        "rest.address",
                        "rest.bind-address",
                        "jobmanager.bind-host",
                        "taskmanager.host",
                        "taskmanager.bind-host")
                .forEach(name -> settings.setString(name, "127.0.0.1"));
        return settings;
    }
}
