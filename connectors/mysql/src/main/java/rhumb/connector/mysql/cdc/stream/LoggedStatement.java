package rhumb.connector.mysql.cdc.stream;

import java.util.Comparator;
import java.util.Set;
import java.util.stream.Stream;
import rhumb.cdc.log.LogFollower;
import rhumb.cdc.state.CapturedTables;
import rhumb.cdc.state.TableState;
import rhumb.connector.mysql.cdc.links.LinkGraph;
import rhumb.connector.mysql.ddl.StatementWrites;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;

/** A change that a session logged as a statement, without its rows. It holds the user's data, so it is never shown. */
record LoggedStatement(BinlogContext context, StatementWrites writes, LogFollower follower) {
    private static final String CAUSE = "a session logged a change as a statement, without its rows";

    void markWhatItChanged(LinkGraph graph) {
        CapturedTables captured = follower.captured();
        Set<TableId> changed = graph.keys()
                .descendantsOf(Stream.concat(context.plan().followed().stream(), graph.keys().parents().stream())
                        .filter(writes::mayWrite)
                        .map(captured::fold)
                        .toList());
        if (!context.plan().resyncMendsAll() && !context.mysql().ignoresStatements()) {
            captured.tables().values().stream()
                    .filter(table -> table.followed() && changed.contains(captured.fold(table.id())))
                    .map(TableState::id)
                    .min(Comparator.comparing(id -> !writes.surelyWrites(id)))
                    .ifPresent(this::stop);
        }
        changed.forEach(id -> follower.stale().mark(id, CAUSE));
    }

    private void stop(TableId id) {
        throw new JobException(
                "cannot follow " + id + " past " + follower.boundary()
                        + ": a change there is logged as a statement, without its rows"
                        + (writes.surelyWrites(id)
                                ? ""
                                : ", and may have reached the table through a trigger, view, function or foreign key")
                        + ".\n  Have every session log rows: SET PERSIST binlog_format = 'ROW'; and no SET binlog_format in a session.\n"
                        + "  Then set on_logged_statement = ignore to go on without that change, or run the job with --from-scratch.");
    }
}
