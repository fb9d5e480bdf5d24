package rhumb.connector.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rhumb.cdc.state.KeyRange;
import rhumb.connector.mysql.connection.ConnectionOptions;
import rhumb.connector.mysql.connection.ConnectionSettings;
import rhumb.connector.mysql.range.RangeReader;
import rhumb.connector.mysql.range.TableScan;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.core.table.TableId;
import rhumb.spi.error.Location;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;
import rhumb.testing.MySqlClient;

/** The connector's pieces, set up for a test's server. */
public final class Fixtures {
    private Fixtures() {}

    /** Options as a job file would give them, from names and values in turn. */
    public static ConnectionSettings settings(String... namesAndValues) {
        Location line = new Location("job.conf", 1);
        Map<String, Setting.Entry> entries = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            entries.put(
                    namesAndValues[i],
                    new Setting.Entry(namesAndValues[i], Setting.Scalar.of(namesAndValues[i + 1], line)));
        }
        return ConnectionSettings.from(
                Options.of("Jdbc", new Setting.Block(List.copyOf(entries.values()), line), ConnectionOptions.ALL));
    }

    public static ConnectionSettings settings(MySqlClient mysql, String... more) {
        return settings(Stream.concat(
                        Stream.of("url", mysql.url(), "username", mysql.user(), "password", mysql.password()),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    public static MySqlTable table(MySqlClient mysql, String name) {
        try (MySqlCatalog catalog = new MySqlCatalog(settings(mysql))) {
            return catalog.table(TableId.of(mysql.databaseName(), name));
        }
    }

    public static List<Object[]> read(Connection connection, TableScan scan, KeyRange range)
            throws SQLException, InterruptedException {
        List<Object[]> rows = new ArrayList<>();
        new RangeReader(scan, 100).read(connection, range, batch -> rows.addAll(batch.rows()));
        return rows;
    }
}
