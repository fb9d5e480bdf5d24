package rhumb.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The class paths of Debezium and Flink CDC, for the database as their artifacts name it. */
public final class CdcPeers {
    private static final String DEBEZIUM = "3.7.1.Final";
    private static final String FLINK_CDC = "3.6.0-2.2";

    private CdcPeers() {}

    public static List<Path> debezium(String database) {
        return PeerJars.withDependencies(
                "peer-debezium-" + database + "-" + DEBEZIUM,
                "io.debezium:debezium-embedded:" + DEBEZIUM,
                "io.debezium:debezium-connector-" + database + ":" + DEBEZIUM,
                "io.debezium:debezium-storage-file:" + DEBEZIUM);
    }

    /** Flink's sink for OpenSearch has no release for Flink 2, so this is the last Flink CDC that runs on 1.20. */
    public static List<Path> flinkCdcWithOpenSearch() {
        Stream<String> flink = PeerJars.flinkSql("1.20.3");
        List<Path> classPath = new ArrayList<>(PeerJars.withDependencies(
                "peer-flink-1.20.3-opensearch2-2.0.0",
                Stream.concat(flink, Stream.of("org.apache.flink:flink-connector-opensearch2:2.0.0-1.19"))
                        .toArray(String[]::new)));
        classPath.addAll(PeerJars.alone(
                "peer-flink-cdc-sql-mysql-3.5.0",
                "org.apache.flink:flink-sql-connector-mysql-cdc:3.5.0",
                "com.mysql:mysql-connector-j:8.0.33"));
        return classPath;
    }

    /** With more of Flink's modules, if any are named. */
    public static List<Path> flinkCdc(String database, String... more) {
        String group = "org.apache.flink:";
        String connector = group + "flink-connector-" + database + "-cdc:" + FLINK_CDC;
        String name = "peer-flink-cdc-" + database + "-" + FLINK_CDC;
        // Its own jars replace classes of Debezium's, so they come first. It and Flink each need their own Guava.
        List<Path> classPath = new ArrayList<>(PeerJars.alone(
                name + "-first",
                connector,
                group + "flink-connector-debezium:" + FLINK_CDC,
                group + "flink-shaded-guava:33.4.0-jre-20.0"));
        Stream<String> flink = Stream.concat(
                        Stream.of("table-common", "clients", "streaming-java", "connector-base"), Stream.of(more))
                .map(module -> group + "flink-" + module + ":2.2.1");
        classPath.addAll(PeerJars.withDependencies(
                name + String.join("-", more),
                Stream.concat(Stream.of(connector), flink).toArray(String[]::new)));
        return classPath;
    }
}
