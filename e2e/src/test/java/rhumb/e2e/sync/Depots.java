package rhumb.e2e.sync;

import com.fasterxml.jackson.databind.JsonNode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import rhumb.testing.SearchClient;
import rhumb.testing.SqlClient;

/** A table of places, the index that mirrors it, and a comparison of the two that knows nothing of Rhumb. */
record Depots(SqlClient database, String table, SearchClient search, String index) implements Mirror {
    static final String TABLES = "table-pattern = \".*(?<!_copy|_old|regions|districts|licences)\", ";

    Vendor vendor() {
        return Vendor.of(database);
    }

    /** Ids run from 1. Every fifth row has a large manual. */
    Depots create(int rows) {
        database.execute(
                "CREATE TABLE %s (id BIGINT PRIMARY KEY, name VARCHAR(40), stock INT, manual_text TEXT, location %s NOT NULL)"
                        .formatted(table, vendor().pointType),
                "INSERT INTO %s SELECT n, CONCAT('depot ', n), 0, CASE WHEN n %% 5 = 0 THEN CONCAT(n, %s) END, %s FROM %s"
                        .formatted(table, largeText(new Random(rows)), vendor().somewhere, vendor().numbers(rows)),
                vendor().analyze(table));
        return this;
    }

    /** A literal that does not compress, so PostgreSQL keeps it outside its row, and logs it only when it changes. */
    static String largeText(Random random) {
        byte[] noise = new byte[2100];
        random.nextBytes(noise);
        return "'" + Base64.getEncoder().encodeToString(noise) + "'";
    }

    /** A streaming job from each table of the database to the index that has the prefix and the table's name. */
    static String job(SqlClient database, SearchClient search, String indexPrefix, String env, String sourceOptions) {

        return """
                env { job.mode = STREAMING, %s }
                source { %s }
                sink { OpenSearch { hosts = ["%s"], index = "%s${table_name}" } }
                """.formatted(
                        env, Vendor.of(database).source(database, TABLES + sourceOptions), search.url(), indexPrefix);
    }

    @Override
    public List<String> differences() throws SQLException {
        Map<String, Map<String, String>> rows = rows();
        Map<String, Map<String, String>> documents = new HashMap<>();
        search.documents(index).forEach((id, source) -> documents.put(id, fields(source)));
        return Mirror.differences(table, rows, documents);
    }

    Map<String, Map<String, String>> rows() throws SQLException {
        Map<String, Map<String, String>> rows = new HashMap<>();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(
                        "SELECT ST_X(%1$s), ST_Y(%1$s), t.* FROM %2$s t".formatted(vendor().planarLocation, table))) {
            ResultSetMetaData columns = result.getMetaData();
            while (result.next()) {
                Map<String, String> row = new TreeMap<>();
                for (int column = 3; column <= columns.getColumnCount(); column++) {
                    String name = columns.getColumnLabel(column);
                    row.put(
                            name,
                            name.equals("location")
                                    ? result.getDouble(1) + " " + result.getDouble(2)
                                    : result.getString(column));
                }
                rows.put(result.getString("id"), withoutNulls(row));
            }
        }
        return rows;
    }

    private static Map<String, String> fields(JsonNode source) {
        Map<String, String> fields = new TreeMap<>();
        source.forEachEntry((name, value) -> fields.put(
                name,
                value.isObject()
                        ? value.get("lon").doubleValue() + " "
                                + value.get("lat").doubleValue()
                        : value.asText(null)));
        return withoutNulls(fields);
    }

    /** A column that is added with no default leaves old documents as they are, and an index takes absent for null. */
    private static Map<String, String> withoutNulls(Map<String, String> fields) {
        fields.values().removeIf(Objects::isNull);
        return fields;
    }
}
