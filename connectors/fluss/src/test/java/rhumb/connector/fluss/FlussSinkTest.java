package rhumb.connector.fluss;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.testing.FlussDatabase.layout;
import static rhumb.testing.Tables.row;
import static rhumb.testing.Tables.table;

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
import java.util.Map;
import org.apache.fluss.metadata.PartitionInfo;
import org.apache.fluss.metadata.TableInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.core.type.RowType;
import rhumb.servers.Loopback;
import rhumb.spi.Changes;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.RowException;
import rhumb.testing.FlussDatabase;
import rhumb.testing.TcpProxy;
import rhumb.testing.TestServers;
import rhumb.testing.sink.SinkDriver;
import rhumb.testing.sink.SinkJob;

@Tag("server")
class FlussSinkTest {
    private static final String POINT = "0101000000000000000000F03F0000000000000040";
    private static final CatalogTable KEYED = table("t", "id* INT", "name STRING");

    @TempDir
    Path folder;

    private final FlussDatabase fluss = FlussDatabase.fresh();

    @Test
    void everyTypeComesBackUnchangedFromBothKindsOfTable() {
        List<Column> columns = new ArrayList<>(table(
                        "t",
                        "s STRING",
                        "b BOOLEAN",
                        "i8 TINYINT",
                        "i16 SMALLINT",
                        "i64 BIGINT",
                        "f FLOAT",
                        "d DOUBLE",
                        "d38 DECIMAL(38, 10)",
                        "d65 DECIMAL(65, 30)",
                        "nothing NULL",
                        "bin BYTES",
                        "day DATE",
                        "t TIME",
                        "ts TIMESTAMP",
                        "tz TIMESTAMP_TZ",
                        "a ARRAY<INT>",
                        "m MAP<STRING, TIME>",
                        "g GEOMETRY(3857)",
                        "geo GEOGRAPHY(4326)")
                .columns());
        columns.add(0, new Column("id", BasicType.INT, false, null, null, null, "The key", Map.of()));
        columns.add(15, new Column("ts9", BasicType.TIMESTAMP, true, null, 9, null, null, Map.of()));
        columns.add(
                19,
                Column.of(
                        "r",
                        new RowType(List.of(
                                new RowType.Field("x", BasicType.DOUBLE), new RowType.Field("y", BasicType.STRING)))));
        CatalogTable[] tables = {
            new CatalogTable("test", TableId.of("keyed"), columns, KEYED.keys(), null),
            new CatalogTable("test", TableId.of("log"), columns, List.of(), "All types")
        };
        try (SinkDriver sink = job().start(fluss.options("schema-validation-mode", "strict"), tables)) {
            for (CatalogTable table : tables) {
                sink.write(row(
                        table,
                        1,
                        "Setúbal 🐟",
                        true,
                        "-128",
                        "32767",
                        Long.MIN_VALUE,
                        0.1f,
                        1e-300,
                        "-9999999999999999999999999999.9999999999",
                        "12345678901234567890123456789012345.000000000000000000000000000001",
                        null,
                        "AP8A",
                        "0001-01-01",
                        "-838:59:58.000001",
                        "9999-12-31T23:59:59.999999",
                        "2262-04-11T23:47:15.123456789",
                        "1901-02-03T04:05:06.007Z",
                        Arrays.asList(1, null),
                        Map.of("late", Duration.ofHours(25)),
                        Arrays.asList(1.5, null),
                        "POINT(1 2)",
                        "POINT(1 2)"));
                sink.write(row(table, Arrays.copyOf(new Object[] {2}, columns.size())));
            }
            sink.checkpoint();
        }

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
        CatalogTable t = table("t", "land* STRING", "id* INT", "name STRING");
        int[] key = {0, 1};
        try (SinkDriver sink =
                job().sending(Changes.CHANGELOG).start(fluss.options("partition_keys", "land", "bucket.num", 2), t)) {
            sink.write(row(t, "se", 1, "a"), row(t, "se", 2, "b"), row(t, "fi", 4, "d"), Row.delete(t, 0, new Object[] {
                "fi", 4, "d"
            }));
            sink.write(Row.update(t, 0, new Object[] {"se", 1, "a"}, new Object[] {"fi", 1, "a"}, key));
            sink.write(Row.update(t, 0, new Object[] {"se", 2, "b"}, new Object[] {"se", 2, null}, key));
            sink.checkpoint();

            assertThatThrownBy(() -> sink.write(row(t, "Côte d'Ivoire", 5, "e")).checkpoint())
                    .isInstanceOf(RowException.class)
                    .hasMessageContaining("column \"land\": \"Côte d'Ivoire\" cannot name a partition");
        }
        assertThat(fluss.rows("t")).containsExactlyInAnyOrder(List.of("fi", 1, "a"), Arrays.asList("se", 2, null));
        assertThat(fluss.info("t").getNumBuckets()).isEqualTo(2);
        assertThat(fluss.partitions("t"))
                .extracting(PartitionInfo::getPartitionName)
                .containsExactlyInAnyOrder("se", "fi");
    }

    @Test
    void saveModesSeeAndClearTheRowsOfATableThatFlussDoesNotCount() {
        fluss.create(
                "t",
                layout("id INT; name STRING; note STRING", "id")
                        .property("table.changelog.image", "WAL")
                        .distributedBy(2));
        try (SinkDriver sink = job().start(fluss.options(), KEYED)) {
            Target target = sink.sink().targets().get(0);
            assertThat(target.holdsRows()).isFalse();
            sink.write(row(KEYED, 1, "a")).checkpoint();
            assertThat(target.holdsRows()).isTrue();
            target.clear();
        }
        write(fluss.options(), row(KEYED, 2, "b"));

        assertThat(fluss.rows("t")).containsExactly(Arrays.asList(2, "b", null));
        assertThat(fluss.info("t").getNumBuckets()).isEqualTo(2);
        assertThat(fluss.info("t").getProperties().toMap()).containsEntry("table.changelog.image", "WAL");
    }

    @Test
    void aTableOfTheUsersGetsItsSridAndThenTakesNoOther() {
        fluss.create("t", layout("shape BYTES"));
        write(fluss.options(), row(table("t", "shape GEOMETRY(4326)"), "POINT(1 2)"));

        assertRefused(
                job(),
                fluss.options(),
                table("t", "shape GEOMETRY(3857)"),
                "BYTES as GEOMETRY(4326)",
                "expected BYTES as GEOMETRY(3857)");
        assertRefused(
                job(),
                fluss.options(),
                table("t", "shape GEOMETRY(ANY)"),
                "column \"shape\"",
                "declares no SRID",
                "MODIFY shape GEOMETRY SRID");
        assertThat(fluss.info("t").getCustomProperties().toMap()).containsEntry("rhumb.column.shape.srid", "4326");
        assertThat(fluss.rows("t")).containsExactly(List.of(POINT));
    }

    @Test
    void aRowLargerThanTheClientsBufferIsNamed() {
        Map<String, String> small =
                Map.of("client.writer.batch-size", "128kb", "client.writer.buffer.memory-size", "256kb");
        assertThatThrownBy(() -> write(fluss.options("client.config", small), row(KEYED, 7, "x".repeat(600_000))))
                .isInstanceOf(RowException.class)
                .hasMessageContainingAll("key id=7", "Raise client.writer.buffer.memory-size");
    }

    @Test
    void aChangelogIsRefusedWhereItWouldBeLost() {
        fluss.create("log", layout("id INT; name STRING"));
        fluss.create("first", layout("id INT; name STRING", "id").property("table.merge-engine", "first_row"));
        fluss.create("undeletable", layout("id INT; name STRING", "id").property("table.delete.behavior", "ignore"));
        SinkJob job = job().sending(Changes.CHANGELOG);

        assertRefused(job, fluss.options(), table("t", "id INT"), "log table", "Give it a primary key");
        assertRefused(job, fluss.options("table", "log"), KEYED, "It is a log table");
        assertRefused(job, fluss.options("table", "first"), KEYED, "table.merge-engine");
        assertRefused(job, fluss.options("table", "undeletable"), KEYED, "table.delete.behavior");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            table                                          | my table | is no name for a Fluss table
            partition_keys                                 | nmae     | Did you mean "name"?
            partition_keys                                 | name     | Partition by columns of that key
            bucket.key                                     | name     | subset of primary keys
            table_properties.table.log.tll                 | 1d       | Did you mean "table.log.ttl"?
            table_properties.table.log.ttl                 | soon     | cannot read the value of "table.log.ttl"
            client.config.client.writer.batchsize          | 1mb      | Did you mean "client.writer.batch-size"?
            client.config.writer.batch-size                | 1mb      | A table's settings go in table_properties
            client.config.client.writer.enable-idempotence | false    | could lose rows or change their order
            client.config.client.writer.batch-size         | 1gb      | at least twice
            schema-validation-mode                         | lenient  | permissive, every-column, target-superset, strict
            bootstrap.servers                              | http://a | must be host:port
            """)
    void aBadOptionIsRefusedBeforeAnythingIsMade(String option, String value, String message) {
        assertRefused(job(), fluss.options(option, value), KEYED, message);
        assertThat(fluss.exists("t")).isFalse();
    }

    @Test
    void twoTablesShareAKeyedOneOnlyWhenTheJobSaysTheirKeysDiffer() {
        CatalogTable first = table("t1", "id* INT");
        CatalogTable second = table("t2", "id* INT");
        assertThatThrownBy(() -> job().plan(fluss.options("table", "t"), first, second))
                .hasMessageContainingAll("t1 and t2 both go to", "disjoint_keys = true");
        CatalogTable.Alias merged = new CatalogTable.Alias(first.id(), first.id());
        assertThatThrownBy(() -> job().sending(Changes.CHANGELOG)
                        .plan(fluss.options("table", "t"), first.withAlias(merged), second.withAlias(merged)))
                .hasMessageContainingAll("would take the other's row", "disjoint_keys = true");
        try (SinkDriver sink = job().start(fluss.options("table", "t", "disjoint_keys", true), first, second)) {
            sink.write(row(first, 1), row(second, 2)).checkpoint();
        }
        assertThat(fluss.rows("t")).containsExactlyInAnyOrder(List.of(1), List.of(2));
    }

    @Test
    void aWrongAddressIsOneClearOutage() {
        String closed = Loopback.HOST + ":" + Loopback.freePort();
        assertThatThrownBy(() -> job().start(fluss.options("bootstrap.servers", closed), KEYED))
                .isInstanceOf(OutageException.class)
                .hasMessageContainingAll("cannot connect to Fluss at " + closed, "Check bootstrap.servers");
        try (TcpProxy silent = TcpProxy.to(Integer.parseInt(TestServers.fluss().replaceAll(".*:", "")))) {
            silent.stall();
            Map<String, Object> options = fluss.options(
                    "bootstrap.servers",
                    Loopback.HOST + ":" + silent.port(),
                    "client.config.client.connect-timeout",
                    "1s");
            assertThatThrownBy(() -> job().start(options, KEYED)).hasMessageContaining("no answer within 1 s");
        }
    }

    private SinkJob job() {
        return SinkJob.of(new FlussSinkFactory(), folder).sending(Changes.INSERTS);
    }

    private void write(Map<String, ?> options, Row row) {
        try (SinkDriver sink = job().start(options, row.table())) {
            sink.write(row).checkpoint();
        }
    }

    private static void assertRefused(SinkJob job, Map<String, ?> options, CatalogTable table, String... message) {
        assertThatThrownBy(() -> job.start(options, table).close())
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll(message);
    }
}
