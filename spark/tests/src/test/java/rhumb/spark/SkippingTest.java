package rhumb.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.Vertices;
import rhumb.core.geometry.WkbWriter;
import rhumb.testing.spark.Answer;

/** Over files that Rhumb wrote, with many shapes at the antimeridian and the poles. */
class SkippingTest {
    private static final int ROWS = 800;
    private static final int ROW_GROUPS = 80;

    @BeforeAll
    static void writeShapes(@TempDir Path folder) throws IOException {
        Random random = new Random(7);
        String rows = IntStream.range(0, ROWS)
                .mapToObj(id -> {
                    String shape = id % 50 == 0 ? "null" : "\"" + shape(random) + "\"";
                    return "{ kind = INSERT, fields = [%s, %s, %s] }".formatted(id, shape, shape);
                })
                .collect(Collectors.joining("\n"));
        RhumbCommand.job(folder, """
                source { FakeSource { schema { fields { id = int, flat = "GEOMETRY(4326)", globe = "GEOGRAPHY(4326)" } }, rows = [%s] } }
                sink { LocalFile { path = "%s", file_format_type = parquet, spatial_order = flat, row_group_size = %s, batch_size = %s } }
                """.formatted(rows, folder.resolve("shapes"), ROWS / ROW_GROUPS, ROWS / 4));
        Sparks.V4_3.sql("CREATE TABLE scattered USING parquet LOCATION '%s'".formatted(folder.resolve("shapes")));
    }

    @Test
    void boxesSkipAndMatchAsTheirShapesDo() {
        String envelope = "ST_MakeEnvelope(160, -20, 180, 20, 4326)";
        String literal = "named_struct('xmin', 160, 'ymin', -20, 'xmax', 180.0, 'ymax', 20)";
        String query = "SELECT id FROM scattered WHERE ST_BoxesIntersect(%s, %s)";
        for (String column : List.of("flat", "globe")) {
            String box = "ST_Box2D(" + column + ")";
            Answer shapes = Sparks.V4_3.sql(query.formatted(column, envelope));
            assertThat(shapes.rows()).isNotEmpty();
            assertThat(shapes.rowGroupsSkipped()).isPositive();
            for (String boxes : List.of(
                    query.formatted(box, "ST_Box2D(" + envelope + ")"),
                    query.formatted(literal, box),
                    query.formatted(column, literal))) {
                Answer answer = Sparks.V4_3.sql(boxes);
                assertThat(answer.rows()).as(boxes).containsExactlyInAnyOrderElementsOf(shapes.rows());
                assertThat(answer.rowGroupsSkipped()).as(boxes).isEqualTo(shapes.rowGroupsSkipped());
            }
        }
    }

    @Test
    void skippingNeverDropsAMatchingRow() {
        Random random = new Random(11);
        List<String> conditions = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            conditions.add("ST_BoxesIntersect(flat, %s)".formatted(envelope(random)));
            conditions.add("ST_BoxesIntersect(%s, globe)".formatted(envelope(random)));
            conditions.add("ST_BoxesIntersect(globe, X'%s'::GEOGRAPHY(4326))".formatted(shape(random)));
        }
        conditions.add("ST_BoxesIntersect(globe, ST_MakeEnvelope(-180, -60, -180, 60, 4326))");
        conditions.add("ST_BoxesIntersect(flat, X'%s'::GEOGRAPHY(4326))"
                .formatted(hex(new Shape.LineString(Vertices.of(175, -30, -175, 30)))));
        conditions.add("(%s OR %s)".formatted(conditions.get(0), conditions.get(1)));
        conditions.add("(%s OR id < 9)".formatted(conditions.get(3)));
        conditions.add("(%s AND id > 400)".formatted(conditions.get(4)));
        conditions.add("NOT " + conditions.get(6));

        Answer filtered = Sparks.V4_3.sql(IntStream.range(0, conditions.size())
                .mapToObj(i -> "SELECT id, %s FROM scattered WHERE %s".formatted(i, conditions.get(i)))
                .collect(Collectors.joining(" UNION ALL ")));
        Answer whole = Sparks.V4_3.sql("SELECT id, pos FROM (SELECT id, posexplode(array(%s)) FROM scattered) WHERE col"
                .formatted(String.join(", ", conditions)));

        assertThat(whole.rowGroupsSkipped()).isZero();
        assertThat(filtered.rows()).hasSizeGreaterThan(ROWS).containsExactlyInAnyOrderElementsOf(whole.rows());
        assertThat(filtered.rowGroupsSkipped()).isGreaterThan(filtered.rowGroupsRead());
    }

    @Test
    void aSmallBoxReadsFewRowGroupsWithEitherReaderUnlessSkippingIsOff() {
        String query =
                "SELECT id, _metadata.row_index FROM scattered WHERE ST_BoxesIntersect(globe, ST_MakeEnvelope(160, -20, 175, 20, 4326))";
        Answer skipping = Sparks.V4_3.sql(query);
        Answer rowByRow = withSetting("spark.sql.parquet.enableVectorizedReader = false", query);
        Answer inBatches = withSetting("spark.sql.codegen.wholeStage = true", query);
        Answer off = withSetting("spark.rhumb.skipByBox = false", query);

        assertThat(off.rows()).isNotEmpty();
        assertThat(off.rowGroupsSkipped()).isZero();
        assertThat(List.of(skipping, rowByRow, inBatches)).allSatisfy(answer -> {
            assertThat(answer.rows()).containsExactlyInAnyOrderElementsOf(off.rows());
            assertThat(answer.rowGroupsRead()).isBetween(1L, ROW_GROUPS / 4L);
            assertThat(answer.rowGroupsRead() + answer.rowGroupsSkipped()).isEqualTo(ROW_GROUPS);
        });
    }

    @Test
    void theScanItselfGivesOnlyTheRowsOfThoseRowGroups() {
        Answer answer = Sparks.V4_3.sql(
                "SELECT id FROM scattered WHERE ST_BoxesIntersect(flat, ST_MakeEnvelope(160, -20, 175, 20, 4326))");

        assertThat(answer.rowsScanned())
                .isEqualTo(answer.rowGroupsRead() * (ROWS / ROW_GROUPS))
                .isBetween(1L, ROWS / 2L);
    }

    @Test
    void anotherWritersBoxAlongGreatCirclesLosesNoRow(@TempDir Path folder) throws IOException {
        RhumbCommand.job(folder, """
                source { FakeSource { schema { fields { id = int, globe = "GEOGRAPHY(4326)" } }, rows = [{ fields = [1, "LINESTRING(-60 45, 60 45)"] }] } }
                sink { LocalFile { path = "%s", file_format_type = parquet } }
                """.formatted(folder.resolve("own")));
        double topOfGreatCircle = Math.toDegrees(Math.atan(2));
        Path foreign = withTop(folder.resolve("own"), topOfGreatCircle, folder.resolve("foreign.parquet"));
        String query =
                "SELECT id FROM parquet.`%s` WHERE ST_BoxesIntersect(globe, ST_MakeEnvelope(-1, %s, 1, 80, 4326))";

        assertThat(Sparks.V4_3
                        .sql(query.formatted(foreign, topOfGreatCircle + 0.001))
                        .rows())
                .containsExactly("1");
        assertThat(Sparks.V4_3.sql(query.formatted(foreign, 70)).rowGroupsSkipped())
                .isEqualTo(1);
    }

    /** Copies the folder's one file, without Rhumb's properties and with another top to its box. */
    private static Path withTop(Path folder, double top, Path copy) throws IOException {
        byte[] file;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.parquet")) {
            file = Files.readAllBytes(files.iterator().next());
        }
        int length = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
        int start = file.length - 8 - length;
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(file, start, length));
        footer.unsetKey_value_metadata();
        footer.row_groups
                .get(0)
                .columns
                .get(1)
                .meta_data
                .geospatial_statistics
                .bbox
                .setYmax(top);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(file, 0, start);
        Util.writeFileMetaData(footer, out);
        out.write(ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(out.size() - start)
                .put(file, 0, 4)
                .array());
        return Files.write(copy, out.toByteArray());
    }

    private static Answer withSetting(String setting, String query) {
        synchronized (Sparks.V4_3) {
            String before = Sparks.V4_3
                    .sql("SET " + setting.replaceAll(" =.*", ""))
                    .rows()
                    .get(0)
                    .replace("<undefined>", "true");
            Sparks.V4_3.sql("SET " + setting);
            try {
                return Sparks.V4_3.sql(query);
            } finally {
                Sparks.V4_3.sql("SET " + before.replace('|', '='));
            }
        }
    }

    private static String shape(Random random) {
        double x = near(random, 180);
        double y = near(random, 90);
        double nextX = Math.IEEEremainder(x + random.nextDouble(-25, 25), 360);
        double nextY = Math.max(-90, Math.min(90, y + random.nextDouble(-3, 3)));
        return hex(
                random.nextBoolean() ? new Shape.Point(x, y) : new Shape.LineString(Vertices.of(x, y, nextX, nextY)));
    }

    private static String envelope(Random random) {
        double x = near(random, 180);
        double y = near(random, 90);
        return "ST_MakeEnvelope(%s, %s, %s, %s, 4326)"
                .formatted(Math.max(-180, x - 9), Math.max(-90, y - 9), Math.min(180, x + 9), Math.min(90, y + 9));
    }

    /** Within the limit, often close to it, and at times on it. */
    private static double near(Random random, double limit) {
        double distance = switch (random.nextInt(10)) {
            case 0 -> 0;
            case 1, 2, 3 -> random.nextDouble(10);
            default -> random.nextDouble(limit);
        };
        return (limit - distance) * (random.nextBoolean() ? 1 : -1);
    }

    private static String hex(Shape shape) {
        return HexFormat.of().formatHex(WkbWriter.write(shape));
    }
}
