package rhumb.benchmarks.mysql;

import static rhumb.benchmarks.mysql.DocumentsScenario.signal;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Launcher;
import rhumb.benchmarks.Report;
import rhumb.benchmarks.Scenario;
import rhumb.benchmarks.Spread;
import rhumb.benchmarks.verify.VerifyScenario;
import rhumb.engine.status.AuditStatus;
import rhumb.engine.status.Phase;
import rhumb.engine.status.RunStatus;
import rhumb.engine.status.StatusReader;
import rhumb.servers.ChildProcess;
import rhumb.servers.Jvm;
import rhumb.servers.MySqlServer;
import rhumb.servers.OpenSearchServer;
import rhumb.testing.SearchClient;

/**
 * What the standing audit costs the stream. Two warm jobs follow one table into OpenSearch, one with its audit at work.
 * Both are suspended while a backlog is written, and each is then woken alone to deliver it.
 */
public final class AuditScenario implements Scenario {
    private static final int ROWS = 150_000;
    private static final int ROWS_PER_TRANSACTION = 1000;

    /** A suspended audit rests, so it works at the start of each turn. A turn must be long, or that counts for too much. */
    private static final int PASSES = 4;

    private static final int CHANGES = PASSES * ROWS;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** @param audited the rows that the audit read meanwhile */
    private record Turn(long nanos, long cpuNanos, long audited) {}

    @Override
    public String name() {
        return "audit";
    }

    @Override
    public void run(Bench bench) throws Exception {
        try (Database database = new Database(MySqlServer.V8_4);
                OpenSearchServer server = OpenSearchServer.start(Jvm.fullSpeed(2048), List.of());
                Job off = new Job(bench, database, SearchClient.of(server), "mode = off");
                Job on = new Job(bench, database, SearchClient.of(server), "interval_seconds = 1")) {
            VerifyScenario.fill(database.mysql(), ROWS);
            on.start();
            off.start();
            // The first check finds out that the table is large. A new run does not have to rest for that.
            on.await(
                    "find the table large",
                    () -> on.audit()
                            .filter(audit -> audit.targets().get(0).large())
                            .isPresent());
            off.awaitStreaming();
            for (Job job : List.of(on, off)) {
                job.process().stop();
                job.start();
            }
            on.await("audit a row", () -> on.rowsAudited() > 0);
            off.awaitStreaming();
            List.of(on, off).forEach(job -> signal(job.process(), "STOP"));
            int mark = 1_000_000_000;
            // The first round warms both up.
            for (int round = 0; round <= bench.rounds(); round++) {
                for (int pass = 0; pass < (round == 0 ? PASSES / 2 : PASSES); pass++) {
                    changeEveryRow(database, ++mark);
                }
                for (Job job : round % 2 == 0 ? List.of(off, on) : List.of(on, off)) {
                    Turn delivered = job.deliver(mark);
                    System.err.println("audit " + job.audit + ": " + delivered);
                    if (round > 0) {
                        job.turns.add(delivered);
                    }
                }
            }
            report(off.turns, on.turns);
        }
    }

    private static void changeEveryRow(Database database, int visits) {
        database.mysql()
                .execute(IntStream.range(0, ROWS / ROWS_PER_TRANSACTION)
                        .mapToObj(part -> "UPDATE bench.places SET visits = %s WHERE id > %s ORDER BY id LIMIT %s"
                                .formatted(visits, part * ROWS_PER_TRANSACTION, ROWS_PER_TRANSACTION))
                        .toArray(String[]::new));
    }

    private static void report(List<Turn> off, List<Turn> on) {
        Report.heading(
                Report.count(CHANGES) + " changes",
                "Changes/s",
                "Seconds in all",
                "CPU ns/change",
                "Rows audited in all");
        row("Audit off", off);
        row("Audit on", on);
        if (on.stream().filter(turn -> turn.audited() == 0).count() * 2 > on.size()) {
            throw new IllegalStateException("the audit read nothing in most turns, so these figures do not count");
        }
    }

    private static void row(String name, List<Turn> turns) {
        Report.row(
                name,
                Spread.of(turns, turn -> CHANGES * 1e9 / turn.nanos()).text(0),
                Report.count(Math.round(turns.stream().mapToLong(Turn::nanos).sum() / 1e9)),
                Spread.of(turns, turn -> (double) turn.cpuNanos() / CHANGES).text(0),
                Report.count(turns.stream().mapToLong(Turn::audited).sum()));
    }

    private static final class Job implements AutoCloseable {
        private final List<ChildProcess> runs = new ArrayList<>();
        private final List<Turn> turns = new ArrayList<>();
        private final SearchClient search;
        private final String audit;
        private final String index;
        private final String text;
        private final Path home;
        private long lastAudited;

        Job(Bench bench, Database database, SearchClient search, String audit) throws IOException {
            this.search = search;
            this.audit = audit;
            index = search.newIndexName();
            text = database.job(
                            "places", "", "OpenSearch { hosts = [\"" + search.url() + "\"], index = " + index + " }")
                    .replace("STREAMING", "STREAMING, audit { " + audit + " }");
            home = bench.newFolder();
        }

        void start() throws IOException {
            runs.add(ChildProcess.start("Rhumb", Launcher.run(text, home), home.resolve(runs.size() + ".log")));
        }

        ChildProcess process() {
            return runs.get(runs.size() - 1);
        }

        void await(String goal, Callable<Boolean> condition) {
            process().awaitUntil(goal, PATIENCE, condition);
        }

        /** From the signal that wakes it until the index has the backlog's last change. */
        Turn deliver(int mark) {
            long cpu = cpuNanos();
            long audited = lastAudited;
            long start = System.nanoTime();
            signal(process(), "CONT");
            await(
                    "deliver the backlog",
                    () -> search.document(index, "" + ROWS)
                            .filter(document -> document.path("visits").asInt() == mark)
                            .isPresent());
            long nanos = System.nanoTime() - start;
            cpu = cpuNanos() - cpu;
            lastAudited = rowsAudited();
            await(
                    "deliver every change",
                    () -> search.count(index) == ROWS
                            && search.post("/" + index + "/_count", "{\"query\":{\"term\":{\"visits\":" + mark + "}}}")
                                            .path("count")
                                            .asInt()
                                    == ROWS);
            long read = Math.max(0, lastAudited - audited);
            lastAudited = rowsAudited();
            signal(process(), "STOP");
            // What the server has left to do must not fall into the other job's turn.
            search.get("/" + index + "/_flush");
            await(
                    "see its index merged",
                    () -> search.get("/_stats/merge")
                                    .at("/_all/total/merges/current")
                                    .asInt()
                            == 0);
            return new Turn(nanos, cpu, read);
        }

        void awaitStreaming() {
            await(
                    "follow the log",
                    () -> status().filter(status -> status.phase() == Phase.STREAMING)
                            .isPresent());
        }

        Optional<RunStatus> status() {
            return StatusReader.read(home.resolve("state"));
        }

        Optional<AuditStatus> audit() {
            return status().map(RunStatus::audit);
        }

        long rowsAudited() {
            return audit().map(AuditStatus::checking)
                    .map(AuditStatus.Checking::rowsRead)
                    .orElse(0L);
        }

        private long cpuNanos() {
            return ProcessHandle.of(process().pid())
                    .flatMap(handle -> handle.info().totalCpuDuration())
                    .orElseThrow()
                    .toNanos();
        }

        @Override
        public void close() {
            runs.forEach(ChildProcess::kill);
        }
    }
}
