package rhumb.e2e.explain;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.api.Job;
import rhumb.api.explain.Explanation;
import rhumb.api.explain.Verdict;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.WellKnownText;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.e2e.documents.Products;
import rhumb.testing.FlussDatabase;
import rhumb.testing.MySqlClient;
import rhumb.testing.PostgresClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

class ExplainTest {
    private static final String SQUARE = "ST_GeomFromText('POLYGON((0 0, 0 1, 1 1, 1 0, 0 0))', 4326)";
    private static final String BOW_TIE = "ST_GeomFromText('POLYGON((0 0, 1 1, 0 1, 1 0, 0 0))', 4326)";

    @TempDir
    Path folder;

    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    @Test
    void eachFateOfARowIsToldBesideARunningJobAndAfterIt() {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE users (id INT PRIMARY KEY, name VARCHAR(60), active BOOL DEFAULT 1,"
                        + " email VARCHAR(40) DEFAULT 'secret@mail', pin VARCHAR(9) DEFAULT '4711', yard POLYGON SRID 4326)",
                "INSERT INTO users (id, name) WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 12)"
                        + " SELECT n, 'Ann' FROM s",
                "UPDATE users SET yard = " + SQUARE + " WHERE id = 1",
                "UPDATE users SET active = 0 WHERE id = 2",
                "UPDATE users SET pin = 'secret' WHERE id = 3",
                "UPDATE users SET yard = " + BOW_TIE + " WHERE id = 4",
                "UPDATE users SET active = 2 WHERE id = 5");
        mysql.update("UPDATE users SET name = ? WHERE id = 6", "a\u001B[2J\u009B\u202E\nThe row is fine");
        Rhumb job = Rhumb.job(folder, """
                env { job.mode = STREAMING, checkpoint.interval = 200, dead_letter.path = "%s" }
                source { MySQL-CDC { %s, table-names = ["%s.users"] } }
                transform { Sql { query = "SELECT id AS user_id, name, MD5(email) AS email, CAST(pin AS INT) > 0 AS locked, yard FROM dual WHERE id > 0 AND active" } }
                sink { Elasticsearch { hosts = ["%s"], index = "%s" } }
                """.formatted(
                        folder.resolve("letters"), Rhumb.connection(mysql), mysql.databaseName(), search.url(), index));
        Job api = Job.of(job.file()).withState(job.state());
        Answer.of(job, "users", "1").assertVerdict("not_comparable", "does not exist", "Run the job");

        try (Running running = job.start()) {
            running.await("the first load", () -> search.exists(index) && search.count(index) == 8);
            running.await("it follows the log", () -> api.status().phase().equals("streaming"));
            job.awaitCheckpoint(running);

            Answer inStep = Answer.of(job, "users", "key user_id=1").assertVerdict("in_step", index);
            assertThat(inStep.at("/key")).matches("\\w+=1");
            assertThat(inStep.at("/routes/0/stages/0/rows/0/concealed")).isEqualTo("[\"active\",\"email\",\"pin\"]");
            assertThat(inStep.at("/routes/0/stages/0/rows/0/values/yard")).startsWith("SRID=4326;POLYGON");
            assertThat(inStep.at("/routes/0/rows/0/held/0/values/email"))
                    .isEqualTo(mysql.value(String.class, "SELECT MD5('secret@mail')"));
            assertThat(inStep.at("/job/phase")).isEqualTo("streaming");

            assertThat(Answer.of(job, "users", "2")
                            .assertVerdict("left_out", "Sql[#1] at line 3")
                            .at("/routes/0/stages/1/reason"))
                    .contains("is false", "AND active\n")
                    .endsWith(" ^^^^^^");
            Answer failing = Answer.of(job, "users", "3").assertVerdict("refused", "transform Sql[#1]", "rhumb replay");
            assertThat(failing.at("/deadLetters/0/step")).isEqualTo("transform Sql[#1]");
            assertThat(failing.text()).contains("CAST(pin AS INT)").doesNotContain("secret");
            assertThat(Answer.of(job, "users", "4")
                            .assertVerdict("refused", "set aside")
                            .at("/deadLetters/0/reason"))
                    .contains("mapper_parsing_exception");
            assertThat(Answer.of(job, "users", "5")
                            .assertVerdict("refused", "source MySQL-CDC")
                            .at("/deadLetters/0/step"))
                    .startsWith("source");
            assertThat(Answer.of(job, "users", "99")
                            .assertVerdict("not_in_source", "does not hold it")
                            .at("/deadLetters"))
                    .isEqualTo("[]");

            mysql.execute(
                    "SET sql_log_bin = 0",
                    "INSERT INTO users (id, name) VALUES (20, 'Bo')",
                    "DELETE FROM users WHERE id = 7",
                    "UPDATE users SET active = 0 WHERE id = 8");
            search.post(
                    "/" + index + "/_update/9",
                    Map.of("doc", Map.of("name", "Eve", "email", "secret@mail", "pin", "secret")));
            Answer.of(job, "users", "20").assertVerdict("differs", "is missing", "verify --repair");
            Answer.of(job, "users", "7").assertVerdict("left_over", "not in the source", "verify --repair removes");
            Answer.of(job, "users", "8").assertVerdict("left_over", "left out by");
            String edited = Answer.ask(job, "users", "9").assertDone().out();
            assertThat(edited)
                    .contains("name: expected \"Ann\", found \"Eve\"", "found (concealed)", "The row differs in")
                    .doesNotContain("secret", "4711");

            mysql.execute("UPDATE users SET pin = '1' WHERE id = 3", "INSERT INTO users (id) VALUES (21)");
            Answer.of(job, "users", "21").assertVerdict("in_step");
            Answer.of(job, "users", "3").assertVerdict("in_step", "outdated");
            running.stop().assertDone();
        }

        mysql.execute("UPDATE users SET name = 'Cy' WHERE id = 10");
        Answer.of(job, "users", "10").assertVerdict("job_stopped", "differs", "rhumb run");
        job.startCommand("verify", "--repair").awaitEnd();
        assertThat(List.of("20", "7", "8", "9"))
                .map(key -> Answer.of(job, "users", key).at("/verdict"))
                .containsExactly("in_step", "not_in_source", "left_out", "in_step");

        Answer hostile = Answer.of(job, "users", "6");
        assertThat(hostile.at("/routes/0/stages/0/rows/0/values/name"))
                .isEqualTo(mysql.value(String.class, "SELECT name FROM users WHERE id = 6"));
        assertThat(hostile.text() + Answer.ask(job, "users", "6").out())
                .doesNotContain("\u001B", "\u009B", "\u202E", "\nThe row is fine");

        Explanation typed = api.explain("users", "1");
        assertThat(typed.verdict()).isEqualTo(Verdict.IN_STEP);
        List<Explanation.Field> fields =
                typed.routes().get(0).stages().get(0).rows().get(0).fields();
        assertThat(fields).filteredOn(Explanation.Field::concealed).hasSize(3).allMatch(field -> field.value() == null);
        assertThat(fields.get(5).value())
                .isEqualTo(new Geometry(4326, WellKnownText.read("POLYGON((0 0, 1 0, 1 1, 0 1, 0 0))")));

        Answer.ask(job, "usres", "1").assertRefused("no table \"usres\"", "Did you mean \"users\"?");
        Answer.ask(job, "users", "one").assertRefused("column \"id\"", "INT", "'id=VALUE'");
        Answer.ask(job, "users", "email=\"secret@mail\"").assertRefused("not found by email");
    }

    @Test
    void aRowIsFoundUnderItsRoutingAndInItsOwnIndexAndWhereverItWasLeft() {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE places (id INT PRIMARY KEY, tenant VARCHAR(9))",
                "INSERT INTO places VALUES (1, 'a'), (2, 'a'), (3, 'b')");
        Rhumb job = Rhumb.job(folder, """
                source { Jdbc { %1$s, table_path = places } }
                sink {
                  Elasticsearch { hosts = ["%2$s"], index = "%3$s_routed", routing = "${tenant}", index_settings { number_of_shards = 5 } }
                  Elasticsearch { hosts = ["%2$s"], index = "%3$s-${tenant}" }
                }
                """.formatted(Rhumb.connection(mysql), search.url(), index));
        job.run().assertDone();
        mysql.execute(
                "UPDATE places SET tenant = 'c' WHERE id = 2",
                "DELETE FROM places WHERE id = 3",
                "INSERT INTO places VALUES (4, 'new'), (5, NULL)");

        assertThat(Answer.of(job, "places", "1").verdicts()).containsExactly("in_step", "in_step");
        Answer moved = Answer.of(job, "places", "2");
        assertThat(moved.verdicts()).containsExactly("differs", "differs");
        assertThat(moved.at("/routes/0/rows/0/differences"))
                .contains("_routing")
                .doesNotContain("concealed");
        assertThat(moved.at("/routes/1/rows/0/differences")).contains("_index", index + "-a", index + "-c");
        assertThat(Answer.of(job, "places", "3").verdicts()).containsExactly("left_over", "left_over");
        assertThat(Answer.of(job, "places", "4").json().findValuesAsText("state"))
                .containsExactly("missing", "missing");
        assertThat(Answer.of(job, "places", "5").verdicts()).containsExactly("refused", "refused");
        assertThat(Answer.of(job, "places", "6").verdicts()).containsExactly("not_in_source", "not_in_source");
        assertThat(search.exists(index + "-new")).isFalse();
    }

    @Test
    void aPostgresRowIsFoundByTextAndBytesInATableAFlussTableAndALake() {
        FlussDatabase fluss = FlussDatabase.fresh();
        MySqlClient copy = TestServers.mysql().newDatabase();
        try (PostgresClient postgres = TestServers.postgres().newDatabase().newSyncUser()) {
            postgres.execute(
                    "CREATE TABLE parts (maker varchar(20), code uuid, n int, PRIMARY KEY (maker, code))",
                    "INSERT INTO parts VALUES ('a, \"b\"', '00000000-0000-0000-0000-000000000001', 1)",
                    "CREATE TABLE blobs (hash bytea PRIMARY KEY, n int)",
                    "INSERT INTO blobs VALUES ('\\x00ff', 1), ('\\x01', 1)");
            copy.execute("CREATE TABLE blobs (hash VARBINARY(9) PRIMARY KEY, n INT)");
            Rhumb job = Rhumb.job(folder, """
                    env { job.mode = STREAMING, checkpoint.interval = 300 }
                    source { Postgres-CDC { %s, table-names = ["%2$s.public.parts", "%2$s.public.blobs"] } }
                    sink {
                      Jdbc { url = "%3$s", user = "%4$s", password = "%5$s", generate_sink_sql = true, table = "${table_name}" }
                      Fluss { bootstrap.servers = "%6$s", database = %7$s }
                      Iceberg { iceberg.catalog.config.warehouse = "%8$s" }
                    }
                    """.formatted(
                            Rhumb.connection(postgres),
                            postgres.databaseName(),
                            copy.url(),
                            copy.user(),
                            copy.password(),
                            TestServers.fluss(),
                            fluss.name(),
                            folder.resolve("lake")));
            job.runUntilCaughtUp().assertDone();

            postgres.execute("UPDATE parts SET n = 2", "DELETE FROM blobs WHERE hash = '\\x01'");
            String printed = job.startCommand("verify")
                    .awaitEnd()
                    .assertFailed()
                    .out()
                    .lines()
                    .filter(line -> line.startsWith("different"))
                    .findFirst()
                    .orElseThrow()
                    .replaceFirst(".*?(key .*) in .*", "$1");
            Answer changed = Answer.of(job, "public.parts", printed);
            assertThat(changed.verdicts()).containsExactly("job_stopped", "job_stopped", "job_stopped");
            assertThat(changed.json().findValuesAsText("found")).containsExactly("1", "1", "1");
            assertThat(Answer.of(job, "blobs", "hash=0x00ff").verdicts())
                    .containsExactly("in_step", "in_step", "in_step");
            assertThat(Answer.of(job, "blobs", "AQ==").json().findValuesAsText("state"))
                    .containsExactly("foreign", "extra", "extra");
            Answer.ask(job, "parts", "maker=\"a\"").assertRefused("by maker alone", "'maker=VALUE, code=VALUE'");
        }
    }

    @Test
    void aDocumentIsShownWholeAndItsWhereIsToldFromAbsence() {
        Products products = new Products();
        products.mysql.execute("UPDATE products SET hidden = 1 WHERE id = 5");
        Rhumb job = Rhumb.job(folder, """
                source { %s }
                sink { Elasticsearch { hosts = ["%s"], index = "%s" } }
                """.formatted(products.source("Jdbc", ""), search.url(), index));
        job.run().assertDone();
        products.mysql.execute("UPDATE stock SET store_id = 1 WHERE product_id = 4 AND store_id = 2");

        Answer changed = Answer.of(job, "products", "4").assertVerdict("differs", "verify --repair");
        assertThat(changed.at("/routes/0/rows/0/differences/0/column")).isEqualTo("stock[2].store.name");
        assertThat(changed.at("/routes/0/rows/0/differences/0/found")).isEqualTo("\"Rome\"");
        assertThat(changed.at("/routes/0/stages/0/rows/0/values/stock/2/store/location"))
                .matches("SRID=4326;POINT ?\\(10.75 59.5\\)");
        assertThat(Answer.of(job, "products", "5").assertVerdict("left_out").at("/routes/0/stages/0/reason"))
                .contains("the document's where");
        Answer.of(job, "products", "500").assertVerdict("not_in_source");
    }

    @Test
    void computedExplodedAndSharedKeysAreFollowedWithoutReadingATable() {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE notes (name VARCHAR(9) PRIMARY KEY, n INT)",
                "INSERT INTO notes WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 200) SELECT CONCAT('N', n), n FROM s",
                "CREATE TABLE posts (id INT PRIMARY KEY, n INT, tags VARCHAR(20))",
                "INSERT INTO posts VALUES (1, 1, 'a,b')",
                "CREATE TABLE east (id INT PRIMARY KEY, n INT)",
                "CREATE TABLE west LIKE east",
                "INSERT INTO east VALUES (1, 1)",
                "INSERT INTO west VALUES (2, 2)");
        Rhumb job = Rhumb.job(folder, """
                source { Jdbc { %s, where_condition = "where n > 0", plugin_output = all, table_list = [
                  { table_path = "DB.notes" }, { table_path = "DB.posts" }, { table_path = "DB.east" }, { table_path = "DB.west" }] } }
                transform {
                  Sql { plugin_input = all, plugin_output = made, table_transform = [
                    { table_path = notes, query = "SELECT MD5(name) AS hash, n FROM dual", primary_keys = [hash] }
                    { table_path = posts, query = "SELECT id, tag FROM dual LATERAL VIEW EXPLODE(SPLIT(tags, ',')) AS tag", primary_keys = [id, tag] }] }
                }
                sink {
                  Elasticsearch { plugin_input = made, hosts = ["%s"], index = "%s", disjoint_keys = true }
                  Console { plugin_input = made }
                }
                """.formatted(Rhumb.connection(mysql), search.url(), index)
                .replace("DB.", mysql.databaseName() + "."));
        job.run().assertDone();
        mysql.execute("DELETE FROM notes WHERE name = 'N7'", "UPDATE posts SET tags = 'a'");

        long before = rowsFetched(mysql, "notes");
        assertThat(Answer.of(job, "notes", "N8")
                        .assertVerdict("not_comparable", "Console", "read back")
                        .verdicts())
                .containsExactly("in_step", "not_comparable");
        assertThat(Answer.of(job, "notes", "N7").assertVerdict("left_over").at("/routes/0/rows/0/key"))
                .isEqualTo(mysql.value(String.class, "SELECT MD5('N7')"));
        assertThat(rowsFetched(mysql, "notes") - before).isBetween(1L, 50L);

        Answer.of(job, "notes", "n8").assertVerdict("not_in_source", "ask for key name=\"N8\"");
        Answer.of(job, "posts", "id=1, tag=\"b\"").assertVerdict("left_over", "no longer makes that key");
        assertThat(Answer.of(job, "posts", "2")
                        .assertVerdict("not_in_source", "cannot be searched")
                        .at("/routes/0/caveat"))
                .contains("id and tag");
        Answer.of(job, "east", "2").assertVerdict("not_in_source", "another source row's", "where_condition");
        mysql.execute("INSERT INTO east VALUES (2, 5)");
        Answer.of(job, "east", "2").assertVerdict("differs", "overwrite each other");
    }

    @Test
    void whatCannotBeComparedSaysWhy() {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE towns (id INT PRIMARY KEY, name VARCHAR(9))", "INSERT INTO towns VALUES (1, 'Ulm')");
        Rhumb job =
                Rhumb.job(folder, """
                env { job.mode = STREAMING }
                source {
                  FakeSource { plugin_output = orders, schema.fields.id = int, rows = [{ fields = [1] }] }
                  MySQL-CDC { %s, plugin_output = towns, table-names = ["%s.towns"] }
                }
                transform { Sql { plugin_input = towns, plugin_output = dated, query = "SELECT id, NOW() AS seen FROM dual" } }
                dynamic_lookup { enriched {
                  fact { input = orders, key = [id] }
                  dimension { input = towns, key = [id] }
                  join.fields = ["dimension.*"]
                } }
                sink {
                  Elasticsearch { plugin_input = dated, hosts = ["%s"], index = "%s" }
                  Console { plugin_input = enriched }
                }
                """.formatted(Rhumb.connection(mysql), mysql.databaseName(), search.url(), index));

        Answer answer = Answer.of(job, "towns", "1").assertVerdict("not_comparable", "NOW()");
        assertThat(answer.at("/routes/1/sentence")).contains("Console", "lookup");
        assertThat(answer.at("/job")).isEqualTo("null");
        Answer.ask(job, "orders", "1").assertRefused("cannot be asked for its present rows");
    }

    private static long rowsFetched(MySqlClient mysql, String table) {
        return mysql.value(
                Long.class,
                "SELECT COUNT_FETCH FROM performance_schema.table_io_waits_summary_by_table WHERE OBJECT_SCHEMA = ? AND OBJECT_NAME = ?",
                mysql.databaseName(),
                table);
    }
}
