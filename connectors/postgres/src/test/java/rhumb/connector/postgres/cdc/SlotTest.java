package rhumb.connector.postgres.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.cdc.connection.Connections;
import rhumb.connector.postgres.cdc.wal.Lsn;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.servers.ServerException;
import rhumb.testing.Await;
import rhumb.testing.PostgresClient;
import rhumb.testing.cdc.SourceJob;

@Tag("server")
class SlotTest {
    private static final String OURS = " FROM pg_replication_slots WHERE database = current_database()";

    private final Scene scene = new Scene();
    private final PostgresClient db = scene.db;

    @BeforeEach
    void table() {
        scene.fullTable("t", 2);
    }

    @AfterEach
    void close() {
        scene.close();
    }

    @Test
    void isConfirmedOnlyUpToACompletedCheckpoint() {
        SourceJob job = scene.appending("").start().awaitCaughtUp().checkpoint();
        Lsn saved = end();
        db.execute("INSERT INTO t VALUES (3, 'v3')");
        job.awaitRows(1);
        Lsn sent = end();
        job.await(
                "the server has heard from it",
                () -> scene.admin.value(
                        Boolean.class,
                        "SELECT coalesce(bool_or(write_lsn >= ?::pg_lsn), false) FROM pg_stat_replication",
                        sent.toString()));
        assertThat(confirmed()).isLessThanOrEqualTo(saved);

        job.crash().runUntilCaughtUp();
        scene.assertMirrors("t");
        scene.got.assertEachChangeCameOnce("t");
    }

    @Test
    void movesOnWhileOnlyOtherTablesAreWrittenAndSaysHowMuchItHolds() {
        SourceJob job = scene.keyed("").start().awaitCaughtUp();
        scene.admin.newDatabase().execute("CREATE TABLE busy AS SELECT n FROM generate_series(1, 50000) n");
        Lsn written = end();
        job.await("it tells of the log", () -> job.details().heldLogBytes() > 1_000_000);
        job.await("the slot lets go of it", () -> {
            db.superuser().execute("CHECKPOINT");
            job.checkpoint();
            return db.value(Boolean.class, "SELECT restart_lsn >= ?::pg_lsn" + OURS, written.toString());
        });
    }

    @Test
    void stopsTheJobWhereItIsAheadGoneOrMadeAgain() {
        SourceJob job = scene.keyed("").runUntilCaughtUp();
        String slot = db.slots().get(0);
        db.execute("DELETE FROM t WHERE id = 1");
        Await.await("the slot to be free and to move", () -> {
            try {
                return !db.query("SELECT pg_replication_slot_advance(slot_name, pg_current_wal_lsn())" + OURS)
                        .isEmpty();
            } catch (ServerException inUse) {
                return false;
            }
        });
        job.assertRefused(slot, "ahead of the job's state", "--from-scratch");
        db.dropSlots();
        job.assertRefused(slot + " is gone");
        db.execute("SELECT pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
        job.assertRefused("It was made again");

        job.fromScratch().runUntilCaughtUp();
        scene.assertMirrors("t");
        assertThat(db.slots()).containsExactly(slot);
        db.execute("DROP PUBLICATION " + slot);
        job.assertRefused("the publication " + slot + " is gone");
    }

    @Test
    void isNotTakenFromAnotherJob() {
        SourceJob first = scene.keyed("slot.name = shared").start().awaitCaughtUp();
        first.await("it reads its slot", () -> db.value(Boolean.class, "SELECT active" + OURS));
        scene.keyed("slot.name = shared").assertRefused("shared exists, and this job's state does not know it");
        scene.keyed("slot.name = shared, startup.mode = earliest").assertRefused("shared is in use by process");
        db.execute("INSERT INTO t VALUES (3, 'v3')");
        scene.awaitMirror(first, "t");
        first.crash().fromScratch().runUntilCaughtUp();
    }

    @Test
    void givesAJobTheChangesThatAnotherProgramLeftInIt() {
        SourceJob job = scene.appending("slot.name = left_over, publication.name = theirs, startup.mode = earliest");
        job.assertRefused("left_over does not exist");
        db.execute(
                "CREATE PUBLICATION theirs FOR TABLE t",
                "SELECT pg_create_logical_replication_slot('left_over', 'pgoutput')",
                "DELETE FROM t WHERE id = 1");
        job.runUntilCaughtUp();
        assertThat(scene.got.rows()).map(Row::kind).containsExactly(RowKind.DELETE);
    }

    @Test
    void readsAgainATableThatWasOutOfThePublicationAndLetsGoOfOneThatLeavesTheJob() {
        scene.fullTable("u", 1);
        SourceJob job = scene.keyed("publication.name = own").runUntilCaughtUp();
        db.execute("ALTER PUBLICATION own DROP TABLE t", "DELETE FROM t WHERE id = 1");
        job.edit(scene.options("publication.name = own, table-names = [t]")).runUntilCaughtUp();
        scene.assertMirrors("t");
        assertThat(db.column(String.class, "SELECT tablename::text FROM pg_publication_tables"))
                .containsExactly("t");
    }

    @Test
    void missesNothingOfATransactionThatIsOpenAtTheStartOrWhenItsTableJoins() throws SQLException {
        scene.fullTable("u", 1);
        SourceJob job = scene.appending("");
        for (String tables : List.of("t", "t, u")) {
            String table = tables.substring(tables.length() - 1);
            try (Connection open = db.connect()) {
                Connections.execute(open, "BEGIN; INSERT INTO " + table + " VALUES (8, 'early')");
                job.edit(scene.options("table-names = [" + tables + "]")).start();
                if (table.equals("t")) {
                    job.await(
                            "it waits",
                            () -> !db.query(
                                            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'rhumb'"
                                                    + " AND query LIKE '%pg_locks%ExclusiveLock'''")
                                    .isEmpty());
                } else {
                    // The other table does not wait.
                    for (int id = 20; id < 23; id++) {
                        db.execute("INSERT INTO t VALUES (" + id + ", 'meanwhile')");
                        job.awaitRows(1).checkpoint();
                    }
                    scene.assertMirrors("t");
                    assertThat(scene.got.rows("u")).isEmpty();
                }
                Connections.execute(open, "INSERT INTO " + table + " VALUES (9, 'late'); COMMIT");
            }
            job.awaitCaughtUp().stop();
            scene.assertMirrors(table);
            scene.got.assertEachChangeCameOnce(table);
        }
    }

    private Lsn confirmed() {
        return Lsn.parse(db.value(String.class, "SELECT confirmed_flush_lsn::text" + OURS));
    }

    private Lsn end() {
        return Lsn.parse(db.value(String.class, "SELECT pg_current_wal_lsn()::text"));
    }
}
