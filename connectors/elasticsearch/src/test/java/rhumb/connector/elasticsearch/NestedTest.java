package rhumb.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.elasticsearch.DirectSink.geometry;
import static rhumb.connector.elasticsearch.DirectSink.insert;
import static rhumb.connector.elasticsearch.DirectSink.json;
import static rhumb.connector.elasticsearch.DirectSink.table;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rhumb.core.event.Row;
import rhumb.core.event.SchemaChange;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RowType;
import rhumb.spi.TableSink;
import rhumb.spi.sink.RowCheck;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;
import rhumb.testing.sink.SinkJob;

/** The parts of a document. */
@Tag("server")
class NestedTest {
    private static final Column ID = Column.of("id", BasicType.INT);
    private static final Column COUNT = Column.of("count", BasicType.INT);
    private static final Column AREA = Column.of("area", new GeometryType(GeometryKind.GEOMETRY));
    private static final Column ATTRS = Column.of("attrs", BasicType.STRING).withOption(Column.JSON, true);
    private static final CatalogTable ZONES = table("t", ID, many("stock", COUNT, many("zones", AREA)));
    private static final String BOWTIE = "POLYGON ((0 0, 2 2, 2 0, 0 2, 0 0))";

    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    private static Column many(String name, Column... fields) {
        return Column.of(
                        name,
                        new ArrayType(new RowType(
                                Stream.of(fields).map(Column::asField).toList())))
                .withOption(Column.NESTED, true);
    }

    private static Row zoned(int id, Geometry area) {
        return insert(ZONES, id, List.of(List.of(1, List.of()), List.of(2, List.of(List.of(area)))));
    }

    private DirectSink open(String options, CatalogTable table) {
        return DirectSink.open(search.url(), index, options, table);
    }

    @ParameterizedTest
    @MethodSource("rhumb.testing.TestServers#searchServers")
    void aShapeAtAnyDepthIsCutAtTheAntimeridianAndTooManyObjectsAreRefusedByName(SearchClient server) {
        DirectSink.open(server.url(), index, "'schema-validation-mode': 'strict'", ZONES)
                .deliver(zoned(1, geometry("LINESTRING (179 0, -179 0)")));
        String near =
                "{'nested': {'path': 'stock.zones', 'query': {'geo_shape': {'stock.zones.area': {'shape': {'type': 'envelope', 'coordinates': [[%s, 1], [%s, -1]]}}}}}}";
        assertThat(server.ids(index, json(near.formatted(179.4, 179.6)))).containsExactly("1");
        assertThat(server.ids(index, json(near.formatted(-1, 1)))).isEmpty();

        assertThatThrownBy(() -> DirectSink.open(server.url(), index, "", ZONES)
                        .deliver(insert(ZONES, 2, Collections.nCopies(10_001, List.of(1, List.of())))))
                .hasMessageContainingAll("db.t, key id=2", "10000 nested objects", "many a limit");
    }

    @Test
    void aRefusedShapeIsNamedByItsPath(@TempDir Path state) throws Exception {
        assertThatThrownBy(() -> open("", table("t", ID, many("stock", AREA.withOption(Column.SRID, 3857L)))))
                .hasMessageContainingAll("\"stock.area\" is GEOMETRY with SRID 3857", "in the part's fields");
        assertThatThrownBy(() -> open("", ZONES)
                        .deliver(
                                zoned(1, new Geometry(0, geometry("POINT (1 1)").wkb()))))
                .hasMessageContainingAll("id=1", "\"stock[1].zones[0].area\": the value has SRID 0");
        try (TableSink sink = SinkJob.of(new ElasticsearchSinkFactory(), state)
                .plan(Map.of("hosts", search.url(), "index", index), ZONES)) {
            RowCheck check =
                    sink.rowCheck(ZONES, RowCheck.Against.PRESENT_TARGET).orElseThrow();
            assertThat(check.refusal(zoned(1, geometry(BOWTIE))).toString())
                    .contains("stock[1].zones[0].area", "crosses itself");
            assertThat(check.refusal(insert(ZONES, 2, Collections.nCopies(10_001, List.of(1, List.of()))))
                            .toString())
                    .contains("10000 nested objects");
        }
    }

    @Test
    void anArrayOfRowsFromElsewhereStaysAnObjectAndAnIndexMakesRoomForManyParts() {
        Stream<Column> parts = IntStream.range(0, 60).mapToObj(n -> many("part" + n, COUNT));
        CatalogTable wide = table(
                "t",
                Stream.concat(Stream.of(ID, Column.of("plain", many("", COUNT).type())), parts)
                        .toArray(Column[]::new));
        assertThatThrownBy(() -> open("'index_settings': {'mapping.nested_fields.limit': 59}", wide))
                .hasMessageContainingAll("db.t", "60 nested fields", "limit is 59", "type = object");
        open("", wide).close();
        assertThat(search.mapping(index).findValuesAsText("type"))
                .filteredOn("nested"::equals)
                .hasSize(60);
    }

    @Test
    void jsonInsideAPartIsTextUnlessEmbedJsonNamesItsPath() {
        CatalogTable table = table("t", ID, many("stock", ATTRS, ATTRS.withName("raw")));
        open("'embed_json': ['stock.attrs']", table)
                .deliver(
                        insert(table, 1, List.of(List.of("{\"kg\": 16}", "{}"))),
                        insert(table, 2, List.of(List.of("{\"kg\": 16.7}", "[]"))));

        assertThat(search.document(index, "1"))
                .contains(json("{'id': 1, 'stock': [{'attrs': {'kg': 16}, 'raw': '{}'}]}"));
        assertThat(search.ids(
                        index,
                        json("{'nested': {'path': 'stock', 'query': {'range': {'stock.attrs.kg': {'gt': 16.5}}}}}")))
                .containsExactly("2");
        assertThatThrownBy(() -> open("'embed_json': ['stock.attrs', 'stock.raw']", table))
                .hasMessageContainingAll("\"stock.raw\"", "is text in the index", "rhumb rebuild");
        assertThatThrownBy(() -> open("", table)).hasMessageContainingAll("\"stock.attrs\"", "is JSON in the index");
    }

    @Test
    void aJobStopsWhereAFieldThatAnOptionNamesGivesWayToAnother() {
        CatalogTable before = table("t", ID, many("stock", ATTRS));
        SchemaChange renaming =
                new SchemaChange(before, table("t", ID, many("stock", ATTRS.withName("specs"))), 1, Map.of());
        assertThatThrownBy(() -> open("'embed_json': ['stock.attrs']", before).deliver(renaming))
                .hasMessageContaining(
                        "\"stock.attrs\" has given way to [stock.specs], and embed_json has only the old name");
        assertThatThrownBy(() -> DirectSink.open(
                                search.url(),
                                search.newIndexName(),
                                "'mappings': {'stock.properties.attrs.analyzer': 'english'}",
                                before)
                        .deliver(renaming))
                .hasMessageContaining("mappings has only the old name");
    }

    @Test
    void aPartGetsItsNewFieldsAndOneThatNoLongerFitsIsNamed() {
        CatalogTable before = table("t", ID, many("stock", COUNT));
        open("", before)
                .deliver(
                        insert(before, 1, List.of(List.of(1))),
                        new SchemaChange(before, ZONES, 1, Map.of()),
                        zoned(2, geometry("POINT (1 1)")));
        assertThat(search.mapping(index).at("/stock/properties/zones"))
                .isEqualTo(json("{'type': 'nested', 'properties': {'area': {'type': 'geo_shape'}}}"));

        assertThatThrownBy(() -> open("", table("t", ID, many("stock", Column.of("count", BasicType.STRING)))))
                .hasMessageContaining("expected text at stock.count, which is long");
    }
}
