package rhumb.benchmarks.mysql;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Launcher;
import rhumb.benchmarks.Measurement;
import rhumb.benchmarks.Meter;
import rhumb.benchmarks.Report;
import rhumb.benchmarks.Spread;
import rhumb.servers.ChildProcess;
import rhumb.servers.OpenSearchServer;
import rhumb.testing.SearchClient;

/**
 * First loads of one table into an index of the same name, with the mapping that Rhumb gives it. The clock is the same for
 * all: from the first document that the server has indexed to the last.
 */
final class IndexRace {
    private static final long POLL_MILLIS = 50;
    private static final long MOST_NANOS = TimeUnit.MINUTES.toNanos(10);

    private record Load(Measurement sender, long serverCpuNanos) {}

    private final Bench bench;
    private final Database database;
    private final SearchClient search;
    private final ProcessHandle server;
    private final Workload workload;
    private final String index;
    private final JsonNode mappings;
    private final Map<String, Callable<Load>> loads = new LinkedHashMap<>();

    /** It loads the table once, which gives the mapping and the ready-made bodies, and warms the server up. */
    IndexRace(Bench bench, Database database, OpenSearchServer server, Workload workload) throws IOException {
        this.bench = bench;
        this.database = database;
        this.workload = workload;
        search = SearchClient.of(server);
        this.server = ProcessHandle.of(search.get("/_nodes/process")
                        .findValue("process")
                        .get("id")
                        .asLong())
                .orElseThrow();
        index = workload.table();
        Launcher.seconds(rhumb("", "--until-caught-up"), bench.newFolder());
        mappings = search.get("/" + index + "/_mapping").required(index);
        add("Rhumb", () -> rhumb(""));
    }

    /** Call it first, while the index of the warm-up is there. */
    IndexRace besideReadyMadeBulks() throws Exception {
        ReadyMadeBulks bulks = new ReadyMadeBulks(search, index, workload.rows());
        Callable<Load> load = () -> {
            renewIndex();
            ExecutorService senders = bulks.startSending();
            try {
                return watch(ProcessHandle.current(), () -> true);
            } finally {
                senders.shutdownNow();
            }
        };
        // The server's compiler takes more than one load.
        load.call();
        loads.put("Ready-made bulk bodies", load);
        return this;
    }

    /** The command is ended once the index is full. */
    IndexRace add(String name, Callable<ProcessBuilder> command) {
        loads.put(name, () -> {
            renewIndex();
            try (ChildProcess process =
                    ChildProcess.start(name, command.call(), Files.createTempFile(bench.folder(), "load", ".log"))) {
                try {
                    return watch(ProcessHandle.of(process.pid()).orElseThrow(), process::isAlive);
                } catch (IllegalStateException e) {
                    throw process.failure(String.valueOf(e.getMessage()));
                } finally {
                    process.kill();
                }
            }
        });
        return this;
    }

    ProcessBuilder rhumb(String sinkOptions, String... flags) throws IOException {
        String sink = "OpenSearch { hosts = [\"" + search.url() + "\"], index = " + index + ", " + sinkOptions + " }";
        return Launcher.run(database.job(index, "", sink), bench.newFolder(), flags);
    }

    void run() throws Exception {
        Map<String, List<Load>> results = bench.takeTurns(loads);
        search.delete("/" + index);
        Report.heading(
                Report.count(workload.rows()) + " rows of " + index + " into OpenSearch",
                "Rows/s",
                "CPU ns/row",
                "Process CPU s",
                "The server's CPU ns/row");
        results.forEach((name, own) -> Report.row(
                name,
                Spread.of(own, load -> load.sender.rowsPerSecond()).text(0),
                Spread.of(own, load -> (double) load.sender.cpuNanos() / workload.rows())
                        .text(0),
                Spread.of(own, load -> load.sender.processCpuNanos() / 1e9).text(1),
                Spread.of(own, load -> (double) load.serverCpuNanos / workload.rows())
                        .text(0)));
    }

    private void renewIndex() {
        search.delete("/" + index);
        search.put("/" + index, mappings);
    }

    private Load watch(ProcessHandle sender, BooleanSupplier senderLives) throws InterruptedException {
        Meter meter = new Meter(workload.rows(), sender);
        Duration serverCpu = server.info().totalCpuDuration().orElseThrow();
        long began = System.nanoTime();
        for (long indexed = 0; indexed < workload.rows(); indexed = indexed(search, index)) {
            if (indexed > 0) {
                meter.startClock();
            }
            if (!senderLives.getAsBoolean() || System.nanoTime() - began > MOST_NANOS) {
                throw new IllegalStateException("loaded only " + indexed + " documents");
            }
            Thread.sleep(POLL_MILLIS);
        }
        meter.stopClock();
        serverCpu = server.info().totalCpuDuration().orElseThrow().minus(serverCpu);
        Measurement timed = meter.measurement();
        long documents = search.count(index);
        JsonNode sums = search.post("/" + index + "/_search", """
                {"size": 0, "aggs": {"id": {"sum": {"field": "id"}}, "visits": {"sum": {"field": "visits"}}}}""").required("aggregations");
        long checksum =
                sums.at("/id/value").longValue() + sums.at("/visits/value").longValue();
        return new Load(
                timed.of(documents, checksum).checked(workload.rows(), database.checksum(index)), serverCpu.toNanos());
    }

    static long indexed(SearchClient search, String index) {
        return search.get("/" + index + "/_stats/indexing")
                .at("/_all/primaries/indexing/index_total")
                .asLong();
    }
}
