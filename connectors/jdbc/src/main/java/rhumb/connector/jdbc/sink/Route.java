package rhumb.connector.jdbc.sink;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import rhumb.cdc.sink.TableAccess;
import rhumb.cdc.sink.TargetSession;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;

/** How the rows of one schema reach their table, as long as its definition stays. */
final class Route {
    /** A replay or a second reading brings many batches of known keys, and each try at inserting one is wasted. */
    private static final int UPSERTS_AFTER_A_CONFLICT = 20;

    private final PlannedTable planned;
    private final TargetSession session;
    private final RowLayout layout;
    private final TableAccess access;
    private final boolean enforcesForeignKeys;
    private final KeyText keyTexts;
    private int upsertsDue;

    Route(SinkPlan plan, PlannedTable planned, TargetSession session, RowLayout layout) {
        this.planned = planned;
        this.session = session;
        this.layout = layout;
        access = layout.access(session);
        keyTexts = new KeyText(layout);
        enforcesForeignKeys = plan.enforcesForeignKeys(layout.table());
    }

    PlannedTable planned() {
        return planned;
    }

    RowLayout layout() {
        return layout;
    }

    TableAccess access() {
        return access;
    }

    /** On the task's thread. Throws a {@link RefusedValueException} for a key that the table could not hold. */
    byte[] keyText(Row row) {
        var unused = layout.encoded(row, 0, layout.keySize());
        return keyTexts.of(i -> layout.held(row, i));
    }

    /** Whether a delete and an insert would do more than a change of key: empty other columns, or cascade. */
    boolean movesInPlace() {
        return isReferredTo() || layout.table().columns().size() > layout.size();
    }

    /** Whether deleting a row may reach the tables of others. */
    boolean isReferredTo() {
        return enforcesForeignKeys && !layout.table().children().isEmpty();
    }

    /** Runs the action in a transaction, unless the table's definition has changed. */
    boolean attempt(Transactions.Action action) throws SQLException {
        return Transactions.attempt(session, () -> {
            if (!session.hold(planned.id()).equals(layout.table().definition())) {
                return false;
            }
            session.enforceForeignKeys(enforcesForeignKeys);
            action.run();
            return true;
        });
    }

    /** Applies all of these changes or none, and says false if the table's definition has changed. */
    boolean apply(Batch batch, int from, int to) throws SQLException {
        upsertsDue = Math.max(0, upsertsDue - 1);
        if (layout.keySize() == 0 || (batch.isAllNew() && upsertsDue == 0)) {
            try {
                return attempt(() -> access.insert(
                        IntStream.range(from, to).mapToObj(batch::values).toList()));
            } catch (SQLException e) {
                if (layout.keySize() == 0
                        || session.rejection(e)
                                .filter(TargetSession.Rejection::conflict)
                                .isEmpty()) {
                    throw e;
                }
                upsertsDue = UPSERTS_AFTER_A_CONFLICT;
            }
        }
        return attempt(() -> applyLatest(batch, from, to));
    }

    /** Only the last change of a key counts, so one delete and one upsert do for all. */
    private void applyLatest(Batch batch, int from, int to) throws SQLException {
        Map<ByteBuffer, Integer> latest = new LinkedHashMap<>();
        for (int row = from; row < to; row++) {
            latest.put(batch.key(row), row);
        }
        List<ByteBuffer> deletes = new ArrayList<>();
        List<ByteBuffer> upserts = new ArrayList<>();
        latest.forEach((key, row) -> {
            if (batch.rows().get(row).kind() == RowKind.DELETE) {
                deletes.add(key);
            } else {
                upserts.add(batch.values(row));
            }
        });
        if (!deletes.isEmpty()) {
            access.delete(deletes);
        }
        if (!upserts.isEmpty()) {
            access.upsert(upserts);
        }
    }
}
