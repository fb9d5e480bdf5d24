package rhumb.benchmarks.mysql;

import static rhumb.benchmarks.mysql.DocumentsScenario.signal;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Launcher;
import rhumb.benchmarks.Report;
import rhumb.benchmarks.Scenario;
import rhumb.benchmarks.Spread;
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
    private static final int ROWS = Integer.getInteger("rhumb.audit.rows", 300_000);
    private static final int CHANGES = ROWS / 3;
    private static final int ROWS_PER_TRANSACTION = 1000;

    /** The cost is smaller than a run's noise, so there are more turns than elsewhere. */
    private static final int TURNS_PER_ROUND = 4;

    private static final int WARM_UP_TURNS = 2;
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    /** @param audited the rows that the audit read meanwhile */
    private record Turn(long nanos, long cpuNanos, long audited) {}

    @Override
    public String name() {
        return "audit";
    }

    @Override
    public void run(Bench bench) throws Exception {
        try (Database database = new Database(MySqlServer.V8_4, Workload.PLACES);
                OpenSearchServer server = OpenSearchServer.start(Jvm.fullSpeed(2048), List.of());
                Job off = new Job(bench, database, SearchClient.of(server), "mode = off");
                Job on = new Job(bench, database, SearchClient.of(server), "interval_seconds = 1")) {
            database.mysql()
                    .execute(
                            "CREATE TABLE bench.busy LIKE bench.places",
                            "INSERT INTO bench.busy SELECT * FROM bench.places WHERE id <= " + ROWS);
            on.start();
            off.start();
            // The first check finds out that the table is large. A new run does not have to rest for that.
            on.await(
                    "its audit's lane",
                    () -> on.audit()
                            .filter(audit -> audit.targets().get(0).large())
                            .isPresent());
            on.process().stop();
            on.start();
            on.await("its audit's first rows", () -> on.rowsAudited() > 0);
            off.await(
                    "its load",
                    () -> off.status()
                            .filter(status -> status.phase() == Phase.STREAMING)
                            .isPresent());
            List.of(on, off).forEach(job -> signal(job.process(), "STOP"));
            for (int turn = -WARM_UP_TURNS; turn < bench.rounds() * TURNS_PER_ROUND; turn++) {
                int mark = -10 - turn;
                database.mysql()
                        .execute(IntStream.range(0, CHANGES / ROWS_PER_TRANSACTION)
                                .mapToObj(part -> "UPDATE bench.busy SET visits = %s WHERE id > %s ORDER BY id LIMIT %s"
                                        .formatted(mark, part * ROWS_PER_TRANSACTION, ROWS_PER_TRANSACTION))
                                .toArray(String[]::new));
                for (Job job : turn % 2 == 0 ? List.of(off, on) : List.of(on, off)) {
                    Turn delivered = job.deliver(mark);
                    System.err.println("audit " + job.audit + ": " + delivered);
                    if (turn >= 0) {
                        job.turns.add(delivered);
                    }
                }
            }
            report(off.turns, on.turns);
        }
    }

    private static void report(List<Turn> off, List<Turn> on) {
        long idle = on.stream().filter(turn -> turn.audited() == 0).count();
        if (idle * 2 > on.size()) {
            throw new IllegalStateException("the audit read nothing in " + idle + " of " + on.size() + " turns");
        }
        Report.heading(
                Report.count(CHANGES) + " changes, " + on.size() + " turns",
                "Changes/s",
                "All turns, s",
                "Process CPU s",
                "Rows audited");
        row("Audit off", off);
        row("Audit on", on);
    }

    private static void row(String name, List<Turn> turns) {
        Report.row(
                name,
                Spread.of(turns, turn -> CHANGES * 1e9 / turn.nanos()).text(0),
                String.format(
                        Locale.ROOT,
                        "%.1f",
                        turns.stream().mapToLong(Turn::nanos).sum() / 1e9),
                String.format(
                        Locale.ROOT,
                        "%.1f",
                        turns.stream().mapToLong(Turn::cpuNanos).sum() / 1e9),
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
            text = database.job("busy", "", "OpenSearch { hosts = [\"" + search.url() + "\"], index = " + index + " }")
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
                    "the backlog",
                    () -> search.document(index, "" + CHANGES)
                            .filter(document -> document.path("visits").asInt() == mark)
                            .isPresent());
            long nanos = System.nanoTime() - start;
            cpu = cpuNanos() - cpu;
            lastAudited = rowsAudited();
            await(
                    "every change",
                    () -> search.count(index) == ROWS
                            && search.post("/" + index + "/_count", "{\"query\":{\"term\":{\"visits\":" + mark + "}}}")
                                            .path("count")
                                            .asInt()
                                    == CHANGES);
            long read = Math.max(0, lastAudited - audited);
            lastAudited = rowsAudited();
            signal(process(), "STOP");
            return new Turn(nanos, cpu, read);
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
