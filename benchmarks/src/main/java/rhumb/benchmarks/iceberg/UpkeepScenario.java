package rhumb.benchmarks.iceberg;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.io.FileInfo;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Launcher;
import rhumb.benchmarks.MadePlaces;
import rhumb.benchmarks.Report;
import rhumb.benchmarks.Scenario;
import rhumb.benchmarks.Spread;
import rhumb.connector.iceberg.catalog.LocalFileIO;
import rhumb.servers.ChildProcess;

/** A table after a long run of scattered updates with default options, beside a fresh load of the same rows. */
public final class UpkeepScenario implements Scenario {
    private static final int ROWS = 1_000_000;
    private static final int UPDATES_A_CHECKPOINT = 200;
    private static final int CHECKPOINTS =
            Integer.parseInt(Objects.requireNonNullElse(System.getenv("RHUMB_BENCH_CHECKPOINTS"), "2000"));
    private static final int STAGES = 4;

    @Override
    public String name() {
        return "iceberg-upkeep";
    }

    @Override
    public void run(Bench bench) throws Exception {
        Lake updated = new Lake(bench.newFolder());
        Path home = bench.newFolder();
        bench.rhumb(
                "source { MadePlaces { rows = %s, key = [id] } }, sink { %s }".formatted(ROWS, updated.block()), home);
        // Some more, since now and then one checkpoint takes the rows of two.
        long updates = CHECKPOINTS * 21L / 20 * UPDATES_A_CHECKPOINT;
        String job = """
                env { checkpoint.interval = 10 }
                source { MadePlaces { rows = %s, key = [id], among = %s, per_checkpoint = %s } }
                sink { %s }
                """.formatted(updates, ROWS, UPDATES_A_CHECKPOINT, updated.block());
        watch(updated, Launcher.run(job, home, "--from-scratch"), home.resolve("updates.log"));

        Lake fresh = new Lake(bench.newFolder());
        ChildProcess.run(
                "a fresh load",
                Launcher.run("source { %s }, sink { %s }".formatted(updated.block(), fresh.block()), bench.newFolder()),
                Duration.ofMinutes(5));

        long checksum = checksumAfter(updates);
        compare("After the updates", bench, updated, fresh, checksum);
        // A run with no row stands for the pause in which a streaming job gives its tables a turn.
        String idle = """
                source { MadePlaces { rows = 1, key = [id] } }
                transform { Sql { query = "SELECT * FROM dual WHERE id < 0" } }
                sink { %s }
                """.formatted(updated.block());
        Launcher.seconds(Launcher.run(idle, home, "--from-scratch"), home);
        compare("At rest", bench, updated, fresh, checksum);
    }

    private static void compare(String when, Bench bench, Lake updated, Lake fresh, long checksum) throws Exception {
        Map<String, Lake> lakes = new TreeMap<>(Map.of(when, updated, "Fresh load", fresh));
        Map<String, Callable<Double>> reads = new LinkedHashMap<>();
        for (Map.Entry<String, Lake> lake : lakes.entrySet()) {
            // Warms the reader up.
            lake.getValue().check(ROWS, checksum);
            reads.put(lake.getKey(), () -> {
                long start = System.nanoTime();
                lake.getValue().check(ROWS, checksum);
                return (System.nanoTime() - start) / 1e6;
            });
        }
        Map<String, List<Double>> times = bench.takeTurns(reads);
        Report.heading("Iceberg, reading the whole table", "Live files", "ms");
        lakes.forEach((name, lake) -> Report.row(
                name,
                Report.count(liveFiles(lake.load().currentSnapshot())),
                Spread.of(requireNonNull(times.get(name)), time -> time).text(0)));
    }

    /** Runs the job, and reports the most that the table had in each stage. */
    private static void watch(Lake lake, ProcessBuilder job, Path log) throws IOException, InterruptedException {
        Map<Long, Long> filesAtCommit = new TreeMap<>();
        long[] snapshots = new long[STAGES];
        long[] metadataBytes = new long[STAGES];
        try (ChildProcess process = ChildProcess.start("the updates", job, log)) {
            for (boolean running = true; running; ) {
                Thread.sleep(Math.min(5000, 5L * CHECKPOINTS));
                running = process.isAlive();
                long retained = 0;
                for (Snapshot snapshot : lake.load().snapshots()) {
                    retained++;
                    if (snapshot.operation().equals(DataOperations.OVERWRITE)) {
                        filesAtCommit.put(snapshot.sequenceNumber(), liveFiles(snapshot));
                    }
                }
                int stage = Math.min(STAGES - 1, filesAtCommit.size() * STAGES / CHECKPOINTS);
                snapshots[stage] = Math.max(snapshots[stage], retained);
                long bytes = new LocalFileIO()
                        .listPrefix(lake.table().resolve("metadata").toString()).stream()
                                .mapToLong(FileInfo::size)
                                .sum();
                metadataBytes[stage] = Math.max(metadataBytes[stage], bytes);
                System.err.println(filesAtCommit.size() + " commits, "
                        + liveFiles(lake.load().currentSnapshot()) + " live files, " + (bytes >> 20)
                        + " MiB of metadata");
            }
            if (process.awaitExit(Duration.ofMinutes(1)) != 0
                    || Files.readString(log).contains("the upkeep of")) {
                throw process.failure("failed");
            }
        }
        Report.heading(
                "Iceberg, during the updates",
                "Live files, median",
                "Live files, most",
                "Most snapshots",
                "Most metadata, MiB");
        List<Long> files = List.copyOf(filesAtCommit.values());
        for (int stage = 0; stage < STAGES && stage * CHECKPOINTS / STAGES < files.size(); stage++) {
            int from = stage * CHECKPOINTS / STAGES;
            int to = stage == STAGES - 1 ? files.size() : Math.min(files.size(), (stage + 1) * CHECKPOINTS / STAGES);
            Spread live = Spread.of(files.subList(from, to), count -> count);
            Report.row(
                    "Commits " + Report.count(from + 1) + " to " + Report.count(to),
                    Report.count(Math.round(live.median())),
                    Report.count(Math.round(live.most())),
                    Report.count(snapshots[stage]),
                    Report.count(metadataBytes[stage] >> 20));
        }
    }

    private static long liveFiles(Snapshot snapshot) {
        return Stream.of(SnapshotSummary.TOTAL_DATA_FILES_PROP, SnapshotSummary.TOTAL_DELETE_FILES_PROP)
                .mapToLong(total -> Long.parseLong(snapshot.summary().get(total)))
                .sum();
    }

    private static long checksumAfter(long updates) {
        long[] latest = LongStream.range(0, ROWS).toArray();
        for (long number = 0; number < updates; number++) {
            latest[(int) MadePlaces.scattered(number, ROWS)] = number;
        }
        MadePlaces places = new MadePlaces();
        return IntStream.range(0, ROWS)
                .mapToLong(id -> MadePlaces.checksum(id, places.get(latest[id])))
                .sum();
    }
}
