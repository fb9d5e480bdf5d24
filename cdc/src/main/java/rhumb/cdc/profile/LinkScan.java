package rhumb.cdc.profile;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import rhumb.cdc.document.JoinColumns;
import rhumb.cdc.sql.Dialect;
import rhumb.cdc.sql.SqlSession;
import rhumb.cdc.sql.SqlTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.profile.DatabaseLinks;
import rhumb.spi.profile.DatabaseProfile;

/** Counts the children along each foreign key, since the catalog's count of rows may be a day old. */
public record LinkScan(Connection connection, ProfileSql sql, Dialect dialect) {
    private static final int MOST_ROWS = 100_000;

    /** The check throws where the log would not tell how these columns of a table link its rows */
    public DatabaseLinks read(DatabaseProfile database, BiConsumer<TableId, List<String>> requireFollowable)
            throws SQLException {
        Map<TableId, SqlTable> tables = new HashMap<>();
        List<DatabaseLinks.Link> links = new ArrayList<>();
        Set<Long> srids = new HashSet<>();
        Set<Long> convertible = new HashSet<>();
        try (Statement statement = connection.createStatement();
                SqlSession session = dialect.openSession()) {
            statement.setEscapeProcessing(false);
            for (DatabaseProfile.Table profile : database.tables()) {
                tables.put(profile.table().id(), session.table(profile.table().id()));
            }
            for (DatabaseProfile.Table profile : database.tables()) {
                TableId id = profile.table().id();
                SqlTable child = requireNonNull(tables.get(id));
                for (SqlTable.Reference key : child.references()) {
                    Optional<String> obstacle = Optional.ofNullable(tables.get(key.parent()))
                            .flatMap(parent -> obstacle(child, key, parent, requireFollowable));
                    links.add(measured(statement, id, key, obstacle));
                }
                profile.table().columns().forEach(column -> column.srid().ifPresent(srids::add));
                profile.shapes().values().forEach(shapes -> srids.addAll(shapes.srids()));
            }
            for (Map.Entry<TableId, String> unreadable : database.unreadable().entrySet()) {
                links.addAll(barred(session, unreadable.getKey(), unreadable.getValue()));
            }
            for (long srid : srids) {
                if (converts(statement, srid)) {
                    convertible.add(srid);
                }
            }
        }
        return new DatabaseLinks(links, convertible);
    }

    /** The keys of a table that no job could read, so that a document can say why it lacks that child. */
    private static List<DatabaseLinks.Link> barred(SqlSession session, TableId child, String reason)
            throws SQLException {
        List<SqlTable.Reference> keys;
        try {
            keys = session.table(child).references();
        } catch (JobException e) {
            UserLog.warn(child + " is left out of every document, and its foreign keys are not known: " + reason);
            return List.of();
        }
        return keys.stream()
                .map(key -> new DatabaseLinks.Link(
                        child, key.columns(), key.parent(), key.parentColumns(), 0, 0, Optional.of(reason)))
                .toList();
    }

    private static Optional<String> obstacle(
            SqlTable child,
            SqlTable.Reference key,
            SqlTable parent,
            BiConsumer<TableId, List<String>> requireFollowable) {
        try {
            for (int i = 0; i < key.columns().size(); i++) {
                Optional<String> fault = JoinColumns.fault(
                        child,
                        searchable(child, key.columns().get(i)),
                        parent,
                        searchable(parent, key.parentColumns().get(i)));
                if (fault.isPresent()) {
                    return fault;
                }
            }
            requireFollowable.accept(child.table().id(), key.columns());
            requireFollowable.accept(key.parent(), key.parentColumns());
            return Optional.empty();
        } catch (JobException e) {
            return Optional.of(e.getMessage());
        }
    }

    private static Column searchable(SqlTable table, String name) {
        table.requireSearchable(name);
        return table.column(name).orElseThrow();
    }

    private DatabaseLinks.Link measured(
            Statement statement, TableId child, SqlTable.Reference key, Optional<String> obstacle) throws SQLException {
        List<String> columns = key.columns().stream().map(sql::quote).toList();
        String list = String.join(", ", columns);
        String linked = columns.stream().map(name -> name + " IS NOT NULL").collect(Collectors.joining(" AND "));
        try (ResultSet counts = statement.executeQuery(
                "SELECT MAX(n), ROUND(AVG(n)) FROM (SELECT COUNT(*) AS n FROM (SELECT %1$s FROM %2$s WHERE %3$s ORDER BY %1$s LIMIT %4$s) children GROUP BY %1$s) parents"
                        .formatted(list, sql.quote(child), linked, MOST_ROWS))) {
            counts.next();
            return new DatabaseLinks.Link(
                    child,
                    key.columns(),
                    key.parent(),
                    key.parentColumns(),
                    counts.getLong(1),
                    counts.getLong(2),
                    obstacle);
        }
    }

    /** It depends on the server's version, and on whether the system says how it lies to WGS 84. */
    private boolean converts(Statement statement, long srid) throws SQLException {
        try {
            return statement.execute(sql.conversion(srid));
        } catch (SQLException e) {
            if (statement.getConnection().isClosed()) {
                throw e;
            }
            return false;
        }
    }
}
