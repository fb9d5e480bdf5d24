package rhumb.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.servers.MySqlServer;

@Tag("server")
class SelfSignedCertificateTest {
    @Test
    void onlyAClientWithItsTrustStoreAcceptsAServerThatPresentsIt() {
        SelfSignedCertificate certificate = SelfSignedCertificate.forLoopback();
        try (MySqlServer server = MySqlServer.start(MySqlServer.V8_4, certificate.mysqldOptions())) {
            String url = server.url() + "?sslMode=VERIFY_IDENTITY";
            String trust = "&trustCertificateKeyStoreUrl=file:" + certificate.trustStore()
                    + "&trustCertificateKeyStorePassword=" + SelfSignedCertificate.PASSWORD;

            assertThat(MySqlClient.at(url + trust, "root", "").value(Integer.class, "SELECT 1"))
                    .isEqualTo(1);
            assertThatThrownBy(() -> MySqlClient.at(url, "root", "").execute("DO 1"))
                    .hasStackTraceContaining("SSLHandshakeException");
        }
    }
}
