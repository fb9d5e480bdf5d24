package rhumb.e2e.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Forked;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.testing.FlinkCluster;
import rhumb.testing.MySqlClient;
import rhumb.testing.SelfSignedCertificate;
import rhumb.testing.TestServers;

@Order(1)
class SecuredClusterTest {
    @TempDir
    Path folder;

    @Test
    void aClusterBehindMutualTlsReadsTheSecretsForItself() throws IOException {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE cities (id INT PRIMARY KEY)",
                "INSERT INTO cities VALUES (1), (2)",
                "CREATE TABLE copies (id INT PRIMARY KEY)");
        // Each side has a password of its own, so the rows show whose was used.
        MySqlClient reader = mysql.newSyncUser();
        String clusters = "the cluster's own";
        MySqlClient writer = mysql.newSyncUser();
        String inUrl = "p@ss & word 100%";
        mysql.execute(
                "ALTER USER " + reader.user() + " IDENTIFIED BY \"" + clusters + "\" RETAIN CURRENT PASSWORD",
                "ALTER USER " + writer.user() + " IDENTIFIED BY '" + inUrl + "'",
                "GRANT ALL ON " + mysql.databaseName() + ".* TO " + writer.user());
        Path file = Files.writeString(folder.resolve("writer"), URLEncoder.encode(inUrl, UTF_8) + "\n");
        String text = """
                env { job.mode = STREAMING, checkpoint.interval = 200 }
                source { MySQL-CDC { url = "%1$s", username = %2$s, password = ${secret:env:READER}, table-names = ["%3$s.cities"] } }
                transform { Sql { query = "SELECT id FROM cities" } }
                sink { Jdbc { url = "%1$s%6$spassword=${secret:file:%5$s}", username = %4$s, table = copies } }
                """.formatted(
                        mysql.url(),
                        reader.user(),
                        mysql.databaseName(),
                        writer.user(),
                        file,
                        mysql.url().contains("?") ? "&" : "?");

        try (FlinkCluster cluster =
                FlinkCluster.startSecured(SelfSignedCertificate.forLoopback(), Map.of("READER", clusters))) {
            Rhumb job = Rhumb.job(folder, text).withEnvironment("READER", reader.password());
            job.run("--cluster", cluster.address()).assertRefused("cannot trust the certificate of https://127.0.0.1");
            job.run("--cluster", cluster.address().replace("https://", "")).assertRefused("it needs https://");

            job.withEnvironment("FLINK_CONF_DIR", cluster.configFolder().toString())
                    .withEnvironment("ONLY_HERE", reader.password());
            fork(job.edit(text.replace("READER", "ONLY_HERE")), cluster.address())
                    .assertFailed("cannot read ${secret:env:ONLY_HERE}: ONLY_HERE is not in the environment");

            try (Forked client = job.edit(text).fork("--cluster", cluster.address())) {
                client.await("the rows are copied", () -> mysql.value(Long.class, "SELECT COUNT(*) FROM copies") == 2);
                mysql.execute("INSERT INTO cities VALUES (3)");
                client.await("the log is followed", () -> mysql.value(Long.class, "SELECT COUNT(*) FROM copies") == 3);
                // Only the cluster's password is left, and its connection is cut.
                mysql.execute("ALTER USER " + reader.user() + " DISCARD OLD PASSWORD");
                mysql.execute("KILL "
                        + mysql.value(
                                Long.class,
                                "SELECT MAX(id) FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%' AND user = '"
                                        + reader.user() + "'"));
                mysql.execute("INSERT INTO cities VALUES (4)");
                client.await("the change is copied", () -> mysql.value(Long.class, "SELECT SUM(id) FROM copies") == 10);
                assertThat(client.stop().assertDone().err())
                        .contains("Submitted to https://")
                        .doesNotContain("all the same");
            }
            assertThat(Files.readString(job.state().resolve("flink.log")))
                    .doesNotContain(SelfSignedCertificate.PASSWORD, reader.password());
        }
    }

    @Test
    void aTrustedCertificateOfAnotherHostIsRefused() throws IOException {
        SelfSignedCertificate certificate = SelfSignedCertificate.forHost("elsewhere.test");
        Files.writeString(
                folder.resolve("config.yaml"), """
                security.ssl.rest.truststore: '%s'
                security.ssl.rest.truststore-password: %s
                """.formatted(certificate.trustStore(), SelfSignedCertificate.PASSWORD));
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(certificate.sslContext()));
        server.start();
        try {
            Rhumb job = Rhumb.job(folder, "source { FakeSource { schema.fields.id = int } }, sink { Console {} }")
                    .withEnvironment("FLINK_CONF_DIR", folder.toString());
            fork(job, "https://127.0.0.1:" + server.getAddress().getPort())
                    .assertRefused("cannot trust the certificate", "No subject alternative names matching");
        } finally {
            server.stop(0);
        }
    }

    private static Result fork(Rhumb job, String cluster) {
        try (Forked client = job.fork("--cluster", cluster, "--until-caught-up")) {
            return client.awaitEnd();
        }
    }
}
