package rhumb.benchmarks.mysql;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.CdcPeers;
import rhumb.benchmarks.Contestant;
import rhumb.benchmarks.Launcher;
import rhumb.benchmarks.Measurement;
import rhumb.benchmarks.Report;
import rhumb.benchmarks.Spread;
import rhumb.benchmarks.peers.BareBinlog;
import rhumb.benchmarks.peers.BareSnapshot;
import rhumb.benchmarks.peers.Reading;

/** Rhumb and its peers on one workload, into sinks that only count: the snapshot, then a backlog in the binlog. */
final class CdcRaces {
    /** Makes the command that starts a peer. */
    interface Peer {
        ProcessBuilder command(Reading reading) throws IOException;
    }

    /** The changes that follow a position, and what they add to the checksum. */
    record Backlog(Database.Position start, long checksum) {}

    private static final String LATEST = "startup.mode = latest";

    private final Bench bench;
    private final Database database;
    private final Workload workload;

    CdcRaces(Bench bench, Database database, Workload workload) {
        this.bench = bench;
        this.database = database;
        this.workload = workload;
    }

    Map<String, Spread> snapshot(Contestant... others) throws Exception {
        long checksum = database.checksum(workload.table());
        String job = database.job(workload.table(), "", Database.countSink(workload.rows(), ""));
        return race(
                "Snapshot of " + Report.count(workload.rows()) + " rows",
                others,
                new Contestant("Rhumb", () -> bench.rhumb(job).checked(workload.rows(), checksum)),
                snapshotBy("Connector/J alone", reading -> bare(BareSnapshot.class, reading)),
                wholeRun(workload.rows(), "", bench.newFolder()),
                snapshotBy("Debezium", CdcRaces::debezium),
                snapshotBy("Flink CDC", CdcRaces::flinkCdc));
    }

    /** Rhumb and Debezium resume from where they stopped before the changes. The others are told the position. */
    Map<String, Spread> binlog(Contestant... others) throws Exception {
        String job = database.job(workload.table(), LATEST, Database.countSink(workload.changes(), ""));
        Path rhumbs = bench.newFolder();
        bench.rhumb(job, rhumbs);
        Path asserts = bench.newFolder();
        Launcher.seconds(assertRows(0, LATEST, asserts), asserts);
        Reading idle = reading(0, database.binlogEnd());
        if (Bench.WITH_CDC_PEERS) {
            bench.measure(debezium(idle));
        }
        Backlog backlog = makeBacklog();
        return race(
                "Binlog of " + Report.count(workload.changes()) + " changes",
                others,
                new Contestant(
                        "Rhumb",
                        () -> bench.rhumb(job, copy(rhumbs, bench.newFolder()))
                                .checked(workload.changes(), backlog.checksum())),
                binlogBy("The binlog library alone", backlog, reading -> bare(BareBinlog.class, reading)),
                wholeRun(workload.changes(), LATEST, asserts),
                binlogBy("Debezium", backlog, reading -> {
                    copy(idle.folder(), reading.folder());
                    return debezium(reading);
                }),
                binlogBy("Flink CDC", backlog, CdcRaces::flinkCdc));
    }

    Backlog makeBacklog() {
        long before = database.checksum(workload.table());
        Database.Position start = database.binlogEnd();
        workload.change().accept(database.mysql());
        return new Backlog(start, database.checksum(workload.table()) - before);
    }

    Contestant snapshotBy(String name, Peer peer) {
        long checksum = database.checksum(workload.table());
        return new Contestant(
                name, () -> bench.measure(peer.command(snapshotReading())).checked(workload.rows(), checksum));
    }

    Contestant binlogBy(String name, Backlog backlog, Peer peer) {
        return new Contestant(
                name,
                () -> bench.measure(peer.command(reading(workload.changes(), backlog.start())))
                        .checked(workload.changes(), backlog.checksum()));
    }

    /** From the launch to the exit, less the same for a run that then has nothing to do. Its sink checks the count. */
    private Contestant wholeRun(int rows, String sourceOptions, Path start) {
        return new Contestant("Rhumb's whole run, less an idle one", () -> {
            Path home = copy(start, bench.newFolder());
            double busy = Launcher.seconds(assertRows(rows, sourceOptions, home), home);
            double idle = Launcher.seconds(assertRows(0, sourceOptions, home), home);
            return new Measurement(rows, 0, Math.round((busy - idle) * 1e9), 0, 0, 0);
        });
    }

    private ProcessBuilder assertRows(int rows, String sourceOptions, Path home) throws IOException {
        String sink = """
                Assert { rules.row_rules = [{ rule_type = MIN_ROW, rule_value = %s }, { rule_type = MAX_ROW, rule_value = %1$s }] }
                """.formatted(rows);
        return Launcher.run(database.job(workload.table(), sourceOptions, sink), home, "--until-caught-up");
    }

    /** The peers come after the first three. */
    private Map<String, Spread> race(String title, Contestant[] others, Contestant... usual) throws Exception {
        return bench.race(
                title + " (" + workload.table() + ")",
                Stream.concat(Stream.of(usual), Stream.of(others))
                        .limit(Bench.WITH_CDC_PEERS ? Long.MAX_VALUE : 3)
                        .toArray(Contestant[]::new));
    }

    Reading snapshotReading() throws IOException {
        return reading(workload.rows(), new Database.Position("", 0));
    }

    private Reading reading(int due, Database.Position start) throws IOException {
        return new Reading(
                database.port(),
                workload.table(),
                due,
                workload.chunkRows(),
                start.file(),
                start.offset(),
                bench.newFolder());
    }

    private static ProcessBuilder bare(Class<?> main, Reading reading) {
        return Bench.JVM.command(Bench.ownClassPath(), main.getName(), reading.arguments());
    }

    /** This and the next go by name, since their classes do not load without their peer's. */
    private static ProcessBuilder debezium(Reading reading) {
        return Bench.JVM.command(
                CdcPeers.debezium("mysql"), "rhumb.benchmarks.peers.EmbeddedDebezium", reading.arguments());
    }

    private static ProcessBuilder flinkCdc(Reading reading) {
        return Bench.JVM.command(CdcPeers.flinkCdc("mysql"), "rhumb.benchmarks.peers.FlinkCdc", reading.arguments());
    }

    static Path copy(Path from, Path to) throws IOException {
        PathUtils.copyDirectory(from, to);
        return to;
    }
}
