package rhumb.connector.iceberg.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.iceberg.commit.SinkRun.insert;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.connector.iceberg.Fixtures;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.read.StoredTable;
import rhumb.connector.iceberg.schema.SinkOptions;
import rhumb.core.event.Row;
import rhumb.core.event.SchemaChange;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.testing.Tables;

/** Against Iceberg's own REST server code. */
class RestCatalogTest {
    private static final CatalogTable PLACES =
            Tables.table("world.places", "id* INT", "zone STRING", "site GEOGRAPHY(4326)");
    private static final Geometry SITE = Fixtures.shape(4326, "POINT(13 52.5)");

    /** The status of every answer, unless it is 0. */
    private final AtomicInteger answer = new AtomicInteger();
    /** The status that stands in for the reply to the next commit, unless it is 0. */
    private final AtomicInteger lostReply = new AtomicInteger();

    @TempDir
    Path folder;

    private Server server;
    private String uri;

    @BeforeEach
    void startServer() throws Exception {
        HadoopCatalog backing = new HadoopCatalog(
                new org.apache.hadoop.conf.Configuration(), folder.toUri().toString());
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(new ServletHolder(new Guarded(new RESTCatalogAdapter(backing))), "/*");
        server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.setHandler(context);
        server.start();
        uri = "http://127.0.0.1:" + server.getURI().getPort();
    }

    @AfterEach
    void stopServer() throws Exception {
        server.stop();
    }

    @Test
    void upsertsAndASchemaChangeCommitOnceThoughAReplyIsLost() {
        CatalogTable wider = Tables.table("world.places", "id* INT", "zone STRING", "site GEOGRAPHY(4326)", "n INT");
        try (SinkRun run = start("open-sesame")) {
            run.write(0, insert(PLACES, 1, "a", SITE), insert(PLACES, 2, "a", null))
                    .commit();
            List<PendingCommit> state = run.write(
                            1,
                            Row.delete(PLACES, 0, new Object[] {2, "a", null}),
                            new SchemaChange(PLACES, wider, 1, Map.of()),
                            Row.insert(wider, 1, new Object[] {1, "b", SITE, 7}))
                    .checkpoint();

            lostReply.set(500);
            assertThatThrownBy(() -> run.commit(state)).isInstanceOf(OutageException.class);
            run.commit(state);
        }

        Table table = Fixtures.throughHadoop(folder, "lake.europe.places");
        assertThat(Fixtures.libraryRows(table)).containsExactly(List.of(1, "b", ByteBuffer.wrap(SITE.wkb()), 7));
        assertThat(table.snapshots()).hasSize(2);
        try (IcebergCatalog catalog =
                IcebergCatalog.open(CatalogSettings.of(Fixtures.options(SinkOptions.ALL, settings("open-sesame"))))) {
            TableName name = TableName.of(catalog.listTables().get(0));
            assertThat(Fixtures.rows(StoredTable.of(catalog, name, catalog.load(name))))
                    .containsExactly(List.of(1, "b", SITE, 7));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {408, 429, 502, 504})
    void aPassingStatusIsAnOutageAndItsCommitIsAppliedOnce(int status) {
        try (SinkRun run = start("open-sesame")) {
            List<PendingCommit> state =
                    run.write(0, insert(PLACES, 1, "a", null)).checkpoint();
            answer.set(status);
            assertThatThrownBy(() -> run.commit(state))
                    .isInstanceOf(OutageException.class)
                    .hasMessageContaining("" + status);

            answer.set(0);
            // Unlike the others, a 429 says that nothing was done.
            lostReply.set(status == 429 ? 0 : status);
            try {
                run.commit(state);
            } catch (OutageException e) {
                run.commit(state);
            }
            assertThat(lostReply).hasValue(0);
        }

        Table table = Fixtures.throughHadoop(folder, "lake.europe.places");
        assertThat(Fixtures.libraryRows(table)).containsExactly(Arrays.asList(1, "a", null));
        assertThat(table.snapshots()).hasSize(1);
    }

    @Test
    void aWrongTokenIsFinalAndARefusedConnectionIsAnOutage() {
        assertThatThrownBy(() -> start("wrong-secret"))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll(uri, "Check token")
                .hasMessageNotContaining("wrong-secret");

        try (rhumb.testing.TcpProxy proxy =
                rhumb.testing.TcpProxy.to(server.getURI().getPort())) {
            proxy.refuse();
            uri = "http://127.0.0.1:" + proxy.port();
            assertThatThrownBy(() -> start("open-sesame"))
                    .isInstanceOf(OutageException.class)
                    .hasMessageContaining(uri);
        }
    }

    private SinkRun start(String token) {
        return new SinkRun(SinkRun.plan(List.of(new InputTable(PLACES, Changes.ALL)), settings(token)));
    }

    private List<String> settings(String token) {
        return List.of(
                "iceberg.catalog.config.type=rest",
                "iceberg.catalog.config.uri=" + uri,
                "iceberg.catalog.config.token=" + token,
                "iceberg.catalog.config.rest.client.max-retries=1",
                "namespace=lake.europe",
                "iceberg.table.partition-keys=zone");
    }

    private final class Guarded extends RESTCatalogServlet {
        private static final long serialVersionUID = 1;

        Guarded(RESTCatalogAdapter adapter) {
            super(adapter);
        }

        @Override
        protected void service(HttpServletRequest request, HttpServletResponse response)
                throws IOException, jakarta.servlet.ServletException {
            if (!"Bearer open-sesame".equals(request.getHeader("Authorization"))) {
                response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
                return;
            }
            if (request.getMethod().equals("POST")
                    && request.getRequestURI().endsWith("/places")
                    && lostReply.get() != 0) {
                super.service(request, new HttpServletResponseWrapper(response) {
                    @Override
                    public PrintWriter getWriter() {
                        return new PrintWriter(new StringWriter());
                    }
                });
                response.setStatus(lostReply.getAndSet(0));
            } else if (answer.get() != 0) {
                response.setStatus(answer.get());
            } else {
                super.service(request, response);
            }
        }
    }
}
