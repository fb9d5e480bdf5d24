package rhumb.connector.mysql.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.connector.mysql.cdc.binlog.BinlogOffset;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.testing.cdc.DocumentsContract;
import rhumb.testing.cdc.SourceJob;

@Tag("server")
class DocumentsTest extends DocumentsContract {
    @AutoClose
    private final Scene scene = new Scene();

    @Override
    protected Scene stage() {
        return scene;
    }

    @Override
    protected String sql(Step step) {
        return switch (step) {
            case UNCHECKED -> "SET foreign_key_checks = 0";
            case SHORTEN_LABELS -> "SET sql_mode = ''; ALTER TABLE tags MODIFY label VARCHAR(1)";
            case SWAP_STOCK -> "RENAME TABLE stock TO o, n TO stock";
            case TRUNCATE_PRODUCTS -> "SET foreign_key_checks = 0; TRUNCATE products";
        };
    }

    @Override
    protected String numbers(int count) {
        return Scene.numbers(count);
    }

    @Test
    void aFirstLoadSendsEachDocumentOnceWithItsTypes() {
        String uncast = PRODUCTS.replaceAll("CAST\\((.*?)(\\.0)? AS DECIMAL\\(14,4\\)\\)", "$1");
        SourceJob job = scene.appending(uncast).withParallelism(2).runUntilCaughtUp();

        assertThat(scene.got.takeEvents()).containsExactlyInAnyOrder("+products" + LAMP, "+products" + DESK);
        CatalogTable table = job.plan().getProducedCatalogTables().get(0);
        assertThat(table.primaryKeyColumns()).containsExactly("id");
        assertThat(table.columns())
                .map(column -> column.name() + " " + column.type())
                .containsExactly(
                        "id INT",
                        "name STRING",
                        "price DECIMAL(14,4)",
                        "brand ROW<name STRING>",
                        "tags ARRAY<STRING>",
                        "stock ARRAY<ROW<quantity INT, store STRING>>",
                        "rating ROW<n BIGINT, mean DECIMAL(14,4)>");
    }

    @Test
    void aColumnThatNoDocumentUsesCostsNoQueryAndABurstCostsOneDocument() {
        SourceJob job = scene.keyed(PRODUCTS).start().awaitCaughtUp().checkpoint();
        scene.got.clear();
        long before = readsOfStock();
        scene.db.execute(
                Collections.nCopies(50, "UPDATE products SET views = views + 1").toArray(String[]::new));
        Predicate<String> reached = endOfLog();
        job.await("the log is read", () -> reached.test(job.position()));
        assertThat(readsOfStock()).isEqualTo(before);

        scene.db.execute("INSERT INTO reviews SELECT n + 10, 2, 1, 3 FROM " + Scene.numbers(500));
        Predicate<String> again = endOfLog();
        job.await("the log is read", () -> again.test(job.position())).stop();

        assertThat(scene.got.rows())
                .singleElement()
                .satisfies(row -> assertThat(row.get(6)).hasToString("[500, 3.0000]"));
        assertThat(readsOfStock()).isGreaterThan(before);
    }

    private Predicate<String> endOfLog() {
        List<String> end = scene.binlogEnd();
        return position ->
                !BinlogOffset.parse(position).isBefore(new BinlogOffset(end.get(0), Long.parseLong(end.get(1))));
    }

    /** Every making of a document reads it. The job has other queries too, which come when they will. */
    private long readsOfStock() {
        return scene.db.value(
                Long.class,
                "SELECT COUNT_READ FROM performance_schema.table_io_waits_summary_by_table WHERE object_schema = ? AND object_name = 'stock'",
                scene.db.databaseName());
    }

    @Test
    void oneTableServesTwiceAndWithinItselfAndTheDatabaseComparesTheLinks() {
        scene.db.execute(
                "CREATE TABLE places (code VARCHAR(5) PRIMARY KEY, within VARCHAR(5), FOREIGN KEY (within) REFERENCES places (code))",
                "CREATE TABLE orders (day DATE, ref VARBINARY(4), billing VARCHAR(5), delivery VARCHAR(5), PRIMARY KEY (day, ref),"
                        + " FOREIGN KEY (billing) REFERENCES places (code), FOREIGN KEY (delivery) REFERENCES places (code))",
                "INSERT INTO places VALUES ('DE', NULL), ('Köln', 'de'), ('Bonn', 'dé')",
                "INSERT INTO orders VALUES ('2026-01-02', 0xFF00, 'KOLN', 'bonn')");
        String orders = """
                documents { orders {
                  table = orders, fields = ["day AS placed", ref]
                  one {
                    billed { table = places, %s, fields = [code], one { country { table = places, fields = [code], many { towns { table = places, value = code } } } } }
                    delivered { table = places, on { delivery = code }, value = code }
                  }
                } }
                """;
        scene.keyed(orders.formatted("where = TRUE"))
                .assertRefused("2 foreign keys link", "on { billing = code }", "on { delivery = code }");
        SourceJob job = scene.keyed(orders.formatted("on { billing = code }"))
                .withParallelism(3)
                .runUntilCaughtUp();

        after(job, "INSERT INTO places VALUES ('Aach', 'De'); UPDATE orders SET delivery = 'AACH'");

        assertThat(scene.got.table("orders").values())
                .singleElement()
                .satisfies(row ->
                        assertThat(row.values().subList(2, 4)).hasToString("[[Köln, [DE, [Aach, Bonn, Köln]]], Aach]"));
        after(job, "DELETE FROM orders");
        assertThat(scene.got.table("orders")).isEmpty();
    }

    @Test
    void numbersLinkAcrossTheirWidthsAndOneThatNoRootCanHaveDeletesNone() {
        scene.db.execute(
                "CREATE TABLE lots (id BIGINT UNSIGNED PRIMARY KEY, product BIGINT, next BIGINT UNSIGNED)",
                "INSERT INTO lots VALUES (1, 1, ~0), (~0, 2, 1)");
        SourceJob job = scene.keyed("""
                documents {
                  products { table = products, fields = [id], many { lots { table = lots, on { id = product }, value = id } } }
                  lots { table = lots, fields = [id], one { next { table = lots, on { next = id }, value = product } } }
                }
                """).runUntilCaughtUp();

        after(job, "INSERT INTO lots VALUES (5, (1 << 32) + 1, 1), (6, 0, 0); DELETE FROM lots WHERE id = 6");

        assertThat(documents()).containsExactly("[1, [1]]", "[2, [18446744073709551615]]");
        assertThat(scene.got.table("lots").values())
                .map(row -> row.values().toString())
                .containsExactlyInAnyOrder("[1, 2]", "[5, 1]", "[18446744073709551615, 1]");
    }

    @Test
    void aDocumentThatCannotBeMadeIsNamedOrSetAside() {
        String ambiguous =
                "documents { products { table = products, fields = [id], many { stock { table = stock, fields = [id], one { other { table = stock, on { store_id = store_id }, value = id } } } } } }";
        scene.keyed(ambiguous).assertFails("products", "id=1", "stock[0].other", "matches several rows");

        scene.db.execute(
                "CREATE TABLE pages (id INT PRIMARY KEY, product_id INT, body LONGTEXT)",
                "INSERT INTO pages SELECT n, 1, REPEAT('x', 1 << 20) FROM " + Scene.numbers(33));
        SourceJob job = scene.keyed(
                        "documents { products { table = products, fields = [id], many { pages { table = pages, on { id = product_id }, value = body } } } }")
                .keepingDeadLetters()
                .runUntilCaughtUp();

        assertThat(job.letters())
                .singleElement()
                .satisfies(letter -> assertThat(letter.reason()).contains("id=1", "32 MiB", "limit"));
        assertThat(documents()).containsExactly("[2, []]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            fields = [name]                                                                | lacks "id", which is in the key
            fields = [id, nmae]                                                            | Did you mean "name"
            fields = [id, "price_cents / 100"]                                             | SQL needs a name
            fields = [id, "nosuch + 1 AS n"]                                               | Unknown column 'nosuch'
            fields = [id, "id AS ID"]                                                      | two fields named
            fields = [id, "COUNT(*) AS n"]                                                 | aggregate
            where = "deleted_at > NOW()"                                                   | reads the clock
            where = "brand_id IN (SELECT id FROM brands)"                                  | reads a table of its own
            where = "rank_of(id) > 1"                                                      | stored function rank_of
            where = "1) OR (1"                                                             | more than one expression
            filter = "id > 1"                                                              | The options are table, fields, where
            many { x { table = stores } }                                                  | through = TABLE
            limit = 3                                                                      | It belongs to a many
            one { x { table = stores } }                                                   | no foreign key links
            one { x { table = brands, on { name = id } } }                                 | one type and collation
            one { x { table = brands, on { id = product } } }                              | has no column "product"
            one { name { table = brands } }                                                | two fields named
            many { x { table = stock, order_by = [nosuch] } }                              | Unknown column 'nosuch'
            many { x { table = stock, value = id, fields = [id] } }                        | Use fields in its place
            many { x { table = stokc } }                                                   | Did you mean
            summary { x { table = reviews, fields = ["COUNT(*) AS n", stars] } }           | stars
            """)
    void whatCouldNotBeKeptRightIsRefusedWithItsPlace(String part, String message) {
        scene.db.execute(
                "CREATE FUNCTION rank_of(n INT) RETURNS INT READS SQL DATA RETURN n",
                "GRANT EXECUTE ON " + scene.db.databaseName() + ".* TO " + scene.user.user());

        scene.keyed("documents { products { table = products, " + part + " } }").assertRefused("job.conf:1", message);
    }

    @Test
    void checkNamesEachMissingIndexAndThenTheLargestFanOut() {
        scene.db.execute("CREATE TABLE notes (id INT PRIMARY KEY, product INT)", "UPDATE products SET brand_id = 1");
        SourceJob job = scene.keyed(
                        "documents { products { table = products, one { brand { table = brands } }, many { notes { table = notes, on { id = product } } } } }")
                .start();

        job.plan().advise();
        scene.db.execute(job.messages().substring(job.messages().indexOf("CREATE INDEX")));
        job.crash().start().plan().advise();

        assertThat(job.messages()).doesNotContain("warning").contains("brands rewrites up to about 2 documents");
        assertThat(job.plan().explain(TableId.of("products")))
                .hasSize(6)
                .anyMatch(line -> line.contains("`notes`.`product` IN (...)"));
    }
}
