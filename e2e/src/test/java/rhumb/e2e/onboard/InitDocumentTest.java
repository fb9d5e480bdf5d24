package rhumb.e2e.onboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.api.Job;
import rhumb.api.Message;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.Await;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

class InitDocumentTest {
    private final SearchClient search = TestServers.openSearch();
    private final String prefix = search.newIndexName() + "-";

    @TempDir
    Path folder;

    @Test
    void aShopGoesFromInitToAVerifiedIndexThatIsSearchedByTagPlaceAndRating() throws IOException {
        MySqlClient db = ExampleShop.create();
        Rhumb job = init(db, "--document", "products");
        assertThat(Files.readString(job.file()))
                .contains("only links two tables", "about 200 rows of", "password_hash: it is named like a secret")
                .contains("add where = \"`deleted_at` IS NULL\"")
                .doesNotContain("table-names", " on {");

        assertThat(job.plan().assertDone().out())
                .containsPattern("stock +ARRAY<ROW>\n {6}product_id")
                .containsPattern("\\n {8}location +GEOMETRY\\(4326\\) POINT\\n")
                .contains("many stock:", "one store:", "GROUP BY");
        assertThat(SearchClient.json(job.plan("--json").out())
                        .at("/steps/0/tables/0/explanation/1")
                        .asText())
                .contains("SELECT", "`products`");
        Result check = CheckTest.check(job, "--data").assertDone();
        assertThat(check.out()).contains("4 rows read");
        assertThat(check.err()).contains("rewrites up to about").doesNotContain("warning");

        Path page = folder.resolve("page.html");
        job.startCommand("preview", "-o", page.toString()).awaitEnd().assertDone();
        assertThat(Files.readString(page))
                .contains(
                        "{\"points\":[[10.75,59.91]],\"column\":\"stock.store.location\"}",
                        "location: lon 10.75, lat 59.91");

        job.runUntilCaughtUp().assertDone();
        job.startCommand("verify").awaitEnd().assertDone();
        assertThat(search.documents(prefix + "products").toString())
                .contains("Ada")
                .doesNotContain("not for an index", "ada@example.com");
        assertFinds(
                "{\"match\": {\"tags\": \"waterproof\"}}",
                db,
                "SELECT product_id FROM product_tags JOIN tags ON tag_id = id WHERE label = 'waterproof'");
        // The tent is listed in Lisbon, and in stock only in Oslo.
        assertFinds(
                """
                {"nested": {"path": "stock", "query": {"bool": {"filter": [{"range": {"stock.quantity": {"gt": 0}}},
                  {"geo_distance": {"distance": "50km", "stock.store.location": [-9, 38.7]}}]}}}}""",
                db,
                "SELECT product_id FROM stock JOIN stores ON store_id = id WHERE quantity > 0"
                        + " AND ST_Distance_Sphere(location, ST_SRID(POINT(-9, 38.7), 4326)) < 50000");
        assertFinds(
                "{\"range\": {\"reviews_summary.mean_stars\": {\"gte\": 4.5}}}",
                db,
                "SELECT product_id FROM reviews GROUP BY product_id HAVING AVG(stars) >= 4.5");
    }

    @Test
    void anAwkwardSchemaGivesADocumentThatRunsUnedited() throws IOException {
        MySqlClient db = TestServers.mysql().newDatabase();
        MySqlClient other = TestServers.mysql().newDatabase();
        other.execute("CREATE TABLE far (id INT PRIMARY KEY)");
        db.execute(
                "CREATE TABLE places (id INT PRIMARY KEY, mercator POINT SRID 3857, zero POINT SRID 0, mixed POINT, turned POINT,"
                        + " floor POLYGON, area POLYGON SRID 0, `a.b` INT, stars TINYINT(1), `order` INT)",
                "INSERT INTO places VALUES (1, ST_SRID(POINT(1113194.9079327357, 0), 3857), POINT(13.4, 52.5), POINT(1, 2),"
                        + " POINT(35.5, 139.5), ST_GeomFromText('POLYGON((0 0, 900 0, 900 900, 0 0))'),"
                        + " ST_GeomFromText('POLYGON((0 0, 9 0, 9 9, 0 0))'), 7, 2, 3),"
                        + " (2, NULL, NULL, ST_SRID(POINT(1113194.9079327357, 0), 3857), NULL, NULL, NULL, NULL, NULL, NULL)",
                "CREATE TABLE `my orders` (_id INT PRIMARY KEY, billing_id INT, `ship.to` INT, billing TEXT, replaces_id INT, far_id INT,"
                        + " FOREIGN KEY (billing_id) REFERENCES places (id), FOREIGN KEY (`ship.to`) REFERENCES places (ID),"
                        + " FOREIGN KEY (replaces_id) REFERENCES `my orders` (_id),"
                        + " FOREIGN KEY (far_id) REFERENCES " + other.databaseName() + ".far (id))",
                "INSERT INTO `my orders` VALUES (1, 1, 2, 'x', NULL, NULL), (2, 2, 1, 'y', 1, NULL), (3, NULL, NULL, NULL, NULL, NULL)",
                "CREATE TABLE invoice (order_id INT PRIMARY KEY, total INT, FOREIGN KEY (order_id) REFERENCES `my orders` (_id))",
                "INSERT INTO invoice VALUES (1, 99)",
                "CREATE TABLE related (a_id INT, b_id INT, created_at DATETIME,"
                        + " FOREIGN KEY (a_id) REFERENCES `my orders` (_id), FOREIGN KEY (b_id) REFERENCES `my orders` (_id))",
                "INSERT INTO related VALUES (1, 2, NULL)",
                "CREATE TABLE events (id INT PRIMARY KEY, order_id INT, note TEXT, FOREIGN KEY (order_id) REFERENCES `my orders` (_id))",
                "INSERT INTO events WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 120)"
                        + " SELECT n, IF(n < 3, n + 1, 1), 'e' FROM c",
                "CREATE TABLE photos (id INT PRIMARY KEY, order_id INT, position INT, FOREIGN KEY (order_id) REFERENCES `my orders` (_id))",
                "INSERT INTO photos VALUES (1, 1, 2), (2, 1, 1)",
                "CREATE TABLE my_orders (id INT PRIMARY KEY)");
        Rhumb job = init(db, "--document", "my orders", "--table", "my_orders");
        assertThat(Files.readString(job.file()))
                .contains("it is in another database", "only 100 are kept", "another table has the index");

        job.runUntilCaughtUp().assertDone();
        job.startCommand("verify").awaitEnd().assertDone();
        JsonNode order = search.document(prefix + "my_orders", "1").orElseThrow();
        JsonNode billing = order.path("billing_id_places");
        assertThat(billing.at("/mercator/lon").asDouble()).isCloseTo(10, within(1e-9));
        assertThat(billing.at("/zero/lat").asDouble()).isEqualTo(52.5);
        assertThat(billing.at("/turned/lon").asDouble()).isEqualTo(139.5);
        assertThat(List.of(billing.path("a_b").asInt(), billing.path("stars").asInt()))
                .containsExactly(7, 2);
        assertThat(billing.has("floor")).isFalse();
        assertThat(order.at("/ship_to_places/mixed/lon").asDouble()).isCloseTo(10, within(1e-9));
        assertThat(order.at("/invoice/total").asInt()).isEqualTo(99);
        assertThat(order.at("/children/0/id").asInt()).isEqualTo(2);
        assertThat(order.at("/related_by_a/0/billing").asText()).isEqualTo("y");
        assertThat(order.path("photos").findValuesAsText("id")).containsExactly("2", "1");
        assertThat(order.path("related_by_b")).isEmpty();
        assertThat(order.path("events").findValuesAsText("id"))
                .isEqualTo(
                        db.column(String.class, "SELECT id FROM events WHERE order_id = 1 ORDER BY id DESC LIMIT 100"));
        assertThat(search.mapping(prefix + "my_orders")
                        .at("/billing_id_places/properties/mercator/type")
                        .asText())
                .isEqualTo("geo_point");

        InitTest.init(db, "--document", "related", "-o", "-").assertRefused("no primary key");
        InitTest.init(db, "--document", "place", "-o", "-").assertRefused("Did you mean", "places");
    }

    @Test
    void aPartThatGainsASecretOrAStrayUnderARunningJobSendsNeither() {
        MySqlClient db = TestServers.mysql().newDatabase();
        db.execute(
                "CREATE TABLE brands (id INT PRIMARY KEY, name TEXT)",
                "CREATE TABLE makers (id INT PRIMARY KEY, name TEXT)",
                "CREATE TABLE products (id INT PRIMARY KEY, brand_id INT, FOREIGN KEY (brand_id) REFERENCES brands (id))",
                "CREATE TABLE offers (id INT PRIMARY KEY, product_id INT, maker_id INT, spot POINT SRID 0,"
                        + " FOREIGN KEY (product_id) REFERENCES products (id), FOREIGN KEY (maker_id) REFERENCES makers (id))",
                "INSERT INTO brands VALUES (1, 'a')",
                "INSERT INTO makers VALUES (1, 'm')",
                "INSERT INTO products VALUES (1, 1), (2, NULL)",
                "INSERT INTO offers VALUES (1, 1, 1, POINT(35, 139)), (2, 2, NULL, POINT(350, 139)), (3, 1, 1, POINT(35, 139)),"
                        + " (4, 1, 1, POINT(35, 139)), (5, 1, 1, POINT(35, 139)), (6, 1, 1, POINT(35, 139))");
        Rhumb job = init(db, "--document", "products");
        String index = prefix + "products";
        try (Running running = job.start()) {
            Await.eventually(
                    "the first load is there",
                    () -> assertThat(
                                    search.exists(index)
                                            ? search.documents(index).size()
                                            : 0)
                            .isEqualTo(2));
            db.execute(
                    "ALTER TABLE brands ADD api_token VARCHAR(9) DEFAULT 'hunter2', ADD motto VARCHAR(9) DEFAULT 'onward'",
                    "ALTER TABLE makers ADD password VARCHAR(9) DEFAULT 'hunter2'",
                    "UPDATE makers SET name = 'renamed'",
                    "UPDATE offers SET spot = POINT(100, 10) WHERE id = 1");
            Await.eventually("the changes are there", () -> {
                JsonNode product = search.document(index, "1").orElseThrow();
                assertThat(product.toString()).contains("onward", "renamed");
                assertThat(product.findValuesAsText("lon")).hasSize(4).containsOnly("139.0");
            });
            assertThat(search.documents(index).toString() + search.mapping(index))
                    .doesNotContain("hunter2", "api_token", "password");
            assertThat(running.stop().assertDone().err())
                    .containsPattern("\"offers.spot\" of .*products.*id=1.* is off the globe");
        }
        job.startCommand("verify").awaitEnd().assertDone();
    }

    @Test
    void aDeadLetterDoesNotShowAPartThatHasGainedASecret() {
        MySqlClient db = TestServers.mysql().newDatabase();
        db.execute(
                "CREATE TABLE products (id INT PRIMARY KEY)",
                "CREATE TABLE brands (id INT PRIMARY KEY, product_id INT, name TEXT, FOREIGN KEY (product_id) REFERENCES products (id))",
                "CREATE TABLE makers LIKE brands",
                "CREATE TABLE notes LIKE brands",
                "INSERT INTO products VALUES (1)",
                "INSERT INTO brands VALUES (1, 1, 'a')",
                "INSERT INTO makers VALUES (1, 1, 'shown')");
        Path letters = folder.resolve("letters.jsonl");
        String index = prefix + "products";
        Rhumb job = Rhumb.job(folder, """
                env { job.mode = STREAMING, checkpoint.interval = 200, dead_letter.path = "%s" }
                source { MySQL-CDC { %s, schema-changes.enabled = true
                  documents { products { table = products, one {
                    brand { table = brands }
                    maker { table = makers, on { id = product_id } }
                    note { table = notes, on { id = product_id } } } } } } }
                transform { Filter { exclude_secrets = true } }
                sink { OpenSearch { hosts = ["%s"], index = "%s" } }
                """.formatted(letters, Rhumb.connection(db.newSyncUser()), search.url(), index));
        try (Running running = job.start()) {
            running.await(
                    "the first load is there",
                    () -> search.exists(index) && search.document(index, "1").isPresent());
            db.execute(
                    "ALTER TABLE brands ADD password VARCHAR(9) DEFAULT 'hunter2', ADD motto VARCHAR(9) DEFAULT 'onward'");
            running.await(
                    "the new field is there",
                    () -> search.documents(index).toString().contains("onward"));
            db.execute("INSERT INTO notes VALUES (1, 1, 'one'), (2, 1, 'one too many')");
            running.await("the letter is written", () -> Files.exists(letters) && Files.size(letters) > 0);
        }
        assertThat(letters).content().contains("shown").doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"products", "brands"})
    void aDocumentsSecretDoesNotPassUnderANewName(String table) {
        MySqlClient db = TestServers.mysql().newDatabase();
        db.execute(
                "CREATE TABLE products (id INT PRIMARY KEY, name TEXT, password TEXT)",
                "CREATE TABLE brands LIKE products",
                "INSERT INTO products VALUES (1, 'a', 'hunter2')",
                "INSERT INTO brands VALUES (1, 'b', 'hunter2')");
        String index = prefix + "products";
        String text = """
                env { job.mode = STREAMING, checkpoint.interval = 200 }
                source { MySQL-CDC { %s, schema-changes.enabled = true
                  documents { products { table = products, %%1$s
                    one { brand { table = brands, on { id = id }, %%1$s } } } } } }
                transform { Filter { exclude_secrets = true } }
                sink { OpenSearch { hosts = ["%s"], index = "%s" } }
                """.formatted(Rhumb.connection(db.newSyncUser()), search.url(), index);
        Rhumb job = Rhumb.job(folder, text.formatted(""));
        try (Running running = job.start()) {
            running.await(
                    "the first load is there",
                    () -> search.exists(index) && search.document(index, "1").isPresent());
            db.execute("ALTER TABLE " + table + " RENAME COLUMN password TO credential");
            running.awaitEnd().assertFailed("password\", which is left out", "credential");
        }
        job.runUntilCaughtUp().assertFailed("credential");
        assertThat(search.documents(index).toString()).doesNotContain("hunter2");

        db.execute("UPDATE brands SET name = 'later'");
        job.edit(text.formatted("fields = [id, name]"))
                .run("--until-caught-up", "--from-scratch")
                .assertDone();
        assertThat(search.documents(index).toString()).contains("later").doesNotContain("hunter2");
    }

    @Test
    void aProgramHearsOfAMissingIndexWithTheStatementThatMendsIt() throws IOException {
        MySqlClient db = TestServers.mysql().newDatabase();
        db.execute("CREATE TABLE a (id INT PRIMARY KEY)", "CREATE TABLE b (id INT PRIMARY KEY, a_id INT)");
        Rhumb file = Rhumb.job(folder, """
                source { Jdbc { %s
                  documents { all { table = a, many { bs { table = b, on { id = a_id } } } } } } }
                sink { Console {} }""".formatted(Rhumb.connection(db.newSyncUser())));
        List<Message> heard = new ArrayList<>();
        Job job = Job.of(file.file()).withState(file.state()).withListener(heard::add);

        assertThat(job.check().faults()).isEmpty();
        String warning = heard.get(0).text();
        db.execute(warning.substring(warning.indexOf("CREATE INDEX")));
        heard.clear();
        job.check();
        assertThat(heard)
                .extracting(Message::text)
                .containsExactly("A change to one row rewrites one document of all.");

        file.edit(Files.readString(file.file()).replace("many", "one"));
        heard.clear();
        Job.of(file.file()).withState(file.state()).withListener(heard::add).check();
        assertThat(heard.get(0).text()).contains("by a_id, which is no unique key");
    }

    @Test
    void statusShowsHowFarTheFirstLoadIsAndThenALargeChange() throws IOException {
        MySqlClient db = TestServers.mysql().newDatabase();
        db.execute(
                "CREATE TABLE brands (id INT PRIMARY KEY, name TEXT)",
                "INSERT INTO brands VALUES (1, 'a')",
                "CREATE TABLE products (id INT PRIMARY KEY, brand_id INT, FOREIGN KEY (brand_id) REFERENCES brands (id))",
                "SET cte_max_recursion_depth = 9000",
                "INSERT INTO products WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 9000) SELECT n, 1 FROM c",
                "ANALYZE TABLE products");
        Rhumb job = init(db, "--document", "products");
        job.edit(Files.readString(job.file())
                .replace(
                        "job.mode = STREAMING",
                        "job.mode = STREAMING, checkpoint.interval = 500, read_limit.rows_per_second = 3000"));
        try (Running unused = job.start()) {
            awaitStatus(job, "snapshot: [1-9][\\d,]+ of about [\\d,]+ rows done");
            awaitStatus(job, "(?s): streaming.*9,000 rows in this run\\n");
            db.execute("UPDATE brands SET name = 'b'");
            awaitStatus(job, "snapshot: [1-9][\\d,]+ of about [\\d,]+ rows done");
        }
    }

    private static void awaitStatus(Rhumb job, String pattern) {
        Await.eventually("the status shows it", () -> {
            String out = job.startCommand("status").awaitEnd().out();
            assertThat(out).containsPattern(pattern);
        });
    }

    private Rhumb init(MySqlClient db, String... flags) {
        MySqlClient user = db.newSyncUser();
        List<String> all = new ArrayList<>(List.of("--hosts", search.url(), "--index-prefix", prefix, "-o", "-"));
        all.addAll(List.of(flags));
        String text =
                InitTest.init(user, all.toArray(String[]::new)).assertDone().out();
        return Rhumb.job(folder, text).withEnvironment("MYSQL_PASSWORD", user.password());
    }

    private void assertFinds(String query, MySqlClient db, String sql) {
        assertThat(search.ids(prefix + "products", query))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(db.column(String.class, sql));
    }
}
