package rhumb.connector.mysql.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.cdc.links.Link;
import rhumb.connector.mysql.Fixtures;
import rhumb.connector.mysql.schema.ForeignKey;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.testing.MySqlClient;
import rhumb.testing.SelfSignedCertificate;
import rhumb.testing.TcpProxy;
import rhumb.testing.TestServers;

@Tag("server")
class ConnectionSettingsTest {
    private static final String SECRET = "s3cr3t";

    private final MySqlClient mysql = TestServers.mysql().newDatabase();
    private final String server = "jdbc:mysql://" + mysql.host() + ":" + mysql.port();

    private static void assertFails(Runnable action, Class<?> type, String... message) {
        assertThatThrownBy(action::run)
                .isInstanceOf(type)
                .hasMessageContainingAll(message)
                .satisfies(thrown -> {
                    StringWriter trace = new StringWriter();
                    thrown.printStackTrace(new PrintWriter(trace));
                    assertThat(trace.toString()).doesNotContain(SECRET);
                });
    }

    @Test
    void whatWaitingCannotMendIsRefusedWithItsRemedyAndNoSecret() {
        assertFails(
                Fixtures.settings(mysql, "password", SECRET)::open,
                JobException.class,
                "Access denied",
                "\"password\"");
        assertFails(
                Fixtures.settings("url", server + "/?user=root&password=" + SECRET)::open,
                JobException.class,
                "Access denied");
        assertFails(
                Fixtures.settings("url", server.replace("//", "//root:" + SECRET + "@"))::open,
                JobException.class,
                "Access denied");
        assertFails(
                Fixtures.settings(mysql, "url", server + "/absent")::open,
                JobException.class,
                "Unknown database 'absent'");
        assertFails(
                Fixtures.settings(
                        mysql,
                        "url",
                        server + "/?sslMode=VERIFY_CA",
                        "properties.trustCertificateKeyStoreUrl",
                        SelfSignedCertificate.forLoopback().trustStore().toUri().toString(),
                        "properties.trustCertificateKeyStorePassword",
                        SelfSignedCertificate.PASSWORD)::open,
                JobException.class,
                "TLS certificate was not accepted");
        for (String url : List.of(
                "mysql://root:" + SECRET + "@127.0.0.1",
                "jdbc:mysql://root:" + SECRET + "/x@127.0.0.1",
                "jdbc:mysql://root:x@" + SECRET + "@127.0.0.1/d",
                "jdbc:mysql://127.0.0.1:x/?password=" + SECRET)) {
            assertFails(
                    () -> Fixtures.settings("url", url, "username", "root"),
                    JobException.class,
                    "job.conf:1",
                    "jdbc:mysql://HOST:PORT");
        }
    }

    @Test
    void anUnreachableSilentCutOrKilledConnectionIsAnOutage() throws SQLException {
        try (TcpProxy proxy = TcpProxy.to(mysql.port())) {
            ConnectionSettings settings = Fixtures.settings(
                    mysql.onPort(proxy.port()), "socket.timeout.ms", "300", "connect.max-retries", "1");
            Map<String, Consumer<Connection>> faults = new LinkedHashMap<>();
            faults.put("cannot read t", connection -> proxy.cut());
            faults.put("did not answer in time", connection -> proxy.abandon());
            for (Map.Entry<String, Consumer<Connection>> fault : faults.entrySet()) {
                try (Connection connection = settings.open()) {
                    fault.getValue().accept(connection);
                    assertFails(() -> select(settings, connection, "SELECT 1"), OutageException.class, fault.getKey());
                }
                proxy.resume();
            }
            proxy.refuse();
            assertFails(settings::open, OutageException.class, "cannot connect as", settings.address());
        }
        ConnectionSettings direct = Fixtures.settings(mysql);
        try (Connection connection = direct.open()) {
            assertFails(
                    () -> select(direct, connection, "KILL CONNECTION_ID()"), OutageException.class, "cannot read t");
        }
    }

    private static void select(ConnectionSettings settings, Connection connection, String sql) {
        try (ResultPackets packets = ResultPackets.select(connection, sql)) {
            assertThat(packets.next()).isNotNull();
        } catch (SQLException e) {
            throw settings.failure("read t", e);
        }
    }

    @Test
    void theCatalogNamesMissingTablesMissingGrantsAndCascades() {
        TableId child = TableId.of(mysql.databaseName(), "child");
        MySqlClient user = mysql.newUser("USAGE");
        mysql.execute(
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "CREATE TABLE child (id INT PRIMARY KEY, p INT, CONSTRAINT up FOREIGN KEY (p) REFERENCES parent (id) ON DELETE CASCADE)",
                "GRANT SELECT (id) ON child TO '" + user.user() + "'");
        try (MySqlCatalog catalog = new MySqlCatalog(Fixtures.settings(mysql));
                MySqlCatalog limited = new MySqlCatalog(Fixtures.settings(user))) {
            assertFails(
                    () -> catalog.table(TableId.of(mysql.databaseName(), "chlid")),
                    JobException.class,
                    "Did you mean \"" + child + "\"?");
            assertFails(() -> limited.checkReadable(child), JobException.class, "GRANT SELECT");
            mysql.execute("GRANT SELECT ON child TO '" + user.user() + "'");
            assertThat(limited.table(child).foreignKeys())
                    .as("the keys to a parent that the user may not see")
                    .containsExactly(new ForeignKey(
                            "up",
                            List.of("p"),
                            TableId.of(mysql.databaseName(), "parent"),
                            List.of("id"),
                            Link.Action.CASCADE,
                            Link.Action.NONE));
        }
    }
}
