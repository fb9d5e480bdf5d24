package rhumb.engine.run;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.runtime.net.SSLUtils;
import org.apache.flink.util.ExceptionUtils;
import rhumb.spi.error.FileErrors;
import rhumb.spi.error.JobException;

/**
 * TLS to a REST endpoint, by Flink's own {@code security.ssl} settings. Flink's client takes any trusted certificate for any
 * host. So the name is checked here, in a handshake of its own, and the client then trusts only the certificate that passed.
 */
final class RestTls {
    private static final int ANSWER_MILLIS = 15_000;
    private static final String NO_SECRET = "certificate-only";
    private static final String WHERE = "in the config.yaml that FLINK_CONF_DIR has";

    private RestTls() {}

    /** Those of {@code FLINK_CONF_DIR}, as for Flink's command line. */
    static Configuration usersSettings() {
        try {
            return GlobalConfiguration.loadConfiguration();
        } catch (RuntimeException e) {
            // The parser's message quotes the file, which holds passwords.
            throw new JobException("cannot read config.yaml in " + System.getenv("FLINK_CONF_DIR")
                    + ".\n  Point FLINK_CONF_DIR at Flink's conf folder.");
        }
    }

    /** Adds to the client's settings. */
    static RestClusterClient<String> connect(Cluster cluster, Configuration settings, Configuration users)
            throws Exception {
        users.toMap().forEach((name, value) -> {
            if (name.startsWith("security.ssl.")) {
                settings.setString(name, value);
            }
        });
        settings.set(SecurityOptions.SSL_REST_ENABLED, true);
        KeyStore checked = KeyStore.getInstance("PKCS12");
        checked.load(null, null);
        checked.setCertificateEntry("cluster", certificateOf(cluster, settings));
        Path file = Files.createTempFile("rhumb-cluster", ".p12");
        try {
            try (OutputStream out = Files.newOutputStream(file)) {
                checked.store(out, NO_SECRET.toCharArray());
            }
            settings.set(SecurityOptions.SSL_REST_TRUSTSTORE, file.toString());
            settings.set(SecurityOptions.SSL_REST_TRUSTSTORE_PASSWORD, NO_SECRET);
            settings.set(SecurityOptions.SSL_REST_TRUSTSTORE_TYPE, checked.getType());
            return new RestClusterClient<>(settings, "rhumb");
        } finally {
            Files.delete(file);
        }
    }

    private static Certificate certificateOf(Cluster cluster, Configuration settings) throws IOException {
        try (SSLSocket socket =
                (SSLSocket) contextOf(settings).getSocketFactory().createSocket()) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm(
                    settings.get(SecurityOptions.SSL_VERIFY_HOSTNAME) ? "HTTPS" : null);
            socket.setSSLParameters(parameters);
            socket.setSoTimeout(ANSWER_MILLIS);
            socket.connect(new InetSocketAddress(cluster.host(), cluster.port()), ANSWER_MILLIS);
            socket.startHandshake();
            return socket.getSession().getPeerCertificates()[0];
        } catch (IOException e) {
            if (ExceptionUtils.findThrowable(e, CertificateException.class).isEmpty()) {
                throw e;
            }
            throw new JobException(
                    "cannot trust the certificate of " + cluster + ": " + RemoteCluster.reasonOf(e)
                            + ".\n  Use a host name that it lists, and name its authority as security.ssl.rest.truststore "
                            + WHERE + ".",
                    e);
        }
    }

    private static SSLContext contextOf(Configuration settings) {
        try {
            return requireNonNull(SSLUtils.createRestSSLContext(settings, /* clientMode= */ true));
        } catch (Exception e) {
            throw new JobException(
                    "cannot set up TLS: "
                            + (e instanceof IOException file ? FileErrors.reason(file) : RemoteCluster.reasonOf(e))
                                    .replaceFirst("\\.$", "")
                            + ".\n  Check security.ssl.rest.* " + WHERE + ".",
                    e);
        }
    }
}
