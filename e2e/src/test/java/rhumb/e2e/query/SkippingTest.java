package rhumb.e2e.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.sf.geographiclib.Geodesic;
import net.sf.geographiclib.GeodesicData;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.connector.file.sink.LocalFileSinkFactory;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.e2e.Rhumb;
import rhumb.sql.query.QueryResult;
import rhumb.sql.query.QuerySession;
import rhumb.sql.query.Skipping;
import rhumb.testing.sink.SinkDriver;
import rhumb.testing.sink.SinkJob;

/** Shapes lie in clusters, each an Iceberg file and a few Parquet row groups, and many are at the map's edges. */
class SkippingTest {
    private static final double[][] CLUSTERS = {
        {180, 0}, {-180, 60}, {174, -17}, {-174, -17}, {0, 90}, {30, -90}, {100, 84}, {-80, -84}, {0, 0}, {13, 52}
    };
    private static final int ROWS_IN_CLUSTER = 12;
    private static final int ROUNDS = 40;
    private static final int ROWS_READ = 7;

    /** The same rows, with no statistics to skip by. */
    private static final QuerySession MEMORY = new QuerySession(null, Skipping.OFF);

    @TempDir
    static Path folder;

    @BeforeAll
    static void write() {
        Random random = new Random(1);
        StringBuilder sql = new StringBuilder(
                "CREATE TABLE shapes (id INT, size DOUBLE, label STRING, born DATE, flat GEOMETRY(4326), round GEOGRAPHY(4326));");
        for (int id = 0; id < CLUSTERS.length * ROWS_IN_CLUSTER; id++) {
            int cluster = id / ROWS_IN_CLUSTER;
            String shape = random.nextInt(15) == 0
                    ? "NULL"
                    : random.nextInt(15) == 0 ? "'POINT EMPTY'" : shape(CLUSTERS[cluster], random);
            sql.append(id % ROWS_IN_CLUSTER == 0 ? "; INSERT INTO shapes VALUES " : ", ")
                    .append(
                            "(%s, %s, %s, DATEADD(DATE '2020-01-01', %s, 'DAY'), ST_GeomFromText(%s, 4326), ST_GeogFromText(%s))"
                                    .formatted(
                                            id,
                                            random.nextInt(20) == 0
                                                    ? "'NaN'::DOUBLE"
                                                    : cluster + random.nextInt(4) / 4.0,
                                            cluster == 3 || random.nextInt(20) == 0 ? "NULL" : label(cluster, random),
                                            id,
                                            shape,
                                            shape));
        }
        Rhumb.command(
                        "query",
                        sql.toString(),
                        "--warehouse",
                        folder.resolve("lake").toString())
                .assertDone();
        MEMORY.query(sql.toString());
        QueryResult all = MEMORY.query("SELECT * FROM shapes");
        CatalogTable table = new CatalogTable("test", TableId.of("shapes"), all.columns(), List.of(), null);
        Map<String, ?> options = Map.of(
                "path", folder.resolve("files"), "file_format_type", "parquet", "batch_size", 36, "row_group_size", 3);
        try (SinkDriver sink =
                SinkJob.of(new LocalFileSinkFactory(), folder.resolve("state")).start(options, table)) {
            all.rows().forEach(values -> sink.write(Row.insert(table, 0, values.toArray())));
            sink.checkpoint();
        }
    }

    @ParameterizedTest
    @CsvSource({"iceberg, flat", "iceberg, round", "parquet, flat", "parquet, round"})
    void skippingByBoxesDropsNoRow(String store, String column) {
        check(store, random -> {
            double[] near = CLUSTERS[random.nextInt(CLUSTERS.length)];
            String shape =
                    (column.equals("flat") ? "ST_GeomFromText(" : "ST_GeogFromText(") + shape(near, random) + ", 4326)";
            return switch (random.nextInt(4)) {
                case 0 ->
                    "ST_BoxesIntersect(%s, ST_MakeEnvelope(%s, %s, %s, %s, 4326))"
                            .formatted(
                                    column, Math.max(-180, near[0] - 3), Math.max(-90, near[1] - 3), near[0], near[1]);
                case 1 -> "ST_BoxesIntersect(%s, %s)".formatted(shape, column);
                default -> "ST_Intersects(%s, %s)".formatted(column, shape);
            };
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"iceberg", "parquet"})
    void skippingByOrdinaryConditionsDropsNoRow(String store) {
        check(store, random -> switch (random.nextInt(4)) {
            case 0 -> "%s AND %s".formatted(condition(random), condition(random));
            case 1 -> "NOT (%s OR %s)".formatted(condition(random), condition(random));
            case 2 ->
                "%s OR ST_Intersects(round, ST_GeogFromText(%s))"
                        .formatted(condition(random), shape(CLUSTERS[0], random));
            default -> condition(random);
        });
    }

    @Test
    void explainAnalyzeCountsWhatWasSkippedUnlessSkippingIsOff() throws IOException {
        String sql = "EXPLAIN ANALYZE SELECT label FROM " + source("parquet") + " WHERE id = 50";
        JsonNode counts = new ObjectMapper()
                .readTree(Rhumb.command("query", sql, "--format", "json")
                        .assertDone()
                        .out());
        assertThat(counts.get("columns").asText()).isEqualTo("id, label");
        assertThat(counts.get("files").asInt()).isEqualTo(4);
        assertThat(counts.get("row_groups").asInt()
                        - counts.get("row_groups_skipped").asInt())
                .isOne();
        assertThat(counts.get("rows_read").asInt()).isEqualTo(3);
        assertThat(counts.get("result_rows").asInt()).isOne();
        assertThat(Rhumb.command("query", sql, "--format", "json", "--no-skipping")
                        .assertDone()
                        .out())
                .contains("\"files_skipped\":0", "\"row_groups_skipped\":0,\"rows_read\":120,\"result_rows\":1");
    }

    private static void check(String store, Function<Random, String> conditions) {
        Random random = new Random(2);
        int found = 0;
        int skipped = 0;
        try (QuerySession skipping = new QuerySession(folder.resolve("lake"), Skipping.ON)) {
            for (int round = 0; round < ROUNDS; round++) {
                String sql = "SELECT id FROM " + source(store) + " WHERE " + conditions.apply(random) + " ORDER BY id";
                QueryResult all = MEMORY.query(sql.replace(source(store), "shapes"));
                assertThat(skipping.query(sql).rows()).as(sql).isEqualTo(all.rows());
                found += all.rows().isEmpty() ? 0 : 1;
                if (round % 4 == 0) {
                    Object rowsRead = skipping.query("EXPLAIN ANALYZE " + sql)
                            .rows()
                            .get(0)
                            .get(ROWS_READ);
                    skipped += ((Long) rowsRead).intValue() < CLUSTERS.length * ROWS_IN_CLUSTER ? 1 : 0;
                }
            }
        }
        assertThat(found).as("queries that found rows").isGreaterThan(ROUNDS / 3);
        assertThat(skipped).as("explained queries that skipped rows").isGreaterThan(ROUNDS / 20);
    }

    private static String source(String store) {
        return store.equals("iceberg") ? "shapes" : "'" + folder.resolve("files") + "'";
    }

    private static String condition(Random random) {
        String operator = List.of(" = ", " <> ", " < ", " <= ", " > ", " >= ").get(random.nextInt(6));
        int id = random.nextInt(CLUSTERS.length * ROWS_IN_CLUSTER);
        return switch (random.nextInt(8)) {
            case 0 -> id / 2.0 + operator + "id";
            case 1 -> "size" + operator + (random.nextInt(5) == 0 ? "'NaN'::DOUBLE" : random.nextInt(40) / 4.0);
            case 2 -> "label" + operator + label(id / ROWS_IN_CLUSTER, random);
            case 3 -> "born" + operator + "'" + LocalDate.of(2020, 1, 1).plusDays(id) + "'";
            case 4 -> "id BETWEEN %s AND %s".formatted(id, id + 9);
            case 5 -> "id IN (%s, %s)".formatted(id, random.nextInt(200));
            case 6 -> random.nextBoolean() ? "label IS NULL" : "round IS NULL";
            default -> "size > 20";
        };
    }

    /** The last two endings sort one way in UTF-16 and the other way by code point. */
    private static String label(int cluster, Random random) {
        return "'" + cluster + List.of("", "a", "\uFF21", "\uD83C\uDF0D").get(random.nextInt(4)) + "'";
    }

    private static String shape(double[] near, Random random) {
        GeodesicData centre = Geodesic.WGS84.Direct(near[1], near[0], random.nextDouble(360), random.nextDouble(4e5));
        double turn = random.nextDouble(360);
        double radius = random.nextDouble(1e4, 9e5);
        List<String> corners = IntStream.range(0, 4)
                .mapToObj(i -> Geodesic.WGS84.Direct(centre.lat2, centre.lon2, turn + i % 3 * 120, radius))
                .map(corner -> corner.lon2 + " " + corner.lat2)
                .toList();
        // The cluster's own centre, under its other longitude where it has one.
        double alias =
                Math.abs(near[1]) == 90 ? random.nextInt(-180, 180) : Math.abs(near[0]) == 180 ? -near[0] : near[0];
        return "'"
                + switch (random.nextInt(6)) {
                    case 0 -> "POINT (" + (random.nextBoolean() ? alias : near[0]) + " " + near[1] + ")";
                    case 1 -> "MULTIPOINT (" + corners.get(0) + ", " + corners.get(1) + ")";
                    case 2, 3 -> "LINESTRING (" + corners.get(0) + ", " + corners.get(1) + ")";
                    default -> "POLYGON ((" + String.join(", ", corners) + "))";
                }
                + "'";
    }
}
