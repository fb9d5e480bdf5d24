package rhumb.benchmarks.mysql;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Launcher;
import rhumb.benchmarks.Measurement;
import rhumb.benchmarks.Report;
import rhumb.benchmarks.Scenario;
import rhumb.benchmarks.peers.JsonQuery;
import rhumb.servers.ChildProcess;
import rhumb.servers.Jvm;
import rhumb.servers.MySqlServer;
import rhumb.servers.OpenSearchServer;
import rhumb.testing.SearchClient;

/** The time from a child's commit to OpenSearch's acknowledgement of its document: alone, and while a brand is renamed. */
public final class DocumentsLatencyScenario implements Scenario {
    private static final int PER_SECOND = 500;
    private static final String INDEX = "products";
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    @Override
    public String name() {
        return "documents-latency";
    }

    @Override
    public void run(Bench bench) throws Exception {
        int size = Shop.size();
        try (Database database = new Database(MySqlServer.V8_4);
                OpenSearchServer server = OpenSearchServer.start(Jvm.fullSpeed(2048), List.of())) {
            Shop shop = Shop.load(database, "shop", size);
            SearchClient search = SearchClient.of(server);
            Path home = bench.newFolder();
            try (AcknowledgementClock clock = new AcknowledgementClock(search.url(), "quantity");
                    ChildProcess rhumb = ChildProcess.start(
                            "Rhumb",
                            Launcher.run(
                                    shop.job("OpenSearch { hosts = [\"" + clock.url() + "\"], index = " + INDEX + " }"),
                                    home),
                            home.resolve("log"))) {
                awaitCount(rhumb, search, "*:*", size);
                Changes changes = new Changes(shop, rhumb, clock.answeredAt());
                changes.sendWhile(sent -> sent < 10 * PER_SECOND);
                List<Delays> alone = new ArrayList<>();
                while (alone.size() < bench.rounds()) {
                    alone.add(changes.sendWhile(sent -> sent < 15 * PER_SECOND));
                }

                long start = System.nanoTime();
                shop.mysql().execute("UPDATE brands SET name = 'renamed' WHERE id = 1");
                CompletableFuture<Long> rewriting = CompletableFuture.supplyAsync(() -> {
                    awaitCount(rhumb, search, "brand.name:renamed", size / 2);
                    return System.nanoTime() - start;
                });
                Delays meanwhile = changes.sendWhile(sent -> sent == 0 || !rewriting.isDone());
                long rewritingNanos = rewriting.join();

                readBack(search).checked(size, shop.checksum());
                Delays.printHeading();
                Delays.print("Changes to children", alone);
                Delays.print(
                        "While a brand's " + Report.count(size / 2) + " documents are rewritten, in "
                                + Report.ratio((double) rewritingNanos, 1e9) + " s, one round",
                        List.of(meanwhile));
            }
        }
    }

    /** It forces no refresh, which would slow the server. */
    private static void awaitCount(ChildProcess rhumb, SearchClient search, String query, int due) {
        rhumb.awaitUntil(
                "index " + due + " documents with " + query,
                PATIENCE,
                () -> search.get("/" + INDEX + "/_count?q=" + query)
                                .required("count")
                                .asInt()
                        == due);
    }

    private static Measurement readBack(SearchClient search) throws IOException {
        search.refresh(INDEX);
        long documents = 0;
        long checksum = 0;
        long key = 0;
        JsonNode hits;
        do {
            hits = search.post(
                            "/" + INDEX + "/_search", Map.of("size", 5000, "sort", "id", "search_after", List.of(key)))
                    .requiredAt("/hits/hits");
            for (JsonNode hit : hits) {
                key = hit.requiredAt("/_source/id").asLong();
                checksum += JsonQuery.checksum(key, hit.required("_source").traverse());
                documents++;
            }
        } while (!hits.isEmpty());
        return new Measurement(documents, checksum, 0, 0, 0, 0);
    }

    /** Each change is a transaction that gives one variant a quantity that no other has had. */
    private static final class Changes {
        private final Shop shop;
        private final ChildProcess rhumb;
        private final Map<Integer, Long> answeredAt;
        private int quantity = 1000;

        Changes(Shop shop, ChildProcess rhumb, Map<Integer, Long> answeredAt) {
            this.shop = shop;
            this.rhumb = rhumb;
            this.answeredAt = answeredAt;
        }

        Delays sendWhile(IntPredicate goesOn) throws SQLException {
            Map<Integer, Long> sentAt = new LinkedHashMap<>();
            double seconds;
            try (Connection connection = shop.mysql().connect();
                    PreparedStatement update =
                            connection.prepareStatement("UPDATE variants SET quantity = ? WHERE id = ?")) {
                long start = System.nanoTime();
                while (goesOn.test(sentAt.size())) {
                    LockSupport.parkNanos(
                            start + (sentAt.size() + 1) * 1_000_000_000L / PER_SECOND - System.nanoTime());
                    update.setInt(1, ++quantity);
                    update.setLong(2, shop.variantOf(quantity));
                    sentAt.put(quantity, System.nanoTime());
                    update.executeUpdate();
                }
                seconds = (System.nanoTime() - start) / 1e9;
            }
            rhumb.awaitUntil(
                    "send every change",
                    Duration.ofMinutes(2),
                    () -> answeredAt.keySet().containsAll(sentAt.keySet()));
            return new Delays(
                    sentAt.entrySet().stream()
                            .map(sent -> (requireNonNull(answeredAt.get(sent.getKey())) - sent.getValue()) / 1e6)
                            .sorted()
                            .toList(),
                    sentAt.size() / seconds);
        }
    }
}
