package rhumb.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.elasticsearch.DirectSink.insert;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.BasicType;
import rhumb.spi.error.JobException;
import rhumb.testing.SearchClient;
import rhumb.testing.SearchProxy;
import rhumb.testing.SelfSignedCertificate;
import rhumb.testing.TcpProxy;
import rhumb.testing.TestServers;

/** TLS and authentication, through a front that asks for them. */
@Tag("server")
class SecurityTest {
    private static final CatalogTable TABLE = DirectSink.tableOf(BasicType.STRING);
    private static final SelfSignedCertificate LOOPBACK = SelfSignedCertificate.forLoopback();
    private static final String TRUST = "'tls_truststore_path': '%s', 'tls_truststore_password': '%s'"
            .formatted(LOOPBACK.trustStore(), SelfSignedCertificate.PASSWORD);

    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();
    private int written;

    private void assertWrites(String url, String options) {
        DirectSink.open(url, index, options, TABLE).deliver(insert(TABLE, ++written, "a"));
        assertThat(search.count(index)).isEqualTo(written);
    }

    private void assertRefused(String url, String options, String... message) {
        assertThatThrownBy(() -> DirectSink.open(url, index, options, TABLE))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll(message)
                .hasMessageNotContaining("s3cret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'username': 'sync', 'password': 'pä:ss'                         | Basic c3luYzpww6Q6c3M=
            'auth_type': 'api_key', 'auth.api_key_id': 'id', 'auth.api_key': 'key' | ApiKey aWQ6a2V5
            'auth_type': 'api_key_encoded', 'auth.api_key_encoded': 'aWQ6a2V5'     | ApiKey aWQ6a2V5
            """)
    void everyRequestIsSignedAndAWrongSecretIsNeitherRetriedNorShown(String options, String header) throws IOException {
        try (SearchProxy front = SearchProxy.before(search)) {
            front.onEach(request -> request.authorization().equals(header)
                    ? front.forward(request)
                    : new SearchProxy.Response(401, ""));
            assertWrites(front.url(), options);
            assertRefused(
                    front.url(), "'username': 'sync', 'password': 's3cret'", "HTTP 401", "Check username and password");
            front.onBulk(bulk -> new SearchProxy.Response(401, ""));
            assertThatThrownBy(() -> assertWrites(front.url(), options))
                    .isInstanceOf(JobException.class)
                    .hasMessageContaining("HTTP 401");
        }
    }

    @Test
    void theCertificateAndItsNameAreVerifiedUnlessTheJobSaysOtherwise() throws IOException {
        SelfSignedCertificate elsewhere = SelfSignedCertificate.forHost("elsewhere.test");
        String trustElsewhere = "'tls_truststore_path': '" + elsewhere.certificatePem() + "'";
        try (SearchProxy front = SearchProxy.before(search);
                TcpProxy right = TcpProxy.withTls(front.port(), LOOPBACK);
                TcpProxy misnamed = TcpProxy.withTls(front.port(), elsewhere)) {
            String rightUrl = "https://127.0.0.1:" + right.port();
            String misnamedUrl = "https://127.0.0.1:" + misnamed.port();
            assertWrites(rightUrl, TRUST);
            assertRefused(rightUrl, "", "cannot trust the certificate", "tls_truststore_path");
            assertRefused(rightUrl, trustElsewhere + ", 'tls_verify_hostname': false", "cannot trust the certificate");
            assertRefused(misnamedUrl, trustElsewhere, "cannot trust the certificate", "127.0.0.1");
            assertWrites(misnamedUrl, trustElsewhere + ", 'tls_verify_hostname': false");
            assertWrites(misnamedUrl, "'tls_verify_certificate': false");
            assertWrites(misnamedUrl, TRUST + ", 'tls_verify_certificate': false");
        }
    }

    @Test
    void aKeyStoreSignsTheClientIn() throws IOException {
        try (SearchProxy front = SearchProxy.withMutualTls(search, LOOPBACK)) {
            String keyStore = TRUST + ", 'tls_keystore_path': '" + LOOPBACK.keyStore() + "', 'tls_keystore_password': ";
            assertWrites(front.url(), keyStore + "'" + SelfSignedCertificate.PASSWORD + "'");
            assertRefused(front.url(), keyStore + "'s3cret'", "cannot read tls_keystore_path", "tls_keystore_password");
            assertThatThrownBy(() -> assertWrites(front.url(), TRUST)).hasMessageContaining("cannot reach");
        }
    }

    @Test
    void optionsThatCouldNotWorkAreRefused() throws IOException {
        assertRefused("http://sync:s3cret@127.0.0.1:1", "", "Move them to username and password");
        assertRefused("ftp://127.0.0.1", "", "is not a host");
        assertRefused(search.url(), "'auth.api_key': 's3cret'", "set auth_type = api_key");
        assertRefused(search.url(), TRUST, "no host starts with https://");
        try (SearchProxy front = SearchProxy.before(search)) {
            front.onEach(request -> new SearchProxy.Response(200, "<html>"));
            assertRefused(front.url(), "", "not as Elasticsearch or OpenSearch would");
        }
    }
}
