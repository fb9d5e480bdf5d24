package rhumb.benchmarks.mysql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.CdcPeers;
import rhumb.benchmarks.Contestant;
import rhumb.benchmarks.CountSinkFactory;
import rhumb.benchmarks.Launcher;
import rhumb.benchmarks.Measurement;
import rhumb.benchmarks.Report;
import rhumb.benchmarks.Scenario;
import rhumb.benchmarks.peers.JsonQuery;
import rhumb.servers.ChildProcess;
import rhumb.servers.MySqlServer;

/** The documents of a {@link Shop}, beside MySQL's own query and Flink SQL: the first load, a backlog, state and heap. */
public final class DocumentsScenario implements Scenario {
    /** In Rhumb's heap its state fits only on disk. */
    private static final List<FlinkSql> FLINK_SQL = List.of(
            new FlinkSql("Flink SQL, RocksDB", "512m", "rocksdb"),
            new FlinkSql("Flink SQL, all state in a 4 GiB heap", "4g", "hashmap"));

    private static final String CASCADING = "Rhumb, keys that cascade, one round";
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private record FlinkSql(String name, String heap, String backend) {}

    private record FlinkSqlRun(Measurement load, Measurement backlog, long stateBytes) {}

    @Override
    public String name() {
        return "documents";
    }

    @Override
    public void run(Bench bench) throws Exception {
        int size = Shop.size();
        try (Database database = new Database(MySqlServer.V8_4)) {
            Shop shop = Shop.load(database, "shop", size);
            long checksum = shop.checksum();
            List<WatchedRun> loaded = new ArrayList<>();
            String loadTitle = "First load of " + Report.count(size) + " documents";
            Map<String, List<Measurement>> loads = bench.runAll(
                    loadTitle,
                    new Contestant("Rhumb", () -> {
                        loaded.add(0, load(bench, shop, checksum));
                        return loaded.get(0).measurement();
                    }),
                    new Contestant(
                            "MySQL's JSON_ARRAYAGG",
                            () -> bench.java(JsonQuery.class, "" + database.port(), shop.name(), "" + size)
                                    .checked(size, checksum)));

            int pass = 1;
            Measurement warm = suspendedForTheChanges(bench, shop, pass++);
            long changed = shop.checksum();
            String backlogTitle = "Backlog of " + Report.count(size) + " changes to children";
            Map<String, List<Measurement>> backlogs = bench.runAll(
                    backlogTitle,
                    new Contestant("Rhumb, in a new JVM", () -> resume(bench, shop, loaded.get(0), changed)));
            backlogs.put("Rhumb, warm from its first load, one round", List.of(warm));

            Map<String, Long> flinkSqlStates = new LinkedHashMap<>();
            for (FlinkSql flink : Bench.WITH_CDC_PEERS ? FLINK_SQL : List.<FlinkSql>of()) {
                FlinkSqlRun run = aroundTheChanges(bench, shop, flink, pass++);
                loads.put(flink.name + ", one round", List.of(run.load));
                backlogs.put(flink.name + ", one round", List.of(run.backlog));
                flinkSqlStates.put(flink.name, run.stateBytes);
            }

            shop.makeKeysCascade();
            WatchedRun cascading = load(bench, shop, shop.checksum());
            loads.put(CASCADING, List.of(cascading.measurement()));
            shop.changeEveryProduct(pass);
            backlogs.put(CASCADING, List.of(resume(bench, shop, cascading, shop.checksum())));
            Bench.report(loadTitle, loads);
            Bench.report(backlogTitle, backlogs);

            Shop tenth = Shop.load(database, "tenth", size / 10);
            Map<String, WatchedRun> watched = new LinkedHashMap<>();
            watched.put("Rhumb, a tenth of the documents", load(bench, tenth, tenth.checksum()));
            watched.put("Rhumb", loaded.get(0));
            watched.put("Rhumb, keys that cascade", cascading);
            Report.heading("One first load of each", "Most heap after a collection, MiB", "State, KiB");
            for (Map.Entry<String, WatchedRun> run : watched.entrySet()) {
                Report.row(
                        run.getKey(),
                        "" + run.getValue().heapMebibytes(),
                        Report.count(run.getValue().stateBytes() >> 10));
            }
            flinkSqlStates.forEach((name, bytes) -> Report.row(name, "", Report.count(bytes >> 10)));
        }
    }

    /** Documents are read before the first is sent, so the clock starts with the job's tasks. */
    private static String job(Shop shop) {
        return shop.job("Count { rows = " + shop.products() + ", from_start = true }");
    }

    private static WatchedRun load(Bench bench, Shop shop, long checksum) throws IOException {
        WatchedRun run = WatchedRun.of(bench, job(shop));
        run.measurement().checked(shop.products(), checksum);
        return run;
    }

    /** The backlog changes every document once, so its checksum is that of them all. */
    private static Measurement resume(Bench bench, Shop shop, WatchedRun stopped, long checksum) throws IOException {
        return bench.rhumb(job(shop), CdcRaces.copy(stopped.home(), bench.newFolder()))
                .checked(shop.products(), checksum);
    }

    /** Warm, as Flink SQL is. The clock runs from the signal that wakes the process until its end. */
    private static Measurement suspendedForTheChanges(Bench bench, Shop shop, int pass) throws IOException {
        Path home = bench.newFolder();
        String job = shop.job("Count { rows = %1$s, after = %1$s }".formatted(shop.products()));
        try (ChildProcess rhumb = ChildProcess.start("Rhumb", Launcher.run(job, home), home.resolve("log"))) {
            rhumb.awaitUntil(
                    "load", PATIENCE, () -> Files.readString(rhumb.log()).contains(CountSinkFactory.WARM));
            signal(rhumb, "STOP");
            shop.changeEveryProduct(pass);
            long start = System.nanoTime();
            signal(rhumb, "CONT");
            if (rhumb.awaitExit(PATIENCE) != 0) {
                throw rhumb.failure("failed");
            }
            long nanos = System.nanoTime() - start;
            Measurement run = Measurement.in(rhumb.log()).get(0).checked(shop.products(), shop.checksum());
            return new Measurement(
                    run.rows(), run.checksum(), nanos, run.cpuNanos(), run.processCpuNanos(), run.peakKilobytes());
        }
    }

    static void signal(ChildProcess process, String name) {
        ChildProcess.run("kill", new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()), PATIENCE);
    }

    /** One process does both, which spares it a restore and leaves it warm for the backlog. */
    private static FlinkSqlRun aroundTheChanges(Bench bench, Shop shop, FlinkSql setUp, int pass) throws IOException {
        long checksum = shop.checksum();
        Path folder = bench.newFolder();
        ProcessBuilder command = Bench.JVM
                .with("-Xms" + setUp.heap, "-Xmx" + setUp.heap)
                .command(
                        CdcPeers.flinkCdc(
                                "mysql",
                                "statebackend-rocksdb",
                                "table-api-java-bridge",
                                "table-planner-loader",
                                "table-runtime"),
                        "rhumb.benchmarks.peers.FlinkSqlDocuments",
                        "" + shop.database().port(),
                        shop.name(),
                        "" + shop.products(),
                        "" + checksum,
                        folder.toString(),
                        setUp.backend);
        try (ChildProcess flink = ChildProcess.start("Flink SQL", command, folder.resolve("log"))) {
            flink.awaitUntil("load", PATIENCE, () -> Files.exists(folder.resolve("loaded")));
            Measurement load = Measurement.in(flink.log()).get(0).checked(shop.products(), checksum);
            shop.changeEveryProduct(pass);
            long changed = shop.checksum();
            Files.move(Files.writeString(folder.resolve("changing"), "" + changed), folder.resolve("changed"));
            if (flink.awaitExit(PATIENCE) != 0) {
                throw flink.failure("failed");
            }
            return new FlinkSqlRun(
                    load,
                    Measurement.in(flink.log()).get(1).checked(shop.products(), changed),
                    WatchedRun.bytesIn(folder.resolve("state")));
        }
    }
}
