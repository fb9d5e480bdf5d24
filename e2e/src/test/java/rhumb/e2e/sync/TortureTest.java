package rhumb.e2e.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rhumb.e2e.Forked;
import rhumb.e2e.Rhumb;
import rhumb.e2e.iceberg.Lake;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.Variables;
import rhumb.engine.plan.JobHome;
import rhumb.engine.plan.LogHolds;
import rhumb.engine.plan.Planner;
import rhumb.engine.plan.Step;
import rhumb.servers.OpenSearchServer;
import rhumb.servers.Server;
import rhumb.spi.ResyncRequests;
import rhumb.testing.SearchClient;
import rhumb.testing.SqlClient;
import rhumb.testing.TestServers;

/**
 * Kills the job, its database and OpenSearch at random under concurrent writers. {@code -Drhumb.torture.kills=100} makes it
 * long, {@code -Drhumb.torture.database} chooses {@code mysql} or {@code postgres}, and {@code -Drhumb.torture.seed} another run.
 *
 * <p>The writers update, delete, reinsert, change keys and roll back, and most updates leave a large value alone.
 * PostgreSQL's tables have the default replica identity. Foreign keys have every action, and also pass through tables
 * that are not copied. Columns are added, renamed, widened, dropped and rewritten, a copy that lacks rows is swapped in,
 * one table is resynced on request, and one joins the running job.
 *
 * <p>After every fifth kill the writers stand still, and the targets are compared with the database. A resync would hide
 * a lost change, so the test fails if its plain table is read again. After every tenth kill it starts over with a new
 * snapshot, at parallelism 1 and 4 in turn.
 */
@Order(1)
class TortureTest {
    private static final long SEED = Long.getLong("rhumb.torture.seed", 1);
    private static final int ROWS = 2000;
    private static final int KILLS_BETWEEN_CHECKS = 5;

    /** A short run takes the first few. OpenSearch is there once, since it takes longest to come back. */
    private static final List<Victim> DECK = Stream.of(
                    List.of(Victim.JOB, Victim.DATABASE, Victim.JOB, Victim.JOB, Victim.JOB, Victim.OPENSEARCH),
                    Collections.nCopies(6, Victim.DATABASE),
                    Collections.nCopies(38, Victim.JOB))
            .flatMap(List::stream)
            .toList();

    private enum Victim {
        JOB,
        DATABASE,
        OPENSEARCH
    }

    @TempDir
    Path folder;

    private final Random random = new Random(SEED);
    private final Map<Victim, Integer> kills = new TreeMap<>();
    private final Map<Victim, Server> servers = new EnumMap<>(Victim.class);
    private Rhumb job;
    private Forked running;
    private int checks;
    private int resyncs;
    private long commits;

    static List<Vendor> databases() {
        String chosen = System.getProperty("rhumb.torture.database");
        return chosen == null ? List.of(Vendor.values()) : List.of(Vendor.valueOf(chosen.toUpperCase(Locale.ROOT)));
    }

    @ParameterizedTest
    @MethodSource("databases")
    @Timeout(value = 90, unit = TimeUnit.MINUTES)
    void everyTargetEqualsTheDatabaseWhateverIsKilled(Vendor vendor) throws Exception {
        List<Victim> victims = deal(Integer.getInteger("rhumb.torture.kills", vendor == Vendor.MYSQL ? 6 : 3));
        servers.put(Victim.DATABASE, vendor.startServer());
        SearchClient search = victims.contains(Victim.OPENSEARCH) ? ownOpenSearch() : TestServers.openSearch();
        // Each life begins with a first start, so that kills fall into snapshots too.
        int killsInALife = Math.min(2 * KILLS_BETWEEN_CHECKS, (victims.size() + 1) / 2);
        for (int first = 0; first < victims.size(); first += killsInALife) {
            SqlClient database = vendor.newDatabase(servers.get(Victim.DATABASE));
            live(
                    database,
                    search,
                    first / killsInALife,
                    victims.subList(first, Math.min(first + killsInALife, victims.size())));
            vendor.release(database);
        }
        System.out.println(vendor + ", seed " + SEED + ": kills " + kills + ", " + commits + " transactions, " + resyncs
                + " resyncs asked for, every target equal to the database in all " + checks + " checks");
        assertThat(commits).isGreaterThan(victims.size() * 10L);
    }

    @AfterEach
    void closeServers() {
        servers.values().forEach(Server::close);
    }

    private List<Victim> deal(int count) {
        List<Victim> victims = new ArrayList<>();
        while (victims.size() < count) {
            List<Victim> hand = new ArrayList<>(DECK.subList(0, Math.min(DECK.size(), count - victims.size())));
            Collections.shuffle(hand, random);
            victims.addAll(hand);
        }
        return victims;
    }

    private SearchClient ownOpenSearch() {
        OpenSearchServer server = OpenSearchServer.start();
        servers.put(Victim.OPENSEARCH, server);
        return SearchClient.of(server);
    }

    private void live(SqlClient database, SearchClient search, int life, List<Victim> victims) throws Exception {
        int parallelism = life % 2 == 0 ? 1 : 4;
        String prefix = search.newIndexName();
        // A table that is altered is read again, which would hide a lost change; so half of them never are.
        Depots steady = new Depots(database, "steady", search, prefix + "steady").create(ROWS);
        Depots altered = new Depots(database, "altered", search, prefix + "altered").create(ROWS / 8);
        Depots linked = new Depots(database, "linked", search, prefix + "linked").create(ROWS / 4);
        Depots relinked = new Depots(database, "relinked", search, prefix + "relinked").create(ROWS / 8);
        Depots asked = new Depots(database, "asked", search, prefix + "asked").create(ROWS / 2);
        new Depots(database, "added_copy", search, "").create(ROWS / 2);
        Depots added = new Depots(database, "added", search, prefix + "added");
        Owners owners = new Owners(steady, linked, prefix + "owners");
        List<Mirror> mirrors = new ArrayList<>(List.of(steady, altered, linked, relinked, asked, owners));
        Districts districts = new Districts(database).create();
        districts.link(linked, steady);
        districts.link(relinked, steady);
        districts.link(asked, steady);
        database.execute(altered.vendor().addGrade("altered"), relinked.vendor().addGrade("relinked"));
        String source =
                steady.vendor().source(database, "snapshot.split.size = 100, schema-changes.enabled = true, OPTIONS");
        String text = """
                env { job.mode = STREAMING, checkpoint.interval = 400, job.retry.interval.seconds = 1, parallelism = %s
                  read_limit.rows_per_second = ${rate} }
                source { %s }
                sink { OpenSearch { plugin_input = all, hosts = ["%s"], index = "%s${table_name}" } }
                """.formatted(
                        parallelism,
                        source.replace("OPTIONS", "plugin_output = all, " + Depots.TABLES + owners.option()),
                        search.url(),
                        prefix);
        // The lake makes each start dearer, so it is in half of the lives, at either parallelism.
        if (life % 4 == 1 || life % 4 == 2) {
            Lake lake = new Lake(folder.resolve(prefix));
            text += "source { %s }\nsink { %s }"
                    .formatted(
                            source.replace("OPTIONS", "plugin_output = some, table-pattern = \".*[.](steady|asked)\""),
                            lake.block("plugin_input = some, namespace = " + LakeCopy.NAMESPACE));
            mirrors.addAll(List.of(new LakeCopy(steady, lake), new LakeCopy(asked, lake)));
        }
        job = Rhumb.job(folder, text);
        running = job.fork("-i", "rate=" + 1000 / parallelism);
        try (Writers writers = new Writers()) {
            writers.changeRows(steady, ROWS + 200, random.nextLong());
            writers.changeRows(steady, 20, random.nextLong());
            writers.changeRows(altered, ROWS / 8, random.nextLong());
            writers.changeRows(linked, ROWS / 4, random.nextLong());
            writers.changeLinks(linked, ROWS / 4, random.nextLong());
            writers.changeRows(asked, ROWS / 4, random.nextLong());
            writers.changeLinks(relinked, ROWS / 8, random.nextLong());
            writers.changeSchema(altered, copy -> List.of(), random.nextLong());
            writers.changeSchema(relinked, copy -> List.of(Districts.keysOf(copy, steady)), random.nextLong());
            int joinsAt = victims.size() - random.nextInt((victims.size() + 1) / 2);
            for (int kill = 1; kill <= victims.size(); kill++) {
                awaitFlink();
                if (kill == joinsAt) {
                    database.execute("ALTER TABLE added_copy RENAME TO added");
                    writers.changeRows(added, ROWS / 2, random.nextLong());
                    mirrors.add(added);
                    if (random.nextBoolean() || kill == victims.size()) {
                        running.await("the table joins", () -> running.err().contains("added joins the job"));
                    }
                } else if (random.nextBoolean() || kill == 1) {
                    askForResync(asked);
                }
                Thread.sleep(random.nextInt(1500));
                kill(victims.get(kill - 1));
                if (kill % KILLS_BETWEEN_CHECKS == 0 || kill == victims.size()) {
                    try (AutoCloseable unused = writers.paused()) {
                        for (Mirror mirror : mirrors) {
                            awaitEqual(mirror);
                        }
                        checks++;
                    }
                }
            }
            assertSteadyWasNotReadAgain();
            commits += writers.commits();
        } finally {
            running.close();
        }
        search.delete("/" + prefix + "*");
    }

    /** It loses a document that the writers leave alone. The request is the command's, which would also wait for the job. */
    private void askForResync(Depots depots) {
        JobFile file = JobFile.read(job.file(), new Variables(Map.of("rate", "1"), Map.of()));
        LogHolds sources = Planner.holdsOf(file, Optional.of(JobHome.at(job.state())));
        depots.search().send("DELETE", depots.index() + "/_doc/" + (ROWS / 2 - resyncs++ % 100), null);
        for (Step source : sources.sources()) {
            new ResyncRequests(sources.home().of(source)).add(depots.vendor().idOf(depots), "the test asked for it");
        }
    }

    private void kill(Victim victim) throws IOException {
        kills.merge(victim, 1, Integer::sum);
        if (victim == Victim.JOB) {
            running.kill();
            assertSteadyWasNotReadAgain();
            Files.move(log(), folder.resolve("killed-" + kills.get(victim) + ".log"));
            running = job.fork("-i", "rate=4000");
        } else {
            Server server = servers.get(victim);
            server.kill();
            server.restart();
        }
    }

    private void assertSteadyWasNotReadAgain() {
        assertThat(running.err()).doesNotContain("steady again");
    }

    /** A server that is killed while the job plans makes it refuse to start, rightly; kills begin once it runs. */
    private void awaitFlink() {
        running.await("the job's tasks run", () -> Files.readString(log()).contains("from INITIALIZING to RUNNING"));
    }

    private Path log() {
        return job.state().resolve("flink.log");
    }

    private void awaitEqual(Mirror mirror) throws SQLException {
        try {
            running.await(
                    "the target equals the database", () -> mirror.differences().isEmpty());
        } catch (AssertionError e) {
            throw new AssertionError(
                    "seed " + SEED + ", after " + kills + ": " + mirror.differences() + "\n" + running.err(), e);
        }
    }
}
