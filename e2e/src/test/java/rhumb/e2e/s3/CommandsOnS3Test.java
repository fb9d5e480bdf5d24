package rhumb.e2e.s3;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Forked;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.spi.storage.Storage;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

class CommandsOnS3Test {
    private static final String SQUARE = "ST_GeomFromText('POLYGON((0 0, 0 1, 1 1, 1 0, 0 0))', 4326)";
    private static final String BOW_TIE = "ST_GeomFromText('POLYGON((0 0, 1 1, 0 1, 1 0, 0 0))', 4326)";

    @TempDir
    Path folder;

    @Test
    void everyCommandFindsTheStateAndTheDeadLetters() throws IOException {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        SearchClient search = TestServers.openSearch();
        String index = search.newIndexName();
        Path letters = Storage.path(TestServers.s3().newFolder()).resolve("letters.jsonl");
        mysql.execute(
                "CREATE TABLE parks (id INT PRIMARY KEY, outline POLYGON SRID 4326)",
                "INSERT INTO parks VALUES (1, %1$s), (2, %2$s), (3, %1$s), (4, %2$s)".formatted(SQUARE, BOW_TIE));
        Machines machines = new Machines(folder, """
                env { job.mode = STREAMING, checkpoint.interval = 300, dead_letter.path = "%s" }
                source { MySQL-CDC { %s, table-names = ["%s.parks"] } }
                sink { Elasticsearch { hosts = ["%s"], index = %s } }
                """.formatted(
                        letters.getParent(), Rhumb.connection(mysql), mysql.databaseName(), search.url(), index));
        command(machines, "check").assertDone();
        command(machines, "status").assertRefused("no job has run");

        try (Running job = machines.next().start()) {
            machines.awaitCheckpoint(job);
            job.await("the rows have arrived", () -> search.count(index) == 2);
            job.await("two are set aside", () -> Files.readAllLines(letters).size() == 2);
            assertThat(command(machines, "status").out()).contains(letters.toString());

            mysql.execute("UPDATE parks SET outline = " + SQUARE);
            job.await("the mended rows have arrived", () -> search.count(index) == 4);
            command(machines, "replay").assertDone();
            assertThat(Files.readAllLines(letters)).isEmpty();
            command(machines, "explain", "--table", mysql.databaseName() + ".parks", "--key", "2")
                    .assertDone();

            search.delete("/" + index + "/_doc/1?refresh=true");
            command(machines, "resync").assertDone();
            assertThat(search.documents(index)).containsOnlyKeys("1", "2", "3", "4");
            command(machines, "verify").assertDone();

            command(machines, "rebuild", "--until-caught-up").assertDone();
            job.awaitEnd();
        }
        mysql.execute("DELETE FROM parks WHERE id = 3");
        assertThat(machines.next().runUntilCaughtUp().assertDone().err()).contains("Resuming from " + machines.state);
        assertThat(search.documents(index)).containsOnlyKeys("1", "2", "4");

        command(machines, "retire").assertDone();
        assertThat(Files.exists(Storage.path(machines.state).resolve("set-aside/job.json")))
                .isTrue();
        assertThat(machines.next().runUntilCaughtUp().assertDone().err()).doesNotContain("Resuming");
    }

    @Test
    void aWrongKeyRefusesTheJobAndIsNotShown() {
        Rhumb job = new Machines(folder, "source { FakeSource { schema.fields { id = int } } }\nsink { Console {} }")
                .next()
                .withEnvironment("AWS_SECRET_ACCESS_KEY", "a-wrong-secret");
        try (Forked run = job.fork()) {
            assertThat(run.awaitEnd()
                            .assertRefused("s3://", "403", "AWS_SECRET_ACCESS_KEY")
                            .err())
                    .doesNotContain("a-wrong-secret");
        }
    }

    private static Result command(Machines machines, String name, String... flags) {
        return machines.next().startCommand(name, flags).awaitEnd();
    }
}
