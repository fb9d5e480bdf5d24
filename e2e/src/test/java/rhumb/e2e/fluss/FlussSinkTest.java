package rhumb.e2e.fluss;

import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.e2e.fluss.FlussDatabase.layout;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.fluss.metadata.PartitionInfo;
import org.apache.fluss.metadata.TableInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.e2e.Rhumb;
import rhumb.servers.Loopback;
import rhumb.testing.TcpProxy;
import rhumb.testing.TestServers;

class FlussSinkTest {
    private static final String POINT = "0101000000000000000000F03F0000000000000040";
    private static final String KEYED =
            "schema { table = t, fields { id = int, name = string }, primaryKey { columnNames = [id] } }";
    private static final String DELETE = "\nrows = [{ kind = DELETE, fields = [1, a] }]";

    @TempDir
    Path folder;

    private final FlussDatabase fluss = FlussDatabase.fresh();

    @Test
    void everyTypeComesBackUnchangedFromBothKindsOfTable() {
        String table = """
                { schema { table = %s, comment = "All types", %s
                    columns = [
                      { name = id, type = int, nullable = false, comment = "The key" }
                      { name = s, type = string }, { name = b, type = boolean }, { name = i8, type = tinyint }
                      { name = i16, type = smallint }, { name = i64, type = bigint }, { name = f, type = float }
                      { name = d, type = double }, { name = d38, type = "decimal(38, 10)" }, { name = d65, type = "decimal(65, 30)" }
                      { name = nothing, type = "null" }, { name = bin, type = bytes }, { name = day, type = date }, { name = t, type = time }
                      { name = ts, type = timestamp }, { name = ts9, type = timestamp, columnScale = 9 }, { name = tz, type = timestamp_tz }
                      { name = a, type = "array<int>" }, { name = m, type = "map<string, time>" }, { name = r, type = { x = double, y = string } }
                      { name = g, type = "GEOMETRY(3857)" }, { name = geo, type = "GEOGRAPHY(4326)" } ] }
                  rows = [
                    { kind = INSERT, fields = [1, "Setúbal 🐟", true, -128, 32767, -9223372036854775808, 0.1, 1e-300,
                      "-9999999999999999999999999999.9999999999", "12345678901234567890123456789012345.000000000000000000000000000001",
                      null, "AP8A", "0001-01-01", "-838:59:58.000001", "9999-12-31T23:59:59.999999", "2262-04-11T23:47:15.123456789",
                      "1901-02-03T04:05:06.007Z", [1, null], { late = "25:00:00" }, [1.5, null], "POINT(1 2)", "POINT(1 2)"] }
                    { kind = INSERT, fields = [2%s] } ] }
                """;
        String nulls = ", null".repeat(21);
        job(
                        "tables_configs = [" + table.formatted("keyed", "primaryKey { columnNames = [id] }", nulls)
                                + table.formatted("log", "", nulls) + "]",
                        "schema-validation-mode = strict")
                .run()
                .assertDone();

        List<Object> full = Arrays.asList(
                1,
                "Setúbal 🐟",
                true,
                Byte.MIN_VALUE,
                Short.MAX_VALUE,
                Long.MIN_VALUE,
                0.1f,
                1e-300,
                new BigDecimal("-9999999999999999999999999999.9999999999"),
                "12345678901234567890123456789012345.000000000000000000000000000001",
                null,
                "00FF00",
                LocalDate.of(1, 1, 1),
                "-838:59:58.000001",
                LocalDateTime.parse("9999-12-31T23:59:59.999999"),
                LocalDateTime.parse("2262-04-11T23:47:15.123456789"),
                Instant.parse("1901-02-03T04:05:06.007Z"),
                Arrays.asList(1, null),
                List.of(List.of("late"), List.of("25:00:00")),
                Arrays.asList(1.5, null),
                POINT,
                POINT);
        List<Object> empty = new ArrayList<>(Collections.nCopies(22, null));
        empty.set(0, 2);
        assertThat(fluss.rows("keyed")).containsExactlyInAnyOrder(full, empty);
        assertThat(fluss.logged("keyed")).containsExactly(full, empty);
        assertThat(fluss.rows("log")).containsExactly(full, empty);
        TableInfo log = fluss.info("log");
        assertThat(log.hasPrimaryKey()).isFalse();
        assertThat(log.getComment()).contains("All types");
        assertThat(log.getSchema().getColumns().get(0).getComment()).contains("The key");
        assertThat(log.getCustomProperties().toMap())
                .containsEntry("rhumb.column.g.srid", "3857")
                .containsEntry("rhumb.column.geo.type", "GEOGRAPHY");
    }

    @Test
    void aChangeOfKeyMovesTheRowAlsoBetweenPartitions() {
        job("""
                schema { table = t, fields { land = string, id = int, name = string }, primaryKey { columnNames = [land, id] } }
                rows = [
                  { kind = INSERT, fields = [se, 1, a] }, { kind = INSERT, fields = [se, 2, b] }, { kind = INSERT, fields = [se, 3, c] }
                  { kind = UPDATE_BEFORE, fields = [se, 1, a] }, { kind = UPDATE_AFTER, fields = [fi, 1, a] }
                  { kind = UPDATE_BEFORE, fields = [se, 2, b] }, { kind = UPDATE_AFTER, fields = [se, 2, null] }
                  { kind = DELETE, fields = [se, 3, c] }, { kind = INSERT, fields = [se, 3, again] }
                  { kind = INSERT, fields = [fi, 4, d] }, { kind = DELETE, fields = [fi, 4, d] } ]
                """, "partition_keys = [land], bucket.num = 2").run().assertDone();

        assertThat(fluss.rows("t"))
                .containsExactlyInAnyOrder(
                        List.of("fi", 1, "a"), Arrays.asList("se", 2, null), List.of("se", 3, "again"));
        assertThat(fluss.info("t").getNumBuckets()).isEqualTo(2);
        assertThat(fluss.partitions("t"))
                .extracting(PartitionInfo::getPartitionName)
                .containsExactlyInAnyOrder("se", "fi");
    }

    @Test
    void theLogExampleRuns() {
        Path example = Path.of(System.getProperty("rhumb.checkout"), "examples/fluss-log.conf");

        Rhumb.command("run", example.toString(), "--state", folder.toString(), "-i", "FLUSS=" + TestServers.fluss())
                .assertDone();

        FlussDatabase fleet = new FlussDatabase(TestServers.fluss(), "fleet");
        assertThat(fleet.rows("sightings")).extracting(row -> row.get(1)).contains("Aurora", "Moana");
        assertThat(fleet.info("sightings").getBucketKeys()).containsExactly("ship");
        assertThat(fleet.info("sightings").getTableConfig().getLogTTLMs())
                .isEqualTo(Duration.ofDays(30).toMillis());
    }

    @Test
    void saveModesSeeAndClearTheRowsOfATableThatFlussDoesNotCount() {
        fluss.create(
                "t",
                layout("id INT; name STRING; note STRING", "id")
                        .property("table.changelog.image", "WAL")
                        .distributedBy(2));

        job(KEYED + "\nrows = [{ kind = INSERT, fields = [1, a] }]", "data_save_mode = ERROR_WHEN_DATA_EXISTS")
                .run()
                .assertDone();
        job(KEYED, "data_save_mode = ERROR_WHEN_DATA_EXISTS").run().assertRefused("holds rows");
        job(KEYED + "\nrows = [{ kind = INSERT, fields = [2, b] }]", "data_save_mode = DROP_DATA")
                .run()
                .assertDone();

        assertThat(fluss.rows("t")).containsExactly(Arrays.asList(2, "b", null));
        assertThat(fluss.info("t").getNumBuckets()).isEqualTo(2);
    }

    @Test
    void aTableOfTheUsersGetsItsSridAndThenTakesNoOther() {
        fluss.create("t", layout("shape BYTES"));
        String source =
                "schema { table = t, fields { shape = \"GEOMETRY(%s)\" } }, rows = [{ kind = INSERT, fields = [\"POINT(1 2)\"] }]";

        job(source.formatted(4326), "").run().assertDone();
        job(source.formatted(3857), "")
                .run()
                .assertRefused("BYTES as GEOMETRY(4326)", "expected BYTES as GEOMETRY(3857)");

        assertThat(fluss.info("t").getCustomProperties().toMap()).containsEntry("rhumb.column.shape.srid", "4326");
        assertThat(fluss.rows("t")).containsExactly(List.of(POINT));
    }

    @Test
    void aValueThatCannotNameAPartitionFailsItsRow() {
        job(
                        "schema { table = t, fields { land = string } }, rows = [{ kind = INSERT, fields = [\"Côte d'Ivoire\"] }]",
                        "partition_keys = [land]")
                .run()
                .assertFailed("column \"land\": \"Côte d'Ivoire\" cannot name a partition");
    }

    @Test
    void aRowLargerThanTheClientsBufferIsNamed() {
        job(
                        KEYED + "\nrow.num = 1, string.length = 600000",
                        "client.config { client.writer.batch-size = 128kb, client.writer.buffer.memory-size = 256kb }")
                .run()
                .assertFailed("key id=", "Raise client.writer.buffer.memory-size");
    }

    @Test
    void aChangelogIsRefusedWhereItWouldBeLost() {
        fluss.create("log", layout("id INT; name STRING"));
        fluss.create("first", layout("id INT; name STRING", "id").property("table.merge-engine", "first_row"));
        fluss.create("undeletable", layout("id INT; name STRING", "id").property("table.delete.behavior", "ignore"));

        job("schema { table = t, fields { id = int, name = string } }" + DELETE, "")
                .plan()
                .assertRefused("log table", "Give it a primary key");
        job(KEYED + DELETE, "table = log").plan().assertRefused("It is a log table");
        job(KEYED + DELETE, "table = first").plan().assertRefused("table.merge-engine");
        job(KEYED + DELETE, "table = undeletable").plan().assertRefused("table.delete.behavior");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            table = "my table"                                        | is no name for a Fluss table
            partition_keys = [nmae]                                   | Did you mean "name"?
            partition_keys = [name]                                   | subset of the primary key
            bucket.key = [name]                                       | subset of primary keys
            table_properties { table.log.tll = 1d }                   | Did you mean "table.log.ttl"?
            table_properties { table.log.ttl = soon }                 | cannot read the value of "table.log.ttl"
            client.config { client.writer.batchsize = 1mb }           | Did you mean "client.writer.batch-size"?
            client.config { client.writer.enable-idempotence = false }| could lose rows or change their order
            client.config { client.writer.batch-size = 1gb }          | at least twice
            """)
    void aBadOptionIsRefusedBeforeAnythingIsMade(String options, String message) {
        job(KEYED, options).run().assertRefused(message);

        assertThat(fluss.exists("t")).isFalse();
    }

    @Test
    void twoTablesShareAKeyedOneOnlyWhenTheJobSaysTheirKeysDiffer() {
        String shard =
                "{ " + KEYED.replace("table = t", "table = t%s") + ", rows = [{ kind = INSERT, fields = [%s, a] }] }";
        String shards = "tables_configs = [" + shard.formatted(1, 1) + ", " + shard.formatted(2, 2) + "]";

        job(shards, "table = t").run().assertRefused("t1 and t2 both go to", "disjoint_keys = true");
        job(shards, "table = t, disjoint_keys = true").run().assertDone();

        assertThat(fluss.rows("t")).containsExactlyInAnyOrder(List.of(1, "a"), List.of(2, "a"));
    }

    @Test
    void aWrongAddressIsOneClearRefusal() {
        String job = "source { FakeSource { " + KEYED
                + " } }\nsink { Fluss { bootstrap.servers = \"%s\", client.config.client.connect-timeout = 1s } }";
        String closed = Loopback.HOST + ":" + Loopback.freePort();

        Rhumb.job(folder, job.formatted(closed))
                .run()
                .assertRefused("cannot connect to Fluss at " + closed, "Check bootstrap.servers");
        Rhumb.job(folder, job.formatted("http://" + closed)).run().assertRefused("must be host:port");
        try (TcpProxy silent = TcpProxy.to(Integer.parseInt(TestServers.fluss().replaceAll(".*:", "")))) {
            silent.stall();
            Rhumb.job(folder, job.formatted(Loopback.HOST + ":" + silent.port()))
                    .run()
                    .assertRefused("no answer within 1 s");
        }
    }

    private Rhumb job(String source, String sinkOptions) {
        return Rhumb.job(
                folder,
                "env { parallelism = 1 }\nsource { FakeSource {\n" + source + "\n} }\n" + fluss.sink(sinkOptions));
    }
}
