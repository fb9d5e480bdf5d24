package rhumb.connector.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.connector.iceberg.Fixtures.rows;
import static rhumb.connector.iceberg.Fixtures.shape;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Boxes;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.TableId;
import rhumb.spi.scan.Condition;
import rhumb.spi.scan.Condition.Operator;
import rhumb.spi.scan.Scan;
import rhumb.spi.scan.ScannableTable;
import rhumb.spi.scan.Warehouse;
import rhumb.testing.Tables;

class SkippingTest {
    private static final TableId PLACES = TableId.of("places");
    private static final List<String> COLUMNS = List.of("id", "score", "flat", "round");
    private static final double[] SCORES = {Double.NaN, -0.0, 0.0, -1, 1, 2};

    @TempDir
    static Path folder;

    private static ScannableTable table;
    private static List<List<Object>> all;

    /** Each file lies in one region, some at the antimeridian or a pole, and each row group in a part of it. */
    @BeforeAll
    static void write() {
        Warehouse warehouse = new IcebergWarehouseFactory().open(folder);
        warehouse.create(
                Tables.table("places", "id INT", "score DOUBLE", "flat GEOMETRY(4326)", "round GEOGRAPHY(4326)"),
                Collections.emptyIterator());
        Fixtures.throughHadoop(folder, "default.places")
                .updateProperties()
                .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "1")
                .set(TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, "20")
                .commit();
        Random random = new Random(6);
        double[][] regions = {{170, 0}, {165, 70}, {0, 82}, {100, -82}, {-60, 40}, {10, -20}, {-120, -50}, {60, 20}};
        for (int file = 0; file < regions.length; file++) {
            List<Object[]> rows = new ArrayList<>();
            for (int i = 0; i < 60; i++) {
                Geometry shape = randomShape(random, regions[file][0] + i / 3.0, regions[file][1]);
                rows.add(new Object[] {
                    file * 60 + i, random.nextInt(9) == 0 ? null : SCORES[(file + random.nextInt(2)) % 6], shape, shape
                });
            }
            if (file == 2) {
                rows.get(7)[3] = shape(4326, "POLYGON((0 85, 120 85, -120 85, 0 85))");
            } else if (file == 7) {
                rows.get(7)[2] =
                        shape(4326, "POLYGON((60 20, 61 20, 61 21, 60 20), (-10 -70, 30 -70, 30 -40, -10 -70))");
            }
            warehouse.append(PLACES, rows.iterator());
        }
        table = warehouse.findTable(PLACES).orElseThrow();
        all = rows(table);
    }

    @Test
    void skippingDropsNoMatchingRow() {
        Random random = new Random(7);
        int matched = 0;
        int skipped = 0;
        for (int trial = 0; trial < 80; trial++) {
            Condition condition = trial % 5 == 0
                    ? new Condition.AnyOf(List.of(
                            List.of(randomCondition(random), randomCondition(random)),
                            List.of(randomCondition(random))))
                    : randomCondition(random);
            List<List<Object>> read = rows(table.scan(COLUMNS, List.of(condition)));
            List<List<Object>> expected =
                    all.stream().filter(row -> meets(row, condition)).toList();

            assertThat(read.stream().filter(row -> meets(row, condition)))
                    .as("%s", condition)
                    .isEqualTo(expected);
            matched += expected.isEmpty() ? 0 : 1;
            skipped += read.size() < all.size() ? 1 : 0;
        }
        assertThat(matched).isGreaterThan(30);
        assertThat(skipped).isGreaterThan(40);
    }

    @Test
    void whatIsSkippedIsCounted() {
        Scan.Counts byId = counts(new Condition.Comparison("id", Operator.EQUAL, 70));
        assertThat(byId).isEqualTo(new Scan.Counts(8, 1, 3, 1));
        assertThat(counts(new Condition.BoxIntersects("round", new Box(179, -1, -179, 1)))
                        .filesRead())
                .isEqualTo(1);
        // The file whose hole lies outside its shell has no box.
        assertThat(counts(new Condition.BoxIntersects("flat", new Box(9, -22, 11, -18))))
                .isEqualTo(new Scan.Counts(8, 2, 6, 4));
    }

    private static Scan.Counts counts(Condition condition) {
        Scan scan = table.scan(List.of("score"), List.of(condition));
        rows(scan);
        return scan.counts();
    }

    private static Geometry randomShape(Random random, double x, double y) {
        String from = wrap(x) + " " + (y + random.nextDouble());
        String to = wrap(x + 3 * random.nextDouble()) + " " + (y + 7 * random.nextDouble() * Math.signum(y));
        return switch (random.nextInt(8)) {
            case 0 -> null;
            case 1 -> shape(4326, "POINT EMPTY");
            case 2, 3, 4 -> shape(4326, "POINT(" + from + ")");
            default -> shape(4326, "LINESTRING(" + from + ", " + to + ")");
        };
    }

    private static double wrap(double longitude) {
        return longitude > 180 ? longitude - 360 : longitude;
    }

    private static Condition randomCondition(Random random) {
        Operator operator = List.of(Operator.values()).get(random.nextInt(6));
        double x = random.nextDouble(-180, 180);
        double y = random.nextDouble(-90, 80);
        double top = Math.min(90, y + random.nextDouble(50));
        return switch (random.nextInt(8)) {
            case 0 -> new Condition.Comparison("id", operator, random.nextInt(480));
            case 1, 2 -> new Condition.Comparison("score", operator, SCORES[random.nextInt(6)]);
            case 3 -> random.nextBoolean() ? new Condition.IsNull("round") : new Condition.IsNotNull("flat");
            case 4, 5 -> new Condition.BoxIntersects("flat", new Box(x, y, x + random.nextDouble(90), top));
            default -> new Condition.BoxIntersects("round", new Box(x, y, wrap(x + random.nextDouble(90)), top));
        };
    }

    private static boolean meets(List<Object> row, Condition condition) {
        if (condition instanceof Condition.AnyOf any) {
            return any.alternatives().stream().anyMatch(each -> each.stream().allMatch(part -> meets(row, part)));
        } else if (condition instanceof Condition.BoxIntersects wanted) {
            Geometry shape = (Geometry) row.get(COLUMNS.indexOf(wanted.column()));
            Box box =
                    shape == null ? null : wanted.column().equals("flat") ? Boxes.planar(shape) : Boxes.geodesic(shape);
            return box != null && box.intersects(wanted.box());
        } else if (condition instanceof Condition.Comparison comparison) {
            Number value = (Number) row.get(COLUMNS.indexOf(comparison.column()));
            int order = value == null
                    ? 0
                    : Double.compare(value.doubleValue() + 0.0, ((Number) comparison.value()).doubleValue() + 0.0);
            return value != null
                    && switch (comparison.operator()) {
                        case EQUAL -> order == 0;
                        case NOT_EQUAL -> order != 0;
                        case LESS -> order < 0;
                        case LESS_OR_EQUAL -> order <= 0;
                        case GREATER -> order > 0;
                        case GREATER_OR_EQUAL -> order >= 0;
                    };
        }
        return condition instanceof Condition.IsNull ? row.get(3) == null : row.get(2) != null;
    }
}
