package rhumb.benchmarks.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import rhumb.benchmarks.DocumentChecksum;
import rhumb.benchmarks.Meter;

/** The shop's documents as MySQL itself builds them, through a streaming result set. */
public final class JsonQuery {
    /** Subqueries by index need no temporary table, so rows flow at once, and the two arrays do not multiply. */
    private static final String QUERY = """
            SELECT p.id, JSON_OBJECT('id', p.id, 'name', p.name, 'price_cents', p.price_cents,
              'brand', IF(b.id IS NULL, NULL, JSON_OBJECT('id', b.id, 'name', b.name)),
              'tags', COALESCE((SELECT JSON_ARRAYAGG(t.label) FROM product_tags l JOIN tags t ON t.id = l.tag_id
                                WHERE l.product_id = p.id), JSON_ARRAY()),
              'variants', COALESCE((SELECT JSON_ARRAYAGG(JSON_OBJECT('id', v.id, 'sku', v.sku, 'quantity', v.quantity))
                                    FROM variants v WHERE v.product_id = p.id), JSON_ARRAY()))
            FROM products p LEFT JOIN brands b ON b.id = p.brand_id""";

    private static final JsonFactory JSON = new JsonFactory();

    private JsonQuery() {}

    /** Takes the port, the database, and how many documents there are. */
    public static void main(String[] arguments) throws SQLException, IOException {
        Meter meter = new Meter(Long.parseLong(arguments[2]));
        try (Connection connection =
                        DriverManager.getConnection(Reading.url(Integer.parseInt(arguments[0])), "root", "");
                Statement statement = connection.createStatement()) {
            statement.execute("USE " + arguments[1]);
            statement.setFetchSize(Integer.MIN_VALUE);
            meter.startClock();
            ResultSet rows = statement.executeQuery(QUERY);
            while (rows.next()) {
                meter.count(checksum(rows.getLong(1), JSON.createParser(rows.getBytes(2))));
            }
        }
        meter.print();
    }

    /** Closes the parser. */
    public static long checksum(long key, JsonParser document) throws IOException {
        try (document) {
            long sum = 0;
            for (JsonToken token = document.nextToken(); token != null; token = document.nextToken()) {
                if (token == JsonToken.VALUE_STRING) {
                    sum += DocumentChecksum.ofText(document.getText().getBytes(UTF_8));
                } else if (token.isNumeric()) {
                    sum += document.getLongValue();
                }
            }
            return DocumentChecksum.weighted(key, sum);
        }
    }
}
