package rhumb.benchmarks;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;

/** Rows shaped like the places workload, ready in memory so that making them costs neither contestant anything. */
public final class MadePlaces {
    public static final long SRID = 4326;
    private static final int DISTINCT = 1 << 12;

    /** A row, less its id. */
    public record Place(
            String name,
            String category,
            BigDecimal rating,
            Integer visits,
            LocalDateTime updated,
            String tags,
            Geometry location) {}

    private final Place[] places = new Place[DISTINCT];

    public MadePlaces() {
        Random random = new Random(1);
        List<String> categories = List.of("cafe", "restaurant", "museum", "park", "hotel", "shop");
        Arrays.setAll(
                places,
                unused -> new Place(
                        "Harbour Market " + Long.toHexString(random.nextLong() >>> 16),
                        categories.get(random.nextInt(categories.size())),
                        BigDecimal.valueOf(random.nextInt(501), 2),
                        random.nextInt(100_000),
                        LocalDateTime.ofEpochSecond(
                                1_704_067_200 + random.nextInt(31_536_000),
                                1000 * random.nextInt(1_000_000),
                                ZoneOffset.UTC),
                        "{\"wifi\": " + random.nextBoolean() + ", \"price\": " + random.nextInt(4)
                                + ", \"labels\": [\"t" + random.nextInt(50) + "\"]}",
                        point(random.nextDouble(-179, 179), random.nextDouble(-85, 85))));
    }

    static CatalogTable table(List<String> key) {
        return new CatalogTable(
                "MadePlaces",
                TableId.of("bench", "places"),
                List.of(
                        Column.of("id", BasicType.BIGINT).notNull(),
                        Column.of("name", BasicType.STRING),
                        Column.of("category", BasicType.STRING),
                        Column.of("rating", new DecimalType(3, 2)),
                        Column.of("visits", BasicType.INT),
                        Column.of("updated", BasicType.TIMESTAMP),
                        Column.of("tags", BasicType.STRING),
                        Column.of("location", new GeometryType(GeometryKind.POINT))
                                .withOption(Column.SRID, SRID)),
                key.isEmpty() ? List.of() : List.of(Key.primary(key)),
                null);
    }

    public Place get(long id) {
        return places[(int) (id % DISTINCT)];
    }

    /** The id that the row of this number replaces. */
    public static long scattered(long number, long ids) {
        return new SplittableRandom(number).nextLong(ids);
    }

    /** A sum over the first rows that depends on every value. */
    public long checksum(long rows) {
        long sum = 0;
        for (long id = 0; id < rows; id++) {
            sum += checksum(id, get(id));
        }
        return sum;
    }

    public static long checksum(long id, Place place) {
        return (id + 1) * place.hashCode();
    }

    private static Geometry point(double x, double y) {
        ByteBuffer wkb = ByteBuffer.allocate(21).order(ByteOrder.LITTLE_ENDIAN);
        return new Geometry(
                SRID, wkb.put((byte) 1).putInt(1).putDouble(x).putDouble(y).array());
    }
}
