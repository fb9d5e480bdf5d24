package rhumb.benchmarks.mysql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import rhumb.testing.Datasets;
import rhumb.testing.MySqlClient;

/**
 * A table of the database {@code bench}, and a backlog of half as many changes as it has rows. Each transaction updates 60
 * rows, inserts 30 and deletes 10.
 *
 * @param chunkRows how many rows a peer may hold at once
 */
record Workload(String table, int rows, int chunkRows, Consumer<MySqlClient> load, Consumer<MySqlClient> change) {
    static final Workload PLACES = new Workload(
            "places",
            1_000_000,
            100_000,
            mysql -> mysql.run(Datasets.places()),
            mysql -> mysql.run(Datasets.changes()));

    /** For a peer that refuses a POINT. It needs {@link #PLACES} loaded. */
    static final Workload PLACES_WITHOUT_POINT = made(
            "flat",
            PLACES.rows(),
            PLACES.chunkRows(),
            ", updated DATETIME(6), tags JSON",
            "SELECT id, name, category, rating, visits, updated, tags FROM places");

    /** The borders of the world's 177 countries, each 300 times. */
    static final Workload COUNTRIES = countries(177 * 300);

    static final Workload WIDE = wide(100_000);
    static final Workload POLYGONS = polygons(10_000, 2_000);

    int changes() {
        return rows / 2;
    }

    /** Places, twenty to a district and scattered, whose foreign key has the action. It needs {@link #PLACES} loaded. */
    static Workload inDistricts(String table, int rows, String action) {
        int districts = rows / 20;
        Workload places = made(
                table,
                rows,
                PLACES.chunkRows(),
                ", updated DATETIME(6), tags JSON, location POINT SRID 4326, district INT",
                "SELECT * FROM (SELECT id + n * " + PLACES.rows()
                        + " AS id, name, category, rating, visits, updated, tags, location, 1 + CRC32(id + n) % "
                        + districts + " FROM seq1000, places WHERE n * " + PLACES.rows() + " < " + rows
                        + ") copies WHERE id <= " + rows);
        return new Workload(
                table,
                rows,
                places.chunkRows,
                places.load.andThen(mysql -> mysql.execute(
                        "SET sql_log_bin = 0, foreign_key_checks = 0",
                        "USE bench",
                        "CREATE TABLE " + table + "_districts (id INT PRIMARY KEY) SELECT id FROM places WHERE id <= "
                                + districts,
                        "ALTER TABLE %1$s ADD FOREIGN KEY (district) REFERENCES %1$s_districts (id) ON DELETE %2$s"
                                .formatted(table, action))),
                places.change);
    }

    private static Workload countries(int rows) {
        Workload copies = made(
                "countries",
                rows,
                rows,
                ", border GEOMETRY SRID 4326",
                numbered(rows, ", (SELECT border FROM world.countries WHERE id = 1 + n % 177)"));
        Consumer<MySqlClient> world = mysql -> mysql.run(Datasets.world());
        return new Workload(copies.table, rows, rows, world.andThen(copies.load), copies.change);
    }

    /** 100 columns. */
    private static Workload wide(int rows) {
        List<String> types = List.of("INT", "VARCHAR(40)", "DECIMAL(12,2)", "DATETIME(6)", "DOUBLE");
        List<String> values = List.of(
                "CRC32(n + #) % 1000000",
                "LEFT(SHA2(n + #, 256), 8 + # % 17)",
                "CRC32(n - #) / 100",
                "TIMESTAMP'2024-01-01 00:00:00' + INTERVAL CRC32(n * #) * 1000 MICROSECOND",
                "CRC32(n + #) / 1e4");
        StringBuilder columns = new StringBuilder();
        StringBuilder expressions = new StringBuilder();
        for (int i = 0; i < 95; i++) {
            columns.append(", c" + i + " " + types.get(i % types.size()));
            expressions.append(", " + values.get(i % values.size()).replace("#", Integer.toString(i)));
        }
        return made("wide", rows, 5_000, columns.toString(), numbered(rows, expressions.toString()));
    }

    /** Circles of 32 KB each. */
    private static Workload polygons(int rows, int vertices) {
        return made(
                "polygons",
                rows,
                500,
                ", shape POLYGON SRID 4326",
                numbered(
                        rows,
                        ", ST_SRID(ST_Buffer(POINT(n % 300 - 150, n DIV 300 - 20), 0.4, ST_Buffer_Strategy('point_circle', "
                                + vertices + ")), 4326)"));
    }

    private static String numbered(int rows, String moreExpressions) {
        return "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < " + rows + ")"
                + " SELECT n, CONCAT('Place ', n), 'park', n % 501 / 100, CRC32(n) % 100000" + moreExpressions
                + " FROM numbers";
    }

    private static Workload made(String table, int rows, int chunkRows, String moreColumns, String select) {
        return new Workload(
                table,
                rows,
                chunkRows,
                mysql -> mysql.execute(
                        "SET sql_log_bin = 0, cte_max_recursion_depth = " + rows,
                        "CREATE DATABASE IF NOT EXISTS bench",
                        "USE bench",
                        "CREATE TABLE " + table
                                + " (id BIGINT PRIMARY KEY, name VARCHAR(80), category VARCHAR(20), rating DECIMAL(3,2), visits INT"
                                + moreColumns + ")",
                        "INSERT INTO " + table + " " + select,
                        "ANALYZE TABLE " + table),
                mysql -> change(mysql, table, rows));
    }

    private static void change(MySqlClient mysql, String table, int rows) {
        String others = String.join(
                ", ",
                mysql.column(
                        String.class,
                        "SELECT column_name FROM information_schema.columns WHERE table_schema = 'bench' AND table_name = ? AND column_name <> 'id' ORDER BY ordinal_position",
                        table));
        List<String> statements = new ArrayList<>(List.of("USE bench"));
        for (int base = 0; base < rows; base += 200) {
            statements.addAll(List.of(
                    "BEGIN",
                    "UPDATE %s SET visits = visits + 1 WHERE id BETWEEN %s AND %s"
                            .formatted(table, base + 1, base + 60),
                    "INSERT INTO %s SELECT id + %s, %s FROM %s WHERE id BETWEEN %s AND %s"
                            .formatted(table, rows, others, table, base + 61, base + 90),
                    "DELETE FROM %s WHERE id BETWEEN %s AND %s".formatted(table, base + 101, base + 110),
                    "COMMIT"));
        }
        mysql.execute(statements.toArray(String[]::new));
    }
}
