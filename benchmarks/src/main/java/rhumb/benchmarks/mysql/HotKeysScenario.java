package rhumb.benchmarks.mysql;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Launcher;
import rhumb.benchmarks.Report;
import rhumb.benchmarks.Scenario;
import rhumb.benchmarks.Spread;
import rhumb.servers.Jvm;
import rhumb.servers.MySqlServer;
import rhumb.servers.OpenSearchServer;
import rhumb.testing.SearchClient;

/** A backlog into OpenSearch in which a tenth of the keys get nine changes in ten. */
public final class HotKeysScenario implements Scenario {
    private static final int ROWS = 200_000;
    private static final List<Integer> BACKLOGS = List.of(500_000, 2_000_000);
    private static final int CHANGES_OF_A_TRANSACTION = 100;

    private record Build(String name, String index, Path home, ProcessBuilder run) {}

    private record Drain(double seconds, long documents) {}

    @Override
    public String name() {
        return "hot-keys";
    }

    @Override
    public void run(Bench bench) throws Exception {
        try (Database database = new Database(MySqlServer.V8_4, Workload.PLACES);
                OpenSearchServer server = OpenSearchServer.start(Jvm.fullSpeed(2048), List.of())) {
            SearchClient search = SearchClient.of(server);
            database.mysql()
                    .execute(
                            "CREATE TABLE bench.hot LIKE bench.places",
                            "INSERT INTO bench.hot SELECT * FROM bench.places WHERE id <= " + ROWS);
            List<Build> builds = new ArrayList<>();
            for (var build : Launcher.builds().entrySet()) {
                String index = search.newIndexName();
                Path home = bench.newFolder();
                String job = database.job(
                        "hot", "", "OpenSearch { hosts = [\"" + search.url() + "\"], index = " + index + " }");
                ProcessBuilder run = build.getValue().apply(Launcher.run(job, home, "--until-caught-up"));
                Launcher.seconds(run, home);
                builds.add(new Build(build.getKey(), index, home, run));
            }
            Random random = new Random(1);
            for (int changes : BACKLOGS) {
                Map<Build, List<Drain>> drains = new LinkedHashMap<>();
                for (int round = 0; round < bench.rounds(); round++) {
                    change(database, changes, random);
                    for (Build build : builds) {
                        drains.computeIfAbsent(build, first -> new ArrayList<>())
                                .add(drain(build, search));
                        requireEqual(search, build.index, database);
                    }
                }
                Report.heading(
                        Report.count(changes) + " changes to few keys, less a run with nothing to do",
                        "Changes/s",
                        "Documents sent");
                drains.forEach((build, own) -> Report.row(
                        build.name,
                        Spread.of(own, drain -> changes / drain.seconds).text(0),
                        Spread.of(own, Drain::documents).text(0)));
            }
        }
    }

    private static Drain drain(Build build, SearchClient search) {
        long indexed = IndexRace.indexed(search, build.index);
        long launched = System.nanoTime();
        Launcher.seconds(build.run, build.home);
        // Not every build refreshes the index before it ends.
        search.refresh(build.index);
        double withBacklog = (System.nanoTime() - launched) / 1e9;
        double idle = Launcher.seconds(build.run, build.home);
        return new Drain(withBacklog - idle, IndexRace.indexed(search, build.index) - indexed);
    }

    private static void change(Database database, int changes, Random random) {
        List<String> updates = new ArrayList<>();
        while (updates.size() < changes / CHANGES_OF_A_TRANSACTION) {
            updates.add(random.ints(0, ROWS)
                    .map(row -> 1 + (random.nextInt(10) == 0 ? row : row / 10 * 10))
                    .distinct()
                    .limit(CHANGES_OF_A_TRANSACTION)
                    .mapToObj(Integer::toString)
                    .collect(Collectors.joining(",", "UPDATE bench.hot SET visits = visits + 1 WHERE id IN (", ")")));
        }
        database.mysql().execute(updates.toArray(String[]::new));
    }

    private static void requireEqual(SearchClient search, String index, Database database) {
        long documents = search.count(index);
        long visits = search.post("/" + index + "/_search", """
                {"size": 0, "aggs": {"visits": {"sum": {"field": "visits"}}}}""")
                .at("/aggregations/visits/value")
                .longValue();
        if (documents != ROWS
                || visits != database.mysql().value(Long.class, "SELECT CAST(SUM(visits) AS SIGNED) FROM bench.hot")) {
            throw new IllegalStateException("a wrong result: " + documents + " documents with " + visits + " visits");
        }
    }
}
