package rhumb.connector.postgres.range;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.connection.Connections;
import rhumb.cdc.range.KeyLookup;
import rhumb.cdc.range.Zone;
import rhumb.cdc.state.KeyRange;
import rhumb.cdc.value.Unreadable;
import rhumb.connector.postgres.connection.ConnectionSettings;
import rhumb.connector.postgres.connection.CopyLines;
import rhumb.connector.postgres.connection.Sockets;
import rhumb.connector.postgres.value.CopyRowDecoder;
import rhumb.spi.source.RowReceiver;
import rhumb.spi.source.SourceRows;

/** A scan's present rows, through the converters of the job. */
public final class ScanRows implements SourceRows {
    /** A statement makes DDL wait, and keeps dead rows from VACUUM, so each is kept short. */
    private static final int ROWS_PER_SELECT = 50_000;

    private final ConnectionSettings settings;
    private final Connections connections;
    private final TableScan scan;
    private final Zone zone;
    private final CopyRowDecoder decoder;
    private @Nullable Connection connection;

    public ScanRows(ConnectionSettings settings, TableScan scan, Zone zone) {
        this(settings, new Connections(settings), scan, zone);
    }

    /** Scans of one thread and one zone may share their connection. */
    public ScanRows(ConnectionSettings settings, Connections connections, TableScan scan, Zone zone) {
        this.settings = settings;
        this.connections = connections;
        this.scan = scan;
        this.zone = zone;
        decoder = new CopyRowDecoder(scan.definition().columns());
    }

    @Override
    public void read(long limit, RowReceiver receiver) {
        read(limit, ROWS_PER_SELECT, () -> {}, receiver);
    }

    @Override
    public void readInSteps(int rows, Runnable pause, RowReceiver receiver) {
        read(ALL, rows, pause, receiver);
    }

    private void read(long limit, int step, Runnable pause, RowReceiver receiver) {
        try {
            KeyRange range = KeyRange.ALL;
            long left = limit;
            do {
                if (scan.key().isUnique() && limit > step) {
                    range = RangeSplitter.next(connection(), scan, range.upTo(), step);
                }
                left -= select(scan.selectRows(range) + (limit == ALL ? "" : " LIMIT " + left), receiver);
                pause.run();
            } while (left > 0 && !range.isLast());
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public void readKeys(List<String> columns, List<List<Object>> keys, RowReceiver receiver) {
        KeyConditions conditions = new KeyConditions(scan, columns);
        if (!conditions.narrow()) {
            read(ALL, receiver);
            return;
        }
        KeyLookup.read(
                keys.stream().map(conditions::term),
                (terms, wanted) -> {
                    try {
                        List<String> storable = conditions.storable(connection(), terms);
                        if (!storable.isEmpty()) {
                            select(scan.selectRows(List.of(conditions.anyOf(storable))), wanted);
                        }
                    } catch (SQLException e) {
                        throw failure(e);
                    }
                },
                conditions::literalsOf,
                receiver);
    }

    @Override
    public void close() {
        if (connection != null) {
            Sockets.abort(connection);
        }
    }

    /** Returns the number of rows. */
    private long select(String sql, RowReceiver receiver) throws SQLException {
        long count = 0;
        try (CopyLines lines = CopyLines.select(connection(), sql)) {
            for (byte[] line = lines.next(); line != null; line = lines.next(), count++) {
                Unreadable.give(scan.table(), decoder.read(line), receiver);
            }
        }
        return count;
    }

    private Connection connection() throws SQLException {
        Connection current = connections.current();
        if (!current.equals(connection)) {
            connection = current;
            if (zone == Zone.USERS) {
                settings.enterUserZone(current);
            }
        }
        return current;
    }

    private RuntimeException failure(SQLException cause) {
        close();
        return settings.failure("read " + scan.table().id(), cause);
    }
}
