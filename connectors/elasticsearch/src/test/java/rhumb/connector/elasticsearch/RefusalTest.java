package rhumb.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static rhumb.connector.elasticsearch.DirectSink.geometry;
import static rhumb.connector.elasticsearch.DirectSink.insert;
import static rhumb.connector.elasticsearch.DirectSink.json;
import static rhumb.connector.elasticsearch.DirectSink.tableOf;

import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.WkbWriter;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.spi.Changes;
import rhumb.spi.error.JobException;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** Which shapes and indexes the sink refuses, with which message, and what the index holds afterwards. */
@Tag("server")
class RefusalTest {
    private static final CatalogTable POINTS = tableOf(new GeometryType(GeometryKind.POINT));
    private static final CatalogTable SHAPES = tableOf(new GeometryType(GeometryKind.GEOMETRY));

    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    static Stream<Arguments> badValues() {
        return Stream.of(
                arguments(POINTS, new Geometry(3857, WkbWriter.write(new Shape.Point(1, 1))), "has SRID 3857"),
                arguments(POINTS, wkb("0101000000000000000000F87F0000000000000000"), "longitude NaN"),
                arguments(SHAPES, geometry("POINT(500 500)"), "longitude 500.0, latitude 500.0 is out of range"),
                arguments(SHAPES, geometry("GEOMETRYCOLLECTION EMPTY"), "empty GEOMETRYCOLLECTION"),
                arguments(SHAPES, geometry("POLYGON((0 0,4 4,0 4,4 0,0 0))"), "The server refuses column"),
                arguments(SHAPES, wkb("0101000000"), "it ends after 5 bytes"),
                arguments(
                        SHAPES, wkb("01d1070000000000000000000000000000000000000000000000000000"), "its type is 2001"),
                arguments(SHAPES, geometry("POINT(180.000000002 0)"), "is out of range"),
                arguments(POINTS, wkb("01e9030000" + "0".repeat(44) + "f87f"), "no finite height"));
    }

    @ParameterizedTest
    @MethodSource("badValues")
    void aBadValueFailsItsRowAndTheRowsBeforeItStay(CatalogTable table, Geometry value, String reason) {
        DirectSink sink = DirectSink.open(search.url(), index, "'max_concurrent_requests': 1", table);

        assertThatThrownBy(() -> sink.deliver(insert(table, 1, geometry("POINT(0 0)")), insert(table, 2, value)))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll("db.t, key id=2 to index \"" + index, "column \"v\"", reason);
        assertThat(search.documents(index)).containsOnlyKeys("1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "POLYGON((0 0,4 4,0 4,4 0,0 0))",
                "POLYGON((0 0,4 0,9 0,4 0,4 4,0 4,0 0))",
                "POLYGON((0 0,4 0,4 4,0 4,0 0),(10 10,11 10,11 11,10 10))",
                "POLYGON((170 10,-170 20,-170 10,170 20,170 10))",
                "POLYGON((178 10,-150 20,-150 10,178 20,178 10))",
                "POLYGON((170 0,-170 0,-170 9,170 9,170 0),(175 20,-175 20,-175 25,175 20))",
                "POLYGON((0 0,4 0,4 4,0 4,0 0),(175 20,-175 20,-175 25,175 20))"
            })
    void anInvalidPolygonIsNotRepaired(String wkt) {
        assertThatThrownBy(() ->
                        DirectSink.open(search.url(), index, "", SHAPES).deliver(insert(SHAPES, 1, geometry(wkt))))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll("key id=1", "column \"v\"");
    }

    @Test
    void everyIndexBehindAnAliasIsChecked() {
        String made = "{'aliases': {'%s': {'is_write_index': %s}}, 'mappings': {'properties': {'v': {'type': '%s'}}}}";
        search.put(index + "-new", json(made.formatted(index, true, "geo_point")));
        search.put(index + "-old", json(made.formatted(index, false, "keyword")));
        DirectSink sink = DirectSink.plan(search.url(), index, "", Changes.CHANGELOG, POINTS);

        assertThatThrownBy(sink::prepare)
                .hasMessageContainingAll("index \"" + index + "-old\" behind alias", "keyword", "expected geo_point");
        assertThatThrownBy(sink.target()::checkCreatable).hasMessageContaining("which is an alias");

        search.delete(index + "-old");
        sink.prepare().deliver(insert(POINTS, 1, null));
        assertThat(search.documents(index + "-new")).containsOnlyKeys("1");
    }

    private static Geometry wkb(String hex) {
        return new Geometry(4326, HexFormat.of().parseHex(hex));
    }
}
