package rhumb.e2e.search;

import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.e2e.search.SearchJobs.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.testing.PostgresClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** A shape's edges, from PostGIS through SQL and Parquet to the index, the preview and {@code verify}. */
class PostgisShapesTest {
    private static final String BAND = "POLYGON Z ((-170 40 1, 170 40 1, 170 50 1, -170 50 1, -170 40 1))";

    @TempDir
    Path folder;

    private final PostgresClient postgis = TestServers.postgres().newPostgisDatabase();

    @Test
    void bothTypesKeepTheirPlacesAllTheWay() throws IOException {
        postgis.execute(
                "CREATE TABLE zones (id int PRIMARY KEY, flat geometry(PolygonZ), round geography(PolygonZ))",
                "INSERT INTO zones VALUES (1, 'SRID=4326;%1$s', '%1$s')".formatted(BAND));
        SearchClient search = TestServers.openSearch();
        String index = search.newIndexName();
        String source = source();
        String sql = "transform { Sql { query = \"SELECT id, %s FROM zones\" } }\n";
        String toIndex = "sink { " + SearchJobs.sink(search, index, "primary_keys = [id]") + " }";

        Path lake = folder.resolve("lake");
        Rhumb.job(
                        folder,
                        source
                                + sql.formatted("CAST(flat AS GEOMETRY(4326)) AS flat, round")
                                + "sink { LocalFile { path = \"%s\", file_format_type = parquet } }".formatted(lake))
                .run()
                .assertDone();
        String told = sql.formatted("flat, round, ST_Planar(ST_Force2D(round)) AS told");
        Rhumb.job(
                        folder,
                        "source { LocalFile { path = \"%s\", file_format_type = parquet } }\n".formatted(lake)
                                + told.replace("zones", "dual")
                                + toIndex)
                .run()
                .assertDone();

        // The last two lie where the edges bow away from their parallels.
        for (String place : List.of("0, 45", "179, 45", "179, 40.2", "179, 50.2")) {
            List<Object> expected = postgis.query(
                            "SELECT ST_Intersects(flat, p), ST_Intersects(round, p) FROM zones, ST_Point(" + place
                                    + ", 4326) p")
                    .get(0);
            assertThat(Stream.of("flat", "round", "told").map(field ->
                            (Object) !search.ids(index, holds(field, place)).isEmpty()))
                    .as(place)
                    .containsExactly(expected.get(0), expected.get(1), expected.get(0));
        }
        Rhumb direct = Rhumb.job(folder, source + told + toIndex);
        direct.startCommand("verify").awaitEnd().assertDone();

        Path page = folder.resolve("page.html");
        Rhumb.job(folder, source + "sink { Console {} }")
                .startCommand("preview", "-o", page.toString())
                .awaitEnd()
                .assertDone();
        assertThat(Files.readString(page)).contains("[[-170.0,40.0,0.0,40.0,170.0,40.0,", "[[-170.0,40.0,170.0,40.0,");

        // The ellipsoid's geodesic passes further north than the great circle.
        double crest = postgis.value(Double.class, "SELECT degrees(atan(tand(40) / cosd(10)))");
        for (double offset : new double[] {-5e-5, 5e-5}) {
            String point = "'POINT(180 " + (crest + offset) + ")'";
            boolean expected =
                    postgis.value(Boolean.class, "SELECT ST_Intersects(round, " + point + "::geography) FROM zones");
            assertThat(expected).isEqualTo(offset > 0);
            assertThat(Rhumb.command(
                                    "query",
                                    "SELECT ST_Intersects(round, ST_GeogFromText(" + point + ")) AS hit FROM '" + lake
                                            + "'")
                            .assertDone()
                            .out())
                    .contains(Boolean.toString(expected));
        }
    }

    @Test
    void whatAModifierRulesOutIsRefusedWhenPlanning() {
        postgis.execute(
                "INSERT INTO spatial_ref_sys VALUES (990001, 'mine', 1, NULL, '+proj=tmerc +lon_0=9 +ellps=GRS80')",
                "CREATE TABLE zones (id int PRIMARY KEY, track geometry(LineStringM, 4326), plot geometry(Polygon, 990001))");
        assertThat(refusal("LocalFile { path = \"%s\", file_format_type = json }".formatted(folder.resolve("out"))))
                .contains("\"track\"", "GeoJSON holds no M", "ST_Force2D")
                .doesNotContain("\"plot\"");
        assertThat(refusal(SearchJobs.sink(TestServers.openSearch(), "never-made", "")))
                .contains("ST_Force2D(track)", "Only its database knows that system");
        assertThat(refusal("Kafka { %s, topic = zones, format = json }"
                        .formatted(TestServers.kafka().connection())))
                .contains("\"track\"", "GeoJSON holds no M");
    }

    private String refusal(String sink) {
        return Rhumb.job(folder, source() + "sink { " + sink + " }").plan().err();
    }

    private String source() {
        return "source { Jdbc { url = \"%s\", username = %s, password = \"%s\", table_path = public.zones } }\n"
                .formatted(postgis.url(), postgis.user(), postgis.password());
    }

    private static JsonNode holds(String field, String place) {
        return json("{'geo_shape': {'%s': {'shape': {'type': 'point', 'coordinates': [%s]}}}}".formatted(field, place));
    }
}
