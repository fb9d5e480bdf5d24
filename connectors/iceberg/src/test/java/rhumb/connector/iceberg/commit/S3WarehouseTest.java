package rhumb.connector.iceberg.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.iceberg.commit.SinkRun.insert;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.connector.iceberg.Fixtures;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.read.StoredTable;
import rhumb.connector.iceberg.schema.SinkOptions;
import rhumb.core.event.Row;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.testing.S3Server;
import rhumb.testing.Tables;
import rhumb.testing.TcpProxy;

/** Iceberg's own REST server code, with the tables' files in an S3 store. */
@Tag("server")
class S3WarehouseTest {
    private static final CatalogTable PLACES =
            Tables.table("world.places", "id* INT", "zone STRING", "site GEOGRAPHY(4326)");
    private static final Geometry SITE = Fixtures.shape(4326, "POINT(13 52.5)");

    @TempDir
    static Path folder;

    private static S3Server store;
    private static JdbcCatalog backing;
    private static Server server;

    @BeforeAll
    static void startServers() throws Exception {
        System.setProperty("aws.disableEc2Metadata", "true");
        store = S3Server.start();
        Map<String, String> properties = storage(store.port(), S3Server.SECRET_KEY);
        try (S3FileIO files = new S3FileIO()) {
            files.initialize(properties);
            files.client().createBucket(request -> request.bucket("lake"));
        }
        properties.putAll(
                Map.of("warehouse", "s3://lake/tables", "uri", "jdbc:sqlite:" + folder.resolve("catalog.db")));
        backing = new JdbcCatalog();
        backing.initialize("backing", properties);
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(backing))), "/*");
        server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.setHandler(context);
        server.start();
    }

    @AfterAll
    static void stopServers() throws Exception {
        server.stop();
        backing.close();
        store.close();
    }

    @Test
    void upsertsLandInTheBucketOnceAndAreReadBack() {
        List<String> settings = settings("whole", store.port(), S3Server.SECRET_KEY);
        try (SinkRun run = start(settings)) {
            run.write(0, insert(PLACES, 1, "a", null), insert(PLACES, 2, "a", null))
                    .commit();
            List<PendingCommit> state = run.write(
                            1, Row.delete(PLACES, 0, new Object[] {2, "a", null}), insert(PLACES, 1, "b", SITE))
                    .checkpoint();
            run.commit(state);
            run.commit(state);
        }
        var table = backing.loadTable(TableIdentifier.of("whole", "places"));
        assertThat(table.location()).startsWith("s3://lake/");
        assertThat(Fixtures.libraryRows(table)).containsExactly(List.of(1, "b", ByteBuffer.wrap(SITE.wkb())));
        try (IcebergCatalog catalog =
                IcebergCatalog.open(CatalogSettings.of(Fixtures.options(SinkOptions.ALL, settings)))) {
            TableName name = TableName.of(TableId.of("whole", "places"));
            assertThat(Fixtures.rows(StoredTable.of(catalog, name, catalog.load(name))))
                    .containsExactly(List.of(1, "b", SITE));
        }
    }

    @Test
    void upkeepLeavesInTheBucketOnlyWhatTheTableNeeds() {
        List<String> settings = new ArrayList<>(settings("kept", store.port(), S3Server.SECRET_KEY));
        settings.add("iceberg.table.write-props.rhumb.history.max-snapshots=1");
        try (SinkRun killed = start(settings)) {
            for (int id = 0; id < 3; id++) {
                killed.write(0, insert(PLACES, id, "a", SITE), insert(PLACES, 9, "z" + id, null))
                        .commit();
            }
            killed.write(0, insert(PLACES, 5, "lost", null)).checkpoint();
        }
        try (SinkRun later = start(settings)) {
            SinkRun.withoutWarnings(() -> later.committer.keepUp(
                    Instant.now().plus(Duration.ofDays(2)).toEpochMilli()));
        }
        var table = backing.loadTable(TableIdentifier.of("kept", "places"));
        assertThat(Fixtures.libraryRows(table)).hasSize(4).contains(Arrays.asList(9, "z2", null));
        assertThat(((S3FileIO) table.io()).listPrefix(table.location() + "/data/"))
                .hasSize(1);
    }

    @Test
    void aWrongKeyIsFinalAndNotShown() {
        assertThatThrownBy(() -> writeOneRow(settings("locked", store.port(), "wrong-secret")))
                .isInstanceOf(JobException.class)
                .hasMessageContaining("s3.secret-access-key")
                .hasMessageNotContaining("wrong-secret");
    }

    @Test
    void aStoreThatIsAwayIsAnOutage() {
        try (TcpProxy proxy = TcpProxy.to(store.port())) {
            proxy.refuse();
            assertThatThrownBy(() -> writeOneRow(settings("away", proxy.port(), S3Server.SECRET_KEY)))
                    .isInstanceOf(OutageException.class);
        }
    }

    /** The test's store vends no credentials, so a stand-in gives S3's answer to ones that have expired. */
    @Test
    void expiredCredentialsAreAnOutage() throws IOException {
        byte[] answer = "<Error><Code>ExpiredToken</Code><Message>The provided token has expired.</Message></Error>"
                .getBytes(UTF_8);
        HttpServer expired = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        expired.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(400, -1);
            } else {
                exchange.sendResponseHeaders(400, answer.length);
                exchange.getResponseBody().write(answer);
            }
            exchange.close();
        });
        expired.start();
        try {
            assertThatThrownBy(() ->
                            writeOneRow(settings("late", expired.getAddress().getPort(), S3Server.SECRET_KEY)))
                    .isInstanceOf(OutageException.class);
        } finally {
            expired.stop(0);
        }
    }

    private static void writeOneRow(List<String> settings) {
        try (SinkRun run = start(settings)) {
            run.write(0, insert(PLACES, 1, "a", SITE)).commit();
        }
    }

    private static SinkRun start(List<String> settings) {
        return new SinkRun(SinkRun.plan(List.of(new InputTable(PLACES, Changes.ALL)), settings));
    }

    private static List<String> settings(String namespace, int port, String secret) {
        Map<String, String> config = storage(port, secret);
        config.remove("io-impl");
        config.put("uri", "http://127.0.0.1:" + server.getURI().getPort());
        return Stream.concat(
                        Stream.of("namespace=" + namespace),
                        config.entrySet().stream().map(entry -> "iceberg.catalog.config." + entry))
                .toList();
    }

    /** With the address, the region and the keys given, the SDK asks no other host for them. */
    private static Map<String, String> storage(int port, String secret) {
        return new HashMap<>(Map.of(
                "io-impl",
                S3FileIO.class.getName(),
                "s3.endpoint",
                "http://127.0.0.1:" + port,
                "s3.path-style-access",
                "true",
                "s3.access-key-id",
                S3Server.ACCESS_KEY,
                "s3.secret-access-key",
                secret,
                "client.region",
                "us-east-1",
                "s3.retry.num-retries",
                "1"));
    }
}
