package rhumb.connector.postgres.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.cdc.connection.Queries;
import rhumb.cdc.state.KeyRange;
import rhumb.cdc.value.Unreadable;
import rhumb.connector.postgres.Fixtures;
import rhumb.connector.postgres.connection.ConnectionSettings;
import rhumb.connector.postgres.connection.CopyLines;
import rhumb.connector.postgres.range.TableScan;
import rhumb.connector.postgres.schema.PostgresColumn;
import rhumb.testing.PostgresClient;
import rhumb.testing.TestServers;

@Tag("server")
class ValuesTest {
    private final PostgresClient postgres = TestServers.postgres().newPostgisDatabase();

    @Test
    void everyTypeReadsExactlyOrIsRefusedAndPostgresTakesItsLiteralForTheStoredValue() throws Exception {
        TypeCases.createTable(postgres);
        postgres.execute(TypeCases.insert(1, each -> true), TypeCases.insert(2, each -> false));
        TableScan scan = Fixtures.scan(postgres, "t");
        try (Connection connection = Fixtures.settings(postgres).open()) {
            List<Object[]> rows = Fixtures.read(connection, scan, KeyRange.ALL);
            for (int i = 0; i < TypeCases.ALL.size(); i++) {
                TypeCases.Case each = TypeCases.ALL.get(i);
                Object value = rows.get(0)[i];
                assertThat(scan.table().columns().get(i).type()).as("%s", each).hasToString(each.mapped());
                assertThat(rows.get(1)[i]).as("%s", each).isNull();
                if (each.expected() instanceof Unreadable refusal) {
                    assertThat(((Unreadable) value).problem()).as("%s", each).contains(refusal.problem());
                    continue;
                }
                assertThat(value).as("%s", each).isEqualTo(each.expected());
                String literal = Literals.of(scan.definition().columns().get(i).type(), value);
                List<String> texts = Queries.rows(
                                connection, "SELECT c" + i + "::text, (" + literal + ")::text FROM t WHERE id = 1")
                        .get(0);
                assertThat(texts.get(1)).as("%s", each).isEqualTo(texts.get(0));
            }
        }
    }

    @Test
    void aValueInBinaryIsTheSameAsInText() throws Exception {
        TypeCases.createTable(postgres);
        postgres.execute(TypeCases.insert(1, each -> true), TypeCases.insert(2, each -> false));
        TableScan scan = Fixtures.scan(postgres, "t");
        List<PostgresColumn> columns = scan.definition().columns();
        List<PostgresColumn> binary = columns.stream()
                .filter(column -> BinaryRowDecoder.reads(List.of(column)))
                .toList();
        assertThat(binary).hasSizeGreaterThan(40);
        String select = binary.stream().map(PostgresColumn::name).collect(joining(", ", "SELECT ", " FROM t"));
        try (Connection connection = Fixtures.settings(postgres).open()) {
            List<Object[]> asText = Fixtures.read(connection, scan, KeyRange.ALL);
            try (CopyLines tuples = CopyLines.selectBinary(connection, select + " ORDER BY id")) {
                for (Object[] row : asText) {
                    assertThat(new BinaryRowDecoder(binary).read(tuples.nextTuple()))
                            .containsExactly(binary.stream()
                                    .map(column -> row[columns.indexOf(column)])
                                    .toArray());
                }
                assertThat(tuples.nextTuple()).isNull();
            }
            try (CopyLines none = CopyLines.selectBinary(connection, select + " WHERE false")) {
                assertThat(none.nextTuple()).isNull();
            }
        }
    }

    /** A table with an array is read as text. */
    @ParameterizedTest
    @ValueSource(strings = {"0", "ARRAY[0]"})
    void randomNumbersTimesAndBytesAreWhatPostgresCountsInAnyZone(String lastColumn) throws Exception {
        postgres.execute("SELECT setseed(0.5)", """
                CREATE TABLE t AS SELECT day, (day - '1970-01-01')::bigint AS days,
                  at, extract(epoch FROM at)::text AS seconds, at AT TIME ZONE 'UTC' AS wall,
                  big, float8send(big) AS big_bits, small, float4send(small) AS small_bits,
                  amount, amount::text AS digits, bytes, encode(bytes, 'base64') AS base64,
                  free, free::text AS free_digits, LAST AS last
                FROM (SELECT '4713-01-01 BC'::date + (random() * 6e6)::int AS day,
                  to_timestamp(floor(random() * 5e11 - 2e11)) + round(random()::numeric, n % 7) * interval '1 s' AS at,
                  (random() - 0.5) * 10 ^ (n % 600 - 300) AS big, (random() * 10 ^ (n % 60 - 30))::real AS small,
                  ((random() - 0.5)::numeric * 10::numeric ^ (n % 25))::numeric(30,5) AS amount,
                  round((random() - 0.5)::numeric * 10::numeric ^ (n % 40 - 12), n % 31 - 8) AS free,
                  substr(sha256(n::text::bytea), 1, n % 33) AS bytes
                  FROM generate_series(1, 3000) n OFFSET 0) made""".replace("LAST", lastColumn));
        ConnectionSettings settings = Fixtures.settings(postgres, "server-time-zone", "America/St_Johns");
        try (Connection connection = settings.open()) {
            settings.enterUserZone(connection);
            assertThat(Fixtures.read(connection, Fixtures.scan(postgres, "t"), KeyRange.ALL))
                    .hasSize(3000)
                    .allSatisfy(row -> {
                        Instant at = (Instant) row[2];
                        assertThat(((LocalDate) row[0]).toEpochDay()).isEqualTo(row[1]);
                        assertThat(BigDecimal.valueOf(at.getEpochSecond()).add(BigDecimal.valueOf(at.getNano(), 9)))
                                .isEqualByComparingTo((String) row[3]);
                        assertThat(row[4]).isEqualTo(LocalDateTime.ofInstant(at, ZoneOffset.UTC));
                        assertThat(row[5])
                                .isEqualTo(ByteBuffer.wrap((byte[]) row[6]).getDouble());
                        assertThat(row[7])
                                .isEqualTo(ByteBuffer.wrap((byte[]) row[8]).getFloat());
                        assertThat(row[9]).isEqualTo(new BigDecimal((String) row[10]));
                        assertThat(row[11]).isEqualTo(Base64.getDecoder().decode((String) row[12]));
                        assertThat(row[13]).isEqualTo(row[14]);
                    });
        }
    }

    @Test
    void moneyHasTheDigitsOfAnyLocale() {
        Map.of("($1,234.56)", "-1234.56", "-1.234,56 \u20ac", "-1234.56", "\uffe51,235", "1235")
                .forEach((printed, amount) -> {
                    byte[] text = printed.getBytes(UTF_8);
                    BigDecimal expected = new BigDecimal(amount);
                    assertThat(new MoneyConverter(expected.scale()).read(text, 0, text.length))
                            .isEqualTo(expected);
                });
    }
}
