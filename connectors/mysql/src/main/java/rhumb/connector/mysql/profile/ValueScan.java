package rhumb.connector.mysql.profile;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rhumb.connector.mysql.connection.Identifiers;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.MySqlType;
import rhumb.connector.mysql.schema.TableMapping;
import rhumb.connector.mysql.value.Bytes;
import rhumb.core.geometry.Extent;
import rhumb.core.geometry.MalformedWkbException;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.type.BasicType;
import rhumb.spi.profile.DatabaseProfile;

/** One pass over a table's first rows. */
final class ValueScan {
    private static final int MOST_ROWS = 1_000_000;
    private static final int SRID_BYTES = 4;

    private final CatalogTable table;
    private final List<String> flags;
    private final List<String> spatial;
    private final List<Key> uniqueKeys;

    private final Set<String> numbers = new LinkedHashSet<>();
    private final Map<String, Set<Long>> srids = new HashMap<>();
    private final Map<String, Extent> unlabelled = new HashMap<>();
    private final Set<Key> withNulls = new HashSet<>();

    ValueScan(MySqlTable definition) {
        table = TableMapping.DEFAULT.map(definition);
        flags = names(column -> column.type() == BasicType.BOOLEAN
                && definition.column(column.name()).orElseThrow().type().kind() == MySqlType.TINYINT);
        spatial = names(
                column -> column.type().sqlType().isSpatial() && column.srid().orElse(0) == 0);
        uniqueKeys = table.primaryKey().isPresent() ? List.of() : table.keys();
    }

    DatabaseProfile.Table read(Connection connection) throws SQLException {
        List<String> selected = new ArrayList<>();
        flags.forEach(name -> selected.add(Identifiers.quote(name) + " NOT IN (0, 1)"));
        // Only a value of SRID 0 is needed whole.
        spatial.stream()
                .map(name -> "CAST(" + Identifiers.quote(name) + " AS BINARY)")
                .forEach(bytes -> selected.add(
                        "IF(LEFT(" + bytes + ", 4) = X'00000000', " + bytes + ", LEFT(" + bytes + ", 4))"));
        uniqueKeys.forEach(key -> selected.add(key.columns().stream()
                .map(name -> Identifiers.quote(name) + " IS NULL")
                .collect(Collectors.joining(" OR "))));
        long rows = 0;
        if (!selected.isEmpty()) {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                // The driver's way to ask for rows one at a time.
                statement.setFetchSize(Integer.MIN_VALUE);
                try (ResultSet result = statement.executeQuery("SELECT " + String.join(", ", selected) + " FROM "
                        + Identifiers.quote(table.id()) + " LIMIT " + (MOST_ROWS + 1))) {
                    for (; result.next(); rows++) {
                        note(result);
                    }
                }
            }
        }
        Map<String, DatabaseProfile.Shapes> shapes = new HashMap<>();
        spatial.forEach(name -> shapes.put(
                name,
                new DatabaseProfile.Shapes(
                        srids.getOrDefault(name, Set.of()),
                        Optional.ofNullable(unlabelled.get(name)).map(Extent::box))));
        List<String> candidate = uniqueKeys.stream()
                .filter(key -> !withNulls.contains(key))
                .findFirst()
                .map(Key::columns)
                .orElse(List.of());
        return new DatabaseProfile.Table(table, rows > MOST_ROWS, List.copyOf(numbers), shapes, candidate);
    }

    private void note(ResultSet row) throws SQLException {
        int position = 1;
        for (String name : flags) {
            if (row.getInt(position++) == 1) {
                numbers.add(name);
            }
        }
        for (String name : spatial) {
            byte[] stored = row.getBytes(position++);
            if (stored != null && stored.length >= SRID_BYTES) {
                noteShape(name, stored);
            }
        }
        for (Key key : uniqueKeys) {
            if (row.getInt(position++) == 1) {
                withNulls.add(key);
            }
        }
    }

    private void noteShape(String column, byte[] stored) {
        long srid = Bytes.littleEndian(stored, 0, SRID_BYTES);
        srids.computeIfAbsent(column, name -> new TreeSet<>()).add(srid);
        if (srid == 0) {
            try {
                unlabelled
                        .computeIfAbsent(column, name -> Extent.planar())
                        .add(Arrays.copyOfRange(stored, SRID_BYTES, stored.length));
            } catch (MalformedWkbException ignored) {
                // It says nothing of the column's system, and check --data reports it.
            }
        }
    }

    private List<String> names(Predicate<Column> test) {
        return table.columns().stream().filter(test).map(Column::name).toList();
    }
}
