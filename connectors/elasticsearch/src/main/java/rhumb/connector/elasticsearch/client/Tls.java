package rhumb.connector.elasticsearch.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.NoopHostnameVerifier;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.apache.hc.client5.http.ssl.TrustAllStrategy;
import org.apache.hc.core5.ssl.SSLContextBuilder;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/** Sockets that trust and present the certificates that the options name. */
final class Tls {
    private interface StoreReader {
        void read(File file, char[] password) throws IOException, GeneralSecurityException;
    }

    private Tls() {}

    /** For a cluster with no https host, which is spared the time that setting TLS up takes. */
    static TlsSocketStrategy none(Options options) {
        for (Option<String> store : List.of(ClientOptions.KEYSTORE_PATH, ClientOptions.TRUSTSTORE_PATH)) {
            if (options.has(store)) {
                throw options.refusal(store, store.name() + " is set, but no host starts with https://.");
            }
        }
        return (socket, host, port, attachment, context) -> {
            throw new SSLException("no host starts with https://");
        };
    }

    static TlsSocketStrategy of(Options options) {
        SSLContextBuilder context = SSLContextBuilder.create();
        boolean verifies = options.get(ClientOptions.VERIFY_CERTIFICATE);
        try {
            if (!verifies) {
                UserLog.warn("tls_verify_certificate is off, so any server can pass for the cluster.");
                // Java asks only the first that was loaded.
                context.loadTrustMaterial(TrustAllStrategy.INSTANCE);
            }
            load(
                    options,
                    ClientOptions.KEYSTORE_PATH,
                    ClientOptions.KEYSTORE_PASSWORD,
                    (file, password) -> context.loadKeyMaterial(KeyStore.getInstance(file, password), password));
            load(
                    options,
                    ClientOptions.TRUSTSTORE_PATH,
                    ClientOptions.TRUSTSTORE_PASSWORD,
                    (file, password) -> context.loadTrustMaterial(trusted(file, password), null));
            return verifies && options.get(ClientOptions.VERIFY_HOSTNAME)
                    ? new DefaultClientTlsStrategy(context.build(), HostnameVerificationPolicy.BUILTIN, null)
                    : new DefaultClientTlsStrategy(
                            context.build(), HostnameVerificationPolicy.CLIENT, NoopHostnameVerifier.INSTANCE);
        } catch (GeneralSecurityException e) {
            throw new JobException(options.location(), "cannot set up TLS: " + e.getMessage());
        }
    }

    private static void load(Options options, Option<String> path, Option<String> password, StoreReader reader) {
        if (!options.has(path)) {
            return;
        }
        File file = new File(options.get(path));
        String refusal = "cannot read " + path.name() + " \"" + options.get(path) + "\": ";
        if (!file.isFile()) {
            throw options.refusal(path, refusal + "there is no such file.");
        }
        try {
            reader.read(file, options.find(password).orElse("").toCharArray());
        } catch (IOException | GeneralSecurityException e) {
            throw options.refusal(path, refusal + e.getMessage() + "\n  Check the file and " + password.name() + ".");
        }
    }

    private static KeyStore trusted(File file, char[] password) throws IOException, GeneralSecurityException {
        String text = Files.readString(file.toPath(), ISO_8859_1);
        int pemStart = text.indexOf("-----BEGIN CERTIFICATE-----");
        KeyStore store;
        if (pemStart < 0) {
            // A JKS file gives its certificates without a password, but not with a wrong one.
            store = KeyStore.getInstance(file, password.length == 0 ? null : password);
        } else {
            store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            InputStream pem =
                    new ByteArrayInputStream(text.substring(pemStart).strip().getBytes(ISO_8859_1));
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                store.setCertificateEntry("pem-" + store.size(), certificate);
            }
        }
        if (store.size() == 0) {
            throw new CertificateException("it shows no certificate");
        }
        return store;
    }
}
