package rhumb.connector.mysql.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.cdc.state.KeyRange;
import rhumb.connector.mysql.Fixtures;
import rhumb.connector.mysql.range.TableScan;
import rhumb.connector.mysql.schema.ColumnType;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.TableMapping;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

@Tag("server")
class LossyKeysTest {
    private final MySqlClient mysql = TestServers.mysql().newDatabase();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        VARCHAR(3) COLLATE cp932_bin | x'FA5C' | x'ED40' | 0xED40 in cp932 | 'b'
        VARCHAR(3) COLLATE cp1250_bin | '?' | x'81' | 0x81 in cp1250 | 'b'
        CHAR(3) COLLATE ucs2_bin | x'FFFD' | x'D800' | 0xD800 in ucs2 | 'b'
        DATE | '0000-00-00' | '2021-00-05' | 2021-00-05 | '2021-01-05'
        DATETIME | '2021-02-28' | '2021-02-31 10:00' | 2021-02-31 | '2021-03-03'
        """)
    void aKeyThatWouldReadLikeAnotherIsRefusedOnBothPathsWithARemedyThatWorks(
            String type, String good, String bad, String shown, String replacement) throws Exception {
        mysql.execute("CREATE TABLE t (shop INT, k " + type + ", PRIMARY KEY (shop, k))");
        MySqlTable table = Fixtures.table(mysql, "t");
        String lenient = "SET sql_mode = 'ALLOW_INVALID_DATES'";
        assertThat(LoggedRows.of(mysql, lenient, "INSERT INTO t VALUES (7, " + good + ")")
                        .rows(table)
                        .get(0))
                .isEqualTo(snapshot(table).get(0));

        LoggedRows logged = LoggedRows.of(mysql, lenient, "INSERT INTO t VALUES (7, " + bad + ")");

        assertThatThrownBy(() -> snapshot(table))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll(table.id().toString(), "7", "column \"k\"", shown);
        String message = assertThatThrownBy(() -> logged.rows(table))
                .hasMessageContainingAll("column \"k\"", shown)
                .actual()
                .getMessage();
        mysql.execute(
                lenient,
                message.substring(message.indexOf("UPDATE"), message.indexOf(';', message.indexOf("UPDATE")))
                        .replace("...", replacement));
        assertThat(snapshot(table)).hasSize(2);
    }

    @Test
    void inEveryCharacterSetBothPathsLetTheSameCodesThroughAndNoTwoReadAlike() throws Exception {
        CharacterSets charsets = new CharacterSets(Fixtures.settings(mysql));
        List<String> names = mysql.column(
                String.class,
                "SELECT CHARACTER_SET_NAME FROM information_schema.CHARACTER_SETS"
                        + " WHERE CHARACTER_SET_NAME NOT RLIKE '^(utf|ucs|binary)'");
        mysql.execute(
                "CREATE TABLE codes AS WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n < 255)"
                        + " SELECT n FROM s UNION SELECT high * 256 + n FROM s, (VALUES ROW(129), ROW(135), ROW(161), ROW(237), ROW(250)) h (high)");
        try (Connection connection = Fixtures.settings(mysql).open();
                Statement statement = connection.createStatement()) {
            for (String charset : names) {
                MySqlColumn column = MySqlColumn.of("k", ColumnType.parse("varchar(1)"), charset + "_bin", false, null);
                Converter converter = new KeyTextConverter(TableId.of("d", "t"), column, charsets.decoder(charset));
                List<Object> passed = new ArrayList<>();
                try (ResultSet rows = statement.executeQuery("SELECT CAST(k AS BINARY), " + converter.select("k")
                        + " FROM (SELECT CHAR(n USING " + charset + ") AS k FROM codes) c WHERE CHAR_LENGTH(k) = 1")) {
                    while (rows.next()) {
                        byte[] stored = rows.getBytes(1);
                        byte[] selected = rows.getBytes(2);
                        passed.add(orRefused(() -> converter.fromText(selected, 0, selected.length)));
                        assertThat(orRefused(() -> converter.fromBinlog(stored, 0, stored.length)))
                                .as("%s %s", charset, HexFormat.of().formatHex(stored))
                                .isEqualTo(passed.get(passed.size() - 1));
                    }
                }
                assertThat(passed)
                        .filteredOn(text -> !text.equals("refused"))
                        .as(charset)
                        .hasSizeGreaterThan(100)
                        .doesNotHaveDuplicates();
            }
        }
    }

    @Test
    void aLabelThatNoRowHeldIsLookedForAgainForALaterChangeAndIsNeverGuessedInAKey() throws Exception {
        mysql.execute("CREATE TABLE t (e ENUM('a', '😀'))");
        MySqlTable table = Fixtures.table(mysql, "t");
        CharacterSets charsets = new CharacterSets(Fixtures.settings(mysql));
        IntFunction<String> labels = charsets.labels(table.id(), table.columns().get(0), false);
        IntFunction<String> inKey = charsets.labels(table.id(), table.columns().get(0), true);
        assertThat(labels.apply(1)).isEqualTo("?");
        assertThatThrownBy(() -> inKey.apply(1)).hasMessageContaining("Insert a row that holds it");

        try (Connection writer = mysql.connect();
                Statement statement = writer.createStatement()) {
            writer.setAutoCommit(false);
            statement.execute("INSERT INTO t VALUES (2)");

            charsets.decodingChangesOf(0);
            assertThat(labels.apply(1)).as("an old change costs no search").isEqualTo("?");
            charsets.decodingChangesOf(System.currentTimeMillis());
            assertThat(List.of(labels.apply(1), inKey.apply(1))).containsOnly("😀");
        }
    }

    private static Object orRefused(Supplier<Object> reading) {
        try {
            return reading.get();
        } catch (BadValueException e) {
            return "refused";
        }
    }

    private List<Object[]> snapshot(MySqlTable table) throws Exception {
        try (Connection connection = Fixtures.settings(mysql).open()) {
            return LoggedRows.readable(
                    table, Fixtures.read(connection, TableScan.of(table, TableMapping.DEFAULT), KeyRange.ALL));
        }
    }
}
