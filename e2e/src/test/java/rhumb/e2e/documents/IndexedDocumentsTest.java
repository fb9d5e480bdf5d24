package rhumb.e2e.documents;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

class IndexedDocumentsTest {
    @TempDir
    Path folder;

    private final Products products = new Products();
    private final MySqlClient mysql = products.mysql;
    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    @Test
    void anIndexFollowsEveryTableAnswersSearchesAndIsVerifiedRepairedAndRebuilt() {
        Rhumb job = Rhumb.job(folder, job("", "", ""));
        try (Running running = job.start()) {
            running.await("the first load", () -> indexed().equals(products.expected()));
            products.change();
            running.await("the changes", () -> indexed().equals(products.expected()));

            assertFinds(
                    "{'term': {'tags.keyword': 'offer'}}",
                    "id IN (SELECT product_id FROM product_tags WHERE tag_id = 3)");
            assertFinds(
                    "{'range': {'rating.mean': {'gte': 4}}}",
                    "(SELECT AVG(stars) FROM reviews WHERE product_id = p.id) >= 4");
            assertFinds("""
                    {'nested': {'path': 'stock', 'query': {'bool': {'filter': [{'range': {'stock.quantity': {'gte': 40}}},
                      {'geo_distance': {'distance': '50km', 'stock.store.location': {'lon': 10.7, 'lat': 59.9}}}]}}}}""", """
                    id IN (SELECT product_id FROM stock JOIN stores s ON s.id = store_id
                           WHERE quantity >= 40 AND ST_Distance(location, ST_SRID(POINT(10.7, 59.9), 4326)) < 50000)""");

            // Both make every document again, and the sweep after them must take no nested object for a document.
            mysql.execute("SET sql_log_bin = 0", "DELETE FROM products WHERE id = 13");
            mysql.execute(
                    "TRUNCATE reviews",
                    "ALTER TABLE brands ADD home POINT SRID 4326",
                    "UPDATE brands SET home = ST_SRID(POINT(1.5, 2.5), 4326)");
            running.await("the new field", () -> indexed().equals(withHomes()));
            assertFinds(
                    "{'geo_distance': {'distance': '1km', 'brand.home': {'lon': 1.5, 'lat': 2.5}}}",
                    "brand_id IS NOT NULL");
            running.stop().assertDone();
        }

        JsonNode spoilt = search.document(index, "4").orElseThrow();
        ((ObjectNode) spoilt.at("/stock/2/store")).put("name", "Bern");
        search.put(index + "/_doc/4", spoilt);
        search.delete(index + "/_doc/7");
        assertThat(job.startCommand("verify").awaitEnd().assertFailed().out())
                .contains(
                        "stock[2].store.name: expected \"Rome\", found \"Bern\"",
                        "37 rows checked, 1 missing, 0 extra, 1 different");
        job.startCommand("verify", "--repair").awaitEnd().assertDone();
        assertThat(indexed()).isEqualTo(withHomes());

        job.edit(job("", "", "mappings { stock.type = object }"));
        job.runUntilCaughtUp()
                .assertRefused("stock.type is nested in the index, and object in the job file", "rhumb rebuild");
        assertThat(job.startCommand("rebuild", "--until-caught-up")
                        .awaitEnd()
                        .assertDone()
                        .err())
                .contains("with 37 documents");
        assertThat(indexed()).isEqualTo(withHomes());
        assertFinds(
                "{'geo_distance': {'distance': '50km', 'stock.store.location': {'lon': 12.5, 'lat': 41.75}}}",
                "id IN (SELECT product_id FROM stock WHERE store_id = 2)");
    }

    @Test
    void aTransformFiltersDocumentsAndOneOverTheIndexsLimitIsALetterUntilItIsReplayed() throws IOException {
        String kept = "name NOT LIKE '%3'";
        mysql.execute("INSERT INTO stock (product_id, store_id, quantity) SELECT 2, id, 500 + id FROM stores");
        Rhumb job = Rhumb.job(
                folder,
                job(
                        "dead_letter.path = \"" + folder.resolve("letters") + "\"",
                        "Sql { query = \"SELECT * REPLACE (CASE WHEN id > 0 THEN stock END AS stock) FROM dual WHERE "
                                + kept + "\" }",
                        "index_settings { mapping.nested_objects.limit = 4 }"));
        try (Running running = job.start()) {
            running.await("the first load", () -> indexed().equals(products.expected(kept + " AND id <> 2", "b.name")));
            mysql.execute(
                    "UPDATE products SET name = IF(id = 3, 'in', 'out 3') WHERE id IN (3, 4)",
                    "DELETE FROM products WHERE id = 5");
            running.await("the changes", () -> indexed().equals(products.expected(kept + " AND id <> 2", "b.name")));
            running.stop();
        }
        assertThat(search.mapping(index).at("/stock/type").asText()).isEqualTo("nested");
        assertThat(Files.readAllLines(folder.resolve("letters/letters.jsonl")))
                .singleElement()
                .asString()
                .contains("products, key id=2", "more than the 4 nested objects", "a limit or a where", "SRID=4326;");

        mysql.execute("DELETE FROM stock WHERE quantity > 501");
        job.startCommand("replay").awaitEnd().assertDone();
        assertThat(indexed()).isEqualTo(products.expected(kept, "b.name"));
    }

    @Test
    void aRunThatHasCaughtUpLeavesItsDocumentsSearchable() {
        Rhumb.job(folder, job("", "", "index_settings.refresh_interval = 1h"))
                .runUntilCaughtUp()
                .assertDone();

        assertThat(search.get(index + "/_count").required("count").asInt()).isEqualTo(Products.COUNT);
    }

    @Test
    void thePlanNamesTheEditsThatWriteEveryDocumentAgain() {
        Rhumb job = Rhumb.job(folder, job("", "", "mappings.name.type = text"));
        job.runUntilCaughtUp().assertDone();
        assertThat(job.plan().assertDone().out()).doesNotContain("at the next start");

        String withSubField = job("", "", "mappings.name { type = text, fields.exact.type = keyword }");
        job.edit(withSubField);
        assertThat(job.plan().assertDone().out())
                .contains("index \"" + index + "\" is rewritten in place")
                .doesNotContain("resynced");
        assertThat(job.runUntilCaughtUp().assertDone().err()).contains("Indexing the documents");

        mysql.execute("ANALYZE TABLE products");
        job.edit(withSubField.replace("NOT hidden", "id > 1"));
        assertThat(job.plan().assertDone().out())
                .contains("products is resynced, since its definition has changed: about 40 rows to read")
                .doesNotContain("rewritten");
        assertThat(job.runUntilCaughtUp().assertDone().err()).contains("its definition has changed");
        assertThat(job.plan().assertDone().out()).doesNotContain("at the next start");
    }

    @Test
    void aStepThatNeedsMoreOfAnOldDocumentThanItsKeyIsRefusedWhenPlanning() {
        String lack = "holds only its key [id]. Nobody knows a document's earlier state.";
        String sinks = """
                sink {
                  OpenSearch { hosts = ["%1$s"], index = ids, primary_keys = [name] }
                  OpenSearch { hosts = ["%1$s"], index = "by-${name}" }
                  Kafka { %3$s, format = debezium_json, topic = t, partition_key_fields = [name] }
                  Kafka { %3$s, format = debezium_json, topic = "${name}" }
                  Iceberg { iceberg.catalog.config.warehouse = "%2$s", iceberg.table.primary-keys = name }
                }
                """.formatted(
                search.url(), folder.resolve("lake"), TestServers.kafka().connection());
        String source = "env { job.mode = STREAMING }\nsource { " + products.source("MySQL-CDC", "") + "}\n";
        Rhumb.job(folder, source + "transform { Sql { query = \"SELECT id, name FROM dual\" } }\n" + sinks)
                .run()
                .assertRefused(
                        lack,
                        ": primary_keys needs the old value of \"name\"",
                        "index needs",
                        "partition_key_fields needs",
                        "topic needs",
                        "primary-keys needs");
    }

    private void assertFinds(String query, String condition) {
        List<String> ids = mysql.column(String.class, "SELECT id FROM products p WHERE NOT hidden AND " + condition);
        assertThat(ids).hasSizeBetween(1, Products.COUNT - 5);
        assertThat(search.ids(index, query.replace('\'', '"'))).containsExactlyInAnyOrderElementsOf(ids);
    }

    private List<String> withHomes() {
        return products.expected("TRUE", "b.name, CONCAT(ST_X(ST_SRID(home, 0)), ' ', ST_Y(ST_SRID(home, 0)))");
    }

    private List<String> indexed() {
        return search.exists(index) ? Products.shown(search.documents(index).values()) : List.of();
    }

    private String job(String env, String transform, String sink) {
        return """
                env { job.mode = STREAMING, parallelism = 2, checkpoint.interval = 500, %s }
                source { %s }
                transform { %s }
                sink { OpenSearch { hosts = ["%s"], index = %s, %s } }
                """.formatted(
                        env,
                        products.source("MySQL-CDC", "schema-changes.enabled = true"),
                        transform,
                        search.url(),
                        index,
                        sink);
    }
}
