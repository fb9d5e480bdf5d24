package rhumb.connector.jdbc.sink;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.sink.TargetColumn;
import rhumb.cdc.sink.TargetSession;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.error.RowException;
import rhumb.spi.tables.PlannedWrite;

/** Gets a batch into its table whatever the server says to it: halves it, in order, until each refused row stands alone. */
final class Recovery {
    private static final int MOST_DEADLOCKS = 5;

    private final TargetSession session;
    private final Ownership ownership;
    private final UnaryOperator<Route> renewal;
    private final BiConsumer<Row, JobException> refused;

    /** @param renewal gives the route anew, once its table has been altered */
    Recovery(
            TargetSession session,
            Ownership ownership,
            UnaryOperator<Route> renewal,
            BiConsumer<Row, JobException> refused) {
        this.session = session;
        this.ownership = ownership;
        this.renewal = renewal;
        this.refused = refused;
    }

    /** Of the rows that are not refused at sight. */
    Batch batchOf(Route route, List<Row> rows) {
        Batch batch = new Batch(route);
        for (Row row : rows) {
            try {
                batch.add(row);
            } catch (RefusedValueException e) {
                // A key that does not fit was never written.
                if (row.kind() != RowKind.DELETE) {
                    refused.accept(
                            row, PlannedWrite.refusal(row, route.planned().target(), e));
                }
            }
        }
        return batch;
    }

    /** Tries the batch as a whole, on any one thread. If it says false, nothing was written and {@link #settle} is due. */
    boolean applies(Batch batch) {
        try {
            return batch.route().apply(batch, 0, batch.size());
        } catch (SQLException e) {
            if (!isDeadlock(e)) {
                rejection(batch.route(), e);
            }
            return false;
        }
    }

    private static boolean isDeadlock(SQLException failure) {
        return String.valueOf(failure.getSQLState()).startsWith("40");
    }

    void settle(Batch batch) {
        if (batch.size() > 0) {
            settle(batch, 0, batch.size(), 0);
        }
    }

    private void settle(Batch batch, int from, int to, int deadlocks) {
        Route route = batch.route();
        try {
            if (!route.apply(batch, from, to)) {
                settle(batchOf(renewal.apply(route), batch.rows().subList(from, to)));
            }
        } catch (SQLException e) {
            if (isDeadlock(e) && deadlocks < MOST_DEADLOCKS) {
                settle(batch, from, to, deadlocks + 1);
                return;
            }
            TargetSession.Rejection rejection = rejection(route, e);
            if (to - from > 1) {
                settle(batch, from, (from + to) / 2, 0);
                settle(batch, (from + to) / 2, to, 0);
            } else if (!rejection.conflict() || !displaces(batch, from)) {
                refuse(route, batch.rows().get(from), rejection);
            }
        }
    }

    /** Gives a row its new key with an UPDATE. The delete and the upsert that follow make up for one that fails. */
    void move(Route route, Row update) {
        RowLayout layout = route.layout();
        try {
            if (!route.attempt(
                    () -> route.access().move(keyParts(layout, update.before()), keyParts(layout, update)))) {
                move(renewal.apply(route), update);
            }
        } catch (RefusedValueException e) {
            // The upsert is refused for the same reason.
        } catch (SQLException e) {
            TargetSession.Rejection rejection = rejection(route, e);
            if (!rejection.conflict() && route.isReferredTo()) {
                throw new JobException(
                        "cannot change the key of " + update.before().describe() + " in "
                                + route.planned().target() + "\n  " + rejection.reason()
                                + "\n  Mend that in the target, and run the same command again.");
            }
        }
    }

    private static List<ByteBuffer> keyParts(RowLayout layout, Row row) {
        return IntStream.range(0, layout.keySize())
                .mapToObj(i -> layout.encoded(row, i, i + 1))
                .toList();
    }

    /**
     * Where the source keeps a value unique too, a row that holds it in the table is of another moment, as after a crash or
     * between two chunks. The change that brings it up to date is still to come, so it can go.
     */
    private boolean displaces(Batch batch, int position) {
        Route route = batch.route();
        RowLayout layout = route.layout();
        Row row = batch.rows().get(position);
        // A source that reads once sends no such change. A repair, whose rows count as read again, finds the row
        // missing.
        boolean comesBack = route.planned().changelog() || row.isReread();
        if (!comesBack
                || layout.keySize() == 0
                || route.isReferredTo()
                || doubt(route).isPresent()
                || !columnsOfOthers(route, row).isEmpty()) {
            return false;
        }
        try {
            return route.attempt(() -> {
                List<ByteBuffer> holders = new ArrayList<>();
                for (List<String> unique : layout.table().uniqueKeys()) {
                    if (layout.names().containsAll(unique)
                            && layout.input()
                                    .isUniqueBy(unique.stream()
                                            .map(layout::sourceOf)
                                            .toList())) {
                        findHolder(layout, unique, row, key -> {
                            if (isOwn(route, key)) {
                                holders.add(layout.encodedKey(key));
                            }
                        });
                    }
                }
                holders.removeIf(batch.key(position)::equals);
                if (!holders.isEmpty()) {
                    route.access().delete(holders);
                }
                route.access().upsert(List.of(batch.values(position)));
            });
        } catch (SQLException e) {
            rejection(route, e);
            return false;
        }
    }

    private void findHolder(RowLayout layout, List<String> unique, Row row, Consumer<@Nullable Object[]> keys)
            throws SQLException {
        if (unique.stream().anyMatch(name -> layout.held(row, layout.names().indexOf(name)) == null)) {
            return;
        }
        RowLayout finding = layout.by(unique);
        int[] key = layout.names().stream()
                .limit(layout.keySize())
                .mapToInt(finding.names()::indexOf)
                .toArray();
        finding.access(session)
                .find(
                        List.of(finding.encoded(row, 0, unique.size())),
                        held -> keys.accept(
                                Arrays.stream(key).mapToObj(i -> held[i]).toArray()));
    }

    private boolean isOwn(Route route, @Nullable Object[] key) {
        RowLayout layout = route.layout();
        return ownership
                .writtenKeysOf(route.planned())
                .map(written -> written.names(new KeyText(layout).of(i -> layout.comparable(key[i], i))))
                .orElse(true);
    }

    /** Those whose values would not come back with a displaced row. After a crash, the input may be yet to gain a column. */
    private List<String> columnsOfOthers(Route route, Row row) {
        RowLayout layout = route.layout();
        List<SchemaHistory.Step> later = new SchemaHistory(ownership.folder(), route.planned())
                .after(row.table(), row.schemaVersion(), layout.table());
        return layout.table().columns().stream()
                .filter(column -> column.filling() != TargetColumn.Filling.ALWAYS)
                .map(TargetColumn::name)
                .filter(name -> !layout.names().contains(name)
                        && route.planned().input().column(name).isEmpty()
                        && later.stream().noneMatch(step -> step.leavesColumn(name)))
                .toList();
    }

    private Optional<String> doubt(Route route) {
        return ownership.doubtBeforeDeleting(route.planned(), route.layout().table());
    }

    private void refuse(Route route, Row row, TargetSession.Rejection rejection) {
        String remedy = "Mend the row or the table.";
        if (rejection.conflict() && route.layout().keySize() > 0) {
            remedy = doubt(route)
                    .map(clause ->
                            "The other row may not be this job's: " + clause + ". Mend or remove one of the two.")
                    .orElse("Mend one of the two rows, or give the table keys and collations that tell them apart.");
            List<String> others = columnsOfOthers(route, row);
            if (!others.isEmpty()) {
                remedy += " If the other row is only out of date, drop that unique key while the job runs:"
                        + " deleting the row would lose its " + others + ".";
            }
        }
        refused.accept(
                row,
                new RowException("cannot " + (row.kind() == RowKind.DELETE ? "delete " : "write ") + row.describe()
                        + (row.kind() == RowKind.DELETE ? " from " : " to ")
                        + route.planned().target() + "\n  " + rejection.reason()
                        + "\n  " + remedy));
    }

    /** Throws where no row is at fault. */
    private TargetSession.Rejection rejection(Route route, SQLException failure) {
        return session.rejection(failure)
                .orElseThrow(() -> session.failure("write to " + route.planned().id(), failure));
    }
}
