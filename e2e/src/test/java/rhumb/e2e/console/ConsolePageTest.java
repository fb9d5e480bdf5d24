package rhumb.e2e.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Browser;
import rhumb.e2e.Forked;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.Await;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TcpProxy;
import rhumb.testing.TestServers;

@Order(1)
class ConsolePageTest {
    private static final String MARKUP = "</script><b>";
    private static final String SALT = "salt-of-the-earth";
    private static final String SQUARE = "ST_GeomFromText('POLYGON((48 2, 48 3, 49 3, 49 2, 48 2))', 4326)";
    private static final String BOW_TIE = "ST_GeomFromText('POLYGON((48 2, 49 3, 48 3, 49 2, 48 2))', 4326)";

    /** Above 2^53, where a browser's numbers skip it. */
    private static final String BIG_KEY = "9007199254740993";

    private static Browser browser;
    private static Page page;

    @TempDir
    Path folder;

    private final MySqlClient mysql = TestServers.mysql().newDatabase();
    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();
    private final String parks = mysql.databaseName() + ".parks";

    @BeforeAll
    static void openBrowser() {
        browser = new Browser();
        page = new Page(browser);
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void aJobIsWatchedSearchedAndMendedUntilItIsKilled() throws SQLException {
        mysql.execute(
                "CREATE TABLE parks (id BIGINT PRIMARY KEY, name VARCHAR(60), `<i>` INT,"
                        + " owner VARCHAR(30) DEFAULT 'ann@private', gate POINT SRID 4326, area POLYGON SRID 4326)",
                "INSERT INTO parks (id, name, gate, area) WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 9)"
                        + " SELECT n, '" + MARKUP + "', ST_SRID(POINT(2.5, 48.5), 4326), " + SQUARE + " FROM s",
                "INSERT INTO parks (id, name, area) VALUES (" + BIG_KEY + ", '" + MARKUP + "', " + BOW_TIE + ")");
        MySqlClient user = mysql.newSyncUser();
        Map<String, String> secrets = Map.of("PASSWORD", user.password(), "SALT", SALT);
        Rhumb job = Rhumb.job(
                folder, """
                env { job.name = parks, job.mode = STREAMING, checkpoint.interval = 200, dead_letter.path = "%s" }
                source { MySQL-CDC { url = "%s", username = "%s", password = ${PASSWORD}, table-names = ["%s"] } }
                transform { Sql { query = "SELECT id, name, `<i>`, MD5(CONCAT(owner, '${SALT}')) AS owner, gate, area FROM dual WHERE id <> 9 AND name <> '${SALT}'" } }
                sink { OpenSearch { hosts = ["%s"], index = "%s" } }
                """.formatted(folder.resolve("letters"), user.url(), user.user(), parks, search.url(), index));
        secrets.forEach(job::withEnvironment);

        try (Console console = new Console(folder, secrets)) {
            page.open(console.address().toString());
            page.awaitText("#title", "parks", "not started");
            assertThat(browser.evaluate("location.href").asText()).doesNotContain(console.token());
            assertThat(browser.texts("#title button:enabled")).containsExactly("Verify");

            try (Forked running = job.fork()) {
                running.await("the first load", () -> search.exists(index) && search.count(index) == 8);
                page.awaitText("#title", "streaming", "process " + running.pid());
                showsTheJob();
                findsRows();
                String request = "{\"job\": \"" + folder.relativize(job.state()) + "\"}";
                assertThat(console.call("/view", request).toString() + console.call("/letters", request))
                        .contains("\"left_out\"", "mapper_parsing_exception")
                        .doesNotContain(user.password(), SALT, "ann@private", "jdbc:", search.url());
                verifiesAndRepairs();
                resyncsAndReplaysByKeyboard();
                running.kill();
            }
            page.awaitText("#job", "killed", "ended without a word");
            assertThat(page.text("#rate .figure")).isEqualTo("–");
            assertThat(browser.evaluate("document.title").asText()).startsWith("⚠");
            mysql.execute("UPDATE parks SET name = 'late' WHERE id = 1");
            page.lookUp("parks", "1");
            page.awaitText("#verdict", "job stopped", "rhumb run");
            page.confirm("#resync", "Resync every table of parks?");
            page.awaitText("#resync-task", "is done when the job runs");
            page.picture("killed");

            try (Running again = job.start()) {
                page.awaitText("#title", "streaming");
                again.stop().assertDone();
            }
            page.awaitText("#notices", "It was stopped");
            assertThat(browser.errors())
                    .as("the refusal of the second verify")
                    .singleElement()
                    .asString()
                    .contains("409");
            assertThat(browser.requests()).allMatch(url -> url.startsWith(console.origin()) || url.startsWith("data:"));
        }
        page.awaitText("#offline", "does not answer");
    }

    @Test
    void twoThousandTablesArePagedAndFiltered() {
        mysql.execute(IntStream.range(1000, 3000)
                .mapToObj(n -> "CREATE TABLE t" + n + " (id INT PRIMARY KEY)")
                .toArray(String[]::new));
        String last = mysql.databaseName() + ".t1999";
        Rhumb job = Rhumb.job(folder, """
                env { job.name = many, job.mode = STREAMING, checkpoint.interval = 1000 }
                source { MySQL-CDC { %s, database-names = ["%s"], startup.mode = latest } }
                sink { Console {} }
                """.formatted(Rhumb.connection(mysql), mysql.databaseName()));
        try (Running running = job.start();
                Console console = new Console(folder, Map.of())) {
            page.open(console.address().toString());
            page.awaitText("#title", "streaming");
            page.awaitText("#tables", "Tables 2,000", "1 to 12 of 2,000");
            page.tabTo("#next");
            browser.press(Browser.Key.ENTER);
            browser.press(Browser.Key.ENTER);
            assertThat(page.text("#tables")).contains("25 to 36 of 2,000", ".t1024");
            page.picture("many");
            page.assertFitsANarrowWindow("many");
            page.fill("#filter", "T1999");
            assertThat(browser.texts("#tables tbody th")).containsExactly(last);
            mysql.execute("INSERT INTO t1999 VALUES (1), (2), (3)");
            page.awaitText("#tables tbody .number:not(.rate)", "3");
            assertThat(browser.errors()).isEmpty();
            running.stop().assertDone();
        }
    }

    @Test
    void aFirstLoadTheAuditsFindingsAndAnOutageAreShown() {
        mysql.execute(
                "CREATE TABLE parks (id INT PRIMARY KEY, name TEXT)",
                "INSERT INTO parks WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 200)"
                        + " SELECT n, 'park' FROM s",
                "ANALYZE TABLE parks");
        try (TcpProxy proxy = TcpProxy.to(mysql.port());
                Console console = new Console(folder, Map.of())) {
            String text = """
                    env { job.mode = STREAMING, checkpoint.interval = 200, read_limit.rows_per_second = 1
                      audit { mode = report, interval_seconds = 1, budget_percent = 100 } }
                    source { MySQL-CDC { %s, table-names = ["%s"] } }
                    sink { Elasticsearch { hosts = ["%s"], index = "%s" } }
                    """.formatted(Rhumb.connection(mysql.onPort(proxy.port())), parks, search.url(), index);
            Rhumb job = Rhumb.job(folder, text);
            page.open(console.address().toString());
            try (Running slow = job.start()) {
                page.awaitText("#tables", "of about 200");
                Await.await(
                        "the bar moves",
                        () -> browser.evaluate("document.querySelector('#tables progress').value > 0")
                                .asBoolean());
                page.picture("snapshot");
                slow.stop();
            }
            try (Running running = job.edit(text.replace(", read_limit.rows_per_second = 1", ""))
                    .start()) {
                page.awaitText("#audit", "1 of 1 target proven equal", "only reports");
                assertThat(page.text("#tables .pill")).isEqualTo("equal");
                mysql.execute("SET sql_log_bin = 0", "UPDATE parks SET name = 'moved' WHERE id = 7");
                page.awaitText("#audit", "0 of 1 target", "1 different", "key id=7", "name in");
                assertThat(page.text("nav")).contains("1 target unequal");
                page.picture("audit");
                page.confirm("#audit [data-do=act]", "Repair " + parks + " of job?");
                page.awaitText("#audit", "1 of 1 target proven equal");
                assertThat(search.document(index, "7").orElseThrow().get("name").asText())
                        .isEqualTo("moved");

                proxy.refuse();
                proxy.cut();
                page.awaitText("#notices", "waiting out an outage");
                page.awaitText("#errors", "127.0.0.1:" + proxy.port());
                page.picture("outage");
                proxy.resume();
                running.stop();
            }
            assertThat(browser.errors()).isEmpty();
        }
    }

    private void showsTheJob() {
        assertThat(browser.texts(".step strong")).containsExactly("MySQL-CDC", "Sql", "OpenSearch");
        assertThat(browser.evaluate("document.querySelector('.heads').getAttribute('d')")
                        .asText())
                .matches("(M[^M]+){2}");
        page.awaitText("#flow", "1 table", "index " + index);
        page.awaitText("#letters", "Dead letters 1", BIG_KEY, "mapper_parsing_exception");
        browser.click("#letters summary");
        assertThat(page.text("#letters")).contains(MARKUP);
        Await.await("the chart shows a rate", () -> {
            mysql.execute("UPDATE parks SET `<i>` = IFNULL(`<i>`, 0) + 1 WHERE id = 8");
            return page.text("#rate .figure").matches("[1-9].* rows/s");
        });
        assertThat(page.text("#lag .figure")).matches("[\\d.]+ m?s");
        assertThat(browser.texts("#letters details[open]")).hasSize(1);
    }

    private void findsRows() {
        page.lookUp("parks", "1");
        page.awaitText("#verdict", "in step", "key id=1");
        assertThat(browser.texts(".stops td")).contains('"' + MARKUP + '"', "concealed");
        assertThat(browser.texts(".stops th")).contains("<i>");
        assertThat(browser.texts("b, th i")).isEmpty();
        assertThat(browser.texts("#shapes path.sent")).hasSize(1);
        assertThat(browser.texts("#map .caption")).contains("gate");

        search.post("/" + index + "/_update/2", Map.of("doc", Map.of("gate", Map.of("lon", 4.5, "lat", 48.5))));
        page.lookUp("parks", "2");
        page.awaitText("#verdict", "differs", "key id=2");
        Browser.Pixel park = browser.middleOf("#shapes path.sent");
        Browser.Pixel moved = browser.middleOf(".marker.held");
        assertThat(moved.x()).isGreaterThan(park.x() + 50);
        assertThat(Math.abs(moved.y() - park.y())).isLessThan(2);
        page.picture("differs");
        page.assertFitsANarrowWindow("differs");

        browser.click("#letters [data-do=lookUp]");
        page.awaitText("#verdict", "refused", "key id=" + BIG_KEY);
        assertThat(browser.texts(".stops td")).contains(BIG_KEY);
        page.lookUp("parks", MARKUP);
        page.awaitText("#verdict", "no answer", "column \"id\"", MARKUP);
        page.lookUp("parks", "9");
        page.awaitText("#verdict", "left out");
        assertThat(browser.texts("b")).isEmpty();
    }

    private void verifiesAndRepairs() throws SQLException {
        search.delete("/" + index + "/_doc/3");
        whileTheTableIsLocked(() -> {
            browser.click("#verify");
            page.awaitText("#verify-task", "Stop");
            browser.click("#verify");
            page.awaitText("#notices", "a verify of this job is under way");
            browser.click("#verify-task button");
            page.awaitText("#verify-task", "Stopping");
        });
        page.awaitText("#verify-task", "Stopped.");
        whileTheTableIsLocked(() -> {
            browser.click("#verify");
            page.awaitText("#verify-task", "Verifying", "Stop");
            assertThat(browser.texts("#verify-task progress")).hasSize(1);
            page.picture("verifying");
        });
        page.awaitText("#verify-task", "2 missing, 0 extra, 1 different", "key id=2", "gate");

        browser.click("#repair");
        page.picture("confirm");
        browser.click("#cancel");
        assertThat(page.text("#confirm, #repair-task")).isEmpty();
        assertThat(search.document(index, "3")).isEmpty();
        whileTheTableIsLocked(() -> {
            page.confirm("#tables tbody button:nth-child(2)", "Repair " + parks + " of parks?");
            page.awaitText("#repair-task", "Repairing " + parks);
        });
        page.awaitText("#repair-task", "Repaired 2 rows", "1 row cannot be written");
        assertThat(search.document(index, "3").orElseThrow().path("name").asText())
                .isEqualTo(MARKUP);
        assertThat(search.document(index, "2").orElseThrow().at("/gate/lon").asDouble())
                .isEqualTo(2.5);
        page.picture("repaired");
    }

    private void resyncsAndReplaysByKeyboard() throws SQLException {
        mysql.execute("SET sql_log_bin = 0", "UPDATE parks SET area = " + SQUARE + " WHERE id = " + BIG_KEY);
        page.tabTo("#replay");
        browser.press(Browser.Key.ENTER);
        assertThat(page.hasFocus("#cancel")).isTrue();
        browser.press(Browser.Key.ESCAPE);
        assertThat(page.hasFocus("#replay")).isTrue();
        whileTheTableIsLocked(() -> {
            confirmByKeyboard();
            page.awaitText("#replay-task", "Replaying");
        });
        page.awaitText("#replay-task", "Mended 1 row", "No dead letter is left");
        page.awaitText("#letters", "None.");
        assertThat(search.document(index, BIG_KEY)).isPresent();
        assertThat(page.hasFocus("#replay")).as("after many redrawings").isTrue();

        mysql.execute("SET sql_log_bin = 0", "DELETE FROM parks WHERE id = 4");
        page.tabTo("#tables tbody button:nth-child(3)");
        whileTheTableIsLocked(() -> {
            confirmByKeyboard();
            page.awaitText("#resync-task", "Resyncing " + parks, "the job");
        });
        page.awaitText("#resync-task", "Resynced.");
        assertThat(search.document(index, "4")).isEmpty();

        browser.press(Browser.Key.SLASH);
        browser.type("id=5");
        browser.press(Browser.Key.ENTER);
        assertThat(browser.evaluate("document.activeElement.value").asText()).isEqualTo("id=5");
        page.awaitText("#verdict", "in step", "key id=5");
        page.tabTo("#map");
        double before = browser.evaluate("map.view.scale").asDouble();
        browser.press(Browser.Key.PLUS);
        assertThat(browser.evaluate("map.view.scale").asDouble()).isEqualTo(2 * before);
    }

    private static void confirmByKeyboard() {
        browser.press(Browser.Key.ENTER);
        page.tabTo("#go");
        browser.press(Browser.Key.ENTER);
    }

    /** So that an action is still under way when the page is looked at. */
    private void whileTheTableIsLocked(Runnable look) throws SQLException {
        try (Connection connection = mysql.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("LOCK TABLES parks WRITE");
            look.run();
        }
    }
}
