package rhumb.connector.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mysql.cj.MysqlType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.cdc.state.KeyRange;
import rhumb.connector.mysql.Fixtures;
import rhumb.connector.mysql.range.TableScan;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.TableMapping;
import rhumb.core.geometry.Geometry;
import rhumb.spi.error.JobException;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

@Tag("server")
class RowImageTest {
    private final MySqlClient mysql = TestServers.mysql().newDatabase();

    private List<Object[]> selected(MySqlTable table) throws Exception {
        try (Connection connection = Fixtures.settings(mysql).open()) {
            return LoggedRows.readable(
                    table, Fixtures.read(connection, TableScan.of(table, TableMapping.DEFAULT), KeyRange.ALL));
        }
    }

    @Test
    void valuesThatOtherToolsBendAreRightOnBothPaths() throws Exception {
        List<List<Object>> cases = List.of(
                List.of("TIME(2)", "'-00:00:00.12'", Duration.ofMillis(-120)),
                List.of("TIME(2)", "'-838:59:59'", Duration.parse("-PT838H59M59S")),
                List.of("TIME(2)", "'25:00:00'", Duration.ofHours(25)),
                List.of("TINYINT UNSIGNED", "255", (short) 255),
                List.of("SMALLINT UNSIGNED", "65535", 65_535),
                List.of("MEDIUMINT UNSIGNED", "16777215", 16_777_215),
                List.of("INT UNSIGNED", "4294967295", 4_294_967_295L),
                List.of("BIGINT UNSIGNED", "18446744073709551615", new BigDecimal("18446744073709551615")),
                List.of("FLOAT", "16777215", 16_777_215f),
                List.of("BINARY(4)", "x'01'", new byte[] {1, 0, 0, 0}),
                Arrays.asList("INT NULL DEFAULT 5", "NULL", null),
                Arrays.asList("DATE NOT NULL", "'0000-00-00'", null),
                Arrays.asList("DATE NOT NULL", "'2020-00-01'", null),
                Arrays.asList("DATE NOT NULL", "'2021-02-31'", null),
                Arrays.asList("DATETIME(3) NOT NULL", "'0000-00-00 00:00:00'", null),
                Arrays.asList("TIMESTAMP(3) NOT NULL", "'0000-00-00 00:00:00'", null),
                List.of("DATE NOT NULL", "'1970-01-01'", LocalDate.EPOCH),
                List.of("DATETIME NOT NULL", "'1970-01-01'", LocalDate.EPOCH.atStartOfDay()),
                List.of("TIMESTAMP NOT NULL", "'1970-01-01 08:00:01'", Instant.ofEpochSecond(1)),
                List.of("ENUM('a', '😀', '?', 'it''s\\\\')", "'😀'", "😀"),
                List.of("ENUM('a', 'it''s\\\\')", "2", "it's\\"),
                List.of("ENUM('a')", "'no member'", ""),
                List.of("SET('', 'a', '😀')", "7", "a,😀"),
                List.of("VARCHAR(5) CHARSET latin1", "x'80819f'", "€\u0081Ÿ"),
                List.of("CHAR(5) CHARSET ucs2", "'ü€ '", "ü€"),
                List.of("VARCHAR(5) CHARSET utf32", "x'0000feff0001f600'", "\ufeff😀"),
                List.of("POINT", "POINT(0, 0)", new Geometry(0, HexFormat.of().parseHex("0101" + "00".repeat(19)))));
        mysql.execute(IntStream.range(0, cases.size())
                .mapToObj(i -> "c" + i + " " + cases.get(i).get(0))
                .collect(Collectors.joining(", ", "CREATE TABLE t (", ", KEY ((c3 + 1)))")));
        MySqlTable table = Fixtures.table(mysql, "t");

        LoggedRows logged = LoggedRows.of(
                mysql,
                "SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+08:00'",
                cases.stream()
                        .map(each -> (String) each.get(1))
                        .collect(Collectors.joining(", ", "INSERT INTO t VALUES (", ")")));

        Object[] expected = cases.stream().map(each -> each.get(2)).toArray();
        assertThat(logged.rows(table).get(0)).isEqualTo(expected);
        assertThat(selected(table).get(0)).isEqualTo(expected);
    }

    @Test
    void everyCharacterOfEveryCharacterSetReadsAsMySqlConvertsIt() throws Exception {
        List<String> charsets = mysql.column(
                String.class,
                "SELECT CHARACTER_SET_NAME FROM information_schema.CHARACTER_SETS WHERE CHARACTER_SET_NAME <> 'binary'");
        mysql.execute(charsets.stream()
                .map(charset -> "`" + charset + "` MEDIUMTEXT CHARSET " + charset)
                .collect(Collectors.joining(", ", "CREATE TABLE t (", ")")));
        StringBuilder unicode = new StringBuilder("😀𠀀");
        IntStream.range(0, 0x10000)
                .filter(code -> !Character.isSurrogate((char) code))
                .forEach(unicode::appendCodePoint);
        String everyByte = IntStream.range(0, 256)
                .mapToObj(code -> HexFormat.of().toHexDigits((byte) code))
                .collect(Collectors.joining());
        MySqlTable table = Fixtures.table(mysql, "t");

        LoggedRows logged = LoggedRows.of(
                mysql,
                "SET sql_mode = '', @all = _utf8mb4 x'"
                        + HexFormat.of().formatHex(unicode.toString().getBytes(UTF_8)) + "'",
                "INSERT INTO t VALUES (" + String.join(", ", Collections.nCopies(charsets.size(), "@all")) + ")",
                // Codes that no Unicode character converts to: unassigned bytes, and second spellings in cp932.
                charsets.stream()
                        .map(charset -> charset.equals("cp932")
                                ? "x'8790ed40fa40'"
                                : charset.matches("u.*") ? "''" : "x'" + everyByte + "'")
                        .collect(Collectors.joining(", ", "INSERT INTO t VALUES (", ")")));

        List<Object[]> rows = logged.rows(table);
        List<Object[]> selected = selected(table);
        assertThat(charsets).contains("latin1", "gbk", "sjis", "utf16", "gb18030", "swe7");
        assertThat(selected.get(0)[charsets.indexOf("utf16")]).isEqualTo(unicode.toString());
        assertThat(charsets.stream()
                        .filter(charset -> IntStream.of(0, 1)
                                .anyMatch(row -> !rows.get(row)[charsets.indexOf(charset)].equals(
                                        selected.get(row)[charsets.indexOf(charset)]))))
                .isEmpty();
    }

    @Test
    void aValueThatCannotTravelNamesTableKeyAndColumnOnBothPaths() throws IOException {
        mysql.execute("CREATE TABLE t (flag TINYINT(1), id INT PRIMARY KEY)");

        assertBothPathsFail(
                Fixtures.table(mysql, "t"),
                LoggedRows.of(mysql, "INSERT INTO t VALUES (9, 7)"),
                "t, key id=7",
                "\"flag\"",
                "holds 9",
                "int_type_narrowing = false");
    }

    /** MySQL 8 no longer stores such a value, so an empty LONGBLOB, which is laid out alike, stands for it. */
    @Test
    void aShapeOfZeroBytesIsAnErrorOnBothPaths() throws IOException {
        mysql.execute(
                "CREATE TABLE t (shape LONGBLOB, id INT PRIMARY KEY)",
                "CREATE TABLE spatial_twin (shape POINT, id INT PRIMARY KEY)");
        LoggedRows logged = LoggedRows.of(mysql, "INSERT INTO t VALUES ('', 8)");
        logged.types()[0] = (byte) MysqlType.FIELD_TYPE_GEOMETRY;

        assertBothPathsFail(
                Fixtures.table(mysql, "spatial_twin")
                        .withId(Fixtures.table(mysql, "t").id()),
                logged,
                "t, key id=8",
                "\"shape\" holds 0 bytes");
    }

    private void assertBothPathsFail(MySqlTable table, LoggedRows logged, String... message) {
        assertThatThrownBy(() -> selected(table))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll(message);
        assertThatThrownBy(() -> logged.rows(table))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll(message);
    }

    @Test
    void rowsAreNeverReadWithTheSchemaOfAnotherTimeOrWithColumnsMissing() throws IOException {
        mysql.execute("CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(10) CHARSET latin1)");
        LoggedRows whole = LoggedRows.of(mysql, "INSERT INTO t VALUES (1, 'a')");
        LoggedRows minimal = LoggedRows.of(mysql, "SET binlog_row_image = MINIMAL", "UPDATE t SET name = 'b'");

        assertThatThrownBy(() -> minimal.rows(Fixtures.table(mysql, "t")))
                .hasMessageContainingAll("lacks the column \"name\"", "binlog_row_image = FULL");
        mysql.execute("ALTER TABLE t CONVERT TO CHARSET utf8mb4");
        assertThatThrownBy(() -> whole.rows(Fixtures.table(mysql, "t")))
                .hasMessageContainingAll("column \"name\" is varchar(10) in its schema", "--from-scratch");
        mysql.execute("ALTER TABLE t ADD more INT");
        assertThatThrownBy(() -> whole.rows(Fixtures.table(mysql, "t")))
                .hasMessageContaining("its rows have 2 columns, and its schema has 3");
    }

    /** No server that the tests can start writes these any more, so the image is laid out by hand. */
    @Test
    void theTemporalFormatsOfOldTablesAreRead() {
        mysql.execute("CREATE TABLE t (stamp TIMESTAMP, wall DATETIME, span TIME)");
        byte[] image = ByteBuffer.allocate(17)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) 0)
                .putInt(1_000_000_000)
                .putLong(19_991_231_235_958L)
                .putInt(-8_385_959)
                .array();

        RowImageDecoder decoder = new LoggedRows(
                        new byte[] {7, 12, 11}, new byte[0], List.of(), new CharacterSets(Fixtures.settings(mysql)))
                .decoder(Fixtures.table(mysql, "t"));

        assertThat(decoder.read(image, 0, 16))
                .containsExactly(
                        Instant.ofEpochSecond(1_000_000_000),
                        LocalDateTime.parse("1999-12-31T23:59:58"),
                        Duration.parse("-PT838H59M59S"));
    }
}
