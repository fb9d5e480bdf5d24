package rhumb.connector.postgres.schema;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import rhumb.cdc.connection.Connections;
import rhumb.cdc.connection.Queries;
import rhumb.core.table.TableId;

/** Reads tables from {@code pg_catalog}, in the caller's session. Any number of them takes a few queries, and one for each type. */
public final class CatalogQueries {
    private static final String TABLES = """
            SELECT c.oid, n.nspname, c.relname, c.relkind, obj_description(c.oid, 'pg_class')
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            JOIN unnest(?::text[], ?::text[]) asked (nspname, relname)
              ON n.nspname = asked.nspname::name AND c.relname = asked.relname::name
            WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm')""";

    private static final String COLUMNS = """
            SELECT a.attrelid, a.attname, a.attnum, a.atttypid, a.atttypmod, greatest(a.attndims, t.typndims),
              a.attnotnull AND NOT EXISTS (SELECT FROM pg_catalog.pg_constraint k WHERE k.conrelid = a.attrelid
                AND k.contype = 'n' AND k.conkey = ARRAY[a.attnum] AND NOT k.convalidated),
              c.collnamespace::regnamespace || '.' || quote_ident(c.collname), c.collisdeterministic IS NOT FALSE,
              a.attgenerated, pg_get_expr(d.adbin, d.adrelid), a.attlen = -1 AND t.typstorage <> 'p',
              col_description(a.attrelid, a.attnum)
            FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
            LEFT JOIN pg_catalog.pg_collation c ON c.oid = a.attcollation AND c.collprovider <> 'd'
            LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
            WHERE a.attrelid = ANY (?::oid[]) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""";

    private static final String INDEXES = """
            SELECT i.indrelid, c.relname, array_agg(a.attname::text ORDER BY part), i.indisprimary, NOT i.indimmediate,
              bool_and(i.indoption[part] = 0 AND i.indcollation[part] = a.attcollation AND o.opcdefault AND m.amname = 'btree')
            FROM pg_catalog.pg_index i JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
            JOIN pg_catalog.pg_am m ON m.oid = c.relam
            CROSS JOIN generate_series(0, i.indnkeyatts - 1) part
            JOIN pg_catalog.pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[part]
            JOIN pg_catalog.pg_opclass o ON o.oid = i.indclass[part]
            WHERE i.indrelid = ANY (?::oid[]) AND i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL
            GROUP BY i.indrelid, c.relname, i.indisprimary, i.indimmediate, i.indisreplident
            ORDER BY i.indisprimary DESC, i.indisreplident DESC, c.relname""";

    /** A key to a partitioned table has a copy for each of its partitions, which is left out. */
    private static final String FOREIGN_KEYS = """
            SELECT k.conrelid, k.conname,
              ARRAY(SELECT attname::text FROM unnest(k.conkey) WITH ORDINALITY part (attnum, place)
                JOIN pg_catalog.pg_attribute USING (attnum) WHERE attrelid = k.conrelid ORDER BY place),
              current_database(), n.nspname, c.relname,
              ARRAY(SELECT attname::text FROM unnest(k.confkey) WITH ORDINALITY part (attnum, place)
                JOIN pg_catalog.pg_attribute USING (attnum) WHERE attrelid = k.confrelid ORDER BY place)
            FROM pg_catalog.pg_constraint k JOIN pg_catalog.pg_class c ON c.oid = k.confrelid
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE k.conrelid = ANY (?::oid[]) AND k.contype = 'f' AND NOT EXISTS (
              SELECT FROM pg_catalog.pg_constraint whole WHERE whole.oid = k.conparentid AND whole.conrelid = k.conrelid)
            ORDER BY k.conname""";

    /** Of each table that holds the rows: the table itself, or its partitions. */
    private static final String IDENTITIES = """
            WITH RECURSIVE tree (root, oid) AS (
              SELECT oid, oid FROM unnest(?::oid[]) oid
              UNION ALL
              SELECT tree.root, inhrelid FROM tree JOIN pg_catalog.pg_class USING (oid)
              JOIN pg_catalog.pg_inherits ON inhparent = tree.oid WHERE relkind = 'p')
            SELECT tree.root, c.relreplident = 'f',
              ARRAY(SELECT a.attname::text FROM pg_catalog.pg_attribute a
                WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND (c.relreplident = 'f' OR EXISTS (
                  SELECT FROM pg_catalog.pg_index i WHERE i.indrelid = c.oid AND i.indisvalid AND i.indimmediate
                    AND a.attnum = ANY (i.indkey[0:i.indnkeyatts - 1])
                    AND CASE c.relreplident WHEN 'd' THEN i.indisprimary WHEN 'i' THEN i.indisreplident END)))
            FROM tree JOIN pg_catalog.pg_class c USING (oid)
            WHERE c.relkind <> 'p' OR (c.oid = tree.root AND NOT EXISTS (
              SELECT FROM tree other JOIN pg_catalog.pg_class USING (oid) WHERE other.root = c.oid AND relkind <> 'p'))""";

    private interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private CatalogQueries() {}

    /** Those that exist, by the names asked for: as of one moment, or as the connection's open transaction sees them. */
    public static Map<TableId, PostgresTable> tables(Connection connection, Collection<TableId> ids)
            throws SQLException {
        if (!connection.getAutoCommit()
                || connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE) {
            return read(connection, ids);
        }
        // Or a table that is dropped between two queries would seem to have no column or no key.
        Connections.execute(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
        try {
            return read(connection, ids);
        } finally {
            if (!connection.isClosed()) {
                Connections.execute(connection, "ROLLBACK");
            }
        }
    }

    private static Map<TableId, PostgresTable> read(Connection connection, Collection<TableId> ids)
            throws SQLException {
        String database = Queries.value(connection, "SELECT current_database()");
        List<TableId> here =
                ids.stream().filter(id -> id.database().equals(database)).toList();
        List<List<String>> found = Queries.rows(
                connection,
                TABLES,
                List.of(
                        array(here.stream().map(TableId::schema).toList()),
                        array(here.stream().map(TableId::table).toList())));
        String oids = array(found.stream().map(row -> row.get(0)).toList());
        TypeCatalog types = new TypeCatalog(connection);
        var columns = byTable(connection, COLUMNS, oids, row -> column(row, types));
        var indexes = byTable(
                connection,
                INDEXES,
                oids,
                row -> new PostgresIndex(
                        row.getString(2), names(row, 3), row.getBoolean(4), row.getBoolean(5), row.getBoolean(6)));
        var foreignKeys = byTable(
                connection,
                FOREIGN_KEYS,
                oids,
                row -> new ForeignKey(
                        row.getString(2),
                        names(row, 3),
                        new TableId(row.getString(4), row.getString(5), row.getString(6)),
                        names(row, 7)));
        var identities =
                byTable(connection, IDENTITIES, oids, row -> new ReplicaIdentity(row.getBoolean(2), names(row, 3)));
        Map<TableId, PostgresTable> tables = new HashMap<>();
        for (List<String> row : found) {
            long oid = Long.parseLong(row.get(0));
            TableId id = new TableId(database, row.get(1), row.get(2));
            List<PostgresColumn> own = columns.getOrDefault(oid, List.of());
            ReplicaIdentity whole = new ReplicaIdentity(
                    true, own.stream().map(PostgresColumn::name).toList());
            PostgresTable table = new PostgresTable(
                    id,
                    oid,
                    kind(row.get(3)),
                    own,
                    indexes.getOrDefault(oid, List.of()),
                    foreignKeys.getOrDefault(oid, List.of()),
                    identities.getOrDefault(oid, List.of(ReplicaIdentity.NOTHING)).stream()
                            .reduce(whole, ReplicaIdentity::and),
                    row.get(4).isEmpty() ? null : row.get(4));
            tables.put(id, table.withColumns(own));
        }
        return tables;
    }

    /** The text of an array of the items. */
    public static String array(Collection<?> items) {
        return items.stream()
                .map(item -> '"' + item.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .collect(joining(",", "{", "}"));
    }

    private static PostgresTable.Kind kind(String letter) {
        return switch (letter) {
            case "r" -> PostgresTable.Kind.TABLE;
            case "p" -> PostgresTable.Kind.PARTITIONED_TABLE;
            case "f" -> PostgresTable.Kind.FOREIGN_TABLE;
            case "m" -> PostgresTable.Kind.MATERIALIZED_VIEW;
            default -> PostgresTable.Kind.VIEW;
        };
    }

    private static PostgresColumn column(ResultSet row, TypeCatalog types) throws SQLException {
        return new PostgresColumn(
                row.getString(2),
                row.getInt(3),
                row.getLong(4),
                row.getInt(5),
                types.resolve(row.getLong(4), row.getInt(5)),
                row.getInt(6),
                !row.getBoolean(7),
                row.getString(8),
                row.getBoolean(9),
                switch (row.getString(10)) {
                    case "s" -> PostgresColumn.Generation.STORED;
                    case "v" -> PostgresColumn.Generation.VIRTUAL;
                    default -> PostgresColumn.Generation.NONE;
                },
                row.getString(11),
                row.getBoolean(12),
                row.getString(13));
    }

    private static List<String> names(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    private static <T> Map<Long, List<T>> byTable(Connection connection, String sql, String oids, RowReader<T> reader)
            throws SQLException {
        Map<Long, List<T>> items = new HashMap<>();
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setString(1, oids);
            for (ResultSet row = statement.executeQuery(); row.next(); ) {
                items.computeIfAbsent(row.getLong(1), oid -> new ArrayList<>()).add(reader.read(row));
            }
        }
        return items;
    }

    /** The two parameters of {@code unnest(?::text[], ?::text[])}. */
    public static List<String> schemasAndNames(Collection<TableId> ids) {
        return List.of(
                array(ids.stream().map(TableId::schema).toList()),
                array(ids.stream().map(TableId::table).toList()));
    }
}
