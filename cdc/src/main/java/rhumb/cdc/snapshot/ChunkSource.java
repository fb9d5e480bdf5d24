package rhumb.cdc.snapshot;

import java.sql.SQLException;
import java.util.Optional;
import rhumb.cdc.fetch.RowBatch;
import rhumb.cdc.fetch.Session;
import rhumb.cdc.state.KeyRange;
import rhumb.cdc.state.LogOffset;
import rhumb.cdc.state.SnapshotTable;
import rhumb.cdc.value.Unreadable;

/** A database's SQL for chunks. It connects when it is first asked. */
public interface ChunkSource extends Session {
    /** The first chunk of the rest of a table, of about so many rows; none if DDL has changed the table. */
    Optional<KeyRange> cut(SnapshotTable table, KeyRange rest, int rows) throws SQLException;

    /** Comes first for each chunk. It throws where the server that answers lacks what the snapshot has to hold. */
    void prepare(SnapshotTable table) throws SQLException;

    /** The end of the log, returned once a new view would hold every transaction before it. */
    LogOffset lowWatermark() throws SQLException, InterruptedException;

    /** Makes a view of the table, which keeps DDL out until it ends. False if DDL has changed the table already. */
    boolean beginView(SnapshotTable table) throws SQLException;

    /** The end of the log. The view holds no transaction after it. */
    LogOffset highWatermark() throws SQLException;

    /** Shows the backfill what the transactions from {@code low} to {@code high} did to the table. */
    void backfill(SnapshotTable table, LogOffset low, LogOffset high, Backfill backfill)
            throws SQLException, InterruptedException;

    /** Streams the view's rows in key order. A value that cannot travel comes as an {@link Unreadable}. */
    void read(SnapshotTable table, KeyRange range, RowBatch.Receiver receiver)
            throws SQLException, InterruptedException;

    void endView() throws SQLException;
}
