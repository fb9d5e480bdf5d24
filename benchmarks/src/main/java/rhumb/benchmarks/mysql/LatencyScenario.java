package rhumb.benchmarks.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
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
    private static final int WARMING_REQUESTS = 12_000;
    private static final int REQUESTS_OF_A_REFRESH = 10;

    /** The mapping and the documents that Rhumb makes of the table, to be posted without it. */
    private record Loaded(SearchClient search, JsonNode mappings, List<JsonNode> documents) {
        String newIndex() {
            String index = search.newIndexName();
            search.put(index, mappings);
            return index;
        }

        void post(String url, String index, List<Integer> changes) throws IOException {
            StringBuilder body = new StringBuilder();
            for (int change : changes) {
                body.append("{\"index\":{\"version\":" + System.currentTimeMillis()
                        + ",\"version_type\":\"external_gte\",\"_index\":\"" + index + "\",\"_id\":\"" + change % ROWS
                        + "\"}}\n" + ((ObjectNode) documents.get(change % ROWS)).put("visits", change) + "\n");
            }
            ReadyMadeBulks.post(
                    url + "/_bulk?filter_path=error,items.*.status,items.*.error",
                    body.toString().getBytes(UTF_8));
        }
    }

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
            Loaded loaded = load(bench, database, search);
            warmUp(loaded);
            Map<String, Callable<Delays>> rounds = new LinkedHashMap<>();
            rounds.put("The writer posts its own changes", () -> direct(database, loaded));
            rounds.put("Rhumb", () -> rhumb(bench, database, search));
            Map<String, List<Delays>> results = bench.takeTurns(rounds);
            Delays.printHeading();
            results.forEach(Delays::print);
        }
    }

    private static Loaded load(Bench bench, Database database, SearchClient search) throws IOException {
        String index = search.newIndexName();
        Path home = bench.newFolder();
        Launcher.seconds(Launcher.run(job(database, search.url(), index), home, "--until-caught-up"), home);
        return new Loaded(
                search,
                search.get("/" + index + "/_mapping").required(index),
                List.copyOf(search.documents(index).values()));
    }

    /** A new server's compiler takes one of the cores, and each of its refreshes holds requests up for 40 ms. */
    private static void warmUp(Loaded loaded) throws IOException {
        try (AcknowledgementClock clock = new AcknowledgementClock(loaded.search.url(), "visits")) {
            String index = loaded.newIndex();
            for (int request = 0; request < WARMING_REQUESTS; request++) {
                loaded.post(clock.url(), index, List.of(3 * request, 3 * request + 1, 3 * request + 2));
                if (request % REQUESTS_OF_A_REFRESH == 0) {
                    loaded.search.refresh(index);
                }
            }
        }
    }

    /** The least delay that these servers allow: no log is read, and no document made from a row. */
    private static Delays direct(Database database, Loaded loaded) throws Exception {
        String index = loaded.newIndex();
        BlockingQueue<Integer> committed = new ArrayBlockingQueue<>(1 + WARM_UP + COUNTED, false, List.of(0));
        try (AcknowledgementClock clock = new AcknowledgementClock(loaded.search.url(), "visits")) {
            FutureTask<long[]> writer = new FutureTask<>(() -> write(database, committed::add));
            new Thread(writer).start();
            for (int posted = 0; posted <= WARM_UP + COUNTED; ) {
                List<Integer> changes = new ArrayList<>(List.of(requireNonNull(committed.poll(1, TimeUnit.MINUTES))));
                committed.drainTo(changes);
                loaded.post(clock.url(), index, changes);
                posted += changes.size();
            }
            return delays(writer.get(), clock);
        }
    }

    private static String job(Database database, String url, String index) {
        return database.job("busy", "", "OpenSearch { hosts = [\"" + url + "\"], index = " + index + " }");
    }

    private static Delays rhumb(Bench bench, Database database, SearchClient search) throws IOException, SQLException {
        database.mysql().execute("UPDATE bench.busy SET visits = 0");
        Path home = bench.newFolder();
        try (AcknowledgementClock clock = new AcknowledgementClock(search.url(), "visits");
                ChildProcess rhumb = ChildProcess.start(
                        "Rhumb",
                        Launcher.run(job(database, clock.url(), search.newIndexName()), home),
                        home.resolve("log"))) {
            rhumb.awaitUntil(
                    "its snapshot",
                    Duration.ofMinutes(1),
                    () -> clock.answeredAt().containsKey(0));
            long[] sentAt = write(database, change -> {});
            rhumb.awaitUntil(
                    "every change",
                    Duration.ofMinutes(1),
                    () -> clock.answeredAt().size() == sentAt.length);
            return delays(sentAt, clock);
        }
    }

    private static Delays delays(long[] sentAt, AcknowledgementClock clock) {
        Delays delays = new Delays(
                IntStream.range(WARM_UP + 1, sentAt.length)
                        .mapToObj(change -> (requireNonNull(clock.answeredAt().get(change)) - sentAt[change]) / 1e6)
                        .sorted()
                        .toList(),
                COUNTED * 1e9 / (sentAt[WARM_UP + COUNTED] - sentAt[WARM_UP]));
        System.err.println("p99 of a round, ms: " + delays.percentile(0.99));
        return delays;
    }

    /** Gives the time at which each change was sent, so the commit itself is counted too. Change n sets visits to n. */
    private static long[] write(Database database, IntConsumer committed) throws SQLException {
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
                committed.accept(change);
            }
        }
        return sentAt;
    }
}
