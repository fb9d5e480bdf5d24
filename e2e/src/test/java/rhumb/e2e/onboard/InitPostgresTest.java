package rhumb.e2e.onboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.testing.PostgresClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

class InitPostgresTest {
    private final SearchClient search = TestServers.openSearch();
    private final String prefix = search.newIndexName() + "-";

    @AutoClose
    private final PostgresClient db = TestServers.postgres().newPostgisDatabase();

    @TempDir
    Path folder;

    @Test
    void awkwardTablesAndADocumentGoFromInitToACleanVerifyWithNoFileEdited() throws IOException {
        db.execute(
                "CREATE SCHEMA \"Odd.one\"",
                "CREATE TABLE places (id uuid PRIMARY KEY, \"Size\" numeric, mercator geometry(Point, 3857), zero geometry(Point), turned geometry(Point), loose geometry,"
                        + " high geometry(PointZ, 4326), nad geography(Point, 4269), floor geometry(Polygon), \"a.b\" int, \"order\" text[])",
                "INSERT INTO places VALUES (md5('1')::uuid, 10.5, ST_Point(1113194.9079327357, 0, 3857), 'POINT(13.4 52.5)', 'POINT(35.5 139.5)', 'SRID=4326;POINT(1 2 3)',"
                        + " 'SRID=4326;POINT(4 5 6)', 'SRID=4269;POINT(-100 40)', 'POLYGON((0 0, 900 0, 900 900, 0 0))', 7, '{x}')",
                "CREATE TABLE \"Odd.one\".places (id int PRIMARY KEY)",
                "CREATE TABLE \"Odd.one\".\"My orders\" (_id int PRIMARY KEY, billing_id uuid REFERENCES places, \"ship.to\" uuid REFERENCES places, deleted_at timestamptz)",
                "INSERT INTO \"Odd.one\".\"My orders\" VALUES (1, md5('1')::uuid, NULL, NULL)",
                "CREATE TABLE reviews (id int PRIMARY KEY, order_id int REFERENCES \"Odd.one\".\"My orders\", stars int, \"position\" int) PARTITION BY HASH (id)",
                "CREATE TABLE reviews_0 PARTITION OF reviews FOR VALUES WITH (MODULUS 2, REMAINDER 0)",
                "CREATE TABLE reviews_1 PARTITION OF reviews FOR VALUES WITH (MODULUS 2, REMAINDER 1)",
                "INSERT INTO reviews VALUES (1, 1, 9, 2), (2, 1, 12, 1)",
                "CREATE TABLE log (order_id int REFERENCES \"Odd.one\".\"My orders\")",
                "CREATE UNLOGGED TABLE scratch (id int PRIMARY KEY)",
                "CREATE VIEW seen AS SELECT id FROM places");
        PostgresClient user = db.newSyncUser();

        assertThat(init(user).assertDone().out())
                .contains(
                        "Postgres-CDC",
                        "REPLICA IDENTITY FULL",
                        "scratch: it is left out",
                        "another table has the index",
                        "${PG_PASSWORD}")
                .doesNotContain("spatial_ref_sys", "reviews_0", "seen", user.password());
        init(user, "--document", "places").assertRefused("fits several tables");
        init(user, "--table", "palces").assertRefused("Did you mean");

        String text = init(user, "--document", "My orders", "--table", "public.places")
                .assertDone()
                .out();
        Rhumb job = Rhumb.job(folder, text).withEnvironment("PG_PASSWORD", user.password());
        Result check = CheckTest.check(job, "--data").assertDone();
        assertThat(check.out()).contains("2 rows read");
        assertThat(check.err()).contains("CREATE INDEX \"reviews_order_id\" ON \"public\".\"reviews\"");
        Path page = folder.resolve("page.html");
        job.startCommand("preview", "-o", page.toString()).awaitEnd().assertDone();
        assertThat(Files.readString(page)).contains("lon 139.5, lat 35.5").doesNotContain(user.password());
        assertThat(db.slots()).isEmpty();

        job.runUntilCaughtUp().assertDone();
        db.execute("UPDATE places SET \"Size\" = 11.5", "INSERT INTO reviews VALUES (3, 1, 12, 3)");
        job.runUntilCaughtUp().assertDone();
        job.startCommand("verify").awaitEnd().assertDone();

        JsonNode order = search.document(prefix + "my_orders", "1").orElseThrow();
        JsonNode row = search.document(prefix + "places", db.value(String.class, "SELECT id::text FROM places"))
                .orElseThrow();
        assertThat(List.of(row, order.path("billing"))).allSatisfy(place -> {
            assertThat(place.path("Size").doubleValue()).isEqualTo(11.5);
            assertThat(place.at("/mercator/lon").asDouble()).isCloseTo(10, within(1e-9));
            assertThat(place.at("/nad/lat").asDouble()).isCloseTo(40, within(1e-4));
            assertThat(Stream.of("/zero/lat", "/turned/lon", "/high/1", "/loose/coordinates/1", "/a_b")
                            .map(path -> place.at(path).asDouble()))
                    .containsExactly(52.5, 139.5, 5.0, 2.0, 7.0);
            assertThat(place.has("floor")).isFalse();
        });
        assertThat(order.path("reviews").findValuesAsText("id")).containsExactly("2", "1", "3");
        assertThat(search.ids(
                        prefix + "my_orders",
                        "{\"range\": {\"reviews_summary.mean_stars\": {\"gt\": 9, \"lte\": 11}}}"))
                .containsExactly("1");
    }

    @Test
    void keysThatTheSourceCannotFollowAreLeftOutWithTheirRemedy() {
        db.execute(
                "CREATE TABLE lands (code char(2) PRIMARY KEY)",
                "CREATE TABLE shops (id int PRIMARY KEY, land varchar(2) REFERENCES lands)",
                "CREATE TABLE staff (id int PRIMARY KEY, shop bigint REFERENCES shops)",
                "CREATE TABLE sales (id int NOT NULL, shop int REFERENCES shops) PARTITION BY LIST (id)",
                "CREATE TABLE sales_1 PARTITION OF sales (PRIMARY KEY (id)) FOR VALUES IN (1)",
                "CREATE TABLE visits (id int PRIMARY KEY, shop int GENERATED ALWAYS AS (id / 10) STORED REFERENCES shops)",
                "CREATE TABLE calls (id int NOT NULL UNIQUE, shop int REFERENCES shops) PARTITION BY LIST (id)",
                "CREATE TABLE calls_1 PARTITION OF calls FOR VALUES IN (1)",
                "ALTER TABLE calls_1 REPLICA IDENTITY FULL",
                "CREATE TABLE tips (id int PRIMARY KEY, shop int REFERENCES shops, call int REFERENCES calls (id))",
                "CREATE TABLE notes (shop int REFERENCES shops) PARTITION BY LIST (shop)",
                "CREATE TABLE notes_1 PARTITION OF notes FOR VALUES IN (1)",
                "ALTER TABLE notes_1 REPLICA IDENTITY FULL",
                "CREATE TABLE unused (shop int REFERENCES shops) PARTITION BY LIST (shop)");
        PostgresClient user = db.newSyncUser();
        String tables = init(user).assertDone().out();
        String documents = init(user, "--document", "shops", "--document", "lands")
                .assertDone()
                .out();

        for (String text : List.of(tables, documents)) {
            Result check = CheckTest.check(Rhumb.job(folder, text).withEnvironment("PG_PASSWORD", user.password()));
            assertThat(check.exitCode()).as("%s%n%s", check.out(), text).isZero();
        }
        assertThat(tables).contains("calls: it is left out", "sales: it is left out", "Add a primary key");
        assertThat(documents)
                .contains(
                        "public.sales, linked by shop, is left out",
                        "public.staff",
                        "one type and collation",
                        "calls: it has no primary key");
    }

    private Result init(PostgresClient user, String... flags) {
        Stream<String> common = Stream.of(
                "init",
                "--url",
                user.url().replace("jdbc:", ""),
                "-u",
                user.user(),
                "--hosts",
                search.url(),
                "--index-prefix",
                prefix,
                "-o",
                "-");
        return InitTest.command(
                Map.of("PG_PASSWORD", user.password()),
                Stream.concat(common, Stream.of(flags)).toArray(String[]::new));
    }
}
