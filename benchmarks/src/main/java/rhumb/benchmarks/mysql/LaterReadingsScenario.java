package rhumb.benchmarks.mysql;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Launcher;
import rhumb.benchmarks.Report;
import rhumb.benchmarks.Scenario;
import rhumb.benchmarks.Spread;
import rhumb.servers.ChildProcess;
import rhumb.servers.Jvm;
import rhumb.servers.MySqlServer;
import rhumb.servers.OpenSearchServer;
import rhumb.testing.SearchClient;

/** How long one table's changes take to reach OpenSearch, while the job gains or resyncs others. */
public final class LaterReadingsScenario implements Scenario {
    private static final Workload ADDED = Workload.PLACES;
    private static final Workload LINKED = Workload.inDistricts("linked", 200_000, "CASCADE");
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    @Override
    public String name() {
        return "later-readings";
    }

    @Override
    public void run(Bench bench) throws Exception {
        try (Database database = new Database(MySqlServer.V8_4, ADDED, LINKED);
                OpenSearchServer server = OpenSearchServer.start(Jvm.fullSpeed(2048), List.of())) {
            Map<String, List<Reading>> readings = new LinkedHashMap<>();
            for (int round = 0; round < bench.rounds(); round++) {
                round(bench, database, SearchClient.of(server))
                        .forEach((name, reading) -> readings.computeIfAbsent(name, first -> new ArrayList<>())
                                .add(reading));
            }
            Report.heading("Meanwhile", "Takes, s", "Median, ms", "p99, ms", "Longest, ms");
            readings.forEach((name, rounds) -> Report.row(
                    name,
                    Spread.of(rounds, Reading::seconds).text(1),
                    Spread.of(rounds, round -> round.delays.percentile(0.5)).text(0),
                    Spread.of(rounds, round -> round.delays.percentile(0.99)).text(0),
                    Spread.of(rounds, round -> round.delays.percentile(1)).text(0)));
        }
    }

    private record Reading(double seconds, Delays delays) {}

    private record Span(long fromNanos, long toNanos) {}

    private static Map<String, Reading> round(Bench bench, Database database, SearchClient search) throws Exception {
        Path home = bench.newFolder();
        String prefix = search.newIndexName();
        Map<String, Span> spans = new LinkedHashMap<>();
        try (Heartbeat beats = new Heartbeat(database.mysql());
                AcknowledgementClock clock = new AcknowledgementClock(search.url(), Heartbeat.FIELD);
                ChildProcess rhumb = ChildProcess.start(
                        "Rhumb", Launcher.run(job(database, clock.url(), prefix), home), home.resolve("log"))) {
            rhumb.awaitUntil("its first load", PATIENCE, () -> holds(search, prefix + "linked", LINKED));
            beats.start();
            rhumb.awaitUntil(
                    "its first changes", PATIENCE, () -> clock.answeredAt().size() > 2 * Heartbeat.PER_SECOND);

            long began = System.nanoTime();
            database.mysql().execute("RENAME TABLE bench.places TO bench.added");
            rhumb.awaitUntil("the new table", PATIENCE, () -> holds(search, prefix + "added", ADDED));
            spans.put(
                    "A table of " + Report.count(ADDED.rows()) + " rows is added", new Span(began, System.nanoTime()));
            spans.put("It is resynced", resync(home, search, prefix, "added", ADDED));
            spans.put(
                    "One of " + Report.count(LINKED.rows()) + " with a cascading key is resynced",
                    resync(home, search, prefix, "linked", LINKED));

            List<Long> sentAt = beats.stop();
            rhumb.awaitUntil("every change", PATIENCE, () -> clock.answeredAt().size() == sentAt.size());
            Map<String, Reading> readings = new LinkedHashMap<>();
            spans.forEach((name, span) -> readings.put(name, during(span, sentAt, clock.answeredAt())));
            return readings;
        } finally {
            database.mysql().execute("RENAME TABLE bench.added TO bench.places");
            search.delete("/" + prefix + "*");
        }
    }

    private static String job(Database database, String hosts, String prefix) {
        return """
                env { job.mode = STREAMING }
                source { MySQL-CDC { url = "%s", username = root, password = "", table-pattern = "bench.(beats|linked|added)" } }
                sink { OpenSearch { hosts = ["%s"], index = "%s${table_name}" } }
                """.formatted(database.mysql().url(), hosts, prefix);
    }

    /** The last row is asked for first, since counting refreshes the index, which would slow the load. */
    private static boolean holds(SearchClient search, String index, Workload table) {
        return search.document(index, Integer.toString(table.rows())).isPresent()
                && search.count(index) == table.rows();
    }

    private static Span resync(Path home, SearchClient search, String prefix, String name, Workload table) {
        search.delete("/" + prefix + name + "/_doc/" + table.rows());
        long began = System.nanoTime();
        ChildProcess.run(
                "rhumb resync",
                Launcher.command(
                        "resync",
                        home.resolve("job.conf").toString(),
                        "--state",
                        home.resolve("state").toString(),
                        "--table",
                        name),
                PATIENCE);
        Span span = new Span(began, System.nanoTime());
        if (!holds(search, prefix + name, table)) {
            throw new IllegalStateException("the resync has left " + name + " incomplete");
        }
        return span;
    }

    private static Reading during(Span span, List<Long> sentAt, Map<Integer, Long> answeredAt) {
        List<Double> millis = IntStream.range(1, sentAt.size())
                .filter(beat -> sentAt.get(beat) >= span.fromNanos && sentAt.get(beat) <= span.toNanos)
                .mapToObj(beat -> (requireNonNull(answeredAt.get(beat)) - sentAt.get(beat)) / 1e6)
                .sorted()
                .toList();
        double seconds = (span.toNanos - span.fromNanos) / 1e9;
        return new Reading(seconds, new Delays(millis, millis.size() / seconds));
    }
}
