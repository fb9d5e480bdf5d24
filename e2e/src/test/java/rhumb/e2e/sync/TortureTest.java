package rhumb.e2e.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Forked;
import rhumb.e2e.Rhumb;
import rhumb.servers.MySqlServer;
import rhumb.servers.OpenSearchServer;
import rhumb.servers.Server;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;

/**
 * Kills the job, MySQL and OpenSearch at random under concurrent writers. {@code -Drhumb.torture.kills=100} makes it
 * long, and {@code -Drhumb.torture.seed} another run.
 */
@Order(1)
class TortureTest {
    private static final int KILLS = Integer.getInteger("rhumb.torture.kills", 6);
    private static final long SEED = Long.getLong("rhumb.torture.seed", 1);
    private static final int ROWS = 2000;
    private static final int KILLS_BETWEEN_CHECKS = 5;

    private enum Victim {
        JOB,
        MYSQL,
        OPENSEARCH
    }

    @TempDir
    Path folder;

    private final Random random = new Random(SEED);
    private final Map<Victim, Integer> kills = new TreeMap<>();
    private final Deque<Victim> victims = new ArrayDeque<>();
    private MySqlServer mysqlServer;
    private OpenSearchServer searchServer;
    private Rhumb job;
    private Forked running;
    private int checks;
    private long commits;

    @Test
    @Timeout(value = 90, unit = TimeUnit.MINUTES)
    void theIndexEqualsTheTableWhateverIsKilled() throws Exception {
        try (MySqlServer mysql = MySqlServer.start();
                OpenSearchServer search = OpenSearchServer.start()) {
            mysqlServer = mysql;
            searchServer = search;
            // Each life begins with a first start, so that kills fall into snapshots too.
            int killsInALife = Math.min(2 * KILLS_BETWEEN_CHECKS, (KILLS + 1) / 2);
            for (int life = 0; life * killsInALife < KILLS; life++) {
                live(life % 2 == 0 ? 1 : 4, Math.min(killsInALife, KILLS - life * killsInALife));
            }
        }
        System.out.println("seed " + SEED + ": kills " + kills + ", " + commits
                + " transactions, index equal to table in all " + checks + " checks");
        assertThat(kills).containsOnlyKeys(Victim.values());
        assertThat(commits).isGreaterThan(KILLS * 10L);
    }

    private void live(int parallelism, int killCount) throws Exception {
        MySqlClient mysql = MySqlClient.of(mysqlServer).newDatabase();
        SearchClient search = SearchClient.of(searchServer);
        String prefix = search.newIndexName();
        // A table that is altered is read again, which would hide a lost change; so half of them never are.
        Depots steady = new Depots(mysql, "steady", search, prefix + "steady").create(ROWS);
        Depots altered = new Depots(mysql, "altered", search, prefix + "altered").create(ROWS / 8);
        Depots linked = new Depots(mysql, "linked", search, prefix + "linked").create(ROWS / 4);
        Depots relinked = new Depots(mysql, "relinked", search, prefix + "relinked").create(ROWS / 8);
        List<Depots> all = List.of(steady, altered, linked, relinked);
        Districts districts = new Districts(mysql).create();
        districts.link(linked, steady);
        districts.link(relinked, steady);
        mysql.execute(
                "ALTER TABLE altered ADD grade ENUM('new', 'old') DEFAULT 'new'",
                "ALTER TABLE relinked ADD grade ENUM('new', 'old') DEFAULT 'new'");
        job = Rhumb.job(
                folder,
                Depots.job(
                        mysql,
                        search,
                        prefix,
                        "checkpoint.interval = 700, job.retry.interval.seconds = 1, parallelism = " + parallelism
                                + ", read_limit.rows_per_second = ${rate}",
                        "snapshot.split.size = 100, schema-changes.enabled = true"));
        running = job.fork("-i", "rate=" + 1000 / parallelism);
        try (Writers writers = new Writers()) {
            writers.changeRows(steady, ROWS + 200, random.nextLong());
            writers.changeRows(steady, 20, random.nextLong());
            writers.changeRows(altered, ROWS / 8, random.nextLong());
            writers.changeRows(linked, ROWS / 4, random.nextLong());
            writers.changeLinks(linked, ROWS / 4, random.nextLong());
            writers.changeLinks(relinked, ROWS / 8, random.nextLong());
            writers.changeSchema(altered, copy -> List.of(), random.nextLong());
            writers.changeSchema(relinked, copy -> List.of(Districts.keysOf(copy, steady)), random.nextLong());
            for (int kill = 1; kill <= killCount; kill++) {
                awaitFlink();
                Thread.sleep(random.nextInt(2500));
                killOne();
                if (kill % KILLS_BETWEEN_CHECKS == 0 || kill == killCount) {
                    try (AutoCloseable unused = writers.paused()) {
                        for (Depots depots : all) {
                            awaitEqual(depots);
                        }
                        checks++;
                    }
                }
            }
            commits += writers.commits();
        } finally {
            running.close();
        }
        search.delete("/" + all.stream().map(Depots::index).collect(Collectors.joining(",")));
    }

    private void killOne() throws IOException {
        if (victims.isEmpty()) {
            List<Victim> deck = new ArrayList<>(
                    List.of(Victim.JOB, Victim.JOB, Victim.JOB, Victim.JOB, Victim.MYSQL, Victim.OPENSEARCH));
            Collections.shuffle(deck, random);
            victims.addAll(deck);
        }
        Victim victim = victims.remove();
        kills.merge(victim, 1, Integer::sum);
        if (victim == Victim.JOB) {
            running.kill();
            Files.move(log(), folder.resolve("killed-" + kills.get(victim) + ".log"));
            running = job.fork("-i", "rate=4000");
        } else {
            Server server = victim == Victim.MYSQL ? mysqlServer : searchServer;
            server.kill();
            server.restart();
        }
    }

    /** A server that is killed while the job plans makes it refuse to start, rightly; kills begin once it runs. */
    private void awaitFlink() {
        running.await("the job's tasks run", () -> Files.readString(log()).contains("from INITIALIZING to RUNNING"));
    }

    private Path log() {
        return job.state().resolve("flink.log");
    }

    private void awaitEqual(Depots depots) throws SQLException {
        try {
            running.await(
                    "the index equals " + depots.table(),
                    () -> depots.differences().isEmpty());
        } catch (AssertionError e) {
            throw new AssertionError(
                    "seed " + SEED + ", after " + kills + ": " + depots.differences() + "\n" + running.err(), e);
        }
    }
}
