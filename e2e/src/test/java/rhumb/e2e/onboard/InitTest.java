package rhumb.e2e.onboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.cli.Main;
import rhumb.cli.Terminal;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

class InitTest {
    private static final String ODD_TABLE = "it's \"a\" `${HOME}`\n#.table\\";
    private static final String ODD_COLUMN = "a `b` \"c\" ${HOME} \\'";

    @TempDir
    Path folder;

    @Test
    void anAwkwardDatabaseGoesFromInitToACleanVerifyWithNoFileEdited() throws IOException {
        MySqlClient db = TestServers.mysql().newDatabase();
        db.execute(
                "CREATE TABLE plain (id INT PRIMARY KEY, at POINT SRID 4326)",
                "INSERT INTO plain VALUES (1, ST_SRID(POINT(2.35, 48.86), 4326))",
                "CREATE TABLE Plain (id INT PRIMARY KEY, at POINT)",
                "CREATE TABLE shops (id INT PRIMARY KEY, stars TINYINT(1), mercator POINT SRID 3857, zero POINT SRID 0,"
                        + " mixed POINT, floor POLYGON, `select` TEXT, turned POINT)",
                "INSERT INTO shops VALUES (1, 2, ST_SRID(POINT(1113194.9079327357, 0), 3857), POINT(13.4, 52.5), POINT(1, 2),"
                        + " ST_GeomFromText('POLYGON((0 0, 900 0, 900 900, 0 0))'), 'x', POINT(35.5, 139.5)),"
                        + " (2, 0, NULL, NULL, ST_SRID(POINT(1113194.9079327357, 0), 3857), NULL, NULL, NULL)",
                "CREATE TABLE `order items` (_id INT PRIMARY KEY, a INT, `a.b` INT, " + quoted(ODD_COLUMN) + " INT)",
                "INSERT INTO `order items` VALUES (7, 1, 2, 3)",
                "CREATE TABLE " + quoted(ODD_TABLE) + " (id INT PRIMARY KEY, at POINT SRID 0)",
                "INSERT INTO " + quoted(ODD_TABLE) + " VALUES (1, POINT(3, 4))",
                "CREATE TABLE codes (code VARCHAR(9) UNIQUE, label TEXT)",
                "INSERT INTO codes VALUES ('k', 'l')",
                "CREATE TABLE log (line TEXT)",
                "CREATE VIEW seen AS SELECT id FROM plain");
        MySqlClient user = db.newSyncUser();
        SearchClient search = TestServers.openSearch();
        String prefix = search.newIndexName() + "-";
        Rhumb job = Rhumb.job(folder, "").withEnvironment("MYSQL_PASSWORD", user.password());
        Files.delete(job.file());

        Result init = init(
                        user,
                        "--hosts",
                        search.url(),
                        "--index-prefix",
                        prefix,
                        "-o",
                        job.file().toString())
                .assertDone();
        String text = Files.readString(job.file());
        assertThat(text + init.out() + init.err()).doesNotContain(user.password());
        assertThat(List.of(text, init.err()))
                .allSatisfy(said -> assertThat(said)
                        .contains(
                                ".log: it has no key",
                                "ADD row_id BIGINT",
                                ".codes: it has no primary key",
                                "column stars: this TINYINT(1)",
                                "column mercator: it declares SRID 3857",
                                "column zero: it declares SRID 0",
                                "its values have SRID 0, 3857",
                                "column floor",
                                "is not longitude and latitude",
                                "column _id",
                                "no index should be named",
                                "another table has the index"));

        assertThat(CheckTest.check(job, "--data").assertDone().out()).contains("6 rows read");
        Path page = folder.resolve("page.html");
        job.startCommand("preview", "-o", page.toString()).awaitEnd().assertDone();
        assertThat(Files.readString(page)).contains("\"lon 139.5, lat 35.5\"").doesNotContain(user.password());
        job.runUntilCaughtUp().assertDone();
        JsonNode verified = SearchClient.json(
                job.startCommand("verify", "--json").awaitEnd().assertDone().out());
        assertThat(verified.path("checked").asInt()).isEqualTo(6);

        JsonNode shop = search.document(prefix + "shops", "1").orElseThrow();
        assertThat(shop.path("stars").asInt()).isEqualTo(2);
        assertThat(shop.at("/mercator/lon").asDouble()).isCloseTo(10, within(1e-9));
        assertThat(shop.at("/zero/lat").asDouble()).isEqualTo(52.5);
        assertThat(shop.at("/mixed/lat").asDouble()).isEqualTo(2);
        assertThat(shop.at("/turned/lon").asDouble()).isEqualTo(139.5);
        assertThat(shop.has("floor")).isFalse();
        assertThat(search.document(prefix + "shops", "2")
                        .orElseThrow()
                        .at("/mixed/lon")
                        .asDouble())
                .isCloseTo(10, within(1e-9));
        assertThat(search.document(prefix + "order_items", "7").orElseThrow())
                .isEqualTo(JsonNodeFactory.instance
                        .objectNode()
                        .put("id", 7)
                        .put("a", 1)
                        .put("a_b", 2)
                        .put(ODD_COLUMN, 3));
        assertThat(search.document(prefix + "it_s_a_home_table", "1")).isPresent();
        assertThat(search.document(prefix + "codes", "k")).isPresent();
        assertThat(search.count(prefix + "plain_2")).isEqualTo(1);

        db.execute("ALTER TABLE shops ADD later INT", "UPDATE shops SET later = 5 WHERE id = 1");
        job.runUntilCaughtUp().assertDone();
        JsonNode changed = search.document(prefix + "shops", "1").orElseThrow();
        assertThat(changed.path("later").asInt()).isEqualTo(5);
        assertThat(changed.has("floor")).isFalse();
    }

    @Test
    void writesAShortJobForPlainTablesAndReplacesNoFileUnasked() throws IOException {
        MySqlClient db = TestServers.mysql().newDatabase();
        db.execute(
                "CREATE TABLE a (id INT PRIMARY KEY, open BOOLEAN, at POINT SRID 4326)",
                "CREATE TABLE b (id INT PRIMARY KEY)",
                "INSERT INTO a VALUES (1, 1, NULL)");
        MySqlClient user = db.newSyncUser();
        String text = init(user, "--table", "a", "--search-username", "writer", "-o", "-")
                .assertDone()
                .out();
        assertThat(text)
                .contains("${MYSQL_PASSWORD}", "${SEARCH_PASSWORD}", "[\"" + db.databaseName() + ".a\"]")
                .doesNotContain("Sql {", "int_type_narrowing");
        assertThat(text.lines()).hasSizeLessThanOrEqualTo(29);

        Path mine = Files.writeString(folder.resolve("mine.conf"), "mine");
        init(user, "-o", mine.toString()).assertRefused("exists already", "--force");
        assertThat(mine).hasContent("mine");
        init(user, "-o", mine.toString(), "--force").assertDone();
        assertThat(Files.readString(mine)).contains(db.databaseName() + ".b");
    }

    @Test
    void refusesWhatItCannotUseAndRepeatsNoPassword() {
        MySqlClient db = TestServers.mysql().newDatabase();
        MySqlClient user = db.newSyncUser();
        init(user, "-o", "-").assertRefused("has no table that", "GRANT SELECT");
        db.execute("CREATE TABLE log (line TEXT)");
        init(user, "-o", "-").assertRefused("no table of", "ALTER TABLE");
        init(user, "-o", "-", "--table", "lag").assertRefused("Did you mean");
        init(user, "-o", "-", "--index-prefix", "a b").assertRefused("--index-prefix");
        init(user.database(""), "-o", "-").assertRefused("the URL names no database");

        String secret = user.password();
        Map<String, String> none = Map.of();
        assertThat(List.of(
                        command(
                                        Map.of("MYSQL_PASSWORD", secret + "x"),
                                        "init",
                                        "--url",
                                        user.url(),
                                        "-u",
                                        user.user(),
                                        "-o",
                                        "-")
                                .assertRefused("MYSQL_PASSWORD"),
                        command(none, "init", "--url", user.url() + "?password=" + secret, "-u", user.user(), "-o", "-")
                                .assertRefused("MYSQL_PASSWORD"),
                        command(
                                        none,
                                        "init",
                                        "--url",
                                        user.url().replace("//", "//a:" + secret + "@"),
                                        "-u",
                                        user.user(),
                                        "-o",
                                        "-")
                                .assertRefused("MYSQL_PASSWORD"),
                        init(user, "-o", "-", "-p" + secret).assertRefused("MYSQL_PASSWORD"),
                        init(user, "-o", "-", "--hosts", "http://a:" + secret + "@127.0.0.1")
                                .assertRefused("--search-username")))
                .allSatisfy(result -> assertThat(result.out() + result.err()).doesNotContain(secret));
    }

    private static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    static Result init(MySqlClient user, String... flags) {
        return command(
                Map.of("MYSQL_PASSWORD", user.password()),
                Stream.concat(Stream.of("init", "--url", user.url(), "--username", user.user()), Stream.of(flags))
                        .toArray(String[]::new));
    }

    static Result command(Map<String, String> environment, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8),
                false,
                environment,
                () -> () -> false);
        return new Result(Main.run(terminal, arguments), out.toString(UTF_8), err.toString(UTF_8));
    }
}
