package rhumb.e2e.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import rhumb.servers.Cache;
import rhumb.servers.ChildProcess;
import rhumb.servers.Jvm;
import rhumb.testing.Await;
import rhumb.testing.MavenJars;
import rhumb.testing.MySqlClient;

/** The real Debezium in a JVM of its own, capturing one database. */
final class Debezium implements AutoCloseable {
    private final ChildProcess process;
    private final Path output;

    Debezium(MySqlClient mysql, Path folder) throws IOException {
        String pom = resource("debezium-pom.xml");
        Path jars = Cache.ofUser()
                .folder("debezium-" + Integer.toHexString(pom.hashCode()), home -> MavenJars.copy(pom, home));
        Path main = Files.writeString(folder.resolve("Capture.java"), resource("Capture.java"));
        Path settings = Files.writeString(folder.resolve("debezium.properties"), """
                name=second-opinion
                connector.class=io.debezium.connector.mysql.MySqlConnector
                offset.storage=org.apache.kafka.connect.storage.MemoryOffsetBackingStore
                schema.history.internal=io.debezium.relational.history.MemorySchemaHistory
                schema.history.internal.store.only.captured.databases.ddl=true
                include.schema.changes=false
                snapshot.locking.mode=none
                skipped.operations=none
                poll.interval.ms=20
                bigint.unsigned.handling.mode=precise
                topic.prefix=test
                database.server.id=184054
                database.hostname=%s
                database.port=%s
                database.user=%s
                database.password=%s
                database.include.list=%s
                """.formatted(
                        mysql.host(), mysql.port(), mysql.user(), mysql.password(), mysql.databaseName()));
        output = Files.createFile(folder.resolve("records"));
        process = ChildProcess.start(
                "Debezium",
                Jvm.frugal(512)
                        .command(List.of(jars.resolve("*")), main.toString(), settings.toString(), output.toString()),
                folder.resolve("debezium.log"));
    }

    /** A record's value in both forms. A tombstone's is null. */
    record Value(String withSchema, String bare) {}

    List<Value> await(int count) throws IOException {
        process.awaitUntil(
                "write " + count + " records",
                Await.DEFAULT_TIMEOUT,
                () -> Files.readString(output)
                                .chars()
                                .filter(character -> character == '\n')
                                .count()
                        >= 2L * count);
        List<String> lines = Files.readAllLines(output).stream()
                .map(line -> line.isEmpty() ? null : line)
                .toList();
        return IntStream.range(0, count)
                .mapToObj(i -> new Value(lines.get(2 * i), lines.get(2 * i + 1)))
                .toList();
    }

    @Override
    public void close() {
        process.close();
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Debezium.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
