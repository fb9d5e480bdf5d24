package rhumb.connector.iceberg.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.iceberg.commit.SinkRun.insert;
import static rhumb.testing.Tables.table;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.connector.iceberg.Fixtures;
import rhumb.connector.iceberg.IcebergWarehouseFactory;
import rhumb.core.event.Row;
import rhumb.core.event.SchemaChange;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.Edges;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RowType;
import rhumb.spi.Changes;
import rhumb.spi.Delivery;
import rhumb.spi.InputTable;
import rhumb.spi.TableSink;
import rhumb.spi.error.JobException;
import rhumb.spi.error.RowException;
import rhumb.spi.scan.ScannableTable;
import rhumb.spi.sink.RowCheck;

class SinkRulesTest {
    private static final CatalogTable PLACES = table("places", "id* INT", "name STRING", "site GEOMETRY(4326)");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            iceberg.table.upsert-mode-enabled=false                          | may carry updates and deletes
            iceberg.table.primary-keys=nme                                   | Did you mean "name"
            iceberg.table.primary-keys=site                                  | does not take in a key
            iceberg.table.partition-keys=id, day(nam)                        | Did you mean "name"
            iceberg.table.partition-keys=bucket(id)                          | bucket(16, id)
            iceberg.table.partition-keys=site                                | geometry
            iceberg.table.write-props.format-version=2                       | spatial_encoding = wkb
            iceberg.table.write-props.write.format.default=orc               | Parquet only
            iceberg.table.write-props.write.parquet.compression-codec=zip    | compression codec: zip
            iceberg.table.write-props.rhumb.history.max-snapshots=many       | a whole number above 0
            iceberg.table.commit-branch=audit                                | main branch
            iceberg.catalog.config.type=hive                                 | type = rest
            iceberg.catalog.config.type=rest                                 | needs a uri
            iceberg.catalog.config.tpye=hadoop                               | Did you mean "type"
            table=a/b                                                        | cannot name
            """)
    void aSettingThatCannotWorkIsRefusedBeforeAnythingIsMade(String setting, String message) {
        assertThatThrownBy(() -> start(Changes.ALL, PLACES, setting))
                .isInstanceOf(JobException.class)
                .hasMessageContaining(message);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void inputsThatWouldLoseRowsAreRefused() {
        assertThatThrownBy(() -> start(Changes.CHANGELOG, table("log", "g GEOGRAPHY(ANY)")))
                .hasMessageContainingAll("no primary key", "CAST(g AS GEOGRAPHY(4326))");
        List<CatalogTable> shards = List.of(table("a", "id* INT"), table("b", "id* INT"));
        BiFunction<Changes, String, TableSink> merged = (changes, setting) -> SinkRun.plan(
                shards.stream().map(shard -> new InputTable(shard, changes)).toList(),
                List.of("iceberg.catalog.config.warehouse=" + folder, "table=places", setting));
        assertThatThrownBy(() -> merged.apply(Changes.CHANGELOG, "disjoint_keys=false"))
                .hasMessageContaining("disjoint_keys");
        assertThatThrownBy(() -> merged.apply(Changes.ALL, "disjoint_keys=true"))
                .hasMessageContaining("truncation");

        new SinkRun(merged.apply(Changes.CHANGELOG, "disjoint_keys=true"))
                .write(0, insert(shards.get(0), 1), insert(shards.get(1), 2))
                .commit();
        assertThat(rows()).containsExactlyInAnyOrder(List.of(1), List.of(2));
    }

    @Test
    void namesThatFilesCouldNotTellApartAreRefused() {
        assertThatThrownBy(() -> start(
                        Changes.INSERTS,
                        new CatalogTable(
                                "test",
                                PLACES.id(),
                                List.of(Column.of("a b", BasicType.INT), Column.of("a_x20b", BasicType.INT)),
                                List.of(),
                                null)))
                .hasMessageContainingAll("columns \"a b\" and \"a_x20b\"", "Rename one");
        RowType inner = new RowType(
                List.of(new RowType.Field("a b", BasicType.INT), new RowType.Field("a_x20b", BasicType.INT)));
        assertThatThrownBy(() -> start(
                        Changes.INSERTS,
                        new CatalogTable(
                                "test", PLACES.id(), List.of(Column.of("r", new ArrayType(inner))), List.of(), null)))
                .hasMessageContaining("columns \"r.a b\" and \"r.a_x20b\"");
        assertThatThrownBy(() ->
                        start(Changes.INSERTS, table("places", "g GEOMETRY(0)", "g_xmin INT"), "spatial_encoding=wkb"))
                .hasMessageContainingAll("column \"g_xmin\"", "beside \"g\"");
    }

    @Test
    void shapesAsWkbHaveTheirBoxesAndSridsAndTakeThemAlongWhenRenamed() {
        CatalogTable before = withStops(table("places", "id* INT", "g GEOMETRY(ANY)", "route GEOGRAPHY(4326)"));
        CatalogTable after = withStops(table("places", "id* INT", "plot GEOMETRY(ANY)"));
        Geometry plot = Fixtures.shape(3857, "LINESTRING(1 2, 3 4)");
        Geometry route = Fixtures.shape(4326, "LINESTRING(170 0, -170 0)");
        SinkRun run = start(Changes.ALL, before, "spatial_encoding=wkb");
        run.write(0, insert(before, 1, plot, route, List.of(route))).commit();

        assertThat(Fixtures.rows(stored().scan(List.of("route_xmin", "route_xmax"), List.of())))
                .containsExactly(List.of(-180.0, 180.0));
        assertThatThrownBy(() ->
                        run.write(0, insert(before, 2, new Geometry(0, new byte[] {1, 1, 0, 0, 0}), null, null)))
                .hasMessageContainingAll("column \"g\"", "malformed");

        run.write(0, new SchemaChange(before, after, 1, Map.of("g", "plot")), Row.insert(after, 1, new Object[] {
                    2, null, null
                }))
                .commit();
        assertThat(stored().table().columnNames())
                .containsExactly(
                        "id", "plot", "stops", "plot_xmin", "plot_ymin", "plot_xmax", "plot_ymax", "plot_srid");
        assertThat(Fixtures.libraryRows(Fixtures.throughHadoop(folder, "default.places")))
                .containsExactlyInAnyOrder(
                        List.of(
                                1,
                                ByteBuffer.wrap(plot.wkb()),
                                List.of(ByteBuffer.wrap(route.wkb())),
                                1.0,
                                2.0,
                                3.0,
                                4.0,
                                3857L),
                        Arrays.asList(2, null, null, null, null, null, null, null));
    }

    @Test
    void theModeDecidesWhatAnExistingTableTakes() {
        start(Changes.INSERTS, table("places", "id* BIGINT", "n INT", "spare STRING"));
        CatalogTable narrow = table("places", "id* INT", "n SMALLINT");
        CatalogTable wide = table("places", "id* INT", "n BIGINT", "extra STRING");

        check(narrow, "schema-validation-mode=target-superset");
        assertThatThrownBy(() -> check(narrow, "schema-validation-mode=strict"))
                .hasMessageContainingAll("the types differ: expected int", "not in the input");
        assertThatThrownBy(() -> check(wide, "schema-validation-mode=target-superset"))
                .hasMessageContainingAll("not every value fits", "expected string");
        assertThatThrownBy(() -> check(table("places", "id INT", "n* INT")))
                .hasMessageContaining("primary keys differ");
        SinkRun permissive = start(Changes.INSERTS, wide, "schema-validation-mode=permissive");
        Row huge = insert(wide, 2, 1L << 40, "x");
        assertThatThrownBy(() -> permissive.write(0, insert(wide, 1, 5L, "x"), huge))
                .isInstanceOf(RowException.class)
                .hasMessageContainingAll("key id=2", "column \"n\": 1099511627776 does not fit INT");
        assertThat(permissive
                        .sink
                        .rowCheck(wide, RowCheck.Against.PRESENT_TARGET)
                        .orElseThrow()
                        .refusal(huge))
                .isPresent();
        assertThat(permissive
                        .sink
                        .rowCheck(wide, RowCheck.Against.NEW_TARGET)
                        .orElseThrow()
                        .refusal(huge))
                .isEmpty();
        permissive.commit();
        assertThat(rows()).containsExactly(Arrays.asList(1L, 5, null));

        start(Changes.INSERTS, wide, "iceberg.table.schema-evolution-enabled=true")
                .write(0, huge)
                .commit();
        assertThat(rows()).containsExactly(Arrays.asList(1L, 5L, null, null), Arrays.asList(2L, 1L << 40, null, "x"));
    }

    @Test
    void anotherSridOrKindOfShapeNeverFits() {
        start(Changes.INSERTS, PLACES);
        for (String other : List.of("GEOMETRY(3857)", "GEOGRAPHY(4326)", "BYTES")) {
            assertThatThrownBy(() -> check(table("places", "id* INT", "site " + other)))
                    .hasMessageContaining("cannot convert");
        }
    }

    @Test
    void aGivenKeyFollowsItsUpdatesAndAppendsKeepTwins() {
        CatalogTable input = table("places", "id* INT", "code STRING");
        start(Changes.CHANGELOG, input, "iceberg.table.primary-keys=code")
                .write(0, insert(input, 1, "a"))
                .commit();
        start(Changes.CHANGELOG, input, "iceberg.table.primary-keys=code")
                .write(0, Row.update(input, 0, new Object[] {1, "a"}, new Object[] {1, "b"}, new int[] {0}))
                .commit();
        assertThat(rows()).containsExactly(List.of(1, "b"));

        SinkRun appending = start(Changes.INSERTS, input, "iceberg.table.upsert-mode-enabled=false");
        appending.write(0, insert(input, 1, "b")).commit();
        assertThat(appending.sink.delivery()).isEqualTo(Delivery.APPEND);
        assertThat(rows()).hasSize(2);
    }

    @Test
    void aChangeThatTheTableCannotFollowAltersNothing() {
        CatalogTable before = table("places", "id* INT", "n INT");
        SinkRun run = start(Changes.ALL, before);
        SinkRun frozen = start(
                Changes.ALL,
                before,
                "iceberg.table.schema-evolution-enabled=false",
                "schema-validation-mode=permissive");
        BiConsumer<SinkRun, CatalogTable> change =
                (sink, after) -> sink.write(0, new SchemaChange(before, after, 1, Map.of()));

        assertThatThrownBy(() -> change.accept(run, table("places", "id* INT", "n STRING", "more INT")))
                .hasMessageContaining("cannot convert");
        assertThatThrownBy(() -> change.accept(frozen, table("places", "id* INT", "n* INT")))
                .hasMessageContaining("key has changed");
        change.accept(frozen, table("places", "id* INT", "more INT"));

        assertThat(stored().table().columnNames()).containsExactly("id", "n");
    }

    @Test
    void edgesThatASourceStatesComeBackAlsoForAColumnThatIsAddedOrRenamed() {
        GeometryType flat = new GeometryType(GeometryKind.GEOMETRY, Edges.PLANAR);
        GeometryType round = flat.withEdges(Edges.SPHERICAL);
        BiFunction<String, GeometryType, Column> shapes =
                (name, type) -> Column.of(name, type).withOption(Column.SRID, 4326L);
        Function<List<Column>, CatalogTable> with = more -> new CatalogTable(
                PLACES.catalog(),
                PLACES.id(),
                Stream.concat(PLACES.columns().stream(), more.stream()).toList(),
                PLACES.keys(),
                null);
        CatalogTable before = with.apply(List.of(shapes.apply("plot", flat)));
        SinkRun run = start(Changes.ALL, before);
        assertThat(stored().table().columns().get(3).type()).isEqualTo(flat);

        CatalogTable after = with.apply(List.of(shapes.apply("lot", flat), shapes.apply("route", round)));
        run.write(0, new SchemaChange(before, after, 1, Map.of("plot", "lot")));
        assertThat(stored().table().columns().subList(2, 5))
                .extracting(Column::type)
                .containsExactly(flat.withEdges(Edges.BY_SRID), flat, round);
    }

    private static CatalogTable withStops(CatalogTable table) {
        Column stops = Column.of("stops", new ArrayType(BasicType.GEOGRAPHY)).withOption(Column.SRID, 4326L);
        return new CatalogTable(
                table.catalog(),
                table.id(),
                Stream.concat(table.columns().stream(), Stream.of(stops)).toList(),
                table.keys(),
                null);
    }

    private void check(CatalogTable input, String... settings) {
        SinkRun.plan(folder, Changes.INSERTS, input, settings).targets().get(0).checkSchema();
    }

    private SinkRun start(Changes changes, CatalogTable table, String... settings) {
        return new SinkRun(SinkRun.plan(folder, changes, table, settings));
    }

    private ScannableTable stored() {
        return new IcebergWarehouseFactory().open(folder).findTable(PLACES.id()).orElseThrow();
    }

    private List<List<Object>> rows() {
        return Fixtures.rows(stored());
    }
}
