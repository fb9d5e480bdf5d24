package rhumb.cdc.log;

import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.fetch.Session;
import rhumb.cdc.state.CapturedTables;
import rhumb.cdc.state.LogOffset;
import rhumb.cdc.state.LogPosition;
import rhumb.cdc.state.LogState;
import rhumb.cdc.state.Schemas;
import rhumb.cdc.state.TableSchema;
import rhumb.cdc.state.TableState;
import rhumb.core.table.TableId;

/**
 * A database's log, and its catalog at each position of it, from one pause of the source to the next. It connects when it
 * is first asked. The default methods are for a database that must keep rows, because its log leaves changes out.
 */
public interface ChangeLog extends Session {
    /**
     * The tables whose snapshot can begin at a position.
     *
     * @param schemas with those that were found meanwhile
     * @param retryAt where to ask again if there are none, because DDL that the log has yet to show is in the way
     */
    record ReadableTables(
            Schemas schemas,
            Map<TableId, TableState.Reading> readings,
            @Nullable LogOffset retryAt) {
        CapturedTables begunIn(CapturedTables captured) {
            return readings.isEmpty()
                    ? captured.with(schemas)
                    : captured.with(schemas).inNextRound(readings);
        }
    }

    LogPositions positions();

    /** The position is null in a job that reads no log. */
    Schemas schemasAt(@Nullable LogPosition position) throws SQLException, InterruptedException;

    /** Those of the state's {@link CapturedTables#tablesToRead} that still have the schema of its position. */
    ReadableTables readable(LogState state) throws SQLException, InterruptedException;

    /** Whether a table to read is known not to be {@link #readable} yet. It asks no server. */
    default boolean holdsBack(TableId table) {
        return false;
    }

    KeyOrder keyOrderOf(TableSchema schema);

    /** It reads on from the follower's position, and reports nothing before its first advance. */
    LogReader open(LogFollower follower);

    /** A completed checkpoint holds the position, so no run will ask for anything before it. Called on the task's thread. */
    default void checkpointed(LogPosition position) {}

    /** The state of a first start, before any row is sent. */
    default LogState started(LogState state) throws SQLException, InterruptedException {
        return state;
    }

    /** The tables that the log goes on with after a pause or a restart. */
    default CapturedTables resumed(CapturedTables captured, Resyncs resyncs) throws SQLException, InterruptedException {
        return captured;
    }

    /** Makes the kept rows fit tables whose schemas or links have changed. */
    default CapturedTables relinked(CapturedTables captured) {
        return captured;
    }

    /** Sends each table whose kept rows are due as its snapshot. */
    default void sendKeptRows(EventBatcher batcher) throws InterruptedException {}
}
