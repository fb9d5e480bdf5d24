package rhumb.connector.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.WellKnownText;
import rhumb.core.geometry.WkbWriter;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.Edges;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.MapType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.RowType;
import rhumb.spi.error.JobException;

class FormatsTest {
    private static final GeometryType SHAPE = new GeometryType(GeometryKind.GEOMETRY);
    private static final byte[] POINT = WkbWriter.write(new Shape.Point(1, 2));
    private static final CatalogTable PAIR =
            table(Column.of("id", BasicType.INT).notNull(), Column.of("name", BasicType.STRING));
    private static final CatalogTable WIDE = table(
            Column.of("text", BasicType.STRING),
            Column.of("flag", BasicType.BOOLEAN),
            Column.of("tiny", BasicType.TINYINT),
            Column.of("ratio", BasicType.FLOAT),
            Column.of("price", new DecimalType(10, 2)),
            Column.of("raw", BasicType.BYTES),
            Column.of("day", BasicType.DATE),
            Column.of("span", BasicType.TIME),
            Column.of("clock", BasicType.TIMESTAMP),
            Column.of("moment", BasicType.TIMESTAMP_TZ),
            Column.of("point", new GeometryType(GeometryKind.POINT)),
            Column.of("far", SHAPE),
            Column.of("flat", SHAPE),
            Column.of("days", new ArrayType(BasicType.DATE)),
            Column.of("prices", new MapType(BasicType.INT, new DecimalType(4, 1))),
            Column.of(
                    "pair",
                    new RowType(List.of(
                            new RowType.Field("a", BasicType.BIGINT), new RowType.Field("b", BasicType.TIMESTAMP)))));
    private static final LocalDateTime CLOCK = LocalDateTime.parse("1969-12-31T23:59:59.000001");
    private static final Row FULL = Row.insert(WIDE, 0, new Object[] {
        "",
        true,
        (byte) -1,
        0.1f,
        new BigDecimal("-1234.00"),
        new byte[0],
        CLOCK.toLocalDate(),
        Duration.parse("-PT0.000001S"),
        CLOCK,
        Instant.EPOCH,
        new Geometry(4326, POINT),
        new Geometry(Geometry.MAX_SRID, POINT),
        new Geometry(0, POINT),
        Arrays.asList(CLOCK.toLocalDate(), null),
        Map.of(1, new BigDecimal("0.5")),
        List.of(7L, CLOCK)
    });

    static List<Encoding> encodings() {
        return List.of(
                new Encoding(Format.JSON, ",", false),
                new Encoding(Format.TEXT, "||", false),
                new Encoding(Format.DEBEZIUM_JSON, ",", false),
                new Encoding(Format.DEBEZIUM_JSON, ",", true));
    }

    @ParameterizedTest
    @MethodSource("encodings")
    void everyTypeAndNullReadsBackAsItWasWrittenAlsoAfterAByteOrderMark(Encoding encoding) {
        Decoder decoder = encoding.decoder(WIDE);
        for (Row row : List.of(FULL, Row.insert(WIDE, 0, new Object[FULL.size()]))) {
            byte[] value = encoding.values(WIDE).encode(row);
            assertThat(decoder.decode(value)).isEqualTo(row);
            assertThat(decoder.decode(("\uFEFF" + new String(value, UTF_8)).getBytes(UTF_8)))
                    .isEqualTo(row);
        }
    }

    @Test
    void shapesInsideOtherValuesAreDeclaredInTheEnvelopeAndOutlastKafkaConnect() {
        GeometryType point = new GeometryType(GeometryKind.POINT);
        CatalogTable table = table(
                Column.of(
                        "stock",
                        new ArrayType(new RowType(List.of(
                                new RowType.Field("site", point),
                                new RowType.Field("area", SHAPE),
                                new RowType.Field("route", BasicType.GEOGRAPHY))))),
                Column.of("sites", new MapType(BasicType.STRING, point)));
        Geometry site = new Geometry(4326, POINT);
        Row row = Row.insert(table, 0, new Object[] {
            Arrays.asList(List.of(site, new Geometry(0, POINT), site), Arrays.asList(null, null, null), null),
            Map.of("home", site)
        });
        Encoding encoding = new Encoding(Format.DEBEZIUM_JSON, ",", true);
        try (JsonConverter connect = new JsonConverter()) {
            connect.configure(Map.of(), false);
            SchemaAndValue read =
                    connect.toConnectData("t", encoding.values(table).encode(row));
            Struct first = ((Struct) read.value())
                    .getStruct("after")
                    .<Struct>getArray("stock")
                    .get(0);

            assertThat(first.schema().fields())
                    .map(field -> field.schema().name().replace("io.debezium.data.geometry.", ""))
                    .containsExactly("Point", "Geometry", "Geography");
            assertThat(first.getStruct("site").get("y")).isEqualTo(2.0);
            assertThat(first.getStruct("route").get("srid")).isEqualTo(4326);
            assertThat(first.getStruct("area").getBytes("wkb")).isEqualTo(POINT);
            assertThat(encoding.decoder(table).decode(connect.fromConnectData("t", read.schema(), read.value())))
                    .isEqualTo(row);
        }
    }

    @Test
    void kafkaConnectReadsTheEnvelopes() {
        Encoding encoding = new Encoding(Format.DEBEZIUM_JSON, ",", true);
        try (JsonConverter connect = new JsonConverter()) {
            connect.configure(Map.of(), false);
            Struct after = ((Struct)
                            connect.toConnectData("t", encoding.values(WIDE).encode(FULL))
                                    .value())
                    .getStruct("after");
            Struct key = (Struct) connect.toConnectData(
                            "t", encoding.keys(WIDE, List.of("price")).encode(FULL))
                    .value();

            assertThat(key.get("price")).isEqualTo(after.get("price")).isEqualTo(new BigDecimal("-1234.00"));
            Struct truncation = (Struct)
                    connect.toConnectData("t", encoding.truncation(WIDE, false)).value();
            assertThat(truncation.get("op")).isEqualTo("t");
            assertThat(((Struct) connect.toConnectData("t", encoding.truncationKey(WIDE))
                                    .value())
                            .get("__truncated"))
                    .isEqualTo("t");
            assertThat(after.get("clock")).isEqualTo(-999_999L);
            assertThat(after.getStruct("far").get("srid")).isEqualTo(-1);
            assertThat(after.getStruct("point").get("y")).isEqualTo(2.0);
            assertThat(after.get("prices")).isEqualTo(Map.of("1", new BigDecimal("0.5")));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            JSON          | ''                         | it is empty, which is not JSON
            JSON          | {"id": 1                   | it is not JSON: it ends too early
            JSON          | {"id": NaN}                | it is not JSON: Non-standard token 'NaN'
            JSON          | {"id": 1} {"id": 2}        | it holds more than one JSON value
            JSON          | [{"id": 1}]                | a row is a JSON object, and this is an array
            TEXT          | 1,a,b                      | it has 3 fields between ",", and the schema has 2
            TEXT          | ,a                         | column "id": it is null, and takes no null
            TEXT          | x,a                        | column "id": "x" is not a value of type INT
            DEBEZIUM_JSON | {"id": 1}                  | it has no "op", so it is no change event. For plain rows use format = json
            DEBEZIUM_JSON | {"op": "u", "after": {"id": 1}} | its "op" is "u", and it has no row "before"
            DEBEZIUM_JSON | {"op": "m"}                | its "op" is "m", not c, r, u, d or t
            DEBEZIUM_JSON | {"schema": null, "payload": null} | its envelope has no payload
            """)
    void aBadRecordIsRefusedWithItsReason(Format format, String value, String reason) {
        assertThatThrownBy(() -> new Encoding(format, ",", false).decoder(PAIR).decode(value.getBytes(UTF_8)))
                .isInstanceOf(RefusedValueException.class)
                .hasMessage(reason);
    }

    @ParameterizedTest
    @MethodSource("encodings")
    void damagedBytesGiveARowOrARefusalAndNothingElse(Encoding encoding) {
        byte[] whole = encoding.values(WIDE).encode(FULL);
        byte[] symbols = "{}[]\",:|-09ne".getBytes(UTF_8);
        Decoder decoder = encoding.decoder(WIDE);
        Random random = new Random(4);
        int refused = 0;
        for (int round = 0; round < 3000; round++) {
            byte[] value = Arrays.copyOf(whole, round % 10 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
            value[random.nextInt(value.length)] =
                    round % 3 == 0 ? (byte) random.nextInt() : symbols[random.nextInt(symbols.length)];
            try {
                assertThat(((Row) decoder.decode(value)).size()).isEqualTo(FULL.size());
            } catch (RefusedValueException | JobException e) {
                assertThat(e.getMessage()).isNotBlank().doesNotContain("Feature", "[Source", "Exception");
                refused++;
            }
        }
        assertThat(refused).isBetween(1000, 2999);
    }

    @Test
    void textRefusesAValueThatWouldReadBackAsAnother() {
        CatalogTable table = table(Column.of("name", BasicType.STRING), Column.of("other", BasicType.STRING));
        Encoder encoder = new Encoding(Format.TEXT, "||", false).values(table);
        for (String name : List.of("a||b", "a|", "\\N")) {
            assertThatThrownBy(() -> encoder.encode(Row.insert(table, 0, new Object[] {name, "b"})))
                    .hasMessageStartingWith("column \"name\"");
        }
    }

    /** The schema comes after the payload here, as where a tool has sorted the keys. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DECIMAL      | "BNI="                  | "name": "org.apache.kafka.connect.data.Decimal", "parameters": {"scale": "1"} | 123.40
            DECIMAL      | "BNI="                  | "name": "org.apache.kafka.connect.data.Decimal", "parameters": {"scale": "3"} | 1.234 does not fit
            DECIMAL      | {"scale": 2, "value": "BNI="} | "name": "io.debezium.data.VariableScaleDecimal" | 12.34
            STRING       | "BNI="                  | "name": "org.apache.kafka.connect.data.Decimal", "parameters": {"scale": "1"} | "123.4"
            DECIMAL      | "1234"                  | "type": "string"                               | 1234.00
            DECIMAL      | "BNI="                  |                                                | 12.34
            DECIMAL      | "-12.5"                 |                                                | -12.50
            TIMESTAMP    | 1000000001              | "name": "io.debezium.time.NanoTimestamp"       | 1970-01-01T00:00:01.000000001
            TIMESTAMP    | 1000                    | "name": "org.apache.kafka.connect.data.Timestamp" | 1970-01-01T00:00:01
            TIMESTAMP    | "2024-01-02T03:04:05Z"  | "name": "io.debezium.time.IsoTimestamp"        | 2024-01-02T03:04:05
            TIMESTAMP    | 19000                   | "name": "io.debezium.time.Date"                | Debezium sends it as io.debezium.time.Date
            TIMESTAMP_TZ | 1700000000000           |                                                | Declare it as timestamp
            TIME         | 1500                    | "name": "io.debezium.time.Time"                | PT1.5S
            DATE         | 9223372036854775807     |                                                | does not fit DATE
            SMALLINT     | "AwI="                  | "name": "io.debezium.data.Bits"                | 515
            BOOLEAN      | 2                       |                                                | 2 is not a value of type BOOLEAN
            GEOGRAPHY    | {"x": 1, "y": 2}        |                                                | the struct has no "wkb"
            """)
    void debeziumsOtherModesAreReadByTheirSchemaOrRefused(String type, String value, String schema, String outcome) {
        CatalogTable table =
                table(Column.of("v", type.equals("DECIMAL") ? new DecimalType(6, 2) : BasicType.valueOf(type)));
        String record = "{\"payload\": {\"after\": {\"v\": %s}, \"op\": \"c\"}, \"schema\": %s}"
                .formatted(
                        value,
                        schema == null
                                ? null
                                : "{\"fields\": [{\"field\": \"after\", \"fields\": [{\"field\": \"v\", " + schema
                                        + "}]}]}");
        try {
            assertThat(Values.describe(((Row) new DebeziumDecoder(table).decode(record.getBytes(UTF_8))).get(0)))
                    .isEqualTo(outcome);
        } catch (RefusedValueException e) {
            assertThat(e).hasMessageContaining(outcome);
            assertThat(outcome).as("a reason, not a value").contains(" ");
        }
    }

    @Test
    void kafkaConnectReadsADeleteThatHasOnlyItsKeyThoughOtherColumnsAreNotNull() {
        CatalogTable table = new CatalogTable(
                "test",
                TableId.of("t"),
                List.of(
                        Column.of("id", BasicType.INT).notNull(),
                        Column.of("name", BasicType.STRING).notNull()),
                List.of(Key.primary(List.of("id"))),
                null);
        byte[] record = new Encoding(Format.DEBEZIUM_JSON, ",", true)
                .keyOnlyChanges(table)
                .encode(Row.delete(table, 0, new Object[] {7, null}));

        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of(), false);
            Struct change = (Struct) converter.toConnectData("t", record).value();
            assertThat(change.getStruct("before")).hasToString("Struct{id=7}");
        }
    }

    @ParameterizedTest
    @MethodSource("encodings")
    void heightsAndEmptyShapesAreKept(Encoding encoding) {
        CatalogTable table = table(
                Column.of("id", BasicType.INT), Column.of("g", new GeometryType(GeometryKind.POINT, Edges.PLANAR)));
        for (String wkt : List.of("POINT Z (1 2 3)", "POINT EMPTY")) {
            Row row = Row.insert(table, 0, new Object[] {1, new Geometry(4326, WellKnownText.read(wkt))});
            assertThat(encoding.decoder(table).decode(encoding.values(table).encode(row)))
                    .isEqualTo(row);
        }
    }

    @Test
    void theExtendedWkbOfDebeziumsPostgresConnectorIsRead() {
        byte[] ewkb = HexFormat.of().parseHex("01010000a0e6100000000000000000f03f00000000000000400000000000000840");
        String record = "{\"op\":\"c\",\"after\":{\"g\":{\"srid\":4326,\"wkb\":\""
                + Base64.getEncoder().encodeToString(ewkb) + "\"}}}";
        Row row = (Row) new Encoding(Format.DEBEZIUM_JSON, ",", false)
                .decoder(table(Column.of("g", SHAPE)))
                .decode(record.getBytes(UTF_8));
        assertThat(row.get(0)).isEqualTo(new Geometry(4326, WellKnownText.read("POINT Z (1 2 3)")));
    }

    private static CatalogTable table(Column... columns) {
        return new CatalogTable("test", TableId.of("t"), List.of(columns), List.of(), null);
    }
}
