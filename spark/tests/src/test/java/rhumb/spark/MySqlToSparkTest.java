package rhumb.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.testing.Datasets;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

/** Rhumb copies MySQL's tables to a lake, and Spark says of them what MySQL says. */
class MySqlToSparkTest {
    private static final String EUROPE = "ST_MakeEnvelope(5, 47, 15, 55, 4326)";
    private static final String EUROPE_IN_MYSQL = "ST_MakeEnvelope(POINT(5, 47), POINT(15, 55))";

    @Test
    void extentsAndBoxFiltersOverParquetMatchMySql(@TempDir Path folder) throws IOException {
        MySqlClient world = TestServers.mysql();
        world.run(Datasets.world());
        RhumbCommand.job(folder, """
                source { Jdbc { %s, table_list = [{ table_path = world.cities }, { table_path = world.countries }] } }
                sink { LocalFile { path = "%s/${table_name}", file_format_type = parquet, row_group_size = 100 } }
                """.formatted(connection(world), folder));

        Map.of("cities", "location", "countries", "border").forEach((table, column) -> {
            String file = "parquet.`%s`".formatted(folder.resolve(table));
            // With SRID 0, MySQL takes the stored coordinates as they are.
            String flat = "(SELECT id, ST_SRID(%s, 0) AS g FROM world.%s) t".formatted(column, table);
            List<String> extent = rows(world, """
                    SELECT ST_X(ST_PointN(r, 1)), ST_Y(ST_PointN(r, 1)), ST_X(ST_PointN(r, 3)), ST_Y(ST_PointN(r, 3))
                    FROM (SELECT ST_ExteriorRing(ST_Envelope(ST_Collect(g))) AS r FROM %s) e""".formatted(flat));
            List<String> inEurope =
                    rows(world, "SELECT id FROM %s WHERE MBRIntersects(g, %s)".formatted(flat, EUROPE_IN_MYSQL));

            assertThat(Sparks.V4_3
                            .sql("SELECT b.* FROM (SELECT ST_Extent(%s) AS b FROM %s)".formatted(column, file))
                            .rows())
                    .isEqualTo(extent);
            assertThat(Sparks.V4_3
                            .sql("SELECT id FROM %s WHERE ST_BoxesIntersect(%s, %s)".formatted(file, column, EUROPE))
                            .rows())
                    .hasSizeGreaterThan(5)
                    .containsExactlyInAnyOrderElementsOf(inEurope);

            Sparks.V4_1.sql("CREATE TEMPORARY VIEW %s (id INT, %s BINARY) USING parquet OPTIONS (path '%s')"
                    .formatted(table, column, folder.resolve(table)));
            assertThat(Sparks.V4_1
                            .sql("SELECT id FROM %s WHERE ST_BoxesIntersect(%s::GEOMETRY(4326), %s)"
                                    .formatted(table, column, EUROPE))
                            .rows())
                    .containsExactlyInAnyOrderElementsOf(inEurope);
        });
    }

    @Test
    void anIcebergTableHasItsUpdatesAndDeletesApplied(@TempDir Path folder) throws IOException {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE depots (id INT PRIMARY KEY, name VARCHAR(20), opened DATETIME(3), site POINT SRID 4326, plot GEOMETRY SRID 0)",
                """
                INSERT INTO depots WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30)
                SELECT i, CONCAT('depot ', i), '2024-02-29 12:00:00.125', ST_SRID(POINT(i, 50), 4326), LINESTRING(POINT(0, 0), POINT(i, i)) FROM n""");
        String job = """
                env { job.mode = STREAMING, checkpoint.interval = 300 }
                source { MySQL-CDC { %s, table-names = ["%s.depots"] } }
                sink { Iceberg { iceberg.catalog.config { warehouse = "%s" }, namespace = synced } }
                """.formatted(
                        connection(mysql.newSyncUser()),
                        mysql.databaseName(),
                        Sparks.V4_1.folder().resolve("lake"));
        RhumbCommand.job(folder, job);
        mysql.execute(
                "DELETE FROM depots WHERE id % 3 = 0",
                "UPDATE depots SET site = ST_SRID(POINT(-id, -50), 4326), plot = NULL WHERE id % 5 = 0",
                "UPDATE depots SET id = 100 WHERE id = 1",
                "INSERT INTO depots (id) VALUES (200), (201)",
                "DELETE FROM depots WHERE id = 200");
        RhumbCommand.job(folder, job);

        assertSparkAgrees(mysql, 21);
        assertThat(Sparks.V4_1
                        .sql("SELECT DISTINCT file_format FROM lake.synced.depots.delete_files")
                        .rows())
                .containsExactly("PUFFIN");

        // With a third file, the job merges them.
        mysql.execute("UPDATE depots SET name = 'merged' WHERE id IN (2, 5)");
        RhumbCommand.job(folder, job);
        assertSparkAgrees(mysql, 21);
        assertThat(Sparks.V4_1
                        .sql("SELECT count(*) FROM lake.synced.depots.files")
                        .rows())
                .containsExactly("1");

        // Spark's own compaction moves the rows, and the job finds them.
        mysql.execute("DELETE FROM depots WHERE id = 4");
        RhumbCommand.job(folder, job);
        Sparks.V4_1.sql("REFRESH TABLE lake.synced.depots");
        Sparks.V4_1.sql(
                "CALL lake.system.rewrite_data_files(table => 'synced.depots', options => map('rewrite-all', 'true'))");
        mysql.execute("DELETE FROM depots WHERE id = 7", "UPDATE depots SET name = 'moved' WHERE id > 25");
        RhumbCommand.job(folder, job);
        assertSparkAgrees(mysql, 19);
    }

    private static void assertSparkAgrees(MySqlClient mysql, int rows) {
        Sparks.V4_1.sql("REFRESH TABLE lake.synced.depots");
        assertThat(Sparks.V4_1
                        .sql(
                                "SELECT id, name, year(opened), ST_SRID(site), site::BINARY, ST_SRID(plot), plot::BINARY FROM lake.synced.depots")
                        .rows())
                .hasSize(rows)
                .containsExactlyInAnyOrderElementsOf(
                        rows(
                                mysql,
                                "SELECT id, name, YEAR(opened) + 0, ST_SRID(site), HEX(SUBSTRING(site, 5)), ST_SRID(plot), HEX(SUBSTRING(plot, 5)) FROM depots"));
    }

    private static String connection(MySqlClient mysql) {
        return "url = \"%s\", username = \"%s\", password = \"%s\""
                .formatted(mysql.url(), mysql.user(), mysql.password());
    }

    private static List<String> rows(MySqlClient mysql, String query) {
        return mysql.query(query).stream()
                .map(row -> row.stream()
                        .map(value -> Objects.toString(value, "NULL"))
                        .collect(Collectors.joining(" | ")))
                .toList();
    }
}
