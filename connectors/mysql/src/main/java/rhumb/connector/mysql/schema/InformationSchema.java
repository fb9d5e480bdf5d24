package rhumb.connector.mysql.schema;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.connector.mysql.connection.ServerVersion;
import rhumb.core.table.TableId;

/** The queries behind {@link MySqlCatalog}. */
final class InformationSchema {
    private static final String SYSTEM_DATABASES = "('mysql', 'sys', 'information_schema', 'performance_schema')";

    private final Connection connection;
    private final ServerTraits traits;

    InformationSchema(Connection connection) throws SQLException {
        this.connection = connection;
        Map<String, String> defaults = new HashMap<>();
        query(
                "SELECT CHARACTER_SET_NAME, DEFAULT_COLLATE_NAME FROM information_schema.CHARACTER_SETS",
                List.of(),
                row -> defaults.put(Collations.normalize(row.getString(1)), Collations.normalize(row.getString(2))));
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(
                        "SELECT @@lower_case_table_names,"
                                + " @@global.explicit_defaults_for_timestamp, @@global.collation_server, @@global.default_storage_engine")) {
            row.next();
            traits = new ServerTraits(
                    ServerVersion.of(connection),
                    row.getInt(1) != 0,
                    row.getBoolean(2),
                    row.getString(4),
                    Collations.normalize(row.getString(3)),
                    defaults);
        }
    }

    ServerTraits traits() {
        return traits;
    }

    List<TableId> baseTables() throws SQLException {
        List<TableId> ids = new ArrayList<>();
        query(
                "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_TYPE = 'BASE TABLE'"
                        + " AND TABLE_SCHEMA NOT IN " + SYSTEM_DATABASES + " ORDER BY 1, 2",
                List.of(),
                row -> ids.add(id(row)));
        return ids;
    }

    Map<String, String> databaseCollations() throws SQLException {
        Map<String, String> collations = new HashMap<>();
        query(
                "SELECT SCHEMA_NAME, DEFAULT_COLLATION_NAME FROM information_schema.SCHEMATA",
                List.of(),
                row -> collations.put(row.getString(1), Collations.normalize(row.getString(2))));
        return collations;
    }

    /** Those that exist, by their folded names. */
    Map<TableId, MySqlTable> tables(Collection<TableId> ids) throws SQLException {
        Map<TableId, List<MySqlColumn>> columns = columns(ids);
        Map<TableId, List<MySqlIndex>> indexes = indexes(ids);
        Map<TableId, List<ForeignKey>> foreignKeys = foreignKeys(ids);
        Map<TableId, MySqlTable> tables = new LinkedHashMap<>();
        forEachOf(ids, "TABLES", "TABLE_SCHEMA", "TABLE_COLLATION, TABLE_COMMENT, TABLE_TYPE, ENGINE", "", row -> {
            TableId id = traits.fold(id(row));
            List<MySqlColumn> own = columns.get(id);
            if (own != null) {
                List<String> names = own.stream().map(MySqlColumn::name).toList();
                tables.put(
                        id,
                        new MySqlTable(
                                id(row),
                                own,
                                indexes.getOrDefault(id, List.of()).stream()
                                        .filter(index -> names.containsAll(index.columns()))
                                        .toList(),
                                foreignKeys.getOrDefault(id, List.of()),
                                Objects.requireNonNullElse(row.getString(6), ""),
                                Objects.requireNonNullElse(row.getString(3), traits.collation()),
                                row.getString(5).equals("VIEW")
                                        ? ""
                                        : Objects.requireNonNullElse(row.getString(4), "")));
            }
        });
        return tables;
    }

    private Map<TableId, List<MySqlColumn>> columns(Collection<TableId> ids) throws SQLException {
        Map<TableId, List<MySqlColumn>> columns = new HashMap<>();
        String fields = "COLUMN_NAME, COLUMN_TYPE, COLLATION_NAME, IS_NULLABLE, EXTRA, COLUMN_DEFAULT, COLUMN_COMMENT, "
                + (traits.version().atLeast(8, 0, 3) ? "SRS_ID" : "NULL") + ", GENERATION_EXPRESSION";
        forEachOf(ids, "COLUMNS", "TABLE_SCHEMA", fields, " ORDER BY ORDINAL_POSITION", row -> {
            ColumnType type = ColumnType.parse(row.getString(4));
            String extra = Objects.requireNonNullElse(row.getString(7), "");
            String srid = row.getString(10);
            columns.computeIfAbsent(traits.fold(id(row)), id -> new ArrayList<>())
                    .add(new MySqlColumn(
                            row.getString(3),
                            type,
                            type.kind().hasCollation()
                                    ? Objects.requireNonNullElse(row.getString(5), Collations.BINARY)
                                    : null,
                            row.getString(6).equals("YES"),
                            srid == null ? null : Long.valueOf(srid),
                            extra.contains("VIRTUAL GENERATED") || extra.contains("STORED GENERATED")
                                    ? Generation.fromCatalog(row.getString(11), extra.contains("STORED"))
                                    : null,
                            extra.contains("auto_increment"),
                            extra.contains("INVISIBLE"),
                            row.getString(8),
                            Objects.requireNonNullElse(row.getString(9), "")));
        });
        return columns;
    }

    /** A part that is an expression has no column, and gets a name that no column has. */
    private Map<TableId, List<MySqlIndex>> indexes(Collection<TableId> ids) throws SQLException {
        Map<TableId, Map<String, List<MySqlIndex.Part>>> parts = new HashMap<>();
        forEachOf(
                ids,
                "STATISTICS",
                "TABLE_SCHEMA",
                "INDEX_NAME, COLUMN_NAME, SUB_PART, COLLATION",
                " AND NON_UNIQUE = 0 ORDER BY SEQ_IN_INDEX",
                row -> parts.computeIfAbsent(traits.fold(id(row)), id -> new HashMap<>())
                        .computeIfAbsent(row.getString(3), name -> new ArrayList<>())
                        .add(new MySqlIndex.Part(
                                Objects.requireNonNullElse(row.getString(4), ""),
                                row.getString(5) != null,
                                "D".equals(row.getString(6)))));
        Map<TableId, List<MySqlIndex>> indexes = new HashMap<>();
        parts.forEach((id, byName) -> indexes.put(
                id,
                byName.entrySet().stream()
                        .map(entry -> new MySqlIndex(entry.getKey(), entry.getValue()))
                        .toList()));
        return indexes;
    }

    /** Both views show a key to whoever may read its child, also when the parent is hidden. Joining them is slow. */
    private Map<TableId, List<ForeignKey>> foreignKeys(Collection<TableId> ids) throws SQLException {
        record Name(TableId child, String key) {}
        record Pair(String column, TableId parent, String parentColumn) {}
        Map<Name, List<Pair>> pairs = new HashMap<>();
        forEachOf(
                ids,
                "KEY_COLUMN_USAGE",
                "TABLE_SCHEMA",
                "CONSTRAINT_NAME, COLUMN_NAME, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME",
                " AND REFERENCED_TABLE_NAME IS NOT NULL ORDER BY ORDINAL_POSITION",
                row -> pairs.computeIfAbsent(
                                new Name(traits.fold(id(row)), row.getString(3)), name -> new ArrayList<>())
                        .add(new Pair(
                                row.getString(4), TableId.of(row.getString(5), row.getString(6)), row.getString(7))));
        Map<TableId, List<ForeignKey>> keys = new HashMap<>();
        forEachOf(
                pairs.keySet().stream().map(Name::child).toList(),
                "REFERENTIAL_CONSTRAINTS",
                "CONSTRAINT_SCHEMA",
                "CONSTRAINT_NAME, DELETE_RULE, UPDATE_RULE",
                "",
                row -> {
                    Name name = new Name(traits.fold(id(row)), row.getString(3));
                    List<Pair> own = pairs.get(name);
                    if (own != null) {
                        keys.computeIfAbsent(name.child(), child -> new ArrayList<>())
                                .add(new ForeignKey(
                                        name.key(),
                                        own.stream().map(Pair::column).toList(),
                                        own.get(0).parent(),
                                        own.stream().map(Pair::parentColumn).toList(),
                                        ForeignKey.actionOf(row.getString(4)),
                                        ForeignKey.actionOf(row.getString(5))));
                    }
                });
        return keys;
    }

    Map<TableId, Long> estimatedRows(Collection<TableId> ids) throws SQLException {
        Map<TableId, Long> found = new HashMap<>();
        forEachOf(
                ids,
                "TABLES",
                "TABLE_SCHEMA",
                "TABLE_ROWS",
                "",
                row -> found.put(traits.fold(id(row)), row.getLong(3)));
        Map<TableId, Long> rows = new HashMap<>();
        ids.forEach(id -> rows.put(id, found.getOrDefault(traits.fold(id), 0L)));
        return rows;
    }

    /** Visits a view's rows about the given tables. Each row starts with the database and the table. */
    private void forEachOf(
            Collection<TableId> ids, String view, String databaseField, String fields, String tail, RowVisitor visitor)
            throws SQLException {
        if (ids.isEmpty()) {
            return;
        }
        Set<TableId> wanted = ids.stream().map(traits::fold).collect(Collectors.toSet());
        List<String> databases =
                wanted.stream().map(TableId::database).distinct().toList();
        List<String> tables = wanted.stream().map(TableId::table).distinct().toList();
        query(
                "SELECT " + databaseField + ", TABLE_NAME, " + fields + " FROM information_schema." + view + " WHERE "
                        + databaseField + " IN " + marks(databases) + " AND TABLE_NAME IN " + marks(tables) + tail,
                Stream.concat(databases.stream(), tables.stream()).toList(),
                row -> {
                    if (wanted.contains(traits.fold(id(row)))) {
                        visitor.visit(row);
                    }
                });
    }

    private static String marks(List<String> values) {
        return "(" + String.join(",", Collections.nCopies(values.size(), "?")) + ")";
    }

    private static TableId id(ResultSet row) throws SQLException {
        return TableId.of(row.getString(1), row.getString(2));
    }

    private void query(String sql, List<String> parameters, RowVisitor visitor) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setString(i + 1, parameters.get(i));
            }
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    visitor.visit(rows);
                }
            }
        }
    }

    private interface RowVisitor {
        void visit(ResultSet row) throws SQLException;
    }
}
