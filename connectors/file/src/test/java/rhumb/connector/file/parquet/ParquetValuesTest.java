package rhumb.connector.file.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.file.Fixtures.column;
import static rhumb.connector.file.Fixtures.duckDb;
import static rhumb.connector.file.Fixtures.open;
import static rhumb.connector.file.Fixtures.row;
import static rhumb.connector.file.Fixtures.rows;
import static rhumb.connector.file.Fixtures.shape;
import static rhumb.connector.file.Fixtures.types;
import static rhumb.connector.file.parquet.ParquetFiles.write;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;
import rhumb.spi.error.JobException;

class ParquetValuesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "LZ4_RAW"})
    void everyTypeComesBackAsItWasAndDuckDbReadsTheSame(CompressionCodec codec) throws Exception {
        List<Column> columns = new ArrayList<>();
        for (String type : List.of(
                "string",
                "boolean",
                "tinyint",
                "smallint",
                "int",
                "bigint",
                "float",
                "double",
                "decimal(9,2)",
                "decimal(18,0)",
                "decimal(38,30)",
                "null",
                "bytes",
                "date",
                "time",
                "timestamp",
                "timestamp_tz",
                "array<array<int>>",
                "map<string,array<decimal(20,1)>>",
                "geometry(3857)",
                "geography(4326)")) {
            columns.add(column("c" + columns.size(), type));
        }
        columns.add(Column.of(
                "deep",
                new ArrayType(new RowType(List.of(
                        new RowType.Field("a", BasicType.STRING),
                        new RowType.Field("b", new MapType(BasicType.INT, BasicType.DATE)))))));
        Random random = new Random(codec.getValue());
        List<List<Object>> rows = IntStream.range(0, 500)
                .mapToObj(i -> columns.stream()
                        .map(column -> value(column.type(), random))
                        .toList())
                .toList();

        Path file = write(folder.resolve("all.parquet"), columns, codec, 200, rows);

        assertThat(open(file).table().columns())
                .extracting(Column::sqlSpelling)
                .isEqualTo(columns.stream().map(Column::sqlSpelling).toList());
        assertThat(Values.equal(rows(file), rows)).isTrue();
        Path copy = folder.resolve("copy.parquet");
        duckDb("COPY (FROM '" + file + "') TO '" + copy + "' (PARQUET_VERSION v2, COMPRESSION brotli)");
        List<String> plain = columns.stream()
                .filter(column -> !column.type().sqlType().isSpatial())
                .map(Column::name)
                .toList();
        assertThat(Values.describe(rows(open(copy).scan(plain, List.of()))))
                .isEqualTo(Values.describe(rows(open(file).scan(plain, List.of()))));
    }

    @Test
    void aColumnOfManyPagesOutgrowsItsDictionary() throws Exception {
        List<List<Object>> rows = IntStream.range(0, 90_000)
                .mapToObj(i -> row(i % 11 == 0 ? null : "value number " + (i < 30_000 ? i % 5 : i), row(i, null)))
                .toList();
        Path file = write(
                folder.resolve("long.parquet"),
                List.of(column("text", "string"), column("list", "array<int>")),
                100_000,
                rows);

        assertThat(rows(file).equals(rows)).isTrue();
        assertThat(duckDb("SELECT count(text), max(text), sum(list[1]) FROM '" + file + "'"))
                .containsExactly(List.of("81818", "value number 89999", "4049955000"));
    }

    @Test
    void valuesPastOtherReadersLimitsAreKept() throws IOException {
        Column nanos = new Column("at", BasicType.TIMESTAMP_TZ, false, null, 9, null, null, Map.of());
        List<List<Object>> rows = List.of(row(
                new BigDecimal("-" + "9".repeat(65)),
                Duration.parse("-PT838H59M59.5S"),
                Instant.parse("1969-12-31T23:59:59.999999999Z"),
                Double.NaN,
                "[1]"));
        Column json = column("doc", "string").withOption(Column.JSON, true);
        Path file = write(
                folder.resolve("far.parquet"),
                List.of(column("d", "decimal(65,0)"), column("t", "time"), nanos, column("x", "double"), json),
                9,
                rows);

        assertThat(rows(file)).isEqualTo(rows);
        assertThat(open(file).table().columns()).contains(nanos, json);
    }

    @Test
    void aValueThatWouldChangeIsRefused() {
        assertRefused(
                column("c", "timestamp"),
                LocalDateTime.parse("2024-01-01T00:00:00.000000001"),
                "finer than a microsecond");
        assertRefused(column("c", "timestamp"), LocalDateTime.MAX.withNano(0), "outside the range");

        assertRefused(column("c", "geometry(4326)"), new Geometry(4326, new byte[] {1, 1, 0}), "WKB cannot be read");
        assertRefused(column("c", "map<string,int>"), Collections.singletonMap(null, 1), "null key");
        assertRefused(column("c", "int").notNull(), null, "takes no null");
    }

    @Test
    void typesThatRhumbLacksWidenWithoutLoss() throws SQLException {
        Path file = folder.resolve("foreign.parquet");
        duckDb(
                "COPY (SELECT 255::UTINYINT a, 65535::USMALLINT b, 4294967295::UINTEGER c, 18446744073709551615::UBIGINT d,"
                        + " 'f0e1d2c3-0000-4000-8000-000000000001'::UUID e, '1960-01-02 03:04:05.678'::TIMESTAMP_MS f) TO '"
                        + file + "'");

        assertThat(types(file))
                .containsExactly("a SMALLINT", "b INT", "c BIGINT", "d DECIMAL(20,0)", "e STRING", "f TIMESTAMP");
        assertThat(rows(file))
                .containsExactly(row(
                        (short) 255,
                        65535,
                        4294967295L,
                        new BigDecimal("18446744073709551615"),
                        "f0e1d2c3-0000-4000-8000-000000000001",
                        LocalDateTime.parse("1960-01-02T03:04:05.678")));
    }

    @Test
    void int96IsNanosecondsOfAJulianDay() throws IOException {
        Path file = fixedLength(
                new SchemaElement("c").setType(Type.INT96),
                "0000000000000000" + "8c3d2500",
                "ffff4e91944e0000" + "8b3d2500",
                "0080a7484a270000" + "59682500");

        assertThat(types(file)).containsExactly("c TIMESTAMP_TZ");
        assertThat(rows(file))
                .containsExactly(
                        row(Instant.EPOCH),
                        row(Instant.EPOCH.minusNanos(1)),
                        row(Instant.parse("2000-01-01T12:00:00Z")));
    }

    @Test
    void float16WidensExactly() throws IOException {
        Path file = fixedLength(
                new SchemaElement("c")
                        .setType(Type.FIXED_LEN_BYTE_ARRAY)
                        .setType_length(2)
                        .setLogicalType(LogicalType.FLOAT16(new Float16Type())),
                "003c",
                "00c0",
                "ff7b",
                "5535",
                "0004",
                "0100",
                "0080",
                "00fc",
                "007e");

        assertThat(types(file)).containsExactly("c FLOAT");
        assertThat(rows(file))
                .extracting(row -> row.get(0))
                .containsExactly(
                        1f, -2f, 65504f, 0x1.554p-2f, 0x1p-14f, 0x1p-24f, -0f, Float.NEGATIVE_INFINITY, Float.NaN);
    }

    @Test
    void filesMakeOneTableByName() throws IOException {
        write(
                folder.resolve("a.parquet"),
                List.of(column("id", "int").notNull(), column("name", "string")),
                9,
                List.of(row(1, "one")));
        write(
                folder.resolve("b.parquet"),
                List.of(
                        column("size", "float").notNull(),
                        column("id", "bigint").notNull()),
                9,
                List.of(row(0.5f, 2L)));
        assertThat(rows(folder)).containsExactly(row(1L, "one", null), row(2L, null, 0.5f));

        write(folder.resolve("c.parquet"), List.of(column("id", "string")), 9, List.of(row("x")));
        assertThatThrownBy(() -> open(folder))
                .hasMessageContainingAll("c.parquet, column \"id\"", "STRING here and BIGINT in");
        assertThat(rows(folder + "/[ab].parquet")).hasSize(2);
    }

    @Test
    void aFileCutOffAnywhereIsRefusedWithThePlace() throws IOException {
        Path file = sample();
        byte[] whole = Files.readAllBytes(file);
        for (int length = 0; length < whole.length; length += 37) {
            Files.write(file, Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> rows(file))
                    .isInstanceOf(JobException.class)
                    .hasMessageContainingAll(file + ", byte " + length, "cut off");
        }
    }

    @Test
    void aChangedByteGivesAnErrorWithItsPlaceOrTheSameRows() throws IOException {
        Path file = sample();
        byte[] whole = Files.readAllBytes(file);
        List<List<Object>> right = rows(file);
        int refused = 0;
        for (int at = 0; at < whole.length; at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= 0x55;
            Files.write(file, damaged);
            try {
                List<List<Object>> read = rows(file);
                // Parquet has no checksum of the footer.
                assertThat(at >= ParquetFiles.footerStart(whole) || read.equals(right))
                        .as("the rows with byte %s changed", at)
                        .isTrue();
            } catch (JobException e) {
                assertThat(e)
                        .hasMessageStartingWith("cannot read " + file + ", ")
                        .hasMessageContaining("byte ");
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(whole.length / 2);
    }

    /** A file of one page in the PLAIN encoding, which has these bytes one after another. */
    private Path fixedLength(SchemaElement element, String... values) throws IOException {
        byte[] body = HexFormat.of().parseHex(String.join("", values));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(ParquetFile.MAGIC.getBytes(UTF_8));
        int start = out.size();
        Util.writePageHeader(
                new PageHeader(PageType.DATA_PAGE, body.length, body.length)
                        .setData_page_header(
                                new DataPageHeader(values.length, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
                out);
        out.write(body);
        int size = out.size() - start;
        ColumnMetaData chunk = new ColumnMetaData(
                element.type,
                List.of(Encoding.PLAIN),
                List.of(element.name),
                CompressionCodec.UNCOMPRESSED,
                values.length,
                size,
                size,
                start);
        FileMetaData footer = new FileMetaData(
                1,
                List.of(
                        new SchemaElement("schema").setNum_children(1),
                        element.setRepetition_type(FieldRepetitionType.REQUIRED)),
                values.length,
                List.of(new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), size, values.length)));
        return ParquetFiles.finish(folder.resolve("fixed.parquet"), out, footer);
    }

    private Path sample() throws IOException {
        return write(
                folder.resolve("sample.parquet"),
                List.of(column("id", "int"), column("tags", "array<string>")),
                20,
                IntStream.range(0, 40)
                        .mapToObj(i -> row(i, row("tag" + i % 3, null)))
                        .toList());
    }

    private void assertRefused(Column column, Object value, String reason) {
        assertThatThrownBy(() -> write(folder.resolve("x.parquet"), List.of(column), 9, List.of(row(value))))
                .hasMessageContainingAll("column \"c\"", reason);
    }

    private static Object value(DataType type, Random random) {
        if (random.nextInt(5) == 0) {
            return null;
        }
        Instant instant = Instant.ofEpochSecond(
                random.nextLong(-30_000_000_000L, 250_000_000_000L), random.nextInt(1_000_000) * 1000L);
        return switch (type.sqlType()) {
            case STRING ->
                List.of("", "Tromsø", "😀", "\uFFFD", "n" + random.nextInt()).get(random.nextInt(5));
            case BOOLEAN -> random.nextBoolean();
            case TINYINT -> (byte) random.nextInt();
            case SMALLINT -> (short) random.nextInt();
            case INT -> random.nextInt();
            case BIGINT -> random.nextLong();
            case FLOAT -> Float.intBitsToFloat(random.nextInt());
            case DOUBLE -> Double.longBitsToDouble(random.nextLong());
            case DECIMAL ->
                new BigDecimal(
                        new BigInteger(3 * ((DecimalType) type).precision(), random)
                                .multiply(BigInteger.valueOf(random.nextInt(3) - 1L)),
                        ((DecimalType) type).scale());
            case NULL -> null;
            case BYTES -> new BigInteger(40, random).toByteArray();
            case DATE -> LocalDate.ofInstant(instant, ZoneOffset.UTC);
            case TIME -> Duration.ofNanos(random.nextLong(86_400_000_000L) * 1000);
            case TIMESTAMP -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            case TIMESTAMP_TZ -> instant;
            case GEOMETRY -> shape(3857, "POINT Z (" + random.nextInt() + " 2 3)");
            case GEOGRAPHY -> shape("LINESTRING(170 " + random.nextInt(80) + ", -170 0)");
            case ARRAY ->
                IntStream.range(0, random.nextInt(4))
                        .mapToObj(i -> value(((ArrayType) type).element(), random))
                        .toList();
            case ROW ->
                ((RowType) type)
                        .fields().stream()
                                .map(field -> value(field.type(), random))
                                .toList();
            case MAP -> {
                Map<Object, Object> map = new LinkedHashMap<>();
                IntStream.range(0, random.nextInt(4))
                        .forEach(i -> map.put(
                                value(((MapType) type).key(), random), value(((MapType) type).value(), random)));
                map.remove(null);
                yield map;
            }
        };
    }
}
