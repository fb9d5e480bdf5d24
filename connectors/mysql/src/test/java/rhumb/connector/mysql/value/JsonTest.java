package rhumb.connector.mysql.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.shyiko.mysql.binlog.event.EventType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.connector.mysql.Fixtures;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.spi.error.JobException;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

@Tag("server")
class JsonTest {
    private static final List<String> SCALARS = List.of(
            "1.0e0",
            "-0e0",
            "1e15",
            "1e14",
            "123456789012345.6e0",
            "1234567890123456.7e0",
            "1e-15",
            "1e-16",
            "5e-324",
            "1e23",
            "2e-3",
            "1.7976931348623157e308",
            "1234567890123456789",
            "18446744073709551615",
            "-9223372036854775808",
            "32768",
            "-32768",
            "65535",
            "-2147483648",
            "4294967295",
            "CAST(7 AS UNSIGNED)",
            "CAST(70000 AS UNSIGNED)",
            "1.50",
            "-0.001",
            "12345678901234567890123456789.012345678901234567890",
            "TRUE",
            "FALSE",
            "NULL",
            "''",
            "'é😀\"\\\\/, ]}'",
            "CONVERT(x'00011f7f080c0a0d09' USING utf8mb4)",
            "TIMESTAMP'2024-02-29 23:59:59.12'",
            "DATE'0001-01-01'",
            "TIME'-838:59:59'",
            "TIME'-00:00:00.12'",
            "x'cafe'",
            "REPEAT(x'ff', 57)",
            "REPEAT(x'ff', 200)",
            "b'101'",
            "JSON_OBJECT()",
            "JSON_ARRAY()");
    private static final List<String> KEYS = List.of("a", "b", "zz", "é", "b c", "", "q\"\\", "aaa", "0", "$x");

    private final MySqlClient mysql = TestServers.mysql().newDatabase();
    private final Random random = new Random(7);

    @BeforeEach
    void createTable() {
        mysql.execute("CREATE TABLE t (id INT PRIMARY KEY, other JSON, doc JSON, n INT)");
    }

    private String document(int depth) {
        int shape = depth == 0 ? 2 + random.nextInt(3) : random.nextInt(3);
        Stream<String> children =
                IntStream.range(0, shape < 2 ? random.nextInt(5) : 0).mapToObj(i -> document(depth - 1));
        return switch (shape) {
            case 0 -> children.collect(Collectors.joining(", ", "JSON_ARRAY(", ")"));
            case 1 ->
                children.map(child -> "'" + key().replace("\\", "\\\\") + "', " + child)
                        .collect(Collectors.joining(", ", "JSON_OBJECT(", ")"));
            case 2, 3 -> SCALARS.get(random.nextInt(SCALARS.size()));
            default -> {
                double any = Double.longBitsToDouble(random.nextLong());
                double near = random.nextInt(100_000) * Math.pow(10, random.nextInt(44) - 24);
                yield "CAST(" + (Double.isFinite(any) && random.nextBoolean() ? any : near) + " AS DOUBLE)";
            }
        };
    }

    private String key() {
        return KEYS.get(random.nextInt(KEYS.size()));
    }

    private static String insert(List<String> documents) {
        return IntStream.range(0, documents.size())
                .mapToObj(i -> "(" + i + ", NULL, " + documents.get(i) + ", 0)")
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", ""));
    }

    @Test
    void binaryJsonGivesTheTextThatSelectGives() throws IOException {
        List<String> documents = new ArrayList<>();
        SCALARS.forEach(scalar -> documents.add("JSON_EXTRACT(JSON_ARRAY(" + scalar + "), '$[0]')"));
        SCALARS.forEach(scalar -> documents.add(
                "JSON_OBJECT('large', REPEAT('x', 70000), 'v', JSON_ARRAY(" + scalar + "), 'w', " + scalar + ")"));
        IntStream.rangeClosed(-1074, 1023)
                .forEach(power -> documents.add("JSON_ARRAY(CAST(" + Math.pow(2, power) + " AS DOUBLE))"));
        IntStream.range(0, 1500).forEach(i -> documents.add("JSON_ARRAY(" + document(i % 4) + ")"));
        documents.add("'" + "[".repeat(BinaryJson.MAX_DEPTH) + "]".repeat(BinaryJson.MAX_DEPTH) + "'");

        List<Object[]> rows = LoggedRows.of(mysql, insert(documents)).rows(Fixtures.table(mysql, "t"));

        List<String> selected = mysql.column(String.class, "SELECT CAST(doc AS CHAR) FROM t ORDER BY id");
        assertThat(rows).hasSameSizeAs(selected);
        assertThat(IntStream.range(0, rows.size())
                        .filter(i -> !selected.get(i).equals(rows.get(i)[2]))
                        .limit(10)
                        .mapToObj(
                                i -> (selected.get(i) + " was read as " + rows.get(i)[2]).replaceAll("x{99,}", "x...")))
                .isEmpty();
    }

    private LoggedRows partialUpdates(int count) throws IOException {
        String document =
                "JSON_OBJECT('pad', REPEAT('p', 600), 'a', JSON_ARRAY(1, 'two', JSON_OBJECT('b', 1.50), 4, 5, 6),"
                        + " 'b c', JSON_OBJECT('a', DATE'2020-01-01', 'é', JSON_ARRAY('long enough text', x'ff')), 'zz', 'some text')";
        mysql.execute(insert(Collections.nCopies(20, document)));
        List<String> statements = new ArrayList<>(List.of("SET binlog_row_value_options = PARTIAL_JSON", "BEGIN"));
        for (int i = 0; i < count; i++) {
            String value = "doc";
            for (int step = random.nextInt(3); step >= 0; step--) {
                String function = List.of("JSON_SET", "JSON_SET", "JSON_REPLACE", "JSON_REMOVE")
                        .get(random.nextInt(4));
                value = function + "(" + value + ", '" + path() + "'"
                        + (function.equals("JSON_REMOVE") ? "" : ", " + document(1)) + ")";
            }
            statements.add("UPDATE t SET doc = " + value
                    + ", n = n + 1, other = JSON_ARRAY(CAST(doc AS CHAR)) WHERE id = " + i % 20);
        }
        statements.add("COMMIT");
        return LoggedRows.of(mysql, statements.toArray(String[]::new));
    }

    private String path() {
        String member = ".\"" + key().replace("\\", "\\\\\\\\").replace("\"", "\\\\\"") + "\"";
        String element =
                "[" + List.of("0", "1", "2", "9", "last", "last-1", "last-9").get(random.nextInt(7)) + "]";
        return "$"
                + List.of(
                                member,
                                ".a" + element,
                                ".a[2]" + member,
                                ".\"b c\"" + member,
                                ".\"b c\".é" + element,
                                member + element)
                        .get(random.nextInt(6));
    }

    @Test
    void aPartialUpdateGivesTheWholeNewRow() throws IOException {
        LoggedRows logged = partialUpdates(600);

        List<Object[]> rows = logged.rows(Fixtures.table(mysql, "t"));

        assertThat(logged.events())
                .filteredOn(event -> event.type() == EventType.PARTIAL_UPDATE_ROWS_EVENT)
                .hasSizeGreaterThan(200);
        assertThat(rows).hasSize(600);
        for (int i = 0; i < rows.size(); i++) {
            // The same statement copied the new document's text into a column that is logged whole.
            String whole = (String) rows.get(i)[1];
            assertThat(rows.get(i)[2])
                    .isEqualTo(new ObjectMapper().readTree(whole).get(0).asText());
            assertThat(rows.get(i)[3]).isEqualTo(i / 20 + 1);
        }
    }

    @Test
    void damagedRowsGiveAClearErrorOrTextOfBoundedSize() throws IOException {
        LoggedRows logged = partialUpdates(60);
        MySqlTable table = Fixtures.table(mysql, "t");
        RowImageDecoder decoder = logged.decoder(table);
        Set<String> causes = new HashSet<>();
        for (int round = 0; round < 15_000; round++) {
            LoggedRows.RowsEvent event =
                    logged.events().get(random.nextInt(logged.events().size()));
            byte[] body = event.body().clone();
            for (int damage = random.nextInt(6); damage >= 0; damage--) {
                int near =
                        random.nextBoolean() ? random.nextInt(body.length - 13) : body.length - 14 - random.nextInt(60);
                body[13 + near] = (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(17) - 1);
            }
            try {
                LoggedRows.readable(table, LoggedRows.rows(decoder, new LoggedRows.RowsEvent(event.type(), body)))
                        .forEach(row ->
                                assertThat(String.valueOf(row[2]).length()).isLessThan(10 * body.length));
            } catch (JobException e) {
                assertThat(e.getMessage()).contains(table.id().toString(), "damaged");
                causes.add(e.getMessage().replaceAll("(?s).*damaged( JSON: )?(.{12}).*", "$2"));
            }
        }
        assertThat(causes).hasSizeGreaterThan(6);
    }

    /** An array whose elements all point at one nested array, and so on. */
    private static byte[] nested(int depth, int fanOut) {
        int header = 4 + 3 * fanOut;
        ByteBuffer bytes = ByteBuffer.allocate(1 + depth * header + 4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) 2);
        for (int level = depth; level > 0; level--) {
            bytes.putShort((short) fanOut).putShort((short) (level * header + 4));
            IntStream.range(0, fanOut).forEach(i -> bytes.put((byte) 2).putShort((short) header));
        }
        return bytes.putShort((short) 0).putShort((short) 4).array();
    }

    @Test
    void documentsBuiltToExhaustTheDecoderAreRefused() {
        Map.of(
                        "nests more than 100 deep", nested(100, 1),
                        "parts overlap", nested(90, 10),
                        "points outside", HexFormat.of().parseHex("0cffffffff07"),
                        "outside its value", HexFormat.of().parseHex("03ffffff7f08000000"))
                .forEach((cause, bytes) -> assertThatThrownBy(() -> new BinaryJson().fromBinlog(bytes, 0, bytes.length))
                        .isInstanceOf(BadValueException.class)
                        .hasMessageContaining(cause));
    }
}
