package rhumb.connector.iceberg.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.connector.iceberg.commit.Updates.PLACES;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.connector.iceberg.Fixtures;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.core.event.Event;
import rhumb.servers.ChildProcess;
import rhumb.servers.Jvm;
import rhumb.spi.Changes;

/** A process ends at once, with no clean-up, when its upkeep is seen in a named method. */
@Tag("server")
class KilledUpkeepTest {
    private static final int KILLED = 137;
    private static final List<String> MOMENTS = List.of(
            "LocalTableOperations.commit",
            "FileCleanupStrategy.deleteFiles",
            "FileWriter.writeFile",
            "Compaction.stage",
            "RemoveSnapshots.commit",
            "LocalTableOperations.tidy");

    @Test
    void killsDuringUpkeepLoseNothing(@TempDir Path folder) throws IOException {
        Updates updates = new Updates();
        int done = 0;
        for (int kill = 0; kill < Integer.getInteger("rhumb.iceberg.kills", 3); kill++) {
            List<Path> classPath = Stream.of(
                            System.getProperty("java.class.path").split(File.pathSeparator, -1))
                    .map(Path::of)
                    .toList();
            ProcessBuilder command = Jvm.frugal(256)
                    .command(
                            classPath,
                            getClass().getName(),
                            folder.toString(),
                            Integer.toString(done),
                            MOMENTS.get(kill % MOMENTS.size()));
            try (ChildProcess sink = ChildProcess.start("a sink", command, folder.resolve(kill + ".log"))) {
                if (sink.awaitExit(Duration.ofMinutes(3)) != KILLED) {
                    throw sink.failure("was not killed");
                }
            }
            for (int committed = Integer.parseInt(Files.readString(folder.resolve("committed")));
                    done < committed;
                    done++) {
                updates.next();
            }
            Table table = IcebergCatalog.open(CatalogSettings.local(folder)).load(TableName.of(PLACES.id()));
            assertThat(Fixtures.libraryRows(table)).containsExactlyInAnyOrderElementsOf(updates.rows());
            assertThat(table.snapshots())
                    .allSatisfy(snapshot -> assertThat(IcebergGenerics.read(table)
                                    .useSnapshot(snapshot.snapshotId())
                                    .build())
                            .hasSizeGreaterThan(1));
        }
    }

    /** Takes the warehouse, the number of checkpoints that it holds, and the moment. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        Thread sink = Thread.currentThread();
        // Held while the sink commits, so that a kill that comes late waits for the next upkeep.
        Object committing = new Object();
        Thread killer = new Thread(() -> {
            while (true) {
                synchronized (committing) {
                    String stack = Arrays.toString(sink.getStackTrace());
                    if (stack.contains(".Upkeep.run(") && stack.contains("." + arguments[2] + "(")) {
                        Runtime.getRuntime().halt(KILLED);
                    }
                }
                LockSupport.parkNanos(500_000);
            }
        });
        killer.setDaemon(true);
        killer.start();

        Updates updates = new Updates();
        SinkRun run = new SinkRun(
                SinkRun.plan(folder, Changes.ALL, PLACES, "iceberg.table.write-props.rhumb.history.max-snapshots=3"));
        int done = Integer.parseInt(arguments[1]);
        for (int checkpoint = 0; checkpoint < done + 1000; checkpoint++) {
            Event[] events = updates.next();
            if (checkpoint >= done) {
                synchronized (committing) {
                    run.committer.apply(run.write(0, events).checkpoint());
                    Files.writeString(folder.resolve("committed"), Integer.toString(checkpoint + 1));
                }
                run.commit(List.of());
            }
        }
        System.exit(0);
    }
}
