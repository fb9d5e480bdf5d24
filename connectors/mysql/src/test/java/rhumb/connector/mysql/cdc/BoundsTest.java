package rhumb.connector.mysql.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class BoundsTest {
    @AutoClose
    private final Scene scene = new Scene();

    @Test
    void startsAndStopsWhereTheJobSays() {
        scene.table("t", 1);
        String from = scene.here("startup");
        scene.db.execute("INSERT INTO t VALUES (2, 'b')", "DO SLEEP(0.01)");
        String to = scene.here("stop");
        long millis = scene.db
                .value(BigDecimal.class, "SELECT UNIX_TIMESTAMP(NOW(3)) * 1000")
                .longValue();
        scene.db.execute("INSERT INTO t VALUES (3, 'c')");

        scene.appending(from + to).runUntilCaughtUp();
        assertThat(scene.got.takeEvents()).containsExactly("+t[2, b]");
        scene.appending("startup.mode = timestamp, stop.mode = latest, startup.timestamp = " + millis)
                .runUntilCaughtUp();
        assertThat(scene.got.takeEvents()).containsExactly("+t[3, c]");
        scene.appending("startup.mode = snapshot-only").runUntilCaughtUp();
        assertThat(scene.got.takeEvents()).containsExactly("+t[1, v1]", "+t[2, b]", "+t[3, c]");

        List<String> end = scene.binlogEnd();
        scene.appending("stop.mode = latest, startup.mode = specific, startup.specific-offset.file = \"" + end.get(0)
                        + "\", startup.specific-offset.pos = " + (Long.parseLong(end.get(1)) - 1))
                .assertRefused("no transaction starts there", "One starts at " + end.get(0));
        scene.appending(to).assertRefused("cannot stop at", "the job starts later");

        scene.db.execute("ALTER TABLE t RENAME COLUMN v TO w");
        scene.appending(from + to).assertFails("cannot tell which columns", ".t had at", "has changed it since");
        assertThat(scene.got.takeEvents()).isEmpty();
    }
}
