package rhumb.e2e.console;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Browser;
import rhumb.e2e.Rhumb;
import rhumb.testing.Await;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** Which jobs the console finds, whom it answers, and what it will not do. */
class ConsoleFolderTest {
    private static final String ROWS = "source { FakeSource { schema { fields { id = int } } } }\nsink { Console {} }";

    @TempDir
    Path folder;

    @TempDir
    Path elsewhere;

    @Test
    void answersOnlyItsOwnPageWithItsTokenOnLoopback() throws IOException {
        save("private-name.conf", ROWS);
        try (Console console = new Console(folder, Map.of());
                Console other = new Console(folder, Map.of())) {
            int port = console.address().getPort();
            String host = "Host: 127.0.0.1:" + port;
            String token = "Authorization: Bearer " + console.token();
            assertThat(listeningAddresses(port)).singleElement().asString().endsWith("0100007F");

            Console.Reply page = console.send("GET /", "", host);
            assertThat(page.body()).contains("default-src 'none'").doesNotContain("private-name", console.token());
            assertThat(page.head()).contains("frame-ancestors 'none'").doesNotContainIgnoringCase("Access-Control");
            assertThat(console.send("POST /view", "{}", "Host: localhost:1", "Origin: http://localhost:1", token)
                            .body())
                    .as("through a tunnel")
                    .contains("private-name");

            for (String call : List.of("/view", "/letters", "/explain", "/repair", "/resync", "/replay", "/close")) {
                String request = "POST " + call;
                assertThat(List.of(
                                console.send(request, "{}", host),
                                console.send(request + "?token=" + console.token(), "{}", host),
                                console.send(request, "{}", host, "Authorization: Bearer " + other.token()),
                                console.send(request, "{}", "Host: rebound.example:" + port, token),
                                console.send(request, "{}", "Host: localhost.example", token),
                                console.send(request, "{}", host, token, "Origin: http://site.example"),
                                console.send(request, "{}", host, token, "Origin: " + other.origin()),
                                console.send(request, "{}", host, token, "Origin: null"),
                                console.send("GET " + call, "", host, token),
                                console.send(request, "{", host, token)))
                        .map(Console.Reply::code)
                        .containsExactly(401, 401, 401, 403, 403, 403, 403, 403, 405, 400);
            }
            assertThat(console.send("GET /", "", "Host: rebound.example").code())
                    .isEqualTo(403);
            Rhumb.command("console", folder.toString(), "--port", "" + port).assertRefused("cannot listen", "--port");
        }
        Rhumb.command("console", folder.resolve("private-name.conf").toString()).assertRefused("no folder");
        Rhumb.command("console", folder.toString(), "--port", "70000").assertRefused("from 1 to 65535");
        Rhumb.command("console", folder.toString(), "--state", elsewhere.toString())
                .assertRefused("no job has run from");
    }

    @Test
    void asksForItsTokenAndShowsFilesThatItCannotUse() throws IOException {
        try (Console console = new Console(folder, Map.of());
                Browser browser = new Browser()) {
            Page page = new Page(browser);
            page.open(console.origin());
            page.awaitText("#sign-in", "Enter the token");
            browser.type("wröng →");
            browser.press(Browser.Key.ENTER);
            page.awaitText("#sign-in", "That is not its token");
            page.picture("token");
            browser.type(console.address().toString());
            browser.press(Browser.Key.ENTER);
            page.awaitText("#no-jobs", "There is no job file");

            save("<b>broken.conf", "source { Jdbc {\n password = hunter2!x }");
            Path locked = save("locked.conf", ROWS.replace("id = int", "id = ${TYPE}"));
            Rhumb.command("run", locked.toString(), "-i", "TYPE=int", "--state", folder + "/kept")
                    .assertDone();
            page.choose("<b>broken");
            page.awaitText("#notices", "cannot act", "broken.conf:2");
            assertThat(page.text("body")).doesNotContain("hunter2");
            page.choose("locked");
            page.awaitText("#job", "finished", "the variable ${TYPE} is not set", "-i TYPE=VALUE", "FakeSource");
            assertThat(browser.texts("#title button:enabled, tbody button:enabled, b"))
                    .isEmpty();
            page.picture("locked");

            Files.writeString(locked, ROWS);
            Await.await(
                    "the mended file is read",
                    () -> page.text("#title button:enabled").contains("Verify"));
        }
    }

    @Test
    void pairsEachStateWithItsFile() throws IOException {
        run(save("a/twin.conf", ROWS), folder.resolve("a/.rhumb/twin"));
        Path twin = save("b/twin.conf", ROWS);
        run(twin, folder.resolve("b/one"));
        run(twin, folder.resolve("b/two"));
        run(twin, folder.resolve("between"));
        run(save("far.conf", ROWS), elsewhere.resolve("far"));
        Files.writeString(folder.resolve("wide.json"), """
                {"source": [{"plugin_name": "FakeSource"}], "sink": [{"plugin_name": "Console"}]}""", UTF_16);
        save("data.json", "{\"source\": 1}");
        save("web/status.json", "[]");
        save(".git/hidden.conf", ROWS);

        try (Console console = new Console(folder, Map.of(), "--state", elsewhere + "/far")) {
            assertThat(console.call("/view", "{}").get("jobs"))
                    .map(job ->
                            job.get("file").asText() + " " + job.get("state").asText())
                    .containsExactly(
                            "far.conf " + elsewhere.toRealPath() + "/far",
                            "a/twin.conf a/.rhumb/twin",
                            "b/twin.conf b/one",
                            "b/twin.conf b/two",
                            "null between",
                            "wide.json null");
        }
    }

    @Test
    void writesOnlyForTheJobThatRanAndWithItsLetters() throws IOException {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        SearchClient search = TestServers.openSearch();
        String index = search.newIndexName();
        mysql.execute(
                "CREATE TABLE pins (id INT PRIMARY KEY, pin TEXT)", "INSERT INTO pins VALUES (1, '1'), (2, 'two')");
        Rhumb job =
                Rhumb.job(folder, """
                env { job.name = pins, job.mode = STREAMING, dead_letter.path = "${LETTERS:letters}" }
                source { MySQL-CDC { %s, table-names = ["%s.pins"] } }
                transform { Sql { query = "SELECT id, CAST(pin AS INT) * ${FACTOR:1} AS pin FROM dual" } }
                sink { Elasticsearch { hosts = ["%s"], index = "%s" } }
                """.formatted(Rhumb.connection(mysql), mysql.databaseName(), search.url(), index));
        job.run("--until-caught-up", "-i", "FACTOR=10", "-i", "LETTERS=" + elsewhere)
                .assertDone();
        mysql.execute("UPDATE pins SET pin = '2' WHERE id = 2");
        String id = folder.relativize(job.state()).toString();

        try (Console console = new Console(folder, Map.of())) {
            for (String action : List.of("repair", "resync", "replay")) {
                assertThat(ended(console, id, action).path("error").asText())
                        .contains("does not make the job that saved this state", "variables");
            }
        }
        assertThat(search.documents(index).values())
                .map(row -> row.get("pin").asInt())
                .containsExactly(10);
        try (Console console = new Console(folder, Map.of(), "-i", "FACTOR=10")) {
            assertThat(ended(console, id, "replay").toString()).contains("Mended 1 row");
        }
        assertThat(search.document(index, "2").orElseThrow().get("pin").asInt()).isEqualTo(20);
    }

    private static JsonNode ended(Console console, String id, String action) {
        String request = "{\"job\": \"" + id + "\"}";
        console.call("/" + action, request);
        AtomicReference<JsonNode> task = new AtomicReference<>();
        Await.await("the task ends", () -> {
            task.set(console.call("/view", request).at("/job/tasks/0"));
            return task.get().hasNonNull("ended");
        });
        return task.get();
    }

    /** As the kernel lists them, in hexadecimal from the last byte. */
    private static List<String> listeningAddresses(int port) throws IOException {
        List<String> addresses = new ArrayList<>();
        for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
            for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                String[] fields = line.strip().split("[: ]+", -1);
                if (fields[5].equals("0A") && Integer.parseInt(fields[2], 16) == port) {
                    addresses.add(fields[1]);
                }
            }
        }
        return addresses;
    }

    private Path save(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private static void run(Path file, Path state) {
        Rhumb.command("run", file.toString(), "--state", state.toString()).assertDone();
    }
}
