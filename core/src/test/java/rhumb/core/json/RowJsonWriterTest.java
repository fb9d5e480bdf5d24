package rhumb.core.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.core.event.Row;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.Vertices;
import rhumb.core.geometry.WkbWriter;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.MapType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.RowType;

class RowJsonWriterTest {
    private static CatalogTable table(DataType type) {
        return new CatalogTable("test", TableId.of("t"), List.of(Column.of("v", type)), List.of(), null);
    }

    private static Row row(DataType type, Object value) {
        return Row.insert(table(type), 0, new Object[] {value});
    }

    static Stream<Arguments> values() {
        Shape.Point point = new Shape.Point(1.5, -2);
        Shape collection = new Shape.Composite(
                GeometryKind.GEOMETRYCOLLECTION,
                List.of(
                        point,
                        new Shape.Composite(
                                GeometryKind.MULTIPOLYGON,
                                List.of(new Shape.Polygon(List.of(Vertices.of(0, 0, 1, 0, 0, 0)))))));
        return Stream.of(
                arguments(BasicType.STRING, "a\"\n😀", "'a\\'\\n😀'"),
                arguments(BasicType.STRING, "\uD83Dx\uDE00", "'\\uD83Dx\\uDE00'"),
                arguments(BasicType.INT, null, "null"),
                arguments(BasicType.BOOLEAN, true, "true"),
                arguments(BasicType.TINYINT, (byte) -128, "-128"),
                arguments(BasicType.BIGINT, Long.MIN_VALUE, "-9223372036854775808"),
                arguments(BasicType.FLOAT, 0.1f, "0.1"),
                arguments(BasicType.DOUBLE, Double.valueOf("2e23"), "2.0E23"),
                arguments(BasicType.DOUBLE, Double.NaN, "'NaN'"),
                arguments(new DecimalType(30, 12), new BigDecimal("1.00E-10"), "0.000000000100"),
                arguments(BasicType.BYTES, new byte[] {-1, 0}, "'/wA='"),
                arguments(BasicType.DATE, LocalDate.of(1, 2, 3), "'0001-02-03'"),
                arguments(BasicType.TIME, Duration.ofMillis(-120), "'-00:00:00.12'"),
                arguments(BasicType.TIME, Duration.ofHours(839).minusSeconds(1), "'838:59:59'"),
                arguments(BasicType.TIMESTAMP, LocalDateTime.of(1000, 1, 1, 0, 0), "'1000-01-01T00:00:00'"),
                arguments(BasicType.TIMESTAMP, LocalDateTime.of(10000, 1, 1, 0, 0), "'+10000-01-01T00:00:00'"),
                arguments(BasicType.TIMESTAMP_TZ, Instant.ofEpochSecond(-1, 1000), "'1969-12-31T23:59:59.000001Z'"),
                arguments(new ArrayType(BasicType.INT), Arrays.asList(1, null), "[1,null]"),
                arguments(new MapType(BasicType.DATE, BasicType.INT), Map.of(LocalDate.EPOCH, 1), "{'1970-01-01':1}"),
                arguments(new RowType(List.of(new RowType.Field("a", BasicType.INT))), List.of(1), "{'a':1}"),
                arguments(
                        new GeometryType(GeometryKind.POINT),
                        new Geometry(0, WkbWriter.write(point)),
                        "{'lon':1.5,'lat':-2.0}"),
                arguments(
                        BasicType.GEOGRAPHY,
                        new Geometry(4326, WkbWriter.write(collection)),
                        "{'type':'GeometryCollection','geometries':[{'type':'Point','coordinates':[1.5,-2.0]},"
                                + "{'type':'MultiPolygon','coordinates':[[[[0.0,0.0],[1.0,0.0],[0.0,0.0]]]]}]}"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("values")
    void eachTypeHasItsForm(DataType type, Object value, String expected) {
        JsonBuffer buffer = new JsonBuffer();
        RowJsonWriter.of(table(type)).write(row(type, value), buffer);
        assertThat(buffer.toString()).isEqualTo("{\"v\":" + expected.replace('\'', '"') + "}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"a\": [1,", "1 2", "{} x"})
    void embeddedJsonKeepsItsDigitsAndAFailureLeavesNothingBehind(String notJson) {
        RowJsonWriter writer = RowJsonWriter.of(table(BasicType.STRING), column -> Optional.of(JsonValues.embedded()));
        JsonBuffer buffer = new JsonBuffer();
        writer.write(row(BasicType.STRING, "{\"a\":\n [1.0, 12345678901234567890.10]}"), buffer);
        assertThatThrownBy(() -> writer.write(row(BasicType.STRING, notJson), buffer))
                .isInstanceOf(RefusedValueException.class)
                .hasMessageStartingWith("column \"v\": the text ");
        writer.write(row(BasicType.STRING, "7"), buffer);
        assertThat(buffer.toString()).isEqualTo("{\"v\":{\"a\":[1.0,12345678901234567890.10]}}{\"v\":7}");
    }
}
