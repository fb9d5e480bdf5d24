package rhumb.core.geometry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.core.type.GeometryKind;

class WkbTest {
    private static final Shape.Point POINT = new Shape.Point(1, -2);
    private static final Shape.LineString LINE = new Shape.LineString(Vertices.of(0, 0, 1, 1));
    private static final Shape.Polygon POLYGON =
            new Shape.Polygon(List.of(Vertices.of(0, 0, 9, 0, 0, 9, 0, 0), Vertices.of(1, 1, 1, 2, 2, 1, 1, 1)));
    private static final List<Shape> SHAPES = List.of(
            POINT,
            LINE,
            POLYGON,
            new Shape.Composite(GeometryKind.MULTIPOINT, List.of(POINT, POINT)),
            new Shape.Composite(GeometryKind.MULTILINESTRING, List.of(LINE, LINE)),
            new Shape.Composite(GeometryKind.MULTIPOLYGON, List.of(POLYGON)),
            new Shape.Composite(
                    GeometryKind.GEOMETRYCOLLECTION,
                    List.of(POINT, new Shape.Composite(GeometryKind.GEOMETRYCOLLECTION, List.of(POLYGON)), LINE)));

    private static byte[] bigEndian(byte[] wkb) {
        ByteBuffer swapped = ByteBuffer.allocate(wkb.length);
        Wkb.walk(wkb, new Wkb.Visitor() {
            @Override
            public void enter(int typeCode, int count) {
                swapped.put((byte) 0).putInt(typeCode);
                if (typeCode > 2) {
                    swapped.putInt(count);
                }
            }

            @Override
            public void visit(Positions positions) {
                if (positions.role() != Positions.Role.POINT) {
                    swapped.putInt(positions.size());
                }
                for (int i = 0; i < positions.size(); i++) {
                    swapped.putDouble(positions.x(i)).putDouble(positions.y(i));
                }
            }
        });
        return swapped.array();
    }

    private static Shape read(String hex) {
        return WkbReader.read(HexFormat.of().parseHex(hex.replace(" ", "")));
    }

    @Test
    void eachPartHasItsOwnByteOrder() {
        String little = "01 01000000 000000000000f03f 00000000000000c0";
        String big = "00 00000001 3ff0000000000000 c000000000000000";
        assertThat(read(little)).isEqualTo(POINT);
        assertThat(read("00 00000004 00000002" + little + big))
                .isEqualTo(new Shape.Composite(GeometryKind.MULTIPOINT, List.of(POINT, POINT)));
    }

    @Test
    void everyKindRoundTripsInBothByteOrders() {
        for (Shape shape : SHAPES) {
            assertThat(WkbReader.read(WkbWriter.write(shape))).isEqualTo(shape);
            assertThat(WkbReader.read(bigEndian(WkbWriter.write(shape)))).isEqualTo(shape);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '' | it ends after 0 bytes
            02 01000000 | byte order at offset 0 is 2
            01 e9030000 | its type is 1001
            01 01000020 | is 536870913, which is PostGIS
            01 02000000 ffffffff | it ends after 9 bytes, where at least 17179869189 are needed
            01 04000000 01000000 01 02000000 00000000 | a MULTIPOINT holds a LINESTRING
            01 07000000 00000000 0000 | 2 bytes follow the GEOMETRYCOLLECTION
            """)
    void otherBytesAreRefusedWithTheReason(String hex, String reason) {
        assertThatThrownBy(() -> read(hex))
                .isInstanceOf(MalformedWkbException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void nestingAndSizeAreLimited() {
        String deepest = "01 07000000 01000000".repeat(Wkb.MAX_NESTING - 1) + "01 07000000 00000000";
        assertThat(read(deepest).kind()).isEqualTo(GeometryKind.GEOMETRYCOLLECTION);
        assertThatThrownBy(() -> read("01 07000000 01000000" + deepest)).hasMessageContaining("more than 32 deep");
        assertThatThrownBy(() -> WkbReader.read(new byte[Wkb.MAX_BYTES + 1]))
                .hasMessageContaining("the limit is 67108864");
    }

    @Test
    void mutatedBytesGiveAShapeOfTheSameSizeOrAClearError() {
        Random random = new Random(7);
        int refused = 0;
        for (int round = 0; round < 50_000; round++) {
            byte[] little = WkbWriter.write(SHAPES.get(random.nextInt(SHAPES.size())));
            byte[] wkb = random.nextBoolean() ? little : bigEndian(little);
            for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                wkb[random.nextInt(wkb.length)] = (byte) random.nextInt(random.nextBoolean() ? 8 : 256);
            }
            if (random.nextInt(4) == 0) {
                wkb = Arrays.copyOf(wkb, random.nextInt(wkb.length + 8));
            }
            try {
                assertThat(WkbWriter.write(WkbReader.read(wkb)).length).isEqualTo(wkb.length);
            } catch (MalformedWkbException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(10_000, 45_000);
    }
}
