package rhumb.connector.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.iceberg.Fixtures.rows;
import static rhumb.connector.iceberg.Fixtures.shape;
import static rhumb.testing.Tables.table;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RowType;
import rhumb.spi.error.JobException;
import rhumb.spi.scan.Condition;
import rhumb.spi.scan.ScannableTable;
import rhumb.spi.scan.Warehouse;
import rhumb.spi.scan.WarehouseFactory;

class WarehouseTest {
    private static final TableId DEPOTS = TableId.of("depots");

    @TempDir
    Path folder;

    private Warehouse warehouse;

    @BeforeEach
    void open() {
        warehouse = ServiceLoader.load(WarehouseFactory.class)
                .findFirst()
                .orElseThrow()
                .open(folder.resolve("the lake"));
    }

    @Test
    void everyTypeComesBackAsItWent() {
        CatalogTable flat = table(
                "depots",
                "a.b STRING",
                "b BOOLEAN",
                "i INT",
                "l BIGINT",
                "f FLOAT",
                "d DOUBLE",
                "m DECIMAL(38,10)",
                "y BYTES",
                "day DATE",
                "t TIME",
                "ts TIMESTAMP",
                "tz TIMESTAMP_TZ",
                "list ARRAY<DATE>",
                "map MAP<STRING,BYTES>",
                "plot GEOMETRY(0)",
                "site GEOGRAPHY(4326)",
                "web GEOMETRY(3857)",
                "nad GEOGRAPHY(4269)");
        List<Column> columns = new ArrayList<>(flat.columns());
        columns.add(Column.of("row", new RowType(List.of(new RowType.Field("x", BasicType.TIMESTAMP)))));
        columns.add(Column.of("mars", new GeometryType(GeometryKind.GEOMETRY)).withOption(Column.CRS, "IAU:49900"));
        columns.add(new Column("nanos", BasicType.TIMESTAMP_TZ, true, null, 9, null, "exact", Map.of()));
        Geometry raised =
                new Geometry(0, HexFormat.of().parseHex("01e9030000000000000000f03f00000000000000400000000000000840"));
        Object[] full = {
            "żółw 🐢",
            true,
            Integer.MIN_VALUE,
            Long.MAX_VALUE,
            Float.NaN,
            -0.0,
            new BigDecimal("-9999999999999999999999999999.9999999999"),
            new byte[] {0, -1},
            LocalDate.of(1, 1, 1),
            Duration.ofNanos(86_399_999_999_000L),
            LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_000),
            Instant.parse("1969-12-31T23:59:59.000001Z"),
            Arrays.asList(LocalDate.EPOCH, null),
            Map.of("k", new byte[] {1}),
            raised,
            shape(4326, "LINESTRING(179 0, -179 1)"),
            shape(3857, "GEOMETRYCOLLECTION EMPTY"),
            shape(4269, "POINT(1 2)"),
            List.of(LocalDateTime.of(1000, 1, 1, 0, 0)),
            shape(0, "POINT(3 4)"),
            Instant.parse("1969-01-01T00:00:00.123456789Z")
        };
        Object[] empty = new Object[full.length];

        warehouse.create(
                new CatalogTable("test", DEPOTS, columns, List.of(), null),
                List.of(full, empty).iterator());

        ScannableTable stored = warehouse.findTable(DEPOTS).orElseThrow();
        assertThat(Values.equal(rows(stored), List.of(Arrays.asList(full), Arrays.asList(empty))))
                .as(Values.describe(rows(stored)))
                .isTrue();
        assertThat(stored.table().columns().stream()
                        .map(column -> List.of(column.name(), column.type(), column.options())))
                .isEqualTo(columns.stream()
                        .map(column -> List.of(column.name(), column.type(), column.options()))
                        .toList());
        assertThat(rows(stored.scan(List.of(), List.of()))).hasSize(2);
        Table seen = Fixtures.throughHadoop(folder.resolve("the lake"), "default.depots");
        assertThat(TableUtil.formatVersion(seen)).isEqualTo(3);
        assertThat(Stream.of("plot", "site", "web", "mars").map(seen.schema()::findType))
                .containsExactly(
                        Types.GeometryType.of("SRID:0"),
                        Types.GeographyType.crs84(),
                        Types.GeometryType.of("EPSG:3857"),
                        Types.GeometryType.of("IAU:49900"));
        assertThat(Fixtures.libraryRows(seen).get(0).get(14)).isEqualTo(ByteBuffer.wrap(raised.wkb()));
        assertThat(warehouse.listTables()).containsExactly(TableId.of("default", "depots"));
    }

    @Test
    void whatCannotBeStoredIsRefusedAndLeavesNothing() {
        assertThatThrownBy(() -> create(table("depots", "g GEOMETRY(ANY)", "m DECIMAL(39,0)")))
                .hasMessageContainingAll("GEOMETRY(ANY)", "CAST(g AS GEOMETRY(4326))", "38 digits");
        assertThatThrownBy(() -> warehouse.findTable(TableId.of("../up"))).hasMessageContaining("cannot name");
        assertThatThrownBy(() -> create(table("depots", "g GEOMETRY(4326)"), shape(3857, "POINT(1 1)")))
                .hasMessageContainingAll("column \"g\"", "SRID 3857", "SRID 4326");
        assertThatThrownBy(() -> create(table("depots", "g GEOMETRY(0)"), new Geometry(0, new byte[] {1, 1})))
                .hasMessageContaining("malformed");
        assertThatThrownBy(() -> create(table("depots", "t TIME"), Duration.ofHours(24)))
                .hasMessageContaining("does not fit");
        assertThatThrownBy(() -> create(table("depots", "t TIMESTAMP_TZ"), Instant.ofEpochSecond(0, 1)))
                .hasMessageContaining("does not fit");
        assertThat(folder).isEmptyDirectory();

        create(table("depots", "id INT"));
        assertThatThrownBy(() -> create(table("depots", "id INT"))).hasMessageContaining("exists already");
        assertThatThrownBy(() -> append(TableId.of("depot"), 1))
                .hasMessageContaining("Did you mean \"default.depots\"");
    }

    @Test
    void writersAtTheSameTimeLoseNoCommit() {
        create(table("depots", "id* INT"));

        IntStream.range(0, 3)
                .mapToObj(writer -> CompletableFuture.runAsync(() -> {
                    for (int i = 0; i < 3; i++) {
                        append(DEPOTS, 10 * writer + i, -1);
                    }
                }))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(ids()).containsExactlyInAnyOrder(-1, 0, 1, 2, 10, 11, 12, 20, 21, 22);
    }

    @Test
    void anotherEnginesDeletionVectorAndDefaultAreHonoured() throws IOException {
        create(table("depots", "id INT"), 0, 1, 2, 3);
        Table other = Fixtures.throughHadoop(folder.resolve("the lake"), "default.depots");
        BaseDVFileWriter vectors = new BaseDVFileWriter(
                OutputFileFactory.builderFor(other, 1, 1)
                        .format(FileFormat.PUFFIN)
                        .build(),
                path -> null);
        try (vectors) {
            vectors.delete(Fixtures.files(folder, ".parquet").get(0).toString(), 2, other.spec(), null);
        }
        other.newRowDelta().addDeletes(vectors.result().deleteFiles().get(0)).commit();
        append(DEPOTS, 4);
        other.refresh();
        other.updateSchema()
                .addColumn("stars", Types.IntegerType.get(), Expressions.lit(5))
                .commit();

        assertThat(ids()).containsExactly(0, 1, 3, 4);
        Condition five = new Condition.Comparison("stars", Condition.Operator.EQUAL, 5);
        assertThat(rows(warehouse.findTable(DEPOTS).orElseThrow().scan(List.of("stars"), List.of(five))))
                .hasSize(4)
                .containsOnly(List.of(5));
    }

    @Test
    void positionDeletesOfFormatVersion2AreApplied() throws IOException {
        Table other = new HadoopTables()
                .create(
                        new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get())),
                        PartitionSpec.unpartitioned(),
                        Map.of("format-version", "2", "write.parquet.compression-codec", "snappy"),
                        "file:" + folder.resolve("the lake/default/depots"));
        append(DEPOTS, 0, 1, 2);
        PositionDeleteWriter<Object> deletes = Parquet.writeDeletes(
                        other.io().newOutputFile(other.location() + "/gone.parquet"))
                .withSpec(other.spec())
                .buildPositionWriter();
        try (deletes) {
            deletes.write(PositionDelete.create()
                    .set("file:" + Fixtures.files(folder, ".parquet").get(0), 1));
        }
        other.refresh();
        other.newRowDelta().addDeletes(deletes.toDeleteFile()).commit();

        assertThat(ids()).containsExactly(0, 2);
    }

    @Test
    void aDamagedFileIsNamedWithThePlace() throws IOException {
        create(table("depots", "id INT"), IntStream.range(0, 5000).boxed().toArray());
        Path file = Fixtures.files(folder, ".parquet").get(0);
        byte[] whole = Files.readAllBytes(file);

        whole[200] ^= 1;
        Files.write(file, whole);
        assertThatThrownBy(this::ids)
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll(file.toString(), "row group 1");
        Files.write(file, Arrays.copyOf(whole, 100));
        assertThatThrownBy(this::ids).hasMessageContainingAll(file.toString(), "cut off at byte 100");
        Files.delete(file);
        assertThatThrownBy(this::ids).hasMessageContainingAll(file.toString(), "does not exist");
    }

    @Test
    void aMovedWarehouseIsRefused() throws IOException {
        create(table("depots", "id INT"), 1);
        Warehouse moved =
                new IcebergWarehouseFactory().open(Files.move(folder.resolve("the lake"), folder.resolve("moved")));

        assertThatThrownBy(() -> moved.findTable(DEPOTS)).hasMessageContainingAll("moved or copied", "the lake");
    }

    private void create(CatalogTable table, Object... values) {
        warehouse.create(
                table, Stream.of(values).map(value -> new Object[] {value}).iterator());
    }

    private void append(TableId table, Object... values) {
        warehouse.append(
                table, Stream.of(values).map(value -> new Object[] {value}).iterator());
    }

    private List<Object> ids() {
        return rows(warehouse.findTable(DEPOTS).orElseThrow()).stream()
                .map(row -> row.get(0))
                .toList();
    }
}
