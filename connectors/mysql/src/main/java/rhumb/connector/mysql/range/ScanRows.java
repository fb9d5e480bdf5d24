package rhumb.connector.mysql.range;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.connection.Connections;
import rhumb.cdc.range.KeyLookup;
import rhumb.cdc.range.Zone;
import rhumb.cdc.state.KeyRange;
import rhumb.cdc.value.Unreadable;
import rhumb.connector.mysql.connection.ConnectionSettings;
import rhumb.connector.mysql.connection.ResultPackets;
import rhumb.connector.mysql.connection.Sockets;
import rhumb.connector.mysql.value.ResultRowDecoder;
import rhumb.spi.source.RowReceiver;
import rhumb.spi.source.SourceRows;

/** A scan's present rows, through the converters of the job. */
public final class ScanRows implements SourceRows {
    /** A SELECT makes DDL wait, and the table's writers behind that, so each is kept short. */
    private static final int ROWS_PER_SELECT = 50_000;

    private final ConnectionSettings settings;
    private final Connections connections;
    private final TableScan scan;
    private final Zone zone;
    private final ResultRowDecoder decoder;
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
        decoder = new ResultRowDecoder(scan.definition(), scan.table());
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
        SplitKey key = scan.key();
        if (!key.isUnique()) {
            select(scan.select(decoder.selectList(), List.of()) + " LIMIT " + limit, limit, receiver);
            return;
        }
        List<String> expressions = Stream.concat(decoder.selectList().stream(), key.selectList().stream())
                .toList();
        KeyRange rest = KeyRange.ALL;
        for (long left = limit; left > 0; left -= step) {
            String sql =
                    scan.select(expressions, key.conditions(rest)) + key.orderBy() + " LIMIT " + Math.min(left, step);
            List<String> last = select(sql, step, receiver);
            if (last.isEmpty()) {
                return;
            }
            rest = new KeyRange(key.literalsOfTexts(last), List.of());
            pause.run();
        }
    }

    @Override
    public void readKeys(List<String> columns, List<List<Object>> keys, RowReceiver receiver) {
        KeyConditions conditions = new KeyConditions(scan, columns, zone);
        if (!conditions.narrow()) {
            read(ALL, receiver);
            return;
        }
        KeyLookup.read(
                conditions.terms(keys),
                (terms, wanted) ->
                        select(scan.select(decoder.selectList(), List.of(conditions.anyOf(terms))), ALL, wanted),
                conditions::literalsOf,
                receiver);
    }

    @Override
    public void close() {
        if (connection != null) {
            Sockets.abort(connection);
            connection = null;
        }
    }

    /** Gives the texts of the key that follow row number {@code last}, or none if there is no such row. */
    private List<String> select(String sql, long last, RowReceiver receiver) {
        List<String> keyTexts = new ArrayList<>();
        boolean finished = false;
        try (ResultPackets packets = ResultPackets.select(connection(), sql)) {
            long count = 0;
            for (byte[] packet = packets.next(); packet != null; packet = packets.next()) {
                Unreadable.give(scan.table(), decoder.read(packet, packets.start()), receiver);
                if (++count == last && scan.key().isUnique()) {
                    for (int i = 0; i < scan.key().parts().size(); i++) {
                        keyTexts.add(decoder.readExtra(packet));
                    }
                }
            }
            finished = true;
        } catch (SQLException e) {
            throw settings.failure("read " + scan.table().id(), e);
        } finally {
            if (!finished) {
                close();
            }
        }
        return keyTexts;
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
}
