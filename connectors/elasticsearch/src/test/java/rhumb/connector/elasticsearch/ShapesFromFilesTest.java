package rhumb.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.elasticsearch.DirectSink.insert;
import static rhumb.connector.elasticsearch.DirectSink.json;
import static rhumb.connector.elasticsearch.DirectSink.tableOf;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rhumb.core.event.Event;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.WellKnownText;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** Shapes as public files have them: with heights, a hair past the map's edge, and in a column of no declared kind. */
@Tag("server")
class ShapesFromFilesTest {
    private static final CatalogTable SHAPES = tableOf(new GeometryType(GeometryKind.GEOMETRY));

    static Stream<SearchClient> servers() {
        return Stream.of(TestServers.openSearch(), TestServers.elasticsearch());
    }

    @ParameterizedTest
    @MethodSource("servers")
    void heightsStayInTheDocumentAndAnOvershootIsTheEdge(SearchClient search) {
        String index = search.newIndexName();
        DirectSink.open(search.url(), index, "", SHAPES)
                .deliver(rows(
                        "POINT Z (-180.0000000001 90.00000000000001 -3.5)",
                        "LINESTRING Z (1 1 10, 2 2 20, 2 2 20, 1 1 30)",
                        "LINESTRING Z (170 0 100, -170 0 300)",
                        "POLYGON Z ((178 -17 1, 178 -16 2, 180.00000000000003 -16 3, 180 -17 4, 178 -17 1))",
                        "MULTIPOLYGON Z (((170 10 7, -170 10 7, -170 20 7, 170 20 7, 170 10 7)))",
                        "GEOMETRYCOLLECTION Z (MULTIPOINT Z ((5 5 1), (5 5 2)))"));

        assertThat(shape(search, index, 0).path("coordinates")).isEqualTo(json("[-180.0, 90.0, -3.5]"));
        assertThat(shape(search, index, 1).path("coordinates"))
                .isEqualTo(json("[[1.0, 1.0, 10.0], [2.0, 2.0, 20.0], [1.0, 1.0, 30.0]]"));
        assertThat(shape(search, index, 2).path("coordinates"))
                .isEqualTo(json(
                        "[[[170.0, 0.0, 100.0], [180.0, 0.0, 200.0]], [[-180.0, 0.0, 200.0], [-170.0, 0.0, 300.0]]]"));
        assertThat(shape(search, index, 3).at("/coordinates/0"))
                .hasSameElementsAs(
                        json("[[178.0, -17.0, 1.0], [178.0, -16.0, 2.0], [180.0, -16.0, 3.0], [180.0, -17.0, 4.0]]"));
        assertThat(shape(search, index, 4).at("/coordinates/1/0"))
                .isNotEmpty()
                .allMatch(vertex -> vertex.path(2).asDouble() == 7);
        assertThat(shape(search, index, 5).at("/geometries/0/coordinates"))
                .isEqualTo(json("[[5.0, 5.0, 1.0], [5.0, 5.0, 2.0]]"));
        String box =
                "{'geo_shape': {'v': {'shape': {'type': 'envelope', 'coordinates': [[179, 15], [179.5, -16.5]]}}}}";
        assertThat(search.ids(index, json(box))).containsExactlyInAnyOrder("2", "3", "4");
    }

    @ParameterizedTest
    @MethodSource("servers")
    void aColumnOfAnyKindMayBeMappedAsPoints(SearchClient search) {
        String index = search.newIndexName();
        DirectSink sink = DirectSink.open(search.url(), index, "'mappings': {'v': {'type': 'geo_point'}}", SHAPES);

        assertThatThrownBy(() -> sink.deliver(rows("POINT (20 50)", "POINT Z (10 50 8)", "LINESTRING (0 0, 1 1)")))
                .hasMessageContainingAll("key id=2", "is a LINESTRING, and its field is a geo_point");
        search.refresh(index);
        JsonNode nearest = search.post("/" + index + "/_search", json("{'sort': {'_geo_distance': {'v': [9, 50]}}}"));
        assertThat(nearest.findValues("v"))
                .isEqualTo(List.of(json("[10.0, 50.0, 8.0]"), json("{'lon': 20.0, 'lat': 50.0}")));
    }

    private static JsonNode shape(SearchClient search, String index, int id) {
        return search.document(index, Integer.toString(id)).orElseThrow().path("v");
    }

    private static Event[] rows(String... shapes) {
        return IntStream.range(0, shapes.length)
                .mapToObj(id -> insert(SHAPES, id, new Geometry(4326, WellKnownText.read(shapes[id]))))
                .toArray(Event[]::new);
    }
}
