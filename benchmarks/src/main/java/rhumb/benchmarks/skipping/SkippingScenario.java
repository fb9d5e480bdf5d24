package rhumb.benchmarks.skipping;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Measurement;
import rhumb.benchmarks.PeerJars;
import rhumb.benchmarks.Report;
import rhumb.benchmarks.Scenario;
import rhumb.benchmarks.Spread;
import rhumb.core.table.Column;
import rhumb.sql.query.QueryResult;
import rhumb.sql.query.QuerySession;
import rhumb.sql.query.Skipping;

/** Boxes over 1% of the points each, with skipping, without it, and in DuckDB. RHUMB_BENCH_POINTS sets the size. */
public final class SkippingScenario implements Scenario {
    @Override
    public String name() {
        return "skipping";
    }

    @Override
    public void run(Bench bench) throws Exception {
        long size = OrderedPoints.size();
        Path files = OrderedPoints.write(size, bench.folder());
        List<BoxQuestion> questions = BoxQuestion.ten(size);
        long checksum = questions.stream()
                .mapToLong(question -> question.count() + question.sumOfIds())
                .sum();
        String from = "'" + files + "/*.parquet'";
        List<String> ours =
                questions.stream().map(question -> question.query(from)).toList();
        String[] theirs = questions.stream()
                .map(question ->
                        question.query(from, "ST_Intersects_Extent(location, 'LINESTRING(%s %s, %s %s)'::GEOMETRY)"))
                .toArray(String[]::new);
        List<Path> duckDb = PeerJars.withDependencies("duckdb-2.0.0.1", "org.duckdb:duckdb_jdbc:2.0.0.1");
        Map<String, Callable<Measurement>> runs = new LinkedHashMap<>();
        runs.put("Rhumb, skipping", () -> bench.java(RhumbQueries.class, arguments(Skipping.ON, ours)));
        runs.put("Rhumb, full scan", () -> bench.java(RhumbQueries.class, arguments(Skipping.OFF, ours)));
        runs.put("DuckDB", () -> bench.measure(Bench.JVM.command(duckDb, DuckDbQueries.class.getName(), theirs)));
        Map<String, List<Measurement>> results = bench.takeTurns(runs);
        int timed = TimedQueries.PASSES * questions.size();
        Report.heading("A box over 1% of " + Report.count(size) + " ordered points", "ms a query");
        results.forEach((name, own) -> Report.row(
                name,
                Spread.of(
                                own,
                                run -> run.checked(timed + 1, TimedQueries.PASSES * checksum)
                                                .nanos()
                                        / 1e6
                                        / timed)
                        .text(1)));
        printRowGroups(ours);
    }

    private static String[] arguments(Skipping skipping, List<String> queries) {
        return Stream.concat(Stream.of(skipping.name()), queries.stream()).toArray(String[]::new);
    }

    private static void printRowGroups(List<String> queries) {
        long all = 0;
        long[] read = new long[queries.size()];
        try (QuerySession session = new QuerySession(null, Skipping.ON)) {
            for (int i = 0; i < read.length; i++) {
                QueryResult report = session.query("EXPLAIN ANALYZE " + queries.get(i));
                all = count(report, "row_groups");
                read[i] = all - count(report, "row_groups_skipped");
            }
        }
        var counts = Arrays.stream(read).summaryStatistics();
        System.out.printf(
                Locale.ROOT,
                "%nOf %d row groups, each of the %d boxes read %.1f on average (%.1f%%), and at most %d (%.1f%%).%n",
                all,
                read.length,
                counts.getAverage(),
                100 * counts.getAverage() / all,
                counts.getMax(),
                100.0 * counts.getMax() / all);
    }

    private static long count(QueryResult report, String column) {
        return (Long) requireNonNull(report.rows()
                .get(0)
                .get(report.columns().stream().map(Column::name).toList().indexOf(column)));
    }
}
