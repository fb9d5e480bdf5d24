package rhumb.e2e.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rhumb.e2e.Rhumb;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** Whole jobs whose rows choose their routing or their index. */
class TenantsVerifyTest {
    @TempDir
    Path folder;

    private final MySqlClient mysql = TestServers.mysql().newDatabase();
    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    @BeforeEach
    void createPlaces() {
        mysql.execute(
                "CREATE TABLE places (id INT PRIMARY KEY, tenant VARCHAR(9), name VARCHAR(9), spot POINT SRID 4326)",
                """
                INSERT INTO places WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 12)
                SELECT n, IF(n % 2, 'a', 'b'), 'name', ST_SRID(POINT(n, 48), 4326) FROM s""");
    }

    @ParameterizedTest
    @MethodSource("rhumb.testing.TestServers#searchServers")
    void aDocumentInTheWrongPlaceIsFoundAndMoved(SearchClient server) {
        String routed = index + "_routed";
        Rhumb job = Jobs.batch(
                folder,
                mysql,
                "",
                Jobs.index(server, routed, "routing = \"${tenant}\", index_settings { number_of_shards = 3 }")
                        + Jobs.index(server, index + "-${tenant}", ""));
        job.run().assertDone();
        // Another tool's index has the same form and the same ids.
        server.put(index + "-theirs/_doc/1", "{\"id\": 1, \"tenant\": \"theirs\"}");
        assertThat(Report.of(job).assertClean().count("checked")).isEqualTo(24);

        mysql.execute(
                "UPDATE places SET tenant = ELT(id, 'b', 'c', 'd', 'e') WHERE id < 5",
                "DELETE FROM places WHERE id = 5",
                "INSERT INTO places VALUES (13, 'new', NULL, ST_SRID(POINT(1, 2), 4326))");
        List<String> differences = new ArrayList<>(List.of("extra 5", "extra 5", "missing 13", "missing 13"));
        for (int id = 1; id < 5; id++) {
            differences.addAll(List.of("different " + id + " _routing,tenant", "different " + id + " _index,tenant"));
        }
        Report.of(job, "--repair").assertFound(0, differences.toArray(String[]::new));

        assertThat(places(server, routed, "_routing")).containsExactlyInAnyOrderElementsOf(rows(""));
        assertThat(places(server, index + "-*", "_index"))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(rows(index + "-").stream(), Stream.of("1 " + index + "-theirs"))
                                .toList());
        assertThat(server.mapping(index + "-new").at("/spot/type").asText()).isEqualTo("geo_point");
    }

    @Test
    void aRoutedAndIngestedIndexGoesThroughAnEditARebuildAndAReplay() throws IOException {
        search.put("_ingest/pipeline/" + index, """
                {"processors": [{"fail": {"if": "ctx.name == 'bad'", "message": "no such name"}},
                  {"uppercase": {"field": "name"}}, {"set": {"field": "meta.at", "value": "{{_ingest.timestamp}}"}}]}""");
        Rhumb job = Jobs.streaming(folder, mysql, Jobs.index(search, index, "index_settings { number_of_shards = 3 }"));
        job.runUntilCaughtUp().assertDone();
        job.edit(Files.readString(job.file())
                .replace("env {", "env { dead_letter.path = \"" + folder.resolve("letters") + "\",")
                .replace("index_settings", "routing = \"${tenant}\", pipeline = " + index + ", index_settings"));
        job.runUntilCaughtUp().assertRefused("routing is new", "pipeline is new", "--from-scratch");
        job.startCommand("rebuild", "--until-caught-up").awaitEnd().assertDone();

        mysql.execute(
                "UPDATE places SET tenant = 'c' WHERE id < 4",
                "UPDATE places SET tenant = 'd', name = 'bad' WHERE id = 4");
        assertThat(job.runUntilCaughtUp().assertDone().err()).contains("1 row set aside");
        mysql.execute("UPDATE places SET tenant = 'e', name = 'good' WHERE id = 4");
        job.startCommand("replay").awaitEnd().assertDone();

        assertThat(places(search, index, "_routing")).containsExactlyInAnyOrderElementsOf(rows(""));
        assertThat(search.documents(index).get("4").get("name").asText()).isEqualTo("GOOD");
        mysql.execute("UPDATE places SET spot = NULL WHERE id = 7");
        assertThat(Report.of(job).assertFound(1, "different 7 spot").result().err())
                .contains("[meta.at, name]", "not compared");
    }

    @Test
    void aReplayPutsARowInTheIndexThatItsColumnNamesNowAndInNoOther() throws IOException {
        Rhumb job = Jobs.streaming(
                folder,
                mysql,
                Jobs.index(
                        search,
                        index + "-${tenant}",
                        "mappings.name { type = keyword, fields.number.type = integer }"));
        job.edit(Files.readString(job.file())
                .replace("env {", "env { dead_letter.path = \"" + folder.resolve("letters") + "\","));
        mysql.execute("UPDATE places SET name = IF(id = 1, 'bad', id)");
        job.runUntilCaughtUp().assertDone();
        mysql.execute("UPDATE places SET name = 'bad' WHERE id IN (2, 3)");
        assertThat(job.runUntilCaughtUp().assertDone().err()).contains("3 in all");

        mysql.execute(
                "SET sql_log_bin = 0",
                "UPDATE places SET name = id, tenant = 'new' WHERE id < 3",
                "DELETE FROM places WHERE id = 3");
        job.startCommand("replay").awaitEnd().assertDone();

        assertThat(places(search, index + "-*", "_index")).containsExactlyInAnyOrderElementsOf(rows(index + "-"));
        assertThat(search.mapping(index + "-new").at("/spot/type").asText()).isEqualTo("geo_point");
    }

    private List<String> rows(String prefix) {
        return mysql.column(String.class, "SELECT CONCAT(id, ' " + prefix + "', tenant) FROM places");
    }

    private static List<String> places(SearchClient server, String name, String field) {
        server.refresh(name);
        return server.get(name + "/_search?size=100")
                .at("/hits/hits")
                .valueStream()
                .map(hit -> hit.path("_id").asText() + " " + hit.path(field).asText())
                .toList();
    }
}
