package rhumb.cdc.profile;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Values;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Boxes;
import rhumb.core.geometry.MalformedWkbException;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.type.BasicType;
import rhumb.core.type.SqlType;
import rhumb.spi.profile.DatabaseProfile;

/** One pass over a table's first rows. */
public final class ValueScan {
    private static final int MOST_ROWS = 1_000_000;

    private final ProfileSql sql;
    private final CatalogTable table;
    private final List<String> flags;
    private final List<String> spatial;
    private final List<Key> uniqueKeys;

    /** The columns by which a stray shape's row is named. */
    private final List<Column> naming;

    private final Set<String> numbers = new LinkedHashSet<>();
    private final Map<String, Set<Long>> srids = new HashMap<>();
    private final Map<String, Map<Long, CoordinateTally>> coordinates = new HashMap<>();
    private final Set<String> withZOrM = new HashSet<>();
    private final Set<Key> withNulls = new HashSet<>();

    /**
     * @param flags the BOOLEAN columns that the database holds as numbers
     * @param knownNumbers the STRING columns that it holds as numbers
     */
    public ValueScan(ProfileSql sql, CatalogTable table, List<String> flags, List<String> knownNumbers) {
        numbers.addAll(knownNumbers);
        this.sql = sql;
        this.table = table;
        this.flags = flags;
        spatial = names(this::isInDoubt);
        naming = table.primaryKey().or(() -> table.keys().stream().findFirst()).stream()
                .filter(key -> !spatial.isEmpty())
                .flatMap(key -> key.columns().stream())
                .map(name -> table.column(name).orElseThrow())
                .toList();
        uniqueKeys = table.primaryKey().isPresent() ? List.of() : table.keys();
    }

    private boolean isInDoubt(Column column) {
        long srid = column.srid().orElse(0);
        SqlType type = column.type().sqlType();
        return srid == 0
                ? type.isSpatial()
                : srid == SpatialReferences.WGS84 && type == SqlType.GEOMETRY && !sql.checksDegrees();
    }

    public DatabaseProfile.Table read(Connection connection) throws SQLException {
        List<String> selected = new ArrayList<>();
        naming.forEach(column -> selected.add(sql.quote(column.name())));
        flags.forEach(name -> selected.add(sql.quote(name) + " NOT IN (0, 1)"));
        spatial.stream()
                .map(sql::quote)
                .forEach(name -> selected.addAll(List.of(sql.srid(name), sql.extent(name), sql.hasZOrM(name))));
        uniqueKeys.forEach(key -> selected.add(
                key.columns().stream().map(name -> sql.quote(name) + " IS NULL").collect(Collectors.joining(" OR "))));
        long rows = 0;
        if (!selected.isEmpty()) {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                try (ResultSet result = sql.stream(
                        statement,
                        "SELECT " + String.join(", ", selected) + " FROM " + sql.quote(table.id()) + " LIMIT "
                                + (MOST_ROWS + 1))) {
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
                        coordinates.getOrDefault(name, Map.of()).entrySet().stream()
                                .collect(Collectors.toMap(
                                        Map.Entry::getKey,
                                        tally -> tally.getValue().result())),
                        !withZOrM.contains(name))));
        List<String> candidate = uniqueKeys.stream()
                .filter(key -> !withNulls.contains(key))
                .findFirst()
                .map(Key::columns)
                .orElse(List.of());
        return new DatabaseProfile.Table(table, rows > MOST_ROWS, List.copyOf(numbers), shapes, candidate);
    }

    private void note(ResultSet row) throws SQLException {
        int position = 1;
        List<String> rowKey = new ArrayList<>();
        for (Column column : naming) {
            rowKey.add(column.name() + "="
                    + (column.type() == BasicType.BYTES
                            ? Values.describe(row.getBytes(position++))
                            : row.getString(position++)));
        }
        for (String name : flags) {
            if (row.getBoolean(position++)) {
                numbers.add(name);
            }
        }
        for (String name : spatial) {
            long srid = row.getLong(position++);
            if (!row.wasNull()) {
                noteShape(name, srid, row.getBytes(position), rowKey);
            }
            position++;
            if (row.getBoolean(position++)) {
                withZOrM.add(name);
            }
        }
        for (Key key : uniqueKeys) {
            if (row.getBoolean(position++)) {
                withNulls.add(key);
            }
        }
    }

    private void noteShape(String column, long srid, byte @Nullable [] wkb, List<String> key) {
        srids.computeIfAbsent(column, name -> new TreeSet<>()).add(srid);
        if (wkb != null) {
            try {
                Box box = Boxes.planar(wkb);
                if (box != null) {
                    coordinates
                            .computeIfAbsent(column, name -> new HashMap<>())
                            .computeIfAbsent(srid, unused -> new CoordinateTally())
                            .add(box, key);
                }
            } catch (MalformedWkbException ignored) {
                // It says nothing of the column's system, and check --data reports it.
            }
        }
    }

    private List<String> names(Predicate<Column> test) {
        return table.columns().stream().filter(test).map(Column::name).toList();
    }
}
