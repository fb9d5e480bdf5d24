package rhumb.connector.mysql.cdc;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.fetch.RowBatch;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.snapshot.Backfill;
import rhumb.cdc.snapshot.ChunkSource;
import rhumb.cdc.state.KeyRange;
import rhumb.cdc.state.LogOffset;
import rhumb.cdc.state.SnapshotTable;
import rhumb.connector.mysql.cdc.binlog.BinlogAccess;
import rhumb.connector.mysql.cdc.binlog.BinlogOffset;
import rhumb.connector.mysql.cdc.binlog.BinlogQueries;
import rhumb.connector.mysql.cdc.binlog.GtidSet;
import rhumb.connector.mysql.cdc.binlog.Visibility;
import rhumb.connector.mysql.cdc.plan.MySqlPlan;
import rhumb.connector.mysql.connection.Identifiers;
import rhumb.connector.mysql.range.RangeReader;
import rhumb.connector.mysql.range.RangeSplitter;
import rhumb.connector.mysql.range.TableScan;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.ServerTraits;
import rhumb.connector.mysql.schema.TableDefinition;
import rhumb.spi.error.JobException;

/** Reads each chunk in a transaction whose hold on the table's definition keeps DDL out. */
final class MySqlChunks extends BinlogAccess implements ChunkSource {
    /** The connection of the present chunk. */
    private record Server(Connection connection, BinlogQueries queries, Visibility visibility, String uuid) {}

    private final CdcPlan plan;
    private final ServerTraits traits;
    private @Nullable Server server;

    MySqlChunks(CdcPlan plan, MySqlPlan mysql) {
        super(mysql.connection());
        this.plan = plan;
        traits = mysql.traits();
    }

    @Override
    public Optional<KeyRange> cut(SnapshotTable table, KeyRange rest, int rows) throws SQLException {
        try {
            return Optional.of(RangeSplitter.next(current(), scanOf(table), rest.after(), rows));
        } catch (SQLException e) {
            if (TableDefinition.isSignOfDdl(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public void prepare(SnapshotTable table) throws SQLException {
        Connection connection = current();
        if (server == null || server.connection != connection) {
            BinlogQueries queries = new BinlogQueries(connection);
            server = new Server(connection, queries, new Visibility(queries), queries.serverUuid());
        }
        if (table.server() == null || server.uuid.equals(table.server())) {
            return;
        }
        String gtids = table.transactions();
        if (table.exact() || gtids == null) {
            throw new JobException("cannot go on with the snapshot of " + table.id() + ": it began on the MySQL server "
                    + table.server() + ", and " + server.uuid + " answers now.\n"
                    + "  Use the first server, or run the job with --from-scratch.");
        }
        server.queries.requireExecuted(GtidSet.parse(gtids));
    }

    @Override
    public LogOffset lowWatermark() throws SQLException, InterruptedException {
        return server().visibility.awaitEnd();
    }

    /** The first read takes hold of the definition, and only then makes the view that the transaction keeps. */
    @Override
    public boolean beginView(SnapshotTable table) throws SQLException {
        Connection connection = server().connection;
        execute(connection, "START TRANSACTION READ ONLY");
        try {
            execute(connection, "SELECT 1 FROM " + Identifiers.quote(table.id()) + " LIMIT 1");
        } catch (SQLException e) {
            if (TableDefinition.isSignOfDdl(e)) {
                return false;
            }
            throw e;
        }
        return TableDefinition.digest(connection, table.id()).equals(table.definition());
    }

    @Override
    public LogOffset highWatermark() throws SQLException {
        return server().queries.end();
    }

    @Override
    public void backfill(SnapshotTable table, LogOffset low, LogOffset high, Backfill backfill)
            throws SQLException, InterruptedException {
        scan(
                server().uuid,
                (BinlogOffset) low,
                (BinlogOffset) high,
                new ChangedKeys(scanOf(table), traits, characterSets(), backfill));
    }

    @Override
    public void read(SnapshotTable table, KeyRange range, RowBatch.Receiver receiver)
            throws SQLException, InterruptedException {
        new RangeReader(scanOf(table), plan.fetchRows()).read(server().connection, range, receiver);
    }

    @Override
    public void endView() throws SQLException {
        execute(server().connection, "ROLLBACK");
    }

    private Server server() {
        return requireNonNull(server);
    }

    private TableScan scanOf(SnapshotTable table) {
        return TableScan.of(
                (MySqlTable) table.schema(), plan.planned(table.id()).mapper());
    }
}
