package rhumb.e2e.onboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.testing.MySqlClient;
import rhumb.testing.PostgresClient;
import rhumb.testing.SearchClient;
import rhumb.testing.SqlClient;
import rhumb.testing.TestServers;

/** A database as people have them goes from init to a clean run, with no file edited. */
class FirstRunTest {
    /** The last two would lie on the globe with x as the latitude, and must not turn the others round. */
    private static final Map<Integer, String> TYPOS = Map.of(
            7, "1075 59.9", 80, "10.7 5991", 81, "-999 -999", 300, "107500 599100", 599, "10.7 159.9", 600, "10.7 95");

    private static final String AREA = "POLYGON((10 59, 11 59, 11 60, 10 59))";

    private final SearchClient search = TestServers.openSearch();
    private final String prefix = search.newIndexName() + "-";

    @TempDir
    Path folder;

    @Test
    void fromMySql() {
        MySqlClient db = TestServers.mysql().newDatabase();
        db.execute(
                "CREATE TABLE shops (id INT PRIMARY KEY, secretary TEXT, password VARCHAR(60), spot POINT, pin POINT SRID 0, area POLYGON)");
        fill(db, "ST_GeomFromText(wkt)");
        Rhumb job = follow(db, db.newSyncUser(), "MYSQL_PASSWORD");

        assertOnlyStrays(job.startCommand("rebuild", "--until-caught-up").awaitEnd());
        assertOnTheMap(prefix + "shops", 594);
    }

    @Test
    void fromPostgres() {
        try (PostgresClient db = TestServers.postgres().newPostgisDatabase()) {
            db.execute(
                    "CREATE TABLE shops (id int PRIMARY KEY, secretary text, password varchar(60), spot geometry(Point), pin geometry(Point, 4326), area geometry(Polygon))");
            fill(db, "ST_GeomFromText(wkt, 4326)");
            follow(db, db.newSyncUser(), "PG_PASSWORD");
        }
    }

    private static void fill(SqlClient db, String pin) {
        db.execute(
                IntStream.rangeClosed(1, 600)
                        .mapToObj(id -> "(%s, 'Kim', 'hunter2', ST_GeomFromText(wkt), %s, ST_GeomFromText('%s'))"
                                .formatted(id, pin, id == 9 ? AREA.replace("11 60", "11 600") : AREA)
                                .replace("wkt", "'POINT(" + TYPOS.getOrDefault(id, "10." + id + " 59.9") + ")'"))
                        .collect(Collectors.joining(", ", "INSERT INTO shops VALUES ", "")),
                "CREATE TABLE sessions (token VARCHAR(40) PRIMARY KEY)");
    }

    private Rhumb follow(SqlClient db, SqlClient user, String variable) {
        Rhumb job = init(user, variable, prefix);
        assertThat(job.file())
                .content()
                .contains("off the globe in 6 rows (id=7; id=80; id=81; id=300; id=599; id=600)");
        assertOnlyStrays(job.runUntilCaughtUp());
        assertOnTheMap(prefix + "shops", 594);
        TYPOS.keySet()
                .forEach(id -> assertThat(job.state().resolve("flink.log"))
                        .content()
                        .containsPattern("\"spot\" of .*id=" + id + "\\b.* is off the globe"));

        db.execute(
                "ALTER TABLE shops ADD stars INT",
                "ALTER TABLE shops ADD pwd_old TEXT",
                "UPDATE shops SET stars = 5, pwd_old = 'hunter2', spot = ST_GeomFromText('POINT(10.75 59.9)') WHERE id = 7");
        // The row's old spot was a stray too, and is no loss.
        assertThat(warnings(job.runUntilCaughtUp())).singleElement().asString().contains("\"pin\"", "id=7");
        assertThat(search.ids(prefix + "shops", near("spot"))).hasSize(595).contains("7");
        assertThat(search.ids(prefix + "shops", "{\"term\": {\"stars\": 5}}")).containsExactly("7");
        assertOnTheMap(prefix + "shops", 595);
        job.startCommand("verify").awaitEnd().assertDone();
        assertThat(search.get("/_alias/" + prefix + "shops")).hasSize(1);
        assertThat(search.exists(prefix + "sessions")).isFalse();

        // A document gets the same choices, in the database's own SQL.
        Rhumb whole = init(user, variable, prefix + "whole-", "--document=shops");
        assertOnlyStrays(whole.runUntilCaughtUp());
        assertOnTheMap(prefix + "whole-shops", 595);

        db.execute("UPDATE shops SET spot = ST_GeomFromText('POINT(10.7 599)') WHERE id = 20");
        for (Rhumb each : List.of(job, whole)) {
            assertThat(warnings(each.runUntilCaughtUp()))
                    .anySatisfy(warning -> assertThat(warning).contains("\"spot\"", "shops", "id=20", "(1 so far)"));
        }
        assertOnTheMap(prefix + "shops", 594);
        assertOnTheMap(prefix + "whole-shops", 594);
        return job;
    }

    private Rhumb init(SqlClient user, String variable, String indexPrefix, String... more) {
        List<String> arguments = new ArrayList<>(List.of(
                "init",
                "--url",
                user.url(),
                "-u",
                user.user(),
                "--hosts",
                search.url(),
                "--index-prefix",
                indexPrefix,
                "-o",
                "-"));
        arguments.addAll(List.of(more));
        String text = InitTest.command(Map.of(variable, user.password()), arguments.toArray(String[]::new))
                .assertDone()
                .out();
        assertThat(text).contains("off the globe in 1 row (id=9)", "column password: it is named like a secret");
        return Rhumb.job(folder, text).withEnvironment(variable, user.password());
    }

    private void assertOnTheMap(String index, int spots) {
        assertThat(search.documents(index))
                .hasSize(600)
                .allSatisfy((id, shop) ->
                        assertThat(shop.toString()).contains("Kim").doesNotContain("hunter2"));
        assertThat(search.mapping(index).at("/spot/type").asText()).isEqualTo("geo_point");
        assertThat(search.ids(index, near("spot"))).hasSize(spots);
        assertThat(search.ids(index, near("pin"))).hasSize(594);
        assertThat(search.ids(index, "{\"exists\": {\"field\": \"area\"}}")).hasSize(599);
    }

    private static String near(String field) {
        return "{\"geo_distance\": {\"distance\": \"50km\", \"" + field + "\": [10.5, 59.9]}}";
    }

    /** Three of each column's strays are named, and the area has only one. */
    private static void assertOnlyStrays(Result run) {
        assertThat(warnings(run))
                .hasSize(7)
                .allSatisfy(warning -> assertThat(warning).contains("is off the globe, so it is sent as NULL"))
                .anySatisfy(warning -> assertThat(warning).contains("\"area\"", "id=9"));
    }

    private static List<String> warnings(Result run) {
        return run.assertDone()
                .err()
                .lines()
                .filter(line -> line.contains("warning"))
                .toList();
    }
}
