package rhumb.e2e.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.table.TableId;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.servers.ChildProcess;
import rhumb.servers.CondaPackage;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

/** PyIceberg has neither equality deletes nor spatial types. */
class PyIcebergTest {
    private static final CondaPackage PYICEBERG = new CondaPackage(
            "pyiceberg", "0.11.1", CondaPackage.Dependencies.INSTALLED, List.of("python==3.13.16", "pyarrow==24.0.0"));

    private static final String READ = """
            import json, sys
            from pyiceberg.table import StaticTable

            def rows(folder, where):
                table = StaticTable.from_metadata(folder)
                assert any(task.delete_files for task in table.scan().plan_files())
                return [
                    [str(r["id"]), r["zone"], r["plot"] and r["plot"].hex().upper(), r["plot"] and str(r["plot_srid"])]
                    for r in table.scan(row_filter=where).to_arrow().to_pylist()
                ]

            json.dump([rows(sys.argv[2], "id > 0"), rows(sys.argv[2], "plot_xmax >= 100 and plot_xmin <= 120")], open(sys.argv[1], "w"))
            """;
    private static final String ROWS =
            "SELECT CONCAT(id), zone, HEX(SUBSTRING(plot, 5)), CONCAT(ST_SRID(plot)) FROM places";

    @TempDir
    Path folder;

    @Test
    void updatedAndCompactedTablesOfBothFormatsAgreeWithMySql() throws IOException {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute("CREATE TABLE places (id INT PRIMARY KEY, zone VARCHAR(9) NOT NULL, plot GEOMETRY)", """
                INSERT INTO places WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)
                SELECT i, CONCAT('z', i % 2), LINESTRING(POINT(i, 0), POINT(i + 5, 1)) FROM n""");
        Lake lake = new Lake(folder.resolve("lake"));
        Rhumb job = Rhumb.job(
                folder,
                """
                env { job.mode = STREAMING, checkpoint.interval = 200 }
                source { MySQL-CDC { %s, table-names = ["%s.places"] } }
                sink {
                  %s
                  %s
                }
                """.formatted(
                        Rhumb.connection(mysql),
                        mysql.databaseName(),
                        lake.block("namespace = v3, spatial_encoding = wkb, iceberg.table.partition-keys = zone"),
                        lake.block(
                                "namespace = v2, spatial_encoding = wkb, iceberg.table.write-props { format-version = 2 }")));
        try (Running running = job.start()) {
            for (int round = 1; round <= 4; round++) {
                int rows = mysql.query(ROWS).size();
                running.await(
                        "the rows are committed",
                        () -> Stream.of("v2", "v3")
                                .allMatch(format ->
                                        lake.rows(TableId.of(format, "places")).size() == rows));
                mysql.execute(
                        "UPDATE places SET zone = 'z0', plot = IF(id %% 2, NULL, POINT(id, %s)) WHERE id %% 13 = %1$s"
                                .formatted(round),
                        "UPDATE places SET id = id + 1000 WHERE id = " + round,
                        "DELETE FROM places WHERE id % 17 = " + round);
            }
            running.stop().assertDone();
        }
        job.runUntilCaughtUp().assertDone();
        // A merge may leave no deletes, and the reader is to meet some.
        mysql.execute("DELETE FROM places WHERE id = 110");
        job.runUntilCaughtUp().assertDone();
        job.startCommand("verify").awaitEnd().assertDone();

        for (String format : List.of("v2", "v3")) {
            Path answer = folder.resolve(format + ".json");
            String python = PYICEBERG.install().resolve("bin/python").toString();
            String table = lake.folder().resolve(format).resolve("places").toString();
            ChildProcess.run(
                    "PyIceberg",
                    new ProcessBuilder(python, "-I", "-c", READ, answer.toString(), table),
                    Duration.ofMinutes(2));
            List<List<List<Object>>> read =
                    new ObjectMapper().readerFor(List.class).readValue(answer.toFile());
            assertThat(read.get(0)).containsExactlyInAnyOrderElementsOf(mysql.query(ROWS));
            assertThat(read.get(1))
                    .hasSizeGreaterThan(10)
                    .containsExactlyInAnyOrderElementsOf(mysql.query(
                            ROWS + " WHERE MBRIntersects(plot, ST_MakeEnvelope(POINT(100, -9), POINT(120, 9)))"));
        }
    }
}
