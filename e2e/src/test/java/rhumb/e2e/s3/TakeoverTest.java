package rhumb.e2e.s3;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Forked;
import rhumb.e2e.Rhumb;
import rhumb.spi.storage.Storage;
import rhumb.testing.MySqlClient;
import rhumb.testing.TcpProxy;
import rhumb.testing.TestServers;

/** MySQL logs no cascade, so the copy is right only if the rows that the job keeps have come along through S3. */
@Order(1)
class TakeoverTest {
    private static final int KILLS = Integer.getInteger("rhumb.s3.kills", 2);

    @TempDir
    Path folder;

    private final MySqlClient source = TestServers.mysql().newDatabase();
    private final MySqlClient copy = TestServers.mysql().newDatabase();
    private final Random random = new Random(1);
    private Machines machines;
    private int lastId;

    @BeforeEach
    void createTables() {
        source.execute(
                "CREATE TABLE towns (id INT PRIMARY KEY, name VARCHAR(20))",
                "CREATE TABLE shops (id INT AUTO_INCREMENT PRIMARY KEY, town INT, stock INT,"
                        + " FOREIGN KEY (town) REFERENCES towns (id) ON DELETE CASCADE ON UPDATE CASCADE)");
        change(30);
        machines = new Machines(
                folder, """
                env { job.mode = STREAMING, checkpoint.interval = 300, job.retry.interval.seconds = 1 }
                source { MySQL-CDC { %s, table-names = ["%2$s.towns", "%2$s.shops"] } }
                sink { Jdbc { %3$s } }
                """.formatted(Rhumb.connection(source), source.databaseName(), Rhumb.connection(copy)));
    }

    @Test
    void aKilledJobResumesFromAnotherWorkingFolderWithNothingLost() {
        for (int kill = 0; kill < KILLS; kill++) {
            try (Forked run = machines.fork()) {
                awaitCopy(run);
                if (kill > 0) {
                    assertThat(run.err()).contains("Taking over", "Resuming from " + machines.state + "/checkpoints/");
                }
                change(5);
                machines.awaitCheckpoint(run);
                change(1 + random.nextInt(20));
                run.kill();
            }
            change(5);
        }
        assertThat(machines.next().runUntilCaughtUp().assertDone().err()).contains("Resuming from " + machines.state);
        assertThat(rowsOf(copy)).isEqualTo(rowsOf(source));
    }

    @Test
    void aSecondRunIsRefusedAndOneThatWakesAfterATakeoverStops() throws Exception {
        try (Forked paused = Machines.fork(machines.next(), 4)) {
            awaitCopy(paused);
            machines.awaitCheckpoint(paused);
            machines.next().run().assertRefused(machines.state, "another run holds it");
            change(10);
            signal("STOP", paused);
            change(10);
            try (Forked successor = machines.fork()) {
                awaitCopy(successor);
                change(10);
                awaitCopy(successor);
                signal("CONT", paused);
                paused.awaitEnd().assertFailed("another has taken over " + machines.state);

                successor.await(
                        "the successor repairs what the other may have sent late",
                        () -> successor.err().contains("a run that was taken over may have written old rows"));
                change(10);
                awaitCopy(successor);
                successor.stop().assertDone();
            }
        }
        change(10);
        assertThat(machines.next().runUntilCaughtUp().assertDone().err()).contains("Resuming from " + machines.state);
        assertThat(rowsOf(copy)).isEqualTo(rowsOf(source));
    }

    @Test
    void aStoreThatIsAwayForLongerThanTheLeaseIsAnOutage() {
        try (TcpProxy store = TcpProxy.to(TestServers.s3().port());
                Forked run = Machines.fork(
                        machines.next().withEnvironment("AWS_ENDPOINT_URL_S3", "http://localhost:" + store.port()),
                        1)) {
            awaitCopy(run);
            machines.awaitCheckpoint(run);
            store.refuse();
            change(5);
            run.await("the job has tried twice", () -> run.err().split("outage: ", -1).length > 2);
            change(5);
            store.resume();
            awaitCopy(run);
            machines.awaitCheckpoint(run);
            run.stop().assertDone();
        }
    }

    @Test
    void aFolderThatWasCopiedFromADiskResumesAndSoDoesAStoredLease() throws IOException {
        Rhumb local = Rhumb.job(folder, Files.readString(machines.next().file()));
        local.runUntilCaughtUp().assertDone();
        Path state = Storage.path(machines.state);
        try (Stream<Path> files = Files.walk(local.state())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.copy(file, state.resolve(local.state().relativize(file)));
            }
        }
        change(10);
        assertThat(machines.next().runUntilCaughtUp().assertDone().err()).contains("Resuming from " + machines.state);
        assertThat(rowsOf(copy)).isEqualTo(rowsOf(source));

        Files.writeString(state.resolve("lock"), """
                {"format":1,"holder":"6f1c1c0e-5d0b-4a57-9c55-0d8f3f1f7a10","seconds":1,"renewal":"0b5b5a0c-8f0e-4b0e-a6a3-52f5c7f0c1d2"}""");
        assertThat(machines.next()
                        .startCommand("retire")
                        .awaitEnd()
                        .assertDone()
                        .err())
                .contains("Taking over when its 1 s");
    }

    /** Each round opens two towns with shops, renumbers one town and closes another. */
    private void change(int rounds) {
        for (int round = 0; round < rounds; round++) {
            lastId += 3;
            source.execute(
                    "INSERT INTO towns VALUES (%s, 'one'), (%s, 'other')".formatted(lastId, lastId + 1),
                    "INSERT INTO shops (town, stock) VALUES (%1$s, 0), (%1$s, 0), (%2$s, 0)"
                            .formatted(lastId, lastId + 1),
                    "UPDATE shops SET stock = stock + 1 ORDER BY id LIMIT 5",
                    "UPDATE towns SET id = %s WHERE id >= %s ORDER BY id LIMIT 1"
                            .formatted(lastId + 2, random.nextInt(lastId)),
                    "DELETE FROM towns WHERE id >= %s ORDER BY id LIMIT 1".formatted(random.nextInt(lastId)));
        }
    }

    private void awaitCopy(Forked run) {
        run.await(
                "the copy equals the source",
                () -> copy.column(String.class, "SHOW TABLES").containsAll(List.of("towns", "shops"))
                        && rowsOf(copy).equals(rowsOf(source)));
    }

    private static List<Object> rowsOf(MySqlClient database) {
        return List.of(
                database.query("SELECT id, name FROM towns ORDER BY id"),
                database.query("SELECT id, town, stock FROM shops ORDER BY id"));
    }

    private static void signal(String name, Forked run) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + run.pid())
                        .start()
                        .waitFor())
                .isZero();
    }
}
