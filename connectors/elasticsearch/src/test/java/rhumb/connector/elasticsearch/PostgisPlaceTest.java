package rhumb.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.elasticsearch.DirectSink.geometry;
import static rhumb.connector.elasticsearch.DirectSink.insert;
import static rhumb.connector.elasticsearch.DirectSink.json;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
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
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.core.event.Row;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Boxes;
import rhumb.core.geometry.Ewkb;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Shape.Point;
import rhumb.core.geometry.WellKnownText;
import rhumb.core.geometry.Wkb;
import rhumb.core.geometry.WkbWriter;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.ArrayType;
import rhumb.core.type.Dimensions;
import rhumb.core.type.Edges;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RowType;
import rhumb.servers.SqlScript;
import rhumb.testing.Datasets;
import rhumb.testing.PostgresClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/**
 * The index holds the same place as PostGIS, for both of its types. Small boxes on and beside the longest edges are the
 * probes. PostGIS guesses the inside of a very large geography, so it gets one counter-clockwise, and no seeded one.
 * {@code -Drhumb.shapes=1000} draws more shapes.
 */
@Tag("server")
class PostgisPlaceTest {
    /** Half the side of a probe, in degrees: about 11 metres. */
    private static final double HALF = 1e-4;

    private static final List<String> AWKWARD = """
            POLYGON((-170 -10,170 -10,170 10,-170 10,-170 -10))
            POLYGON((-170 -10,-170 30,170 30,170 -10,-170 -10),(-175 0,175 0,175 20,-175 20,-175 0))
            POLYGON((170 0,180 0,180 4,180 8,174 8,174 12,180 16,174 20,180 22,180 28,170 28,170 0))
            POLYGON((-170 0,180 0,180 4,180 8,-170 8,-170 0))
            POLYGON((170 0,180 0,-180 0,-170 0,-170 20,-180 20,180 20,170 20,170 0))
            POLYGON((-180 -90,180 -90,180 -80,90 -75,0 -80,-90 -75,-180 -80,-180 -90))
            POLYGON((-180 -80,-90 -80,0 -80,90 -80,180 -80,-180 -80))
            POLYGON((170 80,-170 80,0 90,170 80))
            POLYGON((0 70,90 70,180 70,-90 70,0 70),(0 84,60 84,120 84,180 84,-120 84,-60 84,0 84))
            POLYGON((-60 45,60 45,60 50,-60 50,-60 45))
            POLYGON((-90 60,0 40,90 60,-90 60))
            MULTIPOLYGON(((170 0,180 0,180 20,170 20,170 0)),((-180 0,-170 0,-170 20,-180 20,-180 0)))
            LINESTRING(140.1 35.7,-122.3 37.6)
            LINESTRING(-60 -50,60 50)
            LINESTRING(-180 5,180 25)
            LINESTRING(10 60,-170 70)
            LINESTRING(10 60,-170.001 70)
            MULTIPOINT((177.5 5),(-177.5 21))
            """.lines().toList();

    /** On the globe these have edges between antipodes, no area, or a hole outside the shell. */
    private static final List<String> ONLY_ON_THE_PLANE = List.of(
            "POLYGON((-170 -10,-170 30,170 30,170 -10,-170 -10),(-160 0,160 0,160 20,-160 20,-160 0))",
            "POLYGON((-170 -10,170 -10,170 30,-170 30,-170 -10),(5 2,5 8,15 8,15 2,5 2))",
            "POLYGON((-180 -90,180 -90,180 90,-180 90,-180 -90))",
            "POLYGON((-180 -45,-180 45,180 45,180 -45,-180 -45),(-170 0,170 0,170 20,-170 20,-170 0))",
            "POLYGON((-170 -90,170 -90,170 90,-170 90,-170 -90))",
            "POLYGON((-180 -60,180 -30,0 90,-180 -60))");

    private static final List<Point> FIXED_PROBES = Stream.of(177.5, -177.5, 165.0, 10.0)
            .flatMap(x -> Stream.of(-87.0, -16.3, 1.0, 15.0, 40.0, 67.0, 87.0).map(y -> new Point(x, y)))
            .toList();

    private record Case(int id, Geometry shape, List<Point> probes, Set<Integer> hits) {}

    @ParameterizedTest
    @CsvSource({"geometry, PLANAR", "geography, SPHERICAL"})
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void countriesAndAwkwardAndRandomShapesAnswerProbesAsPostgisDoes(String type, Edges edges) throws SQLException {
        PostgresClient postgis = TestServers.postgres().newPostgisDatabase();
        SqlScript.postgisWorld("geometry", "geometry").run(postgis.url(), postgis.user(), postgis.password());
        postgis.execute(
                "CREATE TABLE shapes (id serial, shape geometry)",
                "INSERT INTO shapes (shape) SELECT border FROM countries");
        List<String> drawn = new ArrayList<>(AWKWARD);
        drawn.addAll(Datasets.awkwardShapes());
        drawn.addAll(edges == Edges.PLANAR ? ONLY_ON_THE_PLANE : List.of());
        IntStream.range(0, Integer.getInteger("rhumb.shapes", 30))
                .mapToObj(seed -> new Geometry(4326, WkbWriter.write(new GlobeDrawing(seed).shape())))
                .filter(shape -> edges == Edges.PLANAR || !surroundsTheCentre(shape))
                .forEach(shape -> drawn.add(WellKnownText.write(shape)));
        postgis.update("INSERT INTO shapes (shape) SELECT ST_GeomFromText(unnest(?), 4326)", (Object)
                drawn.toArray(String[]::new));
        // On the plane, most outlines that were drawn across the antimeridian cross themselves.
        postgis.execute("ALTER TABLE shapes ALTER shape TYPE " + type + " USING "
                + (edges == Edges.PLANAR ? "ST_MakeValid(shape)" : "shape"));

        List<Case> cases = new ArrayList<>();
        try (Connection connection = postgis.connect()) {
            for (List<Object> row : postgis.query("SELECT id, ST_AsEWKB(shape::geometry) FROM shapes ORDER BY id")) {
                cases.add(judged(connection, (Integer) row.get(0), (byte[]) row.get(1), type));
            }
        }
        int probes = cases.stream().mapToInt(each -> each.probes().size()).sum();
        int hits = cases.stream().mapToInt(each -> each.hits().size()).sum();
        System.out.println(type + ": " + cases.size() + " shapes, " + probes + " probes, " + hits + " hits");
        assertThat(hits).isBetween(probes / 10, probes * 9 / 10);

        CatalogTable table = DirectSink.tableOf(new GeometryType(GeometryKind.GEOMETRY, edges));
        SoftAssertions softly = new SoftAssertions();
        for (SearchClient search : TestServers.searchServers()) {
            String index = search.newIndexName();
            DirectSink.open(search.url(), index, "", table)
                    .deliver(cases.stream()
                            .map(each -> insert(table, each.id(), each.shape()))
                            .toArray(Row[]::new));
            search.refresh(index);
            for (Case each : cases) {
                Set<Integer> found = Probing.hits(
                        search,
                        index,
                        each.id(),
                        each.probes().stream().map(probe -> meets("v", probe)).toList());
                softly.assertThat(IntStream.range(0, each.probes().size())
                                .filter(i -> found.contains(i) != each.hits().contains(i))
                                .mapToObj(i -> each.probes().get(i) + (found.contains(i) ? " found" : " missed"))
                                .limit(3))
                        .as("%s, shape %s: %.200s", search, each.id(), WellKnownText.write(each.shape()))
                        .isEmpty();
            }
        }
        softly.assertAll();
    }

    @Test
    void eachFieldOfADocumentKeepsItsOwnEdges() {
        CatalogTable table = DirectSink.tableOf(new ArrayType(new RowType(List.of(
                new RowType.Field("flat", new GeometryType(GeometryKind.POLYGON, Edges.PLANAR)),
                new RowType.Field("round", new GeometryType(GeometryKind.POLYGON, Edges.SPHERICAL)),
                new RowType.Field("spot", new GeometryType(GeometryKind.POINT, Edges.SPHERICAL))))));
        Geometry band = geometry(AWKWARD.get(0));
        SearchClient search = TestServers.openSearch();
        String index = search.newIndexName();
        DirectSink.open(search.url(), index, "", table)
                .deliver(insert(table, 1, List.of(List.of(band, band, geometry("POINT(2 48)")))));
        search.refresh(index);

        Point middle = new Point(0, 0);
        Point end = new Point(179.9, 0);
        assertThat(Probing.hits(
                        search,
                        index,
                        1,
                        List.of(
                                meets("v.flat", middle),
                                meets("v.flat", end),
                                meets("v.round", middle),
                                meets("v.round", end))))
                .containsExactly(0, 3);
        assertThat(search.document(index, "1").orElseThrow().at("/v/0/spot"))
                .isEqualTo(json("{'lon': 2.0, 'lat': 48.0}"));
    }

    @Test
    void whatTheIndexCannotHoldIsRefusedWithItsRemedy() {
        SearchClient search = TestServers.openSearch();
        GeometryType round = new GeometryType(GeometryKind.GEOMETRY, Edges.SPHERICAL);
        assertThatThrownBy(() -> DirectSink.open(
                        search.url(),
                        search.newIndexName(),
                        "",
                        DirectSink.tableOf(round.withDimensions(Dimensions.XYM))))
                .hasMessageContainingAll("SPHERICAL GEOMETRY M", "ST_Force2D(v)");
        CatalogTable table = DirectSink.tableOf(round);
        Map.of(
                        "POINT M (1 2 3)",
                        "ST_Force2D",
                        "POINT EMPTY",
                        "ST_IsEmpty",
                        "LINESTRING(10 20,-170 -20)",
                        "Add a vertex")
                .forEach((wkt, remedy) -> assertThatThrownBy(() -> DirectSink.open(
                                        search.url(), search.newIndexName(), "", table)
                                .deliver(insert(table, 1, new Geometry(4326, WellKnownText.read(wkt)))))
                        .hasMessageContainingAll("key id=1", remedy));
    }

    /**
     * Whether it lies on both sides of the equator and of the planes of the meridians 0 and 90. PostGIS then guesses a
     * geography's inside from its first edge, and may give one probe two answers in one query.
     */
    private static boolean surroundsTheCentre(Geometry shape) {
        Set<String> sides = new TreeSet<>();
        Wkb.walk(
                shape,
                path -> IntStream.range(0, path.size())
                        .mapToObj(i -> Unit.of(new Point(path.x(i), path.y(i))))
                        .forEach(unit -> sides.addAll(
                                List.of("x" + (unit.x() > 0), "y" + (unit.y() > 0), "z" + (unit.z() > 0)))));
        return sides.size() == 6;
    }

    /** A probe is left out where PostGIS answers otherwise at half or at twice its size. */
    private static Case judged(Connection connection, int id, byte[] ewkb, String type) throws SQLException {
        Geometry shape = Ewkb.read(ewkb, 0, ewkb.length);
        // The guess takes a shell to run counter-clockwise.
        String sql = type.equals("geography") && surroundsTheCentre(shape)
                ? "ST_ForcePolygonCCW(shape::geometry)::geography"
                : "shape";
        List<Point> all = probes(shape);
        Case judged = new Case(id, shape, new ArrayList<>(), new TreeSet<>());
        try (PreparedStatement query = connection.prepareStatement("""
                SELECT n - 1, bool_and(hit)
                FROM shapes, unnest(?, ?) WITH ORDINALITY probe(x, y, n), unnest(ARRAY[0.5, 2]) size,
                  ST_Intersects(%3$s, ST_Expand(ST_Point(x, y, 4326), size * %1$s / cosd(y), size * %1$s)::%2$s) hit
                WHERE id = ? GROUP BY n HAVING bool_and(hit) = bool_or(hit)""".formatted(HALF, type, sql))) {
            query.setObject(1, all.stream().mapToDouble(Point::x).toArray());
            query.setObject(2, all.stream().mapToDouble(Point::y).toArray());
            query.setInt(3, id);
            ResultSet answers = query.executeQuery();
            while (answers.next()) {
                if (answers.getBoolean(2)) {
                    judged.hits().add(judged.probes().size());
                }
                judged.probes().add(all.get(answers.getInt(1)));
            }
        }
        return judged;
    }

    /** On the longest edges and 50 metres to each side, both where they run on the plane and where on the globe. */
    private static List<Point> probes(Geometry shape) {
        List<List<Point>> edges = new ArrayList<>();
        Wkb.walk(
                shape,
                path -> IntStream.range(1, path.size())
                        .forEach(i -> edges.add(
                                List.of(new Point(path.x(i - 1), path.y(i - 1)), new Point(path.x(i), path.y(i))))));
        Stream<Point> atEdges = edges.stream()
                .sorted(Comparator.comparingDouble(
                        edge -> -Math.abs(edge.get(0).x() - edge.get(1).x())))
                .limit(2)
                .flatMap(edge -> {
                    Point from = edge.get(0);
                    Point to = edge.get(1);
                    Unit start = Unit.of(from);
                    // Off the halves and quarters, where the sink adds its vertices.
                    Unit end = Unit.of(to);
                    Point onGlobe = new Unit(2 * start.x() + end.x(), 2 * start.y() + end.y(), 2 * start.z() + end.z())
                            .plus(start)
                            .point();
                    return Stream.of(
                            onGlobe,
                            new Point(from.x() + 0.3 * (to.x() - from.x()), from.y() + 0.3 * (to.y() - from.y())));
                })
                .flatMap(point -> Stream.of(-5, 0, 5).map(steps -> new Point(point.x(), point.y() + steps * HALF)));
        Box box = Boxes.planar(shape);
        boolean farFlung = box.xmax() - box.xmin() > 90 || box.xmax() > 170 || box.xmin() < -170;
        return Stream.concat(farFlung ? FIXED_PROBES.stream() : Stream.empty(), atEdges)
                .filter(point -> Math.abs(point.x()) < 179.9 && Math.abs(point.y()) < 89)
                .toList();
    }

    private static String meets(String field, Point probe) {
        double half = HALF / Math.cos(Math.toRadians(probe.y()));
        return "'%s': {'shape': {'type': 'envelope', 'coordinates': [[%s, %s], [%s, %s]]}}"
                .formatted(field, probe.x() - half, probe.y() + HALF, probe.x() + half, probe.y() - HALF);
    }
}
