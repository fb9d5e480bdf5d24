package rhumb.connector.mysql.cdc.binlog;

import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/**
 * Groups a connection's events into transactions. Rows go to the listener as they come, so a transaction of any size
 * takes no memory, except that an XA transaction's wait for its commit.
 */
public final class TransactionReader implements AutoCloseable {
    private static final long MOST_HELD_BYTES = 8 << 20;
    private static final int MOST_TABLE_MAPS = 10_000;

    private final BinlogAccess access;
    private final String server;
    private final BinlogConnection connection;
    private final TransactionListener listener;
    private final GtidEvent.Parser gtids = new GtidEvent.Parser();
    private final Map<Long, TableMap> tables = new HashMap<>();
    private final Map<String, HeldRows> prepared = new HashMap<>();

    /** XA transactions prepared before this offset are not in {@link #prepared} yet. */
    private BinlogOffset searchedFrom;

    private BinlogOffset boundary;
    private boolean open;
    private boolean severalStatements;
    private boolean wanted;
    private boolean wantsRows;
    private boolean hasWantedRows;

    private String xid = "";
    private @Nullable HeldRows held;

    /** The connection must stand between two transactions. */
    public TransactionReader(
            BinlogAccess access, String server, BinlogConnection connection, TransactionListener listener) {
        this.access = access;
        this.server = server;
        this.connection = connection;
        this.listener = listener;
        boundary = connection.offset();
        searchedFrom = boundary;
        listener.passed(boundary, connection.fileCreated());
    }

    /** The end of the last whole transaction. */
    public BinlogOffset boundary() {
        return boundary;
    }

    public boolean isInTransaction() {
        return open;
    }

    /** Whether {@link #advance} is sure not to wait for the server. */
    public boolean hasBuffered() {
        return connection.hasBuffered();
    }

    /** Reads one event. Returns false at the end of the binlog, on a connection that does not wait there. */
    public boolean advance() throws SQLException, InterruptedException {
        try {
            BinlogEvent event = connection.next();
            if (event != null) {
                handle(event);
            }
            return event != null;
        } catch (DamagedEventException e) {
            throw e.at(connection.eventOffset());
        }
    }

    private void handle(BinlogEvent event) throws SQLException, InterruptedException {
        switch (event.kind()) {
            case GTID -> begin(event);
            case QUERY, LOAD_QUERY -> query(new QueryEvent(event));
            case TABLE_MAP -> map(event);
            case WRITE_ROWS, UPDATE_ROWS, PARTIAL_UPDATE_ROWS, DELETE_ROWS -> rows(event);
            case COMMIT -> end();
            case XA_PREPARE -> prepare(event);
            case HEARTBEAT -> listener.idle();
            case ROTATE -> {} // The next file's first event moves the boundary, once the file's age is known.
            case FORMAT_DESCRIPTION, OTHER -> {
                if (!open) {
                    end();
                }
            }
            case INCIDENT -> {
                if (!open || wanted) {
                    throw new JobException("cannot go on at " + connection.eventOffset()
                            + ": MySQL noted there that it failed to log some changes.\n"
                            + "  Run the job with --from-scratch to read the tables again.");
                }
                end();
            }
            case COMPRESSED, UNKNOWN ->
                throw new DamagedEventException("an event has the unknown type " + event.typeCode());
        }
    }

    private void begin(BinlogEvent event) {
        if (open) {
            throw new DamagedEventException("a transaction starts inside another");
        }
        open = true;
        wanted = listener.begins(gtids.parse(event), boundary);
        wantsRows = wanted && listener.readsRows();
    }

    private void query(QueryEvent query) throws SQLException, InterruptedException {
        switch (query.verb()) {
            case BEGIN -> severalStatements = true;
            case COMMIT -> end();
            case ROLLBACK -> {
                refuseIfRowsAreUndone();
                end();
            }
            case ROLLBACK_TO -> refuseIfRowsAreUndone();
            case XA_START -> {
                severalStatements = true;
                xid = query.operand();
                hold();
            }
            case SAVEPOINT, XA_END -> {}
            case XA_COMMIT -> {
                if (wantsRows) {
                    findPrepared(query.operand());
                }
                commit(prepared.remove(query.operand()));
            }
            case XA_ROLLBACK -> {
                prepared.remove(query.operand());
                end();
            }
            case OTHER -> {
                if (wanted) {
                    listener.writtenBy(connection.writer());
                    listener.statement(query.statement(access.characterSets()));
                }
                if (!severalStatements) {
                    end();
                }
            }
        }
    }

    /** MySQL drops undone rows before it logs a transaction, unless statements in it could not be undone. */
    private void refuseIfRowsAreUndone() {
        if (hasWantedRows) {
            throw new JobException("cannot follow the transaction at " + boundary
                    + ": MySQL logged its rows and then a rollback.\n"
                    + "  Run the job with --from-scratch to read the tables again.");
        }
    }

    private void map(BinlogEvent event) {
        TableMap known = tables.get(event.tableNumber());
        if (known == null || !known.isRepeatedBy(event)) {
            tables.put(event.tableNumber(), new TableMap(event));
        }
    }

    private void rows(BinlogEvent event) throws SQLException, InterruptedException {

        if (!wantsRows) {
            return;
        }
        TableMap table = tableOf(event);
        if (!listener.wants(table)) {
            return;
        }
        hasWantedRows = true;
        if (held == null) {
            listener.rows(table, event);
        } else {
            long taken = prepared.values().stream().mapToLong(HeldRows::bytes).sum();
            held.add(table, event, MOST_HELD_BYTES - taken);
        }
    }

    private TableMap tableOf(BinlogEvent event) {
        TableMap table = tables.get(event.tableNumber());
        if (table == null) {
            throw new DamagedEventException("rows come without a description of their table");
        }
        return table;
    }

    private HeldRows hold() {
        if (held == null) {
            held = new HeldRows(boundary);
            if (!wantsRows) {
                held.forget();
            }
        }
        return held;
    }

    private void prepare(BinlogEvent event) throws SQLException, InterruptedException {
        boolean onePhase = event.body().fixed(1) != 0;
        if (onePhase) {
            commit(held);
        } else {
            prepared.put(xid, hold());

            end();
        }
    }

    /** Searches backwards, file by file, for a transaction that was prepared before this reader started. */
    private void findPrepared(String id) throws SQLException, InterruptedException {
        while (!prepared.containsKey(id)) {
            BinlogOffset to = searchedFrom;
            searchedFrom = access.files().stream()
                    .map(BinlogOffset::startOf)
                    .filter(start -> start.isBefore(to))
                    .max(Comparator.naturalOrder())
                    .orElseThrow(() -> new JobException("cannot follow the XA transaction " + id + ", committed at "
                            + boundary + ": the binlog in which it was prepared is purged.\n"
                            + "  Run the job with --from-scratch to read the tables again."));
            try (TransactionReader earlier = new TransactionReader(
                    access, server, access.open(server, searchedFrom), new TransactionListener() {})) {
                while (earlier.boundary.isBefore(to) && earlier.advance()) {
                    // It notes prepared transactions as it goes.
                }
                earlier.prepared.forEach(prepared::putIfAbsent);
            }
        }
    }

    private void commit(@Nullable HeldRows rows) throws SQLException, InterruptedException {
        if (wantsRows && rows != null) {
            List<HeldRows.Entry> entries = rows.entries();
            if (entries == null) {
                readAgain(rows);
            } else {
                for (HeldRows.Entry entry : entries) {
                    listener.rows(entry.table(), entry.event());
                }
            }
        }
        end();
    }

    private void readAgain(HeldRows rows) throws SQLException, InterruptedException {
        try (BinlogConnection again = access.open(server, rows.start())) {
            while (true) {
                BinlogEvent event = again.next();
                if (event == null) {
                    throw new OutageException("MySQL ended the binlog inside a transaction.");
                } else if (event.kind() == EventKind.XA_PREPARE) {
                    return;
                } else if (event.kind() == EventKind.TABLE_MAP) {
                    map(event);
                } else if (event.kind().hasRows() && listener.wants(tableOf(event))) {
                    listener.rows(tableOf(event), event);
                }
            }
        }
    }

    private void end() {
        open = false;
        severalStatements = false;
        hasWantedRows = false;

        held = null;
        if (tables.size() > MOST_TABLE_MAPS) {
            tables.clear();
        }
        boundary = connection.offset();
        listener.passed(boundary, connection.fileCreated());
    }

    @Override
    public void close() {
        connection.close();
    }
}
