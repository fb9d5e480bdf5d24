package rhumb.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.elasticsearch.DirectSink.geometry;
import static rhumb.connector.elasticsearch.DirectSink.insert;
import static rhumb.connector.elasticsearch.DirectSink.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rhumb.core.event.Row;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.Shape.Point;
import rhumb.core.geometry.Vertices;
import rhumb.core.geometry.WkbReader;
import rhumb.core.geometry.WkbWriter;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/**
 * The index holds the same place as MySQL. Seeded shapes are probed away from their edges, and the hits compared with
 * {@code ST_Intersects}, ring by ring for a hole around a pole. {@code -Drhumb.shapes=5000} draws more shapes.
 */
@Tag("server")
class SamePlaceTest {
    private static final CatalogTable TABLE = DirectSink.tableOf(new GeometryType(GeometryKind.GEOMETRY));
    private static final String FROM_WKB = "ST_GeomFromWKB(?, 4326, 'axis-order=long-lat')";

    /** Half the side, in degrees, of a box that probes lines. */
    private static final double BOX = 0.4;

    private final MySqlClient mysql = TestServers.mysql();

    /** One place, as MySQL and as an index are asked for it. */
    private record Probe(Shape shape, String geoJson) {
        static Probe at(Point point) {
            return new Probe(point, "{'type': 'point', 'coordinates': [%s, %s]}".formatted(point.x(), point.y()));
        }

        static Probe around(Point point) {
            double half = BOX / Math.cos(Math.toRadians(point.y()));
            double west = GlobeDrawing.wrap(point.x() - half);
            double east = GlobeDrawing.wrap(point.x() + half);
            double south = point.y() - BOX;
            double north = point.y() + BOX;
            return new Probe(
                    new Shape.Polygon(
                            List.of(Vertices.of(west, south, east, south, east, north, west, north, west, south))),
                    "{'type': 'envelope', 'coordinates': [[%s, %s], [%s, %s]]}".formatted(west, north, east, south));
        }
    }

    private record Case(int id, Shape shape, List<Probe> probes, Set<Integer> hits) {
        Row row() {
            return insert(TABLE, id, new Geometry(4326, WkbWriter.write(shape)));
        }
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void randomValidShapesAnswerProbesAsMySqlDoes() throws SQLException {
        int count = Integer.getInteger("rhumb.shapes", 60);
        List<Case> cases = new ArrayList<>();
        try (Connection connection = mysql.connect()) {
            for (int seed = 0; seed < count; seed++) {
                GlobeDrawing drawing = new GlobeDrawing(seed);
                if (ask(connection, "ST_IsValid(" + FROM_WKB + ")", drawing.shape())) {
                    cases.add(judged(connection, seed, drawing.shape(), probes(drawing)));
                }
            }
        }
        int probes = cases.stream().mapToInt(each -> each.probes().size()).sum();
        int hits = cases.stream().mapToInt(each -> each.hits().size()).sum();
        System.out.println(cases.size() + " valid shapes, " + probes + " probes, " + hits + " hits");
        assertThat(cases).hasSizeGreaterThan(count * 3 / 4);
        assertThat(hits).isBetween(probes / 5, probes * 4 / 5);
        assertSameHits(cases);
    }

    @Test
    void awkwardShapesAnswerProbesAsMySqlDoes() throws SQLException {
        List<Probe> probes = Stream.of(177.5, -177.5, 172.5, -172.5, 10.0)
                .flatMap(x ->
                        Stream.of(-87.0, 1.0, 5.0, 9.0, 15.0, 21.0, 25.0, 87.0).map(y -> Probe.at(new Point(x, y))))
                .toList();
        List<Case> cases = new ArrayList<>();
        try (Connection connection = mysql.connect()) {
            for (String wkt : """
                    POLYGON((170 0,180 0,-180 0,-170 0,-170 20,-180 20,180 20,170 20,170 0))
                    POLYGON((170 0,180 0,180 4,180 8,174 8,174 12,180 16,174 20,180 22,180 28,170 28,170 0))
                    POLYGON((-170 0,180 0,180 4,180 8,-174 8,-174 12,180 16,-174 20,180 22,180 28,-170 28,-170 0))
                    POLYGON((170 0,-170 0,-170 28,170 28,170 0),(180 15,171 12,171 18,180 15))
                    POLYGON((170 0,-170 0,-170 28,170 28,170 0),(180 15,-171 12,-171 18,180 15),(171 3,174 3,174 7,171 7,171 3))
                    POLYGON((170 0,-170 0,-170 28,170 28,170 22,180 15,170 8,170 0))
                    POLYGON((170 0,-170 0,-170 28,170 28,170 0),(180 12,180 18,171 18,171 12,180 12))
                    POLYGON((-180 -80,-90 -80,0 -80,90 -80,180 -80,-180 -80))
                    POLYGON((-175 -80,-90 -80,0 -80,90 -80,175 -80,175 80,90 80,0 80,-90 80,-175 80,-175 -80))
                    POLYGON((170 0,-170 0,-170 14,-170 28,170 28,170 0),(-170 14,174 10,174 18,-170 14))
                    POLYGON((170 0,-170 0,-170 28,170 28,170 14,170 0),(170 14,180 10,175 18,170 14))
                    POLYGON((180 0,-170 0,-170 28,-176 28,180 14,180 0),(180 14,-171 12,-171 18,180 14))
                    POLYGON((170 80,-170 80,0 90,170 80))
                    POLYGON((0 70,90 70,180 70,-90 70,0 70),(0 84,60 84,120 84,180 84,-120 84,-60 84,0 84))
                    """.lines().toList()) {
                assertThat(mysql.value(
                                Long.class, "SELECT ST_IsValid(ST_GeomFromText(?, 4326, 'axis-order=long-lat'))", wkt))
                        .as(wkt)
                        .isOne();
                cases.add(judged(connection, cases.size(), shape(wkt), probes));
            }
        }
        assertSameHits(cases);
    }

    @Test
    void anEdgeFromOneEndOfTheMapToTheOtherStaysAsDrawn() {
        List<Probe> probes = List.of(Probe.around(new Point(0, 0)), Probe.around(new Point(100, 50)));
        assertSameHits(List.of(
                new Case(0, shape("POLYGON((-180 -90,180 -90,180 90,-180 90,-180 -90))"), probes, Set.of(0, 1)),
                new Case(1, shape("POLYGON((-180 -45,-180 45,180 45,180 -45,-180 -45))"), probes, Set.of(0)),
                new Case(2, shape("LINESTRING(-180 0,180 0)"), probes, Set.of(0))));
    }

    @Test
    void anEdgeIsCutWhereItsGeodesicMeetsTheAntimeridianAndNoVertexMoves() {
        SearchClient search = TestServers.openSearch();
        String index = search.newIndexName();
        String line = "LINESTRING(140.1 35.7,-122.3 37.6)";
        DirectSink.open(search.url(), index, "", TABLE).deliver(new Case(1, shape(line), List.of(), Set.of()).row());
        JsonNode pieces = search.document(index, "1").orElseThrow().at("/v/coordinates");
        double cut = pieces.at("/0/1/1").asDouble();
        assertThat(pieces)
                .isEqualTo(json("[[[140.1, 35.7], [180.0, %s]], [[-180.0, %s], [-122.3, 37.6]]]".formatted(cut, cut)));
        double metres = mysql.value(
                Double.class,
                "SELECT ST_Distance(ST_GeomFromText(?, 4326, 'axis-order=long-lat'), ST_SRID(POINT(180, ?), 4326))",
                line,
                cut);
        assertThat(metres).isLessThan(50);
    }

    @ParameterizedTest
    @MethodSource("rhumb.testing.TestServers#searchServers")
    void eachKindOfShapeIsFoundWhereItLies(SearchClient search) {
        List<String> kinds = List.of(
                "POINT(X 1)",
                "LINESTRING(X 1,9 9)",
                "POLYGON((X 1,9 1,9 9,X 1))",
                "MULTIPOINT((X 1),(9 9))",
                "MULTILINESTRING((X 1,9 9),(20 20,21 21))",
                "MULTIPOLYGON(((X 1,9 1,9 9,X 1)),((20 20,21 20,21 21,20 20)))",
                "GEOMETRYCOLLECTION(POINT(X 1),LINESTRING(20 20,21 21))");
        String index = search.newIndexName();
        DirectSink sink = DirectSink.open(search.url(), index, "", TABLE);
        for (int i = 0; i < kinds.size(); i++) {
            sink.write(
                    insert(TABLE, i, geometry(kinds.get(i).replace("X", "-2"))),
                    insert(TABLE, 10 + i, geometry(kinds.get(i).replace("X", "4"))));
        }
        sink.deliver();

        assertThat(search.ids(
                        index, json("{'geo_bounding_box': {'v': {'left': -3, 'right': 3.5, 'top': 2, 'bottom': 0}}}")))
                .containsExactly("0", "1", "2", "3", "4", "5", "6");
    }

    @ParameterizedTest
    @MethodSource("rhumb.testing.TestServers#searchServers")
    void aClockwiseFieldTakesNarrowPolygonsOnly(SearchClient search) {
        Row narrow = new Case(1, shape("POLYGON((170 0,-170 0,180 9,170 0))"), List.of(), Set.of()).row();
        Row wide = new Case(2, shape("POLYGON((-100 0,0 -9,100 0,0 9,-100 0))"), List.of(), Set.of()).row();
        DirectSink sink =
                DirectSink.open(search.url(), search.newIndexName(), "'mappings': {'v.orientation': 'cw'}", TABLE);
        assertThatThrownBy(() -> sink.deliver(narrow, wide)).hasMessageContainingAll("key id=2", "orientation");
    }

    private Shape shape(String wkt) {
        return WkbReader.read(mysql.value(byte[].class, "SELECT ST_AsWKB(ST_GeomFromText(?))", wkt));
    }

    private static List<Probe> probes(GlobeDrawing drawing) {
        Stream<Point> points = Stream.generate(drawing::probe).limit(25);
        return drawing.hasLines()
                ? points.filter(point -> Math.abs(point.y()) < 85)
                        .filter(point -> drawing.isOnAnEdge(point, BOX / 2) || drawing.isClearOfEdges(point, 2 * BOX))
                        .map(Probe::around)
                        .toList()
                : points.filter(point -> drawing.isClearOfEdges(point, 0.05))
                        .map(Probe::at)
                        .toList();
    }

    private static Case judged(Connection connection, int id, Shape shape, List<Probe> probes) throws SQLException {
        Set<Integer> hits = new TreeSet<>();
        for (int i = 0; i < probes.size(); i++) {
            if (intersects(connection, shape, probes.get(i).shape())) {
                hits.add(i);
            }
        }
        return new Case(id, shape, probes, hits);
    }

    /** ST_Intersects swaps a polygon for its hole when that circles a pole, though ST_Area does not. So ask ring by ring. */
    private static boolean intersects(Connection connection, Shape shape, Shape probe) throws SQLException {
        List<Shape.Polygon> polygons =
                shape instanceof Shape.Composite multi && shape.kind() == GeometryKind.MULTIPOLYGON
                        ? multi.parts().stream().map(Shape.Polygon.class::cast).toList()
                        : shape instanceof Shape.Polygon polygon ? List.of(polygon) : List.of();
        if (polygons.stream()
                .flatMap(polygon -> polygon.rings().stream().skip(1))
                .noneMatch(SamePlaceTest::circlesAPole)) {
            return ask(connection, "ST_Intersects(" + FROM_WKB + ", " + FROM_WKB + ")", shape, probe);
        }
        boolean inside = false;
        for (Vertices ring :
                polygons.stream().flatMap(polygon -> polygon.rings().stream()).toList()) {
            inside ^= intersects(connection, new Shape.Polygon(List.of(ring)), probe);
        }
        return inside;
    }

    private static boolean circlesAPole(Vertices ring) {
        return Math.abs(IntStream.range(1, ring.size())
                        .mapToDouble(i -> GlobeDrawing.wrap(ring.x(i) - ring.x(i - 1)))
                        .sum())
                > 180;
    }

    private static boolean ask(Connection connection, String condition, Shape... shapes) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("SELECT " + condition)) {
            for (int i = 0; i < shapes.length; i++) {
                statement.setBytes(i + 1, WkbWriter.write(shapes[i]));
            }
            try (ResultSet answer = statement.executeQuery()) {
                return answer.next() && answer.getBoolean(1);
            }
        }
    }

    private static void assertSameHits(List<Case> cases) {
        SoftAssertions softly = new SoftAssertions();
        for (SearchClient search : TestServers.searchServers()) {
            String index = search.newIndexName();
            DirectSink.open(search.url(), index, "", TABLE)
                    .deliver(cases.stream().map(Case::row).toArray(Row[]::new));
            search.refresh(index);
            for (Case each : cases) {
                softly.assertThat(hits(search, index, each))
                        .as("%s, shape %s: %s", search, each.id(), each.shape())
                        .isEqualTo(each.hits());
            }
        }
        softly.assertAll();
    }

    private static Set<Integer> hits(SearchClient search, String index, Case each) {
        return Probing.hits(
                search,
                index,
                each.id(),
                each.probes().stream()
                        .map(probe -> "'v': {'shape': " + probe.geoJson() + "}")
                        .toList());
    }
}
