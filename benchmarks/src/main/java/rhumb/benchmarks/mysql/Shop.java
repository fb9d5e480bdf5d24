package rhumb.benchmarks.mysql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import rhumb.benchmarks.DocumentChecksum;
import rhumb.benchmarks.peers.Reading;
import rhumb.testing.MySqlClient;

/**
 * A database of five tables, whose documents have 20 rows each: a product, its brand, ten variants, and four tags with their
 * links. Brand 1 has every other product.
 */
record Shop(Database database, String name, int products) {
    /** A prime. Its multiples, wrapped around, reach every key once and no two neighbours in a row. */
    private static final long STRIDE = 7919;

    private static final int VARIANTS = 10;

    /** Each has the table, its column and the parent. */
    private static final List<List<String>> FOREIGN_KEYS = List.of(
            List.of("products", "brand_id", "brands"),
            List.of("variants", "product_id", "products"),
            List.of("product_tags", "product_id", "products"),
            List.of("product_tags", "tag_id", "tags"));

    static int size() {
        String size = System.getenv().getOrDefault("RHUMB_BENCH_DOCUMENTS", "200000");
        if (!size.matches("[1-9][0-9]{0,3}000") || Integer.parseInt(size) > 2_000_000) {
            throw new IllegalArgumentException(
                    "RHUMB_BENCH_DOCUMENTS is " + size + ". Give whole thousands, up to 2000000.");
        }
        return Integer.parseInt(size);
    }

    static Shop load(Database database, String name, int products) {
        database.mysql()
                .execute(
                        "SET sql_log_bin = 0, foreign_key_checks = 0, cte_max_recursion_depth = " + (products + 1000),
                        "CREATE DATABASE IF NOT EXISTS bench",
                        "CREATE DATABASE " + name,
                        "USE " + name,
                        "CREATE TEMPORARY TABLE numbers (n INT PRIMARY KEY) WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < "
                                + Math.max(products, 1000) + ") SELECT n FROM s",
                        "CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(40))",
                        "CREATE TABLE tags (id INT PRIMARY KEY, label VARCHAR(40))",
                        "CREATE TABLE products (id INT PRIMARY KEY, brand_id INT, name VARCHAR(80), price_cents INT)",
                        "CREATE TABLE variants (id INT PRIMARY KEY, product_id INT, sku VARCHAR(40), quantity INT)",
                        "CREATE TABLE product_tags (product_id INT, tag_id INT, PRIMARY KEY (product_id, tag_id))",
                        "INSERT INTO brands SELECT n, CONCAT('Brand ', n) FROM numbers WHERE n <= 1000",
                        "INSERT INTO tags SELECT n, CONCAT('tag-', n) FROM numbers WHERE n <= 1000",
                        "INSERT INTO products SELECT n, IF(n % 2, 2 + CRC32(n) % 999, 1), CONCAT('Product ', LEFT(MD5(n), 24)), CRC32(n) % 100000"
                                + " FROM numbers WHERE n <= " + products,
                        "INSERT INTO variants SELECT (p.id - 1) * 10 + k, p.id, CONCAT('SKU-', p.id, '-', k), (p.id + k) % 100"
                                + " FROM products p STRAIGHT_JOIN JSON_TABLE('[1,2,3,4,5,6,7,8,9,10]', '$[*]' COLUMNS (k INT PATH '$')) ks",
                        "INSERT INTO product_tags SELECT p.id, 1 + (p.id + k * 251) % 1000"
                                + " FROM products p STRAIGHT_JOIN JSON_TABLE('[1,2,3,4]', '$[*]' COLUMNS (k INT PATH '$')) ks");
        Shop shop = new Shop(database, name, products);
        shop.alterForeignKeys("ALTER TABLE %1$s ADD CONSTRAINT %1$s_%2$s FOREIGN KEY (%2$s) REFERENCES %3$s (id)");
        shop.mysql().execute("SET sql_log_bin = 0", "ANALYZE TABLE brands, tags, products, variants, product_tags");
        return shop;
    }

    void makeKeysCascade() {
        alterForeignKeys("ALTER TABLE %1$s DROP FOREIGN KEY %1$s_%2$s");
        alterForeignKeys("ALTER TABLE %1$s ADD FOREIGN KEY (%2$s) REFERENCES %3$s (id) ON DELETE CASCADE");
    }

    private void alterForeignKeys(String statement) {
        FOREIGN_KEYS.forEach(key ->
                mysql().execute("SET sql_log_bin = 0, foreign_key_checks = 0", statement.formatted(key.toArray())));
    }

    MySqlClient mysql() {
        return database.mysql().database(name);
    }

    /** The sum of every {@link DocumentChecksum}, from the tables. */
    long checksum() {
        return mysql().value(Long.class, """
                SELECT CAST(
                  (SELECT SUM(%1$s * (p.id + CRC32(p.name) + p.price_cents + b.id + CRC32(b.name))) FROM products p JOIN brands b ON b.id = p.brand_id)
                  + (SELECT SUM(%1$s * CRC32(t.label)) FROM (SELECT product_id AS id, tag_id FROM product_tags) p JOIN tags t ON t.id = p.tag_id)
                  + (SELECT SUM(%1$s * part) FROM (SELECT product_id AS id, id + CRC32(sku) + quantity AS part FROM variants) p)
                AS SIGNED)""".formatted(DocumentChecksum.WEIGHT_SQL));
    }

    /** A variant far from those of the changes before and after. */
    long variantOf(int change) {
        return 1 + change * STRIDE % ((long) products * VARIANTS);
    }

    /**
     * Changes one child of every product, so that no two changes share a document. A transaction updates 60 variants, inserts
     * 20 and deletes 10, and deletes 10 links.
     *
     * @param pass from 1 to 4, and another each time
     */
    void changeEveryProduct(int pass) {
        List<String> statements = new ArrayList<>();
        for (int at = 0; at < products; at += 100) {
            statements.addAll(List.of(
                    "BEGIN",
                    "UPDATE variants SET quantity = quantity + 1 WHERE id IN (" + list(at, 60, id -> "" + id * VARIANTS)
                            + ")",
                    "INSERT INTO variants VALUES "
                            + list(
                                    at + 60,
                                    20,
                                    id -> "(%s, %s, 'SKU-%2$s-new', 1)"
                                            .formatted((VARIANTS + pass) * products + id, id)),
                    "DELETE FROM variants WHERE id IN (" + list(at + 80, 10, id -> "" + (id * VARIANTS - pass)) + ")",
                    "DELETE FROM product_tags WHERE (product_id, tag_id) IN ("
                            + list(at + 90, 10, id -> "(%s, %s)".formatted(id, 1 + (id + pass * 251) % 1000)) + ")",
                    "COMMIT"));
        }
        mysql().execute(statements.toArray(String[]::new));
    }

    private String list(int first, int count, IntFunction<String> ofProduct) {
        return IntStream.range(first, first + count)
                .map(change -> (int) (1 + change * STRIDE % products))
                .mapToObj(ofProduct)
                .collect(joining(", "));
    }

    String job(String sink) {
        return """
                env { job.mode = STREAMING }
                source {
                  MySQL-CDC {
                    url = "%1$s", username = root, password = ""
                    documents.products {
                      table = %2$s.products, fields = [id, name, price_cents]
                      one.brand { table = %2$s.brands, fields = [id, name] }
                      many.tags { table = %2$s.tags, through = %2$s.product_tags, value = label }
                      many.variants { table = %2$s.variants, fields = [id, sku, quantity] }
                    }
                  }
                }
                sink { %3$s }
                """.formatted(Reading.url(database.port()), name, sink);
    }
}
