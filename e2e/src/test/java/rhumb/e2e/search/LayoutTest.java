package rhumb.e2e.search;

import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.e2e.search.SearchJobs.json;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** Edits of {@code mappings}, {@code index_settings} and {@code embed_json} between the runs of a job. */
class LayoutTest {
    @TempDir
    Path folder;

    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    @Test
    void anEditThatIsRefusedHoldsAfterARebuildAndAnotherIsAppliedOnAResume() throws IOException {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), attrs JSON)",
                "INSERT INTO t VALUES (1, 'running', '{\"price\": 16}')");
        String first = "mappings.name.analyzer = standard";
        String edited = "mappings.name.analyzer = english, embed_json = [attrs]";
        Rhumb job = SearchJobs.streaming(folder, mysql, "", SearchJobs.sink(search, index, first));
        String text = Files.readString(job.file());
        job.runUntilCaughtUp().assertDone();

        // A state from before the steps kept notes.
        FileUtils.deleteDirectory(job.state().resolve("steps").toFile());
        job.edit(text.replace(first, edited)).plan().assertRefused("name.analyzer", "embed_json", "rhumb rebuild");
        job.startCommand("rebuild", "--until-caught-up").awaitEnd().assertDone();
        mysql.execute("INSERT INTO t VALUES (2, 'runs', '{\"price\": 16.7}')");
        job.edit(text.replace(first, edited + ", index_settings.max_result_window = 20000"))
                .plan()
                .assertDone();
        assertThat(search.get(index).findValue("max_result_window")).isNull();
        job.runUntilCaughtUp().assertDone();

        assertThat(search.get(index).findValue("max_result_window").asInt()).isEqualTo(20_000);
        assertThat(ids("'match': {'name': 'run'}")).containsExactly("1", "2");
        assertThat(ids("'range': {'attrs.price': {'gt': 16.5}}")).containsExactly("2");
        job.edit(text.replace(first, "mappings.name.analyzer = english"))
                .plan()
                .assertRefused("embed_json", "JSON in the index", "rhumb rebuild");
    }

    @Test
    void aRenamedColumnStopsTheJobUntilTheOptionsHaveItsNewName() throws IOException {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), attrs JSON)",
                "INSERT INTO t VALUES (1, 'running', '{\"a\": 1}')");
        Rhumb job = SearchJobs.streaming(
                folder,
                mysql,
                "schema-changes.enabled = true",
                SearchJobs.sink(search, index, "embed_json = [attrs], mappings.name.analyzer = english"));
        try (Running running = job.start()) {
            running.await("the row is there", () -> search.document(index, "1").isPresent());
            job.awaitCheckpoint(running);
            mysql.execute(
                    "INSERT INTO t VALUES (2, 'runs', '{\"a\": 2}')",
                    "ALTER TABLE t RENAME COLUMN attrs TO traits, RENAME COLUMN name TO title");
            running.awaitEnd().assertFailed("\"traits\", and embed_json has", "\"title\", and mappings has");
        }

        job.edit(Files.readString(job.file()).replace("[attrs]", "[traits]").replace("mappings.name", "mappings.title"))
                .runUntilCaughtUp()
                .assertDone();
        assertThat(search.documents(index).values())
                .containsExactlyInAnyOrder(
                        json("{'id': 1, 'title': 'running', 'traits': {'a': 1}}"),
                        json("{'id': 2, 'title': 'runs', 'traits': {'a': 2}}"));
        assertThat(ids("'match': {'title': 'run'}")).containsExactly("1", "2");
    }

    private Set<String> ids(String query) {
        return search.ids(index, json("{" + query + "}"));
    }
}
