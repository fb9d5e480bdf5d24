package rhumb.connector.mysql.jdbc;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.document.tree.Document;
import rhumb.connector.mysql.connection.ConnectionSettings;
import rhumb.connector.mysql.range.TableScan;
import rhumb.connector.mysql.schema.TableMapping;
import rhumb.core.table.CatalogTable;

/**
 * One table or query of a job.
 *
 * @param hasUserSql whether the user wrote any of its SQL, which then runs in the zone that they expect
 * @param ranges how many ranges to cut, or 0 to cut them by {@code rowsPerRange}
 * @param estimatedRows 0 when not known
 * @param document what is sent for each key that the scan finds, if it is not the scan's own row
 */
record PlannedScan(
        TableScan scan,
        boolean hasUserSql,
        int ranges,
        int rowsPerRange,
        long estimatedRows,
        @Nullable Document document)
        implements Serializable {
    /** Sets the session's zone for this scan. Only in UTC is a TIMESTAMP key's literal never ambiguous. */
    void enterZone(Connection connection, ConnectionSettings settings) throws SQLException {
        if (hasUserSql) {
            settings.enterUserZone(connection);
        } else {
            settings.enterUtc(connection);
        }
    }

    static PlannedScan named(String table, List<PlannedScan> scans) {
        return scans.stream()
                .filter(planned -> planned.name().equals(table))
                .findFirst()
                .orElseThrow();
    }

    /** For sinks that find no row by its key, so that two keys may read alike. */
    TableScan scanWithoutKeys() {
        CatalogTable table = scan.table();
        return new TableScan(
                scan.definition(),
                new CatalogTable(TableMapping.CATALOG, table.id(), table.columns(), List.of(), null),
                scan.from(),
                scan.filters(),
                scan.key());
    }

    String name() {
        return output().id().toString();
    }

    CatalogTable output() {
        return document == null ? scan.table() : document.table();
    }
}
