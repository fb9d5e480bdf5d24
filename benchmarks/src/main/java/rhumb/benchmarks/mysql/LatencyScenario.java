package rhumb.benchmarks.mysql;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Launcher;
import rhumb.benchmarks.Scenario;
import rhumb.servers.ChildProcess;
import rhumb.servers.Jvm;
import rhumb.servers.MySqlServer;
import rhumb.servers.OpenSearchServer;
import rhumb.testing.SearchClient;

/** The time from a commit to OpenSearch's acknowledgement, at 1,000 transactions of one row a second. */
public final class LatencyScenario implements Scenario {
    private static final long NANOS_APART = 1_000_000;
    private static final int WARM_UP = 5_000;
    private static final int COUNTED = 20_000;
    private static final int ROWS = 1_000;

    @Override
    public String name() {
        return "latency";
    }

    @Override
    public void run(Bench bench) throws Exception {
        try (Database database = new Database(MySqlServer.V8_4, Workload.PLACES);
                OpenSearchServer server = OpenSearchServer.start(Jvm.fullSpeed(2048), List.of())) {
            SearchClient search = SearchClient.of(server);
            database.mysql()
                    .execute(
                            "CREATE TABLE bench.busy LIKE bench.places",
                            "INSERT INTO bench.busy SELECT * FROM bench.places WHERE id <= " + ROWS);
            // This round warms the server up.
            round(bench, database, search);
            List<Delays> rounds = new ArrayList<>();
            while (rounds.size() < bench.rounds()) {
                rounds.add(round(bench, database, search));
            }
            Delays.printHeading();
            Delays.print("Rhumb", rounds);
        }
    }

    private static Delays round(Bench bench, Database database, SearchClient search) throws IOException, SQLException {
        database.mysql().execute("UPDATE bench.busy SET visits = 0");
        Path home = bench.newFolder();
        try (AcknowledgementClock clock = new AcknowledgementClock(search.url(), "visits");
                ChildProcess rhumb = ChildProcess.start(
                        "Rhumb",
                        Launcher.run(
                                database.job(
                                        "busy",
                                        "",
                                        "OpenSearch { hosts = [\"" + clock.url() + "\"], index = "
                                                + search.newIndexName() + " }"),
                                home),
                        home.resolve("log"))) {
            Map<Integer, Long> answeredAt = clock.answeredAt();
            rhumb.awaitUntil("its snapshot", Duration.ofMinutes(1), () -> answeredAt.containsKey(0));
            long[] sentAt = write(database);
            rhumb.awaitUntil("every change", Duration.ofMinutes(1), () -> answeredAt.size() == sentAt.length);
            return new Delays(
                    IntStream.range(WARM_UP + 1, sentAt.length)
                            .mapToObj(change -> (requireNonNull(answeredAt.get(change)) - sentAt[change]) / 1e6)
                            .sorted()
                            .toList(),
                    COUNTED * 1e9 / (sentAt[WARM_UP + COUNTED] - sentAt[WARM_UP]));
        }
    }

    /** Gives the time at which each change was sent, so the commit itself is counted too. Change n sets visits to n. */
    private static long[] write(Database database) throws SQLException {
        long[] sentAt = new long[1 + WARM_UP + COUNTED];
        try (Connection connection = database.mysql().connect();
                PreparedStatement update =
                        connection.prepareStatement("UPDATE bench.busy SET visits = ? WHERE id = ?")) {
            long start = System.nanoTime();
            for (int change = 1; change < sentAt.length; change++) {
                LockSupport.parkNanos(start + change * NANOS_APART - System.nanoTime());
                update.setInt(1, change);
                update.setInt(2, 1 + change % ROWS);
                sentAt[change] = System.nanoTime();
                update.executeUpdate();
            }
        }
        return sentAt;
    }
}
