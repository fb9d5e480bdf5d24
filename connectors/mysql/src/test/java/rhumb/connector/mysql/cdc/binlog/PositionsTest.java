package rhumb.connector.mysql.cdc.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.connector.mysql.Fixtures;
import rhumb.servers.MySqlServer;
import rhumb.spi.error.JobException;
import rhumb.testing.MySqlClient;

@Tag("server")
class PositionsTest {
    @Test
    void aPurgeUpToThePositionIsPassedByGtidAndAResetIsNot() throws Exception {
        try (MySqlServer server = MySqlServer.start("--gtid-mode=ON", "--enforce-gtid-consistency=ON");
                BinlogAccess access = new BinlogAccess(Fixtures.settings(MySqlClient.of(server)))) {
            MySqlClient mysql = MySqlClient.of(server).newDatabase();
            Positions positions = new Positions(new BinlogQueries(access.connect()), access);
            mysql.execute("CREATE TABLE t (id SERIAL)");
            BinlogPosition first = positions.latest();
            // A file's time is in seconds.
            mysql.execute(
                    "DO SLEEP(1)",
                    "FLUSH BINARY LOGS",
                    "PURGE BINARY LOGS TO 'binlog.000002'",
                    "INSERT INTO t VALUES ()");
            BinlogPosition second = positions.resume(first);
            assertThat(second.offset().file()).isEqualTo("binlog.000002");

            mysql.execute("RESET BINARY LOGS AND GTIDS");
            for (int i = 0; i < 20; i++) {
                mysql.execute("INSERT INTO t VALUES ()");
            }

            for (BinlogPosition saved : new BinlogPosition[] {first, second}) {
                assertThatThrownBy(() -> positions.resume(saved))
                        .isInstanceOf(JobException.class)
                        .hasMessageContainingAll(
                                "the binlog " + saved.offset().file() + " was reset", "--from-scratch");
            }
        }
    }
}
