package rhumb.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class MySqlServerTest {
    @Test
    void keepsItsPortDataAndIdentityThroughAKill() throws SQLException {
        MySqlServer server = MySqlServer.start();
        try (server) {
            server.run(new SqlScript("setup.sql", "CREATE DATABASE d; CREATE TABLE d.t AS SELECT @@server_uuid AS id"));

            server.kill();
            assertThatThrownBy(server::connect).isInstanceOf(SQLException.class);
            server.restart();

            try (Connection connection = server.connect();
                    ResultSet rows =
                            connection.createStatement().executeQuery("SELECT 1 FROM d.t WHERE id = @@server_uuid")) {
                assertThat(rows.next()).isTrue();
            }
            assertThatThrownBy(() -> server.run(new SqlScript("bad.sql", "DO 1;\n\nDO nothing;")))
                    .hasMessageStartingWith("cannot run bad.sql: Unknown column 'nothing'");
        }
        assertThat(server.dataFolder()).doesNotExist();
    }

    @Test
    void aServerThatCannotStartShowsItsLogAndWhereItComesFrom() {
        assertThatThrownBy(() -> MySqlServer.start("--binlog-format=nonsense"))
                .hasMessageContainingAll("MySQL 8.4.2 did not start", "nonsense", "conda-forge");
    }
}
