package rhumb.connector.mysql.profile;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import rhumb.connector.mysql.connection.Identifiers;
import rhumb.connector.mysql.schema.ForeignKey;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.core.table.TableId;
import rhumb.spi.profile.DatabaseLinks;
import rhumb.spi.profile.DatabaseProfile;

/** Counts the children along each foreign key, since the catalog's count of rows may be a day old. */
record LinkScan(MySqlCatalog catalog) {
    private static final int MOST_ROWS = 100_000;

    DatabaseLinks read(DatabaseProfile database) throws SQLException {
        List<DatabaseLinks.Link> links = new ArrayList<>();
        Set<Long> srids = new HashSet<>();
        Set<Long> convertible = new HashSet<>();
        try (Statement statement = catalog.connection().createStatement()) {
            statement.setEscapeProcessing(false);
            for (DatabaseProfile.Table profile : database.tables()) {
                TableId id = profile.table().id();
                for (ForeignKey key : catalog.table(id).foreignKeys()) {
                    links.add(measured(statement, id, key));
                }
                profile.table().columns().forEach(column -> column.srid().ifPresent(srids::add));
                profile.shapes().values().forEach(shapes -> srids.addAll(shapes.srids()));
            }
            for (long srid : srids) {
                if (converts(statement, srid)) {
                    convertible.add(srid);
                }
            }
        }
        return new DatabaseLinks(links, convertible);
    }

    private static DatabaseLinks.Link measured(Statement statement, TableId child, ForeignKey key) throws SQLException {
        List<String> columns = key.columns().stream().map(Identifiers::quote).toList();
        String list = String.join(", ", columns);
        String linked = columns.stream().map(name -> name + " IS NOT NULL").collect(Collectors.joining(" AND "));
        try (ResultSet counts = statement.executeQuery(
                "SELECT MAX(n), ROUND(AVG(n)) FROM (SELECT COUNT(*) AS n FROM (SELECT %1$s FROM %2$s WHERE %3$s ORDER BY %1$s LIMIT %4$s) children GROUP BY %1$s) parents"
                        .formatted(list, Identifiers.quote(child), linked, MOST_ROWS))) {
            counts.next();
            return new DatabaseLinks.Link(
                    child, key.columns(), key.parent(), key.parentColumns(), counts.getLong(1), counts.getLong(2));
        }
    }

    /** It depends on the server's version, and on whether the system says how it lies to WGS 84. */
    private static boolean converts(Statement statement, long srid) throws SQLException {
        try {
            return statement.execute("SELECT ST_Transform(ST_SRID(POINT(0, 0), " + srid + "), 4326)");
        } catch (SQLException e) {
            if (statement.getConnection().isClosed()) {
                throw e;
            }
            return false;
        }
    }
}
