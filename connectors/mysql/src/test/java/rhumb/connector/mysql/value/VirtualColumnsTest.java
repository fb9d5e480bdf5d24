package rhumb.connector.mysql.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.cdc.state.KeyRange;
import rhumb.connector.mysql.Fixtures;
import rhumb.connector.mysql.ddl.DdlStatement;
import rhumb.connector.mysql.ddl.MySqlSchemas;
import rhumb.connector.mysql.range.TableScan;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.TableMapping;
import rhumb.core.table.CatalogTable;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

@Tag("server")
class VirtualColumnsTest {
    private static final long PIPES_AS_CONCAT_AND_ANSI_QUOTES = 6;

    private final MySqlClient mysql = TestServers.mysql().newDatabase();

    @Test
    void rowsLoggedInTwoTimeZonesBecomeWhatASnapshotReads() throws Exception {
        MySqlTable table = create(
                        "CREATE TABLE t (id INT PRIMARY KEY, ts TIMESTAMP(3) NULL, epoch INT, d DATETIME, j JSON,"
                                + " h INT AS (HOUR(ts)), late BOOL AS (h > 11), day DATE AS (ts), since DATETIME AS (FROM_UNIXTIME(epoch)),"
                                + " instant TIMESTAMP AS (d), told DATETIME AS (j->>'$.at'), kept INT AS (HOUR(ts)) STORED, next INT AS (kept + 1),"
                                + " alive INT AS (IF(ts IS NULL, 1, NULL)), clock INT AS (HOUR(d)))")
                .get(0);
        String row =
                ", '2024-03-01 01:30:00.25', 1700000000, '2024-03-01 02:00', '{\"at\": \"2024-03-01 10:00:00+03:00\"}')";
        String insert = "INSERT INTO t (id, ts, epoch, d, j) VALUES (";
        List<Object[]> logged = LoggedRows.of(
                        mysql,
                        "SET time_zone = '+09:00'",
                        insert + 1 + row,
                        "SET time_zone = '-03:30'",
                        insert + 2 + row,
                        "INSERT INTO t (id) VALUES (3)")
                .rows(table);
        assertThat(texts(logged)).isNotEqualTo(texts(snapshot(table)));

        compute(VirtualColumns.dependingOnZone(table, mapped(table)), logged);

        assertThat(texts(logged)).isEqualTo(texts(snapshot(table)));
        assertThat(table.columns().stream().filter(table::dependsOnZone).map(MySqlColumn::name))
                .containsExactly("h", "late", "day", "since", "instant", "told", "kept");
        assertThat(VirtualColumns.dependingOn(table, mapped(table), List.of("id"))
                        .isEmpty())
                .isTrue();
    }

    @Test
    void columnsOfEveryTypeAreComputedAsMySqlDoesFromTheCatalogAndFromDdl() throws Exception {
        List<String> virtual = List.of(
                "INT AS (c = 'X')",
                "INT AS (`名``n` = 'X')",
                "VARCHAR(40) AS (CONCAT(c, 'é''\\\\ \\n😀', _latin1 x'e9', n))",
                "VARCHAR(9) AS (c || \"n\" || '`n`')",
                "CHAR(3) CHARSET latin1 AS (CONCAT(c, ' 名'))",
                "INT AS (e + 0)",
                "INT AS (s + 0)",
                "ENUM('a', 'B') AS (IF(n > 1, 'b', 'A'))",
                "ENUM('p', 'q') AS (e + 0)",
                "SET('a', 'b') AS (CONCAT('b,', e))",
                "BIGINT UNSIGNED AS (u - 1)",
                "TINYINT AS (n * 100)",
                "INT AS (n / 2)",
                "INT AS (n / 2e0)",
                "BIGINT AS (CONCAT(n, '000000000000000001'))",
                "BIT(9) AS (b + 1)",
                "DECIMAL(5,1) AS (x * 1.5)",
                "FLOAT AS (f / 3)",
                "DOUBLE AS (f)",
                "DOUBLE(9,2) AS (x / 7)",
                "VARCHAR(30) AS (x)",
                "YEAR AS (y + 1)",
                "TIME(1) AS (ADDTIME(tm, '00:00:01'))",
                "DATETIME AS (d + INTERVAL n DAY)",
                "BIGINT AS (DATE(d))",
                "INT AS (YEAR(d))",
                "VARCHAR(40) AS (DATE_FORMAT(d, '%Y %H:%i'))",
                "INT AS (EXTRACT(MONTH FROM d))",
                "VARCHAR(9) AS (TRIM(LEADING 'x' FROM c))",
                "JSON AS (JSON_OBJECT('k', j->'$.\"a b\"'))",
                "VARCHAR(9) AS (j->'$.s')",
                "INT AS (j->>'$.\"a b\"')",
                "BINARY(4) AS (raw)",
                "VARCHAR(9) AS (HEX(raw))",
                "DOUBLE AS (ST_X(p))",
                "POINT AS (POINT(n, ST_Y(p)))",
                "BOOL AS (NOT flag)",
                "VARCHAR(9) AS (CASE WHEN n >= 2 AND c LIKE 'x%' THEN CAST(n AS CHAR) ELSE 'no' END)");
        String bases = "n, c, `名``n`, e, s, u, b, x, f, y, tm, d, j, raw, p, flag";
        List<MySqlTable> definitions = create(
                "CREATE TABLE t (n INT PRIMARY KEY, c VARCHAR(5), `名``n` CHAR(3) COLLATE latin1_bin, e ENUM('b', 'a'), s SET('a', 'b'),"
                        + " u BIGINT UNSIGNED, b BIT(9), x DECIMAL(30,2), f FLOAT, y YEAR, tm TIME(2), d DATETIME(2) NOT NULL, j JSON, raw VARBINARY(3), p POINT, flag BOOL"
                        + IntStream.range(0, virtual.size())
                                .mapToObj(i -> ", v" + i + " " + virtual.get(i))
                                .collect(Collectors.joining())
                        + ")");
        mysql.execute(
                "SET sql_mode = ''",
                "INSERT INTO t (" + bases + ") VALUES"
                        + " (1, 'x', 'x', 'a', 'a,b', 18446744073709551615, 5, 10.45, 0.1, 2020, '-100:00:01.26', '2020-02-29 23:59:59.75', '{\"a b\": 7, \"s\": \"é\"}', x'00ff', ST_SRID(POINT(1, 2), 4326), 1),"
                        + " (5, 'x''\"\\\\', 'X', 'b', '', 1, 300, -3, 1e20, 1901, '00:00', '1000-01-01', '{}', '', POINT(3, 4), 0)",
                "INSERT INTO t (n, d) VALUES (7, '0000-00-00')");

        for (MySqlTable table : definitions) {
            List<Object[]> rows = snapshot(table);
            List<String> expected = texts(rows);
            rows.forEach(row -> Arrays.fill(row, row.length - virtual.size(), row.length, "stale"));

            compute(
                    VirtualColumns.dependingOn(
                            table, mapped(table), table.columnNames().subList(0, 16)),
                    rows);

            assertThat(texts(rows))
                    .filteredOn(cell -> !expected.contains(cell))
                    .as(
                            "beside %s",
                            expected.stream()
                                    .filter(cell -> !texts(rows).contains(cell))
                                    .toList())
                    .isEmpty();
        }
    }

    @Test
    void moreRowsThanOneQueryTakesKeepTheirOrder() throws Exception {
        MySqlTable table =
                create("CREATE TABLE t (a TEXT, v INT AS (LENGTH(a)))").get(0);
        List<Object[]> rows = IntStream.range(0, 2500)
                .mapToObj(i -> new Object[] {"x".repeat(i), null})
                .toList();

        compute(VirtualColumns.dependingOn(table, mapped(table), List.of("A")), rows);

        assertThat(rows).allMatch(row -> row[1].equals(((String) row[0]).length()));
    }

    /** The table as the catalog shows it, and as its DDL does. */
    private List<MySqlTable> create(String sql) {
        mysql.execute("SET sql_mode = 'PIPES_AS_CONCAT,ANSI_QUOTES'", sql);
        try (MySqlCatalog catalog = new MySqlCatalog(Fixtures.settings(mysql))) {
            List<MySqlTable> tables = new ArrayList<>(List.of(Fixtures.table(mysql, "t")));
            tables.addAll(MySqlSchemas.of(catalog.traits(), catalog.databaseCollations(), List.of())
                    .apply(new DdlStatement(sql, mysql.databaseName(), PIPES_AS_CONCAT_AND_ANSI_QUOTES, 0, null))
                    .schemas()
                    .tables());
            assertThat(tables).hasSize(2);
            return tables;
        }
    }

    private void compute(VirtualColumns columns, List<Object[]> rows) throws Exception {
        try (Connection connection = Fixtures.settings(mysql.newUser("SELECT")).open()) {
            columns.compute(connection, rows);
        }
    }

    private List<Object[]> snapshot(MySqlTable table) throws Exception {
        try (Connection connection = Fixtures.settings(mysql).open()) {
            return Fixtures.read(connection, TableScan.of(table, TableMapping.DEFAULT), KeyRange.ALL);
        }
    }

    private static CatalogTable mapped(MySqlTable table) {
        return TableMapping.DEFAULT.map(table);
    }

    private static List<String> texts(List<Object[]> rows) {
        return rows.stream()
                .flatMap(row -> IntStream.range(0, row.length)
                        .mapToObj(i ->
                                "row " + row[0] + ", column " + i + ": " + Arrays.deepToString(new Object[] {row[i]})))
                .toList();
    }
}
