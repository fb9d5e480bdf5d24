package rhumb.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.connector.elasticsearch.DirectSink.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import rhumb.core.event.Row;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.testing.Datasets;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** The world's countries and cities, and the shapes that a plain conversion gets wrong, on both servers. */
@Tag("server")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WorldTest {
    private static final String BOTH = "rhumb.testing.TestServers#searchServers";

    private final MySqlClient world = TestServers.mysql().database("world");
    private final MySqlClient shapes = TestServers.mysql().database("shapes");
    private final String prefix = TestServers.openSearch().newIndexName();

    @BeforeAll
    void copyTables() {
        TestServers.mysql().run(Datasets.world());
        TestServers.mysql().run(Datasets.shapes());
        copy(world, "cities", "location", GeometryKind.POINT);
        copy(world, "countries", "border", GeometryKind.GEOMETRY);
        copy(shapes, "areas", "shape", GeometryKind.GEOMETRY);
    }

    private void copy(MySqlClient mysql, String name, String column, GeometryKind kind) {
        CatalogTable table =
                DirectSink.table(name, Column.of("id", BasicType.INT), Column.of(column, new GeometryType(kind)));
        // With SRID 0 MySQL gives the stored doubles, longitude first.
        Row[] rows = mysql.query("SELECT id, ST_AsWKB(ST_SRID(%s, 0)) FROM %s".formatted(column, name)).stream()
                .map(row -> DirectSink.insert(
                        table, ((Number) row.get(0)).intValue(), new Geometry(4326, (byte[]) row.get(1))))
                .toArray(Row[]::new);
        for (SearchClient search : TestServers.searchServers()) {
            DirectSink.open(search.url(), prefix + "-" + name, "", table).deliver(rows);
        }
    }

    private static Set<String> ids(MySqlClient mysql, String query, Object... parameters) {
        return mysql.query(query, parameters).stream()
                .map(row -> "" + row.get(0))
                .collect(Collectors.toSet());
    }

    private static JsonNode holds(String field, Object longitude, Object latitude) {
        return json("{'geo_shape': {'%s': {'shape': {'type': 'point', 'coordinates': [%s, %s]}}}}"
                .formatted(field, longitude, latitude));
    }

    @ParameterizedTest
    @MethodSource(BOTH)
    void distanceBoxAndShapeQueriesGiveTheHitsOfMySql(SearchClient search) {
        String cities = prefix + "-cities";
        assertThat(search.ids(
                        cities,
                        json("{'geo_distance': {'distance': '500km', 'location': {'lon': 2.35, 'lat': 48.85}}}")))
                .hasSizeGreaterThan(50)
                .isEqualTo(
                        ids(
                                world,
                                "SELECT id FROM cities WHERE ST_Distance_Sphere(location, ST_SRID(POINT(2.35, 48.85), 4326)) < 500000"));
        assertThat(
                        search.ids(
                                cities,
                                json(
                                        "{'geo_bounding_box': {'location': {'left': 150, 'right': -150, 'top': 30, 'bottom': -50}}}")))
                .hasSizeGreaterThan(10)
                .isEqualTo(
                        ids(
                                world,
                                "SELECT id FROM cities WHERE ABS(ST_Longitude(location)) > 150 AND ST_Latitude(location) BETWEEN -50 AND 30"));
        for (int country : world.column(
                Integer.class, "SELECT id FROM countries WHERE name IN ('Kenya', 'Hungary', 'New Zealand')")) {
            String border =
                    "{'geo_shape': {'location': {'indexed_shape': {'index': '%s', 'id': '%s', 'path': 'border'}}}}";
            assertThat(search.ids(cities, json(border.formatted(prefix + "-countries", country))))
                    .isNotEmpty()
                    .isEqualTo(ids(
                            world,
                            "SELECT c.id FROM countries n, cities c WHERE n.id = ? AND ST_Intersects(n.border, c.location)",
                            country));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "179.9, -16.35, Fiji", "-179.95, -16.2, Fiji", "0, -16.35,", "-175, 67, Russia", "179.9, 71.2, Russia",
                "-100, 71.2,",
        "-30, 66,", "10, -89, Antarctica", "-179.5, -88, Antarctica", "0, -60,", "28.2, -29.6, Lesotho",
                "24, -30, South Africa"
    })
    void thePlacesAtTheEndsOfTheMapLieInTheirCountries(double longitude, double latitude, String country) {
        Set<String> expected = ids(
                world,
                "SELECT id FROM countries WHERE ST_Intersects(border, ST_SRID(POINT(?, ?), 4326))",
                longitude,
                latitude);
        for (SearchClient search : TestServers.searchServers()) {
            assertThat(search.ids(prefix + "-countries", holds("border", longitude, latitude)))
                    .isEqualTo(expected)
                    .isEqualTo(ids(world, "SELECT id FROM countries WHERE name = ?", country));
        }
    }

    @ParameterizedTest
    @MethodSource(BOTH)
    void allProbesOfTheAwkwardShapesGetTheAnswerOfMySql(SearchClient search) {
        assertThat(shapes.query("SELECT id, ST_Longitude(location), ST_Latitude(location) FROM probes"))
                .hasSize(14)
                .allSatisfy(probe -> assertThat(
                                search.ids(prefix + "-areas", holds("shape", probe.get(1), probe.get(2))))
                        .isEqualTo(ids(
                                shapes,
                                "SELECT a.id FROM areas a, probes p WHERE p.id = ? AND ST_Intersects(a.shape, p.location)",
                                probe.get(0))));
    }
}
