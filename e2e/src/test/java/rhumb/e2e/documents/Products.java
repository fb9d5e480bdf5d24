package rhumb.e2e.documents;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import rhumb.core.geometry.Geometry;
import rhumb.e2e.Rhumb;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

/** A shop of seven tables in a new database, its documents, and what MySQL itself says they are. */
public final class Products {
    public static final int COUNT = 40;

    private static final String DOCUMENTS = """
            documents { products {
              table = products, where = "NOT hidden", fields = [id, name]
              one { brand { table = brands } }
              many {
                tags { table = tags, through = product_tags, value = label }
                stock {
                  table = stock, fields = [quantity], order_by = ["quantity DESC"]
                  one { store { table = stores, fields = [name, location] } }
                }
              }
              summary { rating { table = reviews, fields = ["COUNT(*) AS n", "AVG(stars) AS mean"] } }
            } }
            """;

    public final MySqlClient mysql = TestServers.mysql().newDatabase();

    public Products() {
        mysql.execute(
                "CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(20))",
                "CREATE TABLE products (id INT PRIMARY KEY, name VARCHAR(20), hidden BOOL DEFAULT 0, brand_id INT, FOREIGN KEY (brand_id) REFERENCES brands (id))",
                "CREATE TABLE tags (id INT PRIMARY KEY, label VARCHAR(20))",
                "CREATE TABLE stores (id INT PRIMARY KEY, name VARCHAR(20), location POINT SRID 4326)",
                child("product_tags", "tag_id INT, FOREIGN KEY (tag_id) REFERENCES tags (id)"),
                child("stock", "quantity INT, store_id INT, FOREIGN KEY (store_id) REFERENCES stores (id)"),
                child("reviews", "stars INT"),
                "INSERT INTO brands VALUES (1, 'Acme'), (2, 'Bolt')",
                "INSERT INTO tags VALUES (1, 'red'), (2, 'new'), (3, 'sale')",
                "INSERT INTO stores VALUES (1, 'Oslo', %s), (2, 'Rome', %s), (3, 'Suva', %s)"
                        .formatted(point(10.75, 59.5), point(12.5, 41.75), point(178.5, -18.25)),
                "INSERT INTO products (id, name, brand_id) WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < "
                        + COUNT + ") SELECT n, CONCAT('item ', n), NULLIF(n % 3, 0) FROM s",
                "INSERT INTO product_tags (product_id, tag_id) SELECT p.id, t.id FROM products p, tags t WHERE p.id % (t.id + 1) = 0",
                "INSERT INTO stock (product_id, store_id, quantity) SELECT p.id, s.id, (p.id * s.id) % 7 * 10 + s.id FROM products p, stores s WHERE (p.id + s.id) % 4",
                "INSERT INTO reviews (product_id, stars) SELECT p.id, 1 + (p.id + t.id * t.id) % 5 FROM products p, tags t WHERE p.id % 4 >= t.id");
    }

    private static String child(String name, String columns) {
        return "CREATE TABLE " + name + " (id INT AUTO_INCREMENT PRIMARY KEY, product_id INT, " + columns
                + ", FOREIGN KEY (product_id) REFERENCES products (id) ON DELETE CASCADE ON UPDATE CASCADE)";
    }

    private static String point(double longitude, double latitude) {
        return "ST_SRID(POINT(" + longitude + ", " + latitude + "), 4326)";
    }

    /** A block of the connector that gives the table {@code products}. */
    public String source(String connector, String options) {
        return connector + " { " + Rhumb.connection(mysql) + "\n" + options + "\n" + DOCUMENTS + "}\n";
    }

    /** Changes each table, and takes two documents away. */
    public void change() {
        mysql.execute(
                "UPDATE brands SET name = 'Apex' WHERE id = 1",
                "UPDATE stores SET location = " + point(10.5, 59.75) + " WHERE id = 1",
                "UPDATE stock SET product_id = 6 WHERE product_id = 5",
                "DELETE FROM product_tags WHERE product_id = 12",
                "UPDATE tags SET label = 'offer' WHERE id = 3",
                "INSERT INTO reviews (product_id, stars) VALUES (4, 5), (8, 5)",
                "UPDATE products SET id = 100 WHERE id = 9",
                "UPDATE products SET hidden = 1 WHERE id = 10",
                "DELETE FROM products WHERE id = 11");
    }

    /** Each document as {@link #shown} gives it. */
    public List<String> expected() {
        return expected("TRUE", "b.name");
    }

    List<String> expected(String condition, String brandFields) {
        return mysql.column(String.class, """
                SELECT CONCAT('[', CONCAT_WS(', ', id, name,
                  IFNULL((SELECT CONCAT('[', CONCAT_WS(', ', b.id, %s), ']') FROM brands b WHERE b.id = p.brand_id), 'null'),
                  (SELECT CONCAT('[', IFNULL(GROUP_CONCAT(label ORDER BY t.id SEPARATOR ', '), ''), ']')
                   FROM product_tags l JOIN tags t ON t.id = l.tag_id WHERE l.product_id = p.id),
                  (SELECT CONCAT('[', IFNULL(GROUP_CONCAT('[', quantity, ', [', s.name, ', ', ST_X(ST_SRID(location, 0)), ' ', ST_Y(ST_SRID(location, 0)), ']]'
                     ORDER BY quantity DESC, k.id SEPARATOR ', '), ''), ']')
                   FROM stock k JOIN stores s ON s.id = k.store_id WHERE k.product_id = p.id),
                  (SELECT CONCAT('[', COUNT(*), ', ', IFNULL(CAST(AVG(stars) * 10000 AS SIGNED) / 1e4, 'null'), ']') FROM reviews r WHERE r.product_id = p.id)), ']')
                FROM products p WHERE NOT hidden AND %s
                """.formatted(brandFields, condition)).stream()
                .sorted()
                .toList();
    }

    /** Documents of any target in one form: values without names, and a point as its two numbers. */
    public static List<String> shown(Collection<?> documents) {
        return documents.stream().map(Products::show).sorted().toList();
    }

    private static String show(Object value) {
        if (value instanceof JsonNode json) {
            return showJson(json);
        } else if (value instanceof List<?> parts) {
            return parts.stream().map(Products::show).collect(Collectors.joining(", ", "[", "]"));
        } else if (value instanceof Geometry shape) {
            return show(shape.wkb());
        } else if (value instanceof String hex && hex.startsWith("0101000000")) {
            return show(HexFormat.of().parseHex(hex));
        } else if (value instanceof byte[] wkb) {
            ByteBuffer point = ByteBuffer.wrap(wkb).order(ByteOrder.LITTLE_ENDIAN);
            return point.getDouble(5) + " " + point.getDouble(13);
        }
        return value instanceof Number number
                ? Double.toString(number.doubleValue()).replaceFirst("\\.0$", "")
                : String.valueOf(value);
    }

    private static String showJson(JsonNode json) {
        if (json.has("wkb")) {
            return show(Base64.getDecoder().decode(json.get("wkb").asText()));
        } else if (json.has("shape")) {
            return show(json.get("shape"));
        } else if (json.has("lon") || json.has("coordinates")) {
            return (json.has("lon") ? json : json.get("coordinates"))
                    .valueStream()
                    .map(Products::show)
                    .collect(Collectors.joining(" "));
        } else if (json.isContainerNode()) {
            return show(json.valueStream().toList());
        }
        return json.isNumber() ? show(json.numberValue()) : json.asText();
    }
}
