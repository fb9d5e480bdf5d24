package rhumb.connector.postgres.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.cdc.connection.Connections;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.spi.Delivery;
import rhumb.testing.Await;
import rhumb.testing.PostgresClient;
import rhumb.testing.cdc.ModelSinks;
import rhumb.testing.cdc.RandomSchema;
import rhumb.testing.cdc.SourceJob;
import rhumb.testing.jobs.Collected;

/** Updates that leave a large value alone, under the default replica identity. */
@Tag("server")
class LargeValuesTest {
    private static final String NOTES = "table-names = [notes], schema-changes.enabled = true, on_truncate = apply\n";

    @AutoClose
    private final Scene scene = new Scene();

    @BeforeEach
    void makeTheTable() {
        scene.db.execute(
                "CREATE FUNCTION noise(seed int, length int) RETURNS text LANGUAGE sql IMMUTABLE"
                        + " RETURN (SELECT left(string_agg(md5(seed || '.' || n), ''), length) FROM generate_series(0, length / 32) n)",
                "CREATE TABLE notes (id int PRIMARY KEY, n int NOT NULL DEFAULT 0, body text NOT NULL, data jsonb)",
                "INSERT INTO notes SELECT id, 0, noise(id, 3000), to_jsonb(noise(-id, 3000)) FROM generate_series(1, 20) id");
    }

    private String body(int seed) {
        return scene.db.value(String.class, "SELECT noise(?, 3000)", seed);
    }

    private void assertMirrors() {
        assertThat(scene.got.table("notes").values())
                .map(Row::values)
                .containsExactlyInAnyOrderElementsOf(scene.db.query("SELECT id, n, body, data::text FROM notes"));
    }

    @ParameterizedTest
    @CsvSource({"KEYED, DEFAULT", "APPEND, DEFAULT", "APPEND, FULL"})
    void randomChangesArriveWholeThroughCrashesAndAnAppendingSinkGetsEachAsItWas(Delivery delivery, String identity)
            throws SQLException {
        scene.db.execute(
                "ALTER TABLE notes REPLICA IDENTITY " + identity,
                "CREATE TABLE history (place serial, id int, n int, body text, data text)",
                "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
                        + " INSERT INTO history (id, n, body, data) VALUES (NEW.id, NEW.n, NEW.body, NEW.data); RETURN NULL; END $$",
                "CREATE TRIGGER note AFTER INSERT OR UPDATE ON notes FOR EACH ROW EXECUTE FUNCTION note()");
        SourceJob job = (delivery == Delivery.KEYED ? scene.keyed(NOTES) : scene.appending(NOTES)).runUntilCaughtUp();
        int loaded = scene.got.rows().size();
        Random random = new Random(3);
        try (Connection connection = scene.db.connect();
                Statement session = connection.createStatement()) {
            for (int life = 0; life < 4; life++) {
                for (int change = 0; change < 150; change++) {
                    RandomSchema.attempt(session, randomChange(random));
                }
                job.start()
                        .awaitRows(1 + random.nextInt(40))
                        .checkpoint()
                        .awaitRows(10)
                        .crash();
            }
        }
        job.runUntilCaughtUp();

        assertMirrors();
        List<Row> written = scene.got.rows().stream()
                .skip(loaded)
                .filter(row -> row.kind() != RowKind.DELETE)
                .toList();
        assertThat(written).allMatch(row -> row.get(2) instanceof String);
        assertThat(job.messages()).doesNotContain("warning");
        if (delivery == Delivery.APPEND) {
            assertThat(written)
                    .map(Row::values)
                    .isEqualTo(scene.db.query("SELECT id, n, body, data FROM history ORDER BY place"));
        }
    }

    /** The sizes lie on both sides of the one at which a value leaves its row. */
    private static String randomChange(Random random) {
        String text = "noise(" + random.nextInt(9999) + ", "
                + List.of(10, 900, 1300, 1990, 2100, 5000).get(random.nextInt(6)) + ")";
        String json = random.nextBoolean()
                ? "to_jsonb(" + text + ")"
                : "(SELECT jsonb_agg(ascii(md5(n::text)) % 10) FROM generate_series(1, " + random.nextInt(400) + ") n)";
        int id = 1 + random.nextInt(24);
        return switch (random.nextInt(10)) {
            case 0 -> "DELETE FROM notes WHERE id = " + id;
            case 1, 2 -> "INSERT INTO notes VALUES (" + id + ", 0, " + text + ", " + json + ")";
            case 3 -> "UPDATE notes SET body = " + text + " WHERE id = " + id;
            case 4 -> "UPDATE notes SET data = " + json + " WHERE id = " + id;
            case 5, 6 -> "UPDATE notes SET id = " + (1 + random.nextInt(24)) + " WHERE id = " + id;
            default -> "UPDATE notes SET n = n + 1 WHERE id BETWEEN " + id + " AND " + (id + 5);
        };
    }

    @Test
    void valuesThatWereReadWhileTheirRowsMovedBelongToThoseRows() throws Exception {
        AtomicBoolean writing = new AtomicBoolean(true);
        FutureTask<Void> writer = new FutureTask<>(() -> {
            try (Connection connection = scene.db.connect();
                    Statement session = connection.createStatement()) {
                while (writing.get()) {
                    session.execute("UPDATE notes SET id = -id; UPDATE notes SET id = -id % 20 + 1");
                    Thread.sleep(5);
                }
            }
            return null;
        });
        scene.db.execute("UPDATE notes SET n = id");
        new Thread(writer).start();
        SourceJob job = scene.appending(NOTES);
        try {
            job.start().awaitRows(200).stop();
        } finally {
            writing.set(false);
            writer.get();
        }
        job.runUntilCaughtUp();

        assertMirrors();
        assertThat(scene.got.rows().stream()
                        .filter(row -> row.kind() != RowKind.DELETE)
                        .map(row -> row.values().subList(1, 3))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(scene.db.query("SELECT n, body FROM notes"));
    }

    @Test
    void aKeyedJobKeepsNothingAndAsksOnceForManyTransactions() {
        SourceJob job = scene.keyed(NOTES).runUntilCaughtUp();
        scene.db.execute(
                "DO $$ BEGIN FOR i IN 1..4000 LOOP UPDATE notes SET n = i WHERE id = i % 20 + 1; COMMIT; END LOOP; END $$");
        long before = commits();

        job.runUntilCaughtUp();

        assertThat(scene.got.rows()).hasSize(4020);
        assertMirrors();
        assertThat(commits() - before).isLessThan(400);
        assertThat(keptBytes(job)).isZero();
    }

    /** A session reports them when it ends. */
    private long commits() {
        PostgresClient outside = scene.admin.database("postgres");
        String ofDatabase = " FROM pg_stat_database WHERE datname = '" + scene.db.databaseName() + "'";
        Await.await("the sessions to end", () -> outside.value(Integer.class, "SELECT numbackends" + ofDatabase) == 0);
        return outside.value(Long.class, "SELECT xact_commit" + ofDatabase);
    }

    private static long keptBytes(SourceJob job) {
        return Stream.ofNullable(job.folder().toFile().listFiles((folder, name) -> name.startsWith("links-")))
                .flatMap(Stream::of)
                .mapToLong(file -> file.length())
                .sum();
    }

    @Test
    void aJobThatAppendsKeepsOnlyTheLargeValues() {
        scene.db.execute(
                "DELETE FROM notes WHERE id > 1",
                "INSERT INTO notes SELECT id, 0, 'small' FROM generate_series(2, 2000) id");
        SourceJob job = scene.appending(NOTES).runUntilCaughtUp();
        scene.db.execute(
                "UPDATE notes SET n = 1",
                "INSERT INTO notes SELECT id, 0, noise(id, 500) FROM generate_series(3000, 3200) id");

        job.runUntilCaughtUp();

        assertMirrors();
        assertThat(keptBytes(job)).isBetween(6000L, 7000L);
    }

    @Test
    void valuesFarLargerThanTheirBatchComeInPiecesThatARestartGoesOnFrom() {
        scene.db.execute("UPDATE notes SET body = repeat(body, 400)");
        SourceJob job = scene.keyed(NOTES).runUntilCaughtUp();
        scene.got.clear();
        scene.db.execute(
                "BEGIN",
                "UPDATE notes SET n = 1 WHERE id IN (SELECT generate_series(1, 20))",
                "COMMIT",
                "DELETE FROM notes WHERE id IN (2, 3)");

        job.start().awaitRows(5).stop();
        assertThat(scene.got.rows()).hasSizeLessThan(18);
        scene.db.execute("INSERT INTO notes VALUES (2, 0, 'again')");
        job.runUntilCaughtUp();

        assertThat(scene.got.rows())
                .filteredOn(row -> row.kind() == RowKind.UPDATE_AFTER)
                .hasSize(18);
        assertMirrors();
    }

    @Test
    void keptValuesOutlastATruncationAndDdlThatLeavesThemAlone() {
        SourceJob job = scene.appending(NOTES).runUntilCaughtUp();
        scene.got.clear();
        scene.db.execute(
                "UPDATE notes SET n = 1 WHERE id = 1",
                "TRUNCATE notes",
                "INSERT INTO notes VALUES (1, 2, noise(77, 3000))",
                "ALTER TABLE notes ALTER n TYPE bigint");
        job.runUntilCaughtUp();
        scene.db.execute(
                "ALTER TABLE notes ADD more text",
                "UPDATE notes SET n = 3, more = noise(78, 3000)",
                "ALTER TABLE notes RENAME body TO content",
                "UPDATE notes SET n = 4",
                "DELETE FROM notes");

        job.runUntilCaughtUp();

        assertThat(scene.got.rows())
                .map(row -> row.get(2))
                .containsExactly(body(1), body(77), body(77), body(77), null);
        assertThat(scene.got.rows().get(3).get(4)).isEqualTo(body(78));
    }

    @Test
    void aChangeFromBeforeTheJobStopsItUnlessTheTablesValuesWillDo() {
        scene.db.execute("CREATE PUBLICATION notes FOR TABLE notes");
        scene.db.query("SELECT pg_create_logical_replication_slot(current_database(), 'pgoutput')");
        scene.db.execute(
                "UPDATE notes SET n = 1 WHERE id < 4",
                "DELETE FROM notes WHERE id = 2",
                "UPDATE notes SET id = 0 WHERE id = 3");

        String options =
                NOTES + "startup.mode = earliest, publication.name = notes, slot.name = " + scene.db.databaseName();
        SourceJob job = scene.appending(options);

        job.assertFails("notes", "on_unlogged_value = read", "REPLICA IDENTITY FULL");
        assertThat(scene.got.rows()).isEmpty();
        job.edit(scene.options(options + ", on_unlogged_value = read")).runUntilCaughtUp();

        assertThat(scene.got.rows()).map(row -> row.get(2)).containsExactly(body(1), null, body(3));
    }

    @Test
    void aBacklogBehindDdlThatRewroteTheValuesStopsAJobThatAppends() {
        SourceJob job = scene.appending(NOTES).runUntilCaughtUp();
        scene.got.clear();
        scene.db.execute(
                "ALTER TABLE notes ALTER data TYPE text",
                "UPDATE notes SET n = 1 WHERE id = 1",
                "UPDATE notes SET n = 2, body = noise(77, 3000) WHERE id = 1");

        job.assertFails("on_unlogged_value = read");

        assertThat(scene.got.rows()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"initial", "latest"})
    void aJobThatStartsAmidUpdatesSendsEachWithTheValueOfItsTime(String mode) throws Exception {
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            try (Connection connection = scene.db.connect()) {
                for (int n = 2; writing.get() && n < 100_000; n += 2) {
                    Connections.execute(
                            connection,
                            "UPDATE notes SET n = %s, body = noise(%1$s / 2, 3000) WHERE id = 1".formatted(n));
                    Connections.execute(connection, "UPDATE notes SET n = n + 1 WHERE id = 1");
                }
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        });
        try {
            scene.appending(NOTES + "startup.mode = " + mode)
                    .start()
                    .awaitRows(60)
                    .stop();
        } finally {
            writing.set(false);
            writer.get();
        }

        assertThat(scene.got.rows())
                .filteredOn(row -> row.kind() == RowKind.UPDATE_AFTER)
                .hasSizeGreaterThan(30)
                .allMatch(row -> row.get(2).equals(body((Integer) row.get(1) / 2)));
    }

    @Test
    void valuesThatDdlRewroteAreReadAgain() {
        SourceJob job = scene.appending(NOTES).runUntilCaughtUp();
        scene.db.execute("ALTER TABLE notes ALTER body TYPE text USING upper(body)");
        job.runUntilCaughtUp();
        scene.db.execute("UPDATE notes SET n = 1 WHERE id = 1", "DELETE FROM notes WHERE id = 1");
        scene.got.clear();

        job.runUntilCaughtUp();

        assertThat(scene.got.rows()).map(row -> row.get(2)).containsExactly(body(1).toUpperCase(Locale.ROOT), null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"RENAME body TO content", "DROP data", "ALTER data TYPE int USING 7"})
    void aKeyedTargetEndsUpRightThoughDdlFollowsTheUpdate(String alteration) {
        SourceJob job = scene.keyed(NOTES).runUntilCaughtUp();
        scene.db.execute("UPDATE notes SET n = 1", "ALTER TABLE notes " + alteration);

        job.runUntilCaughtUp().runUntilCaughtUp();

        assertThat(scene.got.table("notes").values())
                .hasSize(20)
                .allMatch(row -> row.get(1).equals(1) && row.get(2).toString().length() == 3000);
        assertThat(scene.got.rows()).noneMatch(row -> row.values().contains(null));
    }

    @Test
    void columnsThatSwapNamesBeforeTheTableIsAskedDoNotSwapValues() {
        scene.db.execute("ALTER TABLE notes ALTER data TYPE text");
        SourceJob job = scene.keyed(NOTES).start().awaitCaughtUp();
        scene.db.execute("UPDATE notes SET n = 1 WHERE id = 1");
        job.awaitRows(1).checkpoint();
        scene.got.clear();

        scene.db.execute(
                "BEGIN",
                "UPDATE notes SET n = 2 WHERE id = 1",
                "ALTER TABLE notes RENAME body TO old",
                "ALTER TABLE notes RENAME data TO body",
                "ALTER TABLE notes RENAME old TO data",
                "COMMIT");
        job.awaitRows(1).stop();

        assertThat(scene.got.rows().get(0).values().subList(0, 3)).containsExactly(1, 2, body(1));
        assertThat(job.messages()).contains("outage: cannot complete the changes");
    }

    @Test
    void aPartitionsRowsKeepTheirValuesAlsoUnderAKeyThatIsLargeItself() {
        scene.db.execute(
                "CREATE TABLE parts (name text, area int, n int, body text, PRIMARY KEY (name, area)) PARTITION BY LIST (area)",
                "CREATE TABLE one PARTITION OF parts FOR VALUES IN (1)",
                "CREATE TABLE two (body text, n int, area int NOT NULL, name text NOT NULL)",
                "ALTER TABLE parts ATTACH PARTITION two FOR VALUES IN (2)",
                "INSERT INTO parts VALUES (noise(1, 2400), 1, 0, noise(2, 3000)), ('it''s {\"a\\b\"}', 2, 0, noise(3, 3000))");
        Collected appended = new Collected();
        SourceJob keyed = scene.keyed("table-names = [parts]").runUntilCaughtUp();
        SourceJob appending = scene.job(scene.options("table-names = [parts]"), new ModelSinks(null, appended))
                .runUntilCaughtUp();
        scene.db.execute("UPDATE parts SET n = 1", "UPDATE parts SET area = 3 - area", "UPDATE parts SET n = 2");

        keyed.runUntilCaughtUp();
        appending.runUntilCaughtUp();

        scene.assertMirrors("parts");
        assertThat(appended.table("parts").values())
                .map(Row::values)
                .containsExactlyInAnyOrderElementsOf(scene.db.query("SELECT * FROM parts"));
        assertThat(appending.messages()).doesNotContain("warning");
        appended.close();
    }
}
