package rhumb.e2e.search;

import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.e2e.search.SearchJobs.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.SearchProxy;
import rhumb.testing.TcpProxy;
import rhumb.testing.TestServers;

/** What the sink refuses, with which message and exit code, and what the index holds afterwards. */
class RefusalTest {

    @TempDir
    private Path folder;

    private final MySqlClient mysql = TestServers.mysql().newDatabase();
    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    private Result run(String indexOption, String options, String... tables) {
        return SearchJobs.batch(folder, mysql, List.of(tables), SearchJobs.sink(search, indexOption, options))
                .run();
    }

    private void createPlaces(String table, String type) {
        mysql.execute(
                "CREATE TABLE %s (id INT PRIMARY KEY, place %s)".formatted(table, type),
                "INSERT INTO " + table + " SET id = 1");
    }

    private void createIndex(String name, String placeField, String alias) {
        String place = placeField == null ? "" : ", 'place': {'type': '" + placeField + "'}";
        search.put(
                "/" + name,
                json("{'aliases': {%s}, 'mappings': {'properties': {'id': {'type': 'long'}%s}}}"
                        .formatted(alias, place)));
    }

    @Test
    void aColumnWithAnotherSridIsRefusedBeforeAnyIndexIsMade() {
        createPlaces("fine", "POINT SRID 4326");
        createPlaces("plain", "POINT SRID 0");
        createPlaces("projected", "POINT SRID 3857");

        run(index + "-${table_name}", "", "fine", "plain", "projected")
                .assertRefused(
                        "job.conf:3",
                        ".plain to index",
                        "column \"place\" is POINT with SRID 0",
                        ".projected to index",
                        "column \"place\" is POINT with SRID 3857",
                        "takes only SRID 4326");

        assertThat(search.get("/" + index + "*")).isEmpty();
    }

    @Test
    void aMissingOrWrongFieldIsRefusedAndNoTargetIsTouched() {
        createPlaces("fine", "POINT");
        Map.of("a", "POINT", "b", "POINT", "c", "LINESTRING", "d", "POLYGON").forEach(this::createPlaces);
        createIndex(index + "-a", null, "");
        Map.of("-b", "geo_shape", "-c", "geo_point", "-d", "object")
                .forEach((name, field) -> createIndex(index + name, field, ""));
        search.put("/" + index + "-a/_doc/old", json("{'id': 9}"));
        JsonNode before = search.get("/" + index + "*");

        Result result = run(index + "-${table_name}", "data_save_mode = DROP_DATA", "fine", "a", "b", "c", "d")
                .assertRefused("index \"" + index + "-a\"");

        assertThat(result.err())
                .containsPattern("place +POINT +missing +<- .*expected geo_point")
                .containsPattern("place +POINT +geo_shape +<- .*expected geo_point")
                .containsPattern("place +LINESTRING +geo_point +<- .*expected geo_shape")
                .containsPattern("place +POLYGON +object +<- .*expected geo_shape");
        assertThat(search.get("/" + index + "*")).isEqualTo(before);
        assertThat(search.documents(index + "-a")).containsOnlyKeys("old");
    }

    @Test
    void aShapeThatTheServerRefusesStopsTheJobAndTheRowsBeforeItStay() {
        createPlaces("t", "GEOMETRY");
        mysql.execute("INSERT INTO t VALUES (2, ST_GeomFromText('POLYGON((0 0,4 4,0 4,4 0,0 0))', 4326))");

        run(index, "max_concurrent_requests = 1", "t")
                .assertFailed(".t, key id=2 to index \"" + index, "The server refuses column \"place\"");

        assertThat(search.documents(index)).containsOnlyKeys("1");
    }

    @Test
    void saveModesAndTheModeOfValidationActOnTheIndex() {
        createPlaces("t", "INT");
        String cleared = index + "-cleared";
        String remade = index + "-remade";
        String narrow = index + "-narrow";
        createIndex(cleared, "integer", "'" + index + "-alias': {}");
        search.put("/" + cleared + "/_doc/old?routing=elsewhere", json("{'id': 9}"));
        createIndex(remade, "integer", "");
        search.put("/" + narrow, json("{'mappings': {'dynamic': 'strict', 'properties': {'id': {'type': 'long'}}}}"));

        run(cleared, "data_save_mode = ERROR_WHEN_DATA_EXISTS", "t").assertRefused("holds rows");
        run(remade, "schema_save_mode = RECREATE_SCHEMA, index_settings { nonsense = 1 }", "t")
                .assertRefused("nonsense");
        run(narrow, "schema-validation-mode = lax", "t")
                .assertRefused("permissive, every-column, target-superset, strict");
        run(narrow, "", "t").assertRefused("<- expected", "schema-validation-mode = permissive");
        String sinks = SearchJobs.sink(search, cleared, "data_save_mode = DROP_DATA")
                + SearchJobs.sink(search, remade, "schema_save_mode = RECREATE_SCHEMA")
                + SearchJobs.sink(search, narrow, "schema-validation-mode = permissive");
        Result result =
                SearchJobs.batch(folder, mysql, List.of("t"), sinks).run().assertDone();

        assertThat(search.documents(index + "-alias")).containsOnlyKeys("1");
        assertThat(search.mapping(remade).at("/place/type").asText()).isEqualTo("long");
        assertThat(search.documents(narrow).values()).containsExactly(json("{'id': 1}"));
        assertThat(result.err()).contains("dropped: place");
    }

    @Test
    void anUnreachableServerIsRefused() throws IOException {
        try (SearchProxy front = SearchProxy.before(search);
                TcpProxy down = TcpProxy.to(front.port())) {
            down.refuse();
            Rhumb.job(folder, """
                    source { FakeSource { schema { fields { id = int } } } }
                    sink { OpenSearch { hosts = ["127.0.0.1:%s"], index = t, primary_keys = [id] } }
                    """.formatted(down.port()))
                    .run()
                    .assertRefused("cannot reach http://127.0.0.1:" + down.port() + ": Connection refused");
        }
    }
}
