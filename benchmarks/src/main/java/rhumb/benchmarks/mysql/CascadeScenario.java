package rhumb.benchmarks.mysql;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Contestant;
import rhumb.benchmarks.Report;
import rhumb.benchmarks.Scenario;
import rhumb.servers.MySqlServer;

/** What following a foreign key costs: the same table with a key that cascades and with one that does not, and at two sizes. */
public final class CascadeScenario implements Scenario {
    private static final Workload PLAIN = Workload.inDistricts("plain", 1_000_000, "RESTRICT");
    private static final Workload CASCADING = Workload.inDistricts("cascading", 1_000_000, "CASCADE");
    private static final Workload SMALL = Workload.inDistricts("small", 300_000, "CASCADE");
    private static final Workload LARGE = Workload.inDistricts("large", 10 * SMALL.rows(), "CASCADE");
    private static final int DELETED_DISTRICTS = 10_000;
    /** Linked rows are read before the first is sent, and opened again before a resumed job sends any. */
    private static final String FROM_START = "from_start = true";

    @Override
    public String name() {
        return "cascades";
    }

    @Override
    public void run(Bench bench) throws Exception {
        try (Database database = new Database(MySqlServer.V8_4, Workload.PLACES, PLAIN, CASCADING)) {
            bench.race(
                    "Snapshot, from the start of the job's tasks",
                    snapshot(bench, database, PLAIN),
                    snapshot(bench, database, CASCADING));
            List<Contestant> plain = backlog(bench, database, PLAIN);
            List<Contestant> cascading = backlog(bench, database, CASCADING);
            bench.race("Binlog", plain.get(0), cascading.get(0));
            bench.race("Binlog, from the start of the job's tasks", plain.get(1), cascading.get(1));

            Report.heading("Snapshots of two sizes", "Most heap after a collection, MiB", "Kept rows on disk, MiB");
            bench.race(
                    "Deleting " + Report.count(DELETED_DISTRICTS) + " parents",
                    cascade(bench, database, SMALL),
                    cascade(bench, database, LARGE));
        }
    }

    private static Contestant snapshot(Bench bench, Database database, Workload workload) {
        long checksum = database.checksum(workload.table());
        String job = database.job(workload.table(), "", Database.countSink(workload.rows(), FROM_START));
        return new Contestant(workload.table(), () -> bench.rhumb(job).checked(workload.rows(), checksum));
    }

    /** With the usual clock, and with one that starts early. Each ends where its own backlog does. */
    private static List<Contestant> backlog(Bench bench, Database database, Workload workload) throws IOException {
        Path stopped = bench.newFolder();
        bench.rhumb(database.job(workload.table(), "startup.mode = latest", Database.countSink(1, "")), stopped);
        long checksum = new CdcRaces(bench, database, workload).makeBacklog().checksum();
        return Stream.of("", FROM_START)
                .map(clock -> database.job(
                        workload.table(), "startup.mode = latest", Database.countSink(workload.changes(), clock)))
                .map(job -> new Contestant(
                        workload.table(),
                        () -> bench.rhumb(job, CdcRaces.copy(stopped, bench.newFolder()))
                                .checked(workload.changes(), checksum)))
                .toList();
    }

    /** Prints the figures of the table's snapshot, and then deletes some of its parents. */
    private static Contestant cascade(Bench bench, Database database, Workload workload) throws IOException {
        workload.load().accept(database.mysql());
        String name = Report.count(workload.rows()) + " rows";
        String table = workload.table();
        long before = database.checksum(table);
        WatchedRun first = WatchedRun.of(bench, database.job(table, "", Database.countSink(workload.rows(), "")));
        first.measurement().checked(workload.rows(), before);
        Report.row(name, Integer.toString(first.heapMebibytes()), Report.count(first.stateBytes() >> 20));
        Path stopped = first.home();

        int children = database.mysql()
                .value(Long.class, "SELECT COUNT(*) FROM bench." + table + " WHERE district <= " + DELETED_DISTRICTS)
                .intValue();
        database.mysql().execute("DELETE FROM bench." + table + "_districts WHERE id <= " + DELETED_DISTRICTS);
        long checksum = database.checksum(table) - before;
        String job = database.job(table, "", Database.countSink(children, ""));
        return new Contestant(
                name,
                () -> bench.rhumb(job, CdcRaces.copy(stopped, bench.newFolder()))
                        .checked(children, checksum));
    }
}
