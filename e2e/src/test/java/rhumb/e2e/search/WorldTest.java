package rhumb.e2e.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.testing.Datasets;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** The world's countries and cities, from MySQL to the index. */
class WorldTest {
    @Test
    void bothSourcesGiveEqualDocumentsAndEachCityItsExactCoordinates(@TempDir Path folder) {
        TestServers.mysql().run(Datasets.world());
        MySqlClient world = TestServers.mysql().database("world");
        SearchClient search = TestServers.openSearch();
        String jdbc = search.newIndexName();
        String cdc = search.newIndexName();
        SearchJobs.batch(
                        folder,
                        world,
                        List.of("countries", "cities"),
                        SearchJobs.sink(search, jdbc + "-${table_name}", ""))
                .run()
                .assertDone();
        SearchJobs.streaming(folder, world, "", SearchJobs.sink(search, cdc + "-${table_name}", ""))
                .runUntilCaughtUp()
                .assertDone();

        Map<String, JsonNode> cities = search.documents(jdbc + "-cities");
        assertThat(cities).hasSize(4442).isEqualTo(search.documents(cdc + "-cities"));
        assertThat(search.documents(jdbc + "-countries")).hasSize(177).isEqualTo(search.documents(cdc + "-countries"));
        // With SRID 0 MySQL gives the stored doubles. ST_Longitude and ST_Latitude may be off in the last bit.
        String query = """
                SELECT id, name, ST_X(ST_SRID(location, 0)), ST_Y(ST_SRID(location, 0)),
                  ST_Longitude(location), ST_Latitude(location) FROM cities""";
        for (List<Object> city : world.query(query)) {
            JsonNode document = cities.get("" + city.get(0));
            assertThat(List.of(
                            document.get("name").asText(),
                            document.at("/location/lon").asDouble(),
                            document.at("/location/lat").asDouble()))
                    .isEqualTo(city.subList(1, 4));
            for (int axis = 2; axis < 4; axis++) {
                double stored = (Double) city.get(axis);
                assertThat((Double) city.get(axis + 2)).isBetween(Math.nextDown(stored), Math.nextUp(stored));
            }
        }
    }
}
