package rhumb.e2e.cdc;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import rhumb.e2e.Running;
import rhumb.servers.Jvm;

class LargeTransactionTest {
    @AutoClose
    private final Scene scene = new Scene();

    @Test
    void aTransactionOfTwoMillionRowsPassesThroughAHeapSmallerThanItsRows() {
        // BLACKHOLE logs the rows without the cost of storing them.
        scene.db.execute("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(400)) ENGINE = BLACKHOLE");
        scene.table("seed", 1000);
        String from = scene.here("startup");
        scene.db.execute(
                "SET binlog_transaction_compression = ON, binlog_transaction_compression_level_zstd = 1",
                "INSERT INTO t SELECT a.id * 2000 + b.id * 2 + c.id, REPEAT('x', 300)"
                        + " FROM seed a, seed b, seed c WHERE c.id <= 2");
        String sink = "Assert { rules { row_rules = [{rule_type = MIN_ROW, rule_value = 2000000},"
                + " {rule_type = MAX_ROW, rule_value = 2000000}] } }";
        try (Running running = scene.job(scene.text("", from + "table-names = [t]", sink))
                .fork(Jvm.frugal(512), "--until-caught-up")) {
            running.awaitEnd().assertDone();
        }
    }
}
