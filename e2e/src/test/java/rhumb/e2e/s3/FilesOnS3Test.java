package rhumb.e2e.s3;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Forked;
import rhumb.e2e.Rhumb;
import rhumb.e2e.lookup.Shop;
import rhumb.spi.storage.Storage;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

class FilesOnS3Test {
    @TempDir
    Path folder;

    private final String data = TestServers.s3().newFolder();

    @Test
    void localFileAndQueryReadAndWriteIt() throws IOException {
        Files.writeString(Storage.path(data + "/in/north.csv"), "id,zone\n1,Tromsø\n2,a b\n");
        Files.writeString(Storage.path(data + "/in/south.csv"), "id,zone\n3,a b\n");
        String job = """
                source { LocalFile { path = "%1$s/in", file_format_type = csv } }
                sink { LocalFile { path = "%1$s/out", file_format_type = parquet, partition_by = [zone], %2$s } }
                """;
        Rhumb.job(folder, job.formatted(data, "")).run().assertDone();
        Rhumb.job(folder, job.formatted(data, "")).run().assertRefused(data + "/out already holds rows");
        Rhumb.job(folder, job.formatted(data, "data_save_mode = DROP_DATA"))
                .run()
                .assertDone();

        assertThat(query("SELECT id, zone FROM '" + data + "/out' ORDER BY id"))
                .containsExactly("id,zone", "1,Tromsø", "2,a b", "3,a b");
        assertThat(query("SELECT id FROM '" + data + "/in/s*.csv'")).containsExactly("id", "3");
        Rhumb.command("query", "SELECT * FROM '" + data + "/in/nort.csv'").assertRefused("no such file", "north.csv");

        Files.writeString(Storage.path(data + "/points.csv"), "id,place\n1,POINT(9 9)\n2,POINT(0 0)\n");
        Rhumb.job(folder, """
                source { LocalFile { path = "%1$s/points.csv" } }
                sink { LocalFile { path = "%1$s/ordered", file_format_type = parquet, spatial_order = place } }
                """.formatted(data)).run().assertDone();
        assertThat(query("SELECT id FROM '" + data + "/ordered'")).containsExactlyInAnyOrder("id", "1", "2");
        try (Stream<Path> files = Files.list(Storage.path(data + "/ordered"))) {
            assertThat(files.map(file -> file.getFileName().toString()))
                    .singleElement()
                    .asString()
                    .startsWith("part-");
        }

        query("CREATE TABLE zones AS SELECT * FROM '" + data + "/out'");
        query("INSERT INTO zones SELECT * FROM '" + data + "/in/south.csv'");
        assertThat(query("SELECT id FROM zones ORDER BY id")).containsExactly("id", "1", "2", "3", "3");
        assertThat(query("SHOW TABLES")).anyMatch(line -> line.contains("zones"));
        assertThat(Files.readString(Storage.path(data + "/lake/default/zones/metadata/version-hint.text")))
                .isEqualTo("2");
    }

    @Test
    void theIcebergSinkFollowsUpdatesWithItsWarehouseAndItsStateThere() {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE zones (id INT PRIMARY KEY, size INT)", "INSERT INTO zones VALUES (1, 1), (2, 2), (3, 3)");
        Machines machines = new Machines(folder, """
                env { job.mode = STREAMING, checkpoint.interval = 300 }
                source { MySQL-CDC { %s, table-names = ["%s.zones"] } }
                sink { Iceberg { iceberg.catalog.config { type = hadoop, warehouse = "%s/lake" }, namespace = default } }
                """.formatted(Rhumb.connection(mysql), mysql.databaseName(), data));
        machines.next().runUntilCaughtUp().assertDone();
        mysql.execute("UPDATE zones SET size = 20 WHERE id = 2", "DELETE FROM zones WHERE id = 3");
        machines.next().runUntilCaughtUp().assertDone();

        assertThat(query("SELECT id, size FROM zones ORDER BY id")).containsExactly("id,size", "1,1", "2,20");
    }

    /** The dimension is in RocksDB, whose checkpoints share their files. */
    @Test
    void aKilledLookupResumesElsewhereAndWritesEachRowOnce() {
        Shop shop = new Shop(2000, 100);
        shop.order(500, order -> order + 1);
        Machines machines = new Machines(
                folder,
                shop.job(
                        "checkpoint.interval = 300",
                        "",
                        "LocalFile { path = \"" + data + "\", file_format_type = parquet }"));
        try (Forked first = machines.fork()) {
            first.await(
                    "a file is published",
                    () -> Rhumb.command("query", "SELECT 1 FROM '" + data + "'").exitCode() == 0);
            machines.awaitCheckpoint(first);
            shop.order(500, order -> order + 501);
            first.kill();
        }
        shop.order(1000, order -> order + 1001);

        assertThat(machines.next().runUntilCaughtUp().assertDone().err()).contains("Resuming from " + machines.state);
        List<String> rows = query("SELECT store_id, store FROM '" + data + "' ORDER BY store_id");
        assertThat(rows.subList(1, rows.size()))
                .isEqualTo(shop.mysql.column(String.class, "SELECT CONCAT(id, ',', name) FROM stores ORDER BY id"));
    }

    private List<String> query(String sql) {
        return Rhumb.command("query", "--format", "csv", "--warehouse", data + "/lake", sql)
                .assertDone()
                .out()
                .lines()
                .toList();
    }
}
