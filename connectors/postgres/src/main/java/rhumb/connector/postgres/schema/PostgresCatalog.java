package rhumb.connector.postgres.schema;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rhumb.cdc.connection.Connections;
import rhumb.cdc.connection.Queries;
import rhumb.cdc.plan.SqlCatalog;
import rhumb.connector.postgres.connection.ConnectionSettings;
import rhumb.connector.postgres.connection.Identifiers;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;

/** The tables of one database. */
public final class PostgresCatalog implements SqlCatalog<PostgresTable> {
    /** Extensions have tables of their own, such as PostGIS's {@code spatial_ref_sys}. */
    private static final String OWN_TABLES = """
            SELECT current_database(), n.nspname, c.relname
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition AND n.nspname !~ '^(pg_|information_schema$)'
              AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
              AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend
                WHERE classid = 'pg_catalog.pg_class'::regclass AND objid = c.oid AND deptype = 'e')
            ORDER BY 2, 3""";

    /** As the planner does it: the density that was last seen, times the present size. With none seen, a guess from the size. */
    private static final String ESTIMATES = """
            SELECT asked.nspname, asked.relname, sum(pg_relation_size(leaf.oid) / current_setting('block_size')::int
              * CASE WHEN leaf.relpages > 0 AND leaf.reltuples > 0 THEN leaf.reltuples / leaf.relpages ELSE 60 END)::bigint
            FROM unnest(?::text[], ?::text[]) asked (nspname, relname)
            JOIN pg_catalog.pg_namespace n ON n.nspname = asked.nspname::name
            JOIN pg_catalog.pg_class c ON c.relnamespace = n.oid AND c.relname = asked.relname::name
            CROSS JOIN LATERAL (SELECT c.oid UNION SELECT relid FROM pg_partition_tree(c.oid)) tree (oid)
            JOIN pg_catalog.pg_class leaf ON leaf.oid = tree.oid GROUP BY 1, 2""";

    private final ConnectionSettings settings;
    private final Connection connection;

    public PostgresCatalog(ConnectionSettings settings) {
        this.settings = settings;
        this.connection = settings.open();
    }

    /** The catalog's own connection, which closes with it. */
    public Connection connection() {
        return connection;
    }

    /** Those that the user may read, and of a partitioned one only the whole. A view or a partition is found by its name. */
    @Override
    public List<TableId> listTables() {
        return query(OWN_TABLES, List.of()).stream()
                .map(row -> new TableId(row.get(0), row.get(1), row.get(2)))
                .toList();
    }

    @Override
    public Optional<CatalogTable> findTable(TableId id) {
        return find(id).map(TableMapping.DEFAULT::map);
    }

    /** Those that exist, as of one moment. */
    @Override
    public Map<TableId, PostgresTable> findAll(List<TableId> ids) {
        try {
            return CatalogQueries.tables(connection, ids);
        } catch (SQLException e) {
            throw settings.failure("read the catalog", e);
        }
    }

    /** By the server's statistics; 0 for a view. */
    public Map<TableId, Long> estimatedRows(Collection<TableId> ids) {
        Map<TableId, Long> rows = new HashMap<>();
        ids.forEach(id -> rows.put(id, 0L));
        for (List<String> row : query(ESTIMATES, CatalogQueries.schemasAndNames(ids))) {
            rows.replace(
                    new TableId(settings.database(), row.get(0), row.get(1)),
                    row.get(2).isEmpty() ? 0 : Long.parseLong(row.get(2)));
        }
        return rows;
    }

    /** Refuses a table that the user may not read in full: for want of a grant, or since a policy hides rows. */
    public void checkReadable(TableId id) {
        try {
            Connections.execute(connection, "SELECT * FROM " + Identifiers.quote(id) + " LIMIT 0");
        } catch (SQLException e) {
            throw settings.failure("read " + id, e);
        }
    }

    public int majorVersion() {
        return Integer.parseInt(query("SELECT current_setting('server_version_num')::int / 10000", List.of())
                .get(0)
                .get(0));
    }

    public List<Heirs> heirsOf(Collection<TableId> parents) {
        try {
            return Heirs.read(connection, parents);
        } catch (SQLException e) {
            throw settings.failure("read the catalog", e);
        }
    }

    @Override
    public JobException missing(TableId id) {
        if (!id.database().equals(settings.database())) {
            return new JobException("cannot read " + id + ": the URL names the database \"" + settings.database()
                    + "\", and a connection sees no other.\n  Give each database a source of its own.");
        }
        String suggestion = Spelling.didYouMean(
                id.toString(), listTables().stream().map(TableId::toString).toList());
        return new JobException("PostgreSQL at " + settings.address() + " has no table " + id + "."
                + (suggestion.isEmpty() ? "\n  Check the name. Its letter case counts." : suggestion));
    }

    private List<List<String>> query(String sql, List<String> values) {
        try {
            return Queries.rows(connection, sql, values);
        } catch (SQLException e) {
            throw settings.failure("read the catalog", e);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw settings.failure("close the connection", e);
        }
    }
}
