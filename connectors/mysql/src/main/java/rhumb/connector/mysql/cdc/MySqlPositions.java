package rhumb.connector.mysql.cdc;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.Set;
import rhumb.cdc.log.LogPositions;
import rhumb.cdc.state.LogOffset;
import rhumb.cdc.state.LogPosition;
import rhumb.connector.mysql.cdc.binlog.BinlogAccess;
import rhumb.connector.mysql.cdc.binlog.BinlogPosition;
import rhumb.connector.mysql.cdc.binlog.BinlogQueries;
import rhumb.connector.mysql.cdc.binlog.GtidSet;
import rhumb.connector.mysql.cdc.binlog.Positions;
import rhumb.connector.mysql.cdc.plan.BinlogBounds;
import rhumb.connector.mysql.cdc.plan.MySqlPlan;

/** Where in the binlog a run starts. */
final class MySqlPositions extends BinlogAccess implements LogPositions {
    private final BinlogBounds bounds;

    MySqlPositions(MySqlPlan mysql) {
        super(mysql.connection());
        bounds = mysql.bounds();
    }

    @Override
    public LogPosition first() throws SQLException, InterruptedException {
        Positions positions = new Positions(queries(), this);
        return switch (bounds.startup()) {
            case INITIAL, LATEST, SNAPSHOT_ONLY -> positions.latest();
            case EARLIEST -> positions.earliest();
            case TIMESTAMP -> positions.atTime(bounds.startMillis());
            case SPECIFIC ->
                bounds.startGtids() == null
                        ? positions.specific(requireNonNull(bounds.startOffset()))
                        : positions.after(GtidSet.parse(bounds.startGtids()));
        };
    }

    @Override
    public LogPosition resume(LogPosition saved, Set<String> partlySent) throws SQLException, InterruptedException {
        BinlogPosition now = new Positions(queries(), this).resume((BinlogPosition) saved);
        if (!now.server().equals(saved.server())) {
            queries().requireExecuted(GtidSet.parse(String.join(",", partlySent)));
        }
        return now;
    }

    @Override
    public LogOffset end() throws SQLException {
        return queries().end();
    }

    private BinlogQueries queries() throws SQLException {
        return new BinlogQueries(current());
    }
}
