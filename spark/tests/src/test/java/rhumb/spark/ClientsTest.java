package rhumb.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;
import rhumb.servers.Loopback;
import rhumb.testing.Await;

/** Each client of Spark 4.1, as PySpark's package ships it. */
class ClientsTest {
    private static final String POINT = "010100000000000000000008400000000000001040";
    private static final String PINS = "(SELECT ST_GeomFromWKB(X'" + POINT + "', 4326) AS g FROM range(2))";
    private static final Map<String, String> IN_PYTHON = Map.of(
            "dataframe",
            "Geometry 3857 (3.0, 4.0), 2, (3.0, 50.0, 3.0, 50.0)",
            "casts",
            "Geography 4326 (3.0, 4.0), Geography 4326 (30.0, 4.0)",
            "python_udf",
            "Geometry 3857 (3.0, 5.0)",
            "arrow_udf",
            "Geometry 3857 (3.0, 5.0)",
            "pandas_udf",
            "Geometry 0 (3.0, 4.0)",
            "show",
            "|SRID=3857;POINT (3 4)|SRID=4326;POINT (3 50)|",
            "to_pandas",
            "Geometry 3857 (30.0, 4.0), Geography 4326 (30.0, 50.0)",
            "to_arrow",
            "3857 (30.0, 4.0)",
            "error",
            "AnalysisException UNSUPPORTED_DATATYPE");

    @Test
    void classicPySparkHasDataFramesUdfsArrowAndPandas() throws IOException {
        assertThat(new ObjectMapper().convertValue(Sparks.PYSPARK.classicReport(), Object.class))
                .isEqualTo(IN_PYTHON);
    }

    @Test
    void pySparkHasThemThroughConnect() throws IOException {
        assertThat(new ObjectMapper().convertValue(Sparks.PYSPARK.connectReport(), Object.class))
                .isEqualTo(IN_PYTHON);
    }

    @Test
    void connectsJdbcDriverGetsShapes() throws Exception {
        queryThrough(
                "org.apache.spark.sql.connect.client.jdbc.SparkConnectDriver",
                "jdbc:sc://" + Loopback.HOST + ":" + Sparks.PYSPARK.connectPort(),
                List.of("connect-repl", "."),
                statement -> {
                    ResultSet rows = statement.executeQuery("SELECT g FROM " + PINS);
                    assertThat(rows.next()).isTrue();
                    assertThat(rows.getMetaData().getColumnTypeName(1)).isEqualTo("GEOMETRY(4326)");
                    assertThat(rows.getObject(1))
                            .extracting("srid", "bytes")
                            .containsExactly(4326, HexFormat.of().parseHex(POINT));
                    rows.close();
                });
    }

    @Test
    void hivesJdbcDriverGetsShapesAsTextAndTheServerKeepsTheirTypes() throws Exception {
        queryThrough(
                "org.apache.hive.jdbc.HiveDriver",
                "jdbc:hive2://" + Loopback.HOST + ":" + Sparks.PYSPARK.thriftPort(),
                List.of("."),
                statement -> {
                    statement.execute("CREATE TEMPORARY VIEW pinned AS SELECT * FROM " + PINS);
                    statement.execute("CACHE TABLE kept_pins AS SELECT g FROM pinned");
                    assertThat(
                                    firstRow(
                                            statement,
                                            "SELECT g, g::BINARY::GEOGRAPHY(4326) AS globe, NULL::GEOMETRY(0) AS none FROM kept_pins"))
                            .containsExactly(
                                    "g string SRID=4326;POINT (3 4)",
                                    "globe string SRID=4326;POINT (3 4)",
                                    "none string null");
                    assertThat(firstRow(
                                    statement, "SELECT array(g) AS a, map(1, named_struct('g', g)) AS m FROM pinned"))
                            .containsExactly(
                                    "a array [\"SRID=4326;POINT (3 4)\"]",
                                    "m map {1:{\"g\":\"SRID=4326;POINT (3 4)\"}}");
                    assertThat(firstRow(statement, """
                                    WITH d AS (SELECT DISTINCT g FROM pinned)
                                    SELECT g, typeof(g) AS t, typeof((SELECT first(g) FROM kept_pins)) AS s FROM d ORDER BY t LIMIT 1"""))
                            .containsExactly(
                                    "g string SRID=4326;POINT (3 4)",
                                    "t string geometry(4326)",
                                    "s string geometry(4326)");
                    assertThat(firstRow(statement, "EXPLAIN SELECT g FROM kept_pins")
                                    .get(0))
                            .contains("InMemoryRelation");
                    assertThat(firstRow(statement, "EXECUTE IMMEDIATE 'SELECT g FROM pinned'"))
                            .containsExactly("g string SRID=4326;POINT (3 4)");
                    assertThat(firstRow(statement, "DESCRIBE pinned")).contains("data_type string geometry(4326)");
                    // The server reads the catalog for this, and analyzes nothing.
                    assertThatThrownBy(() ->
                                    statement.getConnection().getMetaData().getColumns(null, null, "pinned", "g"))
                            .hasMessageContaining("Unrecognized type name");
                });
    }

    /** Each column's name, type and value. */
    private static List<String> firstRow(Statement statement, String query) throws SQLException {
        List<String> columns = new ArrayList<>();
        try (ResultSet rows = statement.executeQuery(query)) {
            assertThat(rows.next()).isTrue();
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                columns.add(rows.getMetaData().getColumnName(i) + " "
                        + rows.getMetaData().getColumnTypeName(i) + " " + rows.getString(i));
            }
        }
        return columns;
    }

    /** Runs a query with no spatial column in its result, and then the given checks. */
    private static void queryThrough(
            String driverClass, String url, List<String> jarFolders, ThrowingConsumer<Statement> more)
            throws Exception {
        Sparks.PYSPARK.awaitServers();
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        // Left open, as the drivers' threads load classes until the JVM ends.
        URLClassLoader jars = new URLClassLoader(jarsIn(jarFolders), ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(jars);
        try (Connection connection = connect(
                        jars.loadClass(driverClass)
                                .asSubclass(Driver.class)
                                .getConstructor()
                                .newInstance(),
                        url);
                Statement statement = connection.createStatement()) {
            ResultSet rows = statement.executeQuery("SELECT g::BINARY, ST_SRID(g), count(*), ST_Extent(g).ymax FROM "
                    + PINS + " WHERE ST_BoxesIntersect(g, ST_MakeEnvelope(0, 0, 5, 5, 4326)) GROUP BY g");
            assertThat(rows.next()).isTrue();
            assertThat(rows.getObject(1)).isEqualTo(HexFormat.of().parseHex(POINT));
            assertThat(List.of(rows.getInt(2), rows.getLong(3), rows.getDouble(4)))
                    .isEqualTo(List.of(4326, 2L, 4.0));
            assertThat(rows.next()).isFalse();
            // Connect's driver does not do this for the next query, and then fails to close.
            rows.close();

            more.accept(statement);
        } finally {
            Thread.currentThread().setContextClassLoader(own);
        }
    }

    private static Connection connect(Driver driver, String url) {
        AtomicReference<Connection> connection = new AtomicReference<>();
        Await.await("the server accepts " + url, () -> {
            connection.set(driver.connect(url, new Properties()));
            return true;
        });
        return connection.get();
    }

    private static URL[] jarsIn(List<String> folders) throws IOException {
        List<URL> jars = new ArrayList<>();
        for (String folder : folders) {
            try (Stream<Path> files = Files.list(Sparks.PYSPARK.jars().resolve(folder))) {
                for (Path jar : files.filter(Files::isRegularFile).sorted().toList()) {
                    jars.add(jar.toUri().toURL());
                }
            }
        }
        return jars.toArray(URL[]::new);
    }
}
