package rhumb.connector.jdbc.sink;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import rhumb.cdc.connection.Queries;
import rhumb.cdc.sink.TargetSession;
import rhumb.cdc.sink.TargetTable;
import rhumb.cdc.value.Unreadable;
import rhumb.core.event.Resync;
import rhumb.core.table.CatalogTable;
import rhumb.spi.error.OutageException;
import rhumb.spi.resync.StaleKeys;
import rhumb.spi.resync.UnownedRows;

/** Removes the rows of a table that its input no longer has, unless they may be somebody else's. */
final class Sweep {
    private static final int KEYS_AT_ONCE = 10_000;

    private final SinkPlan plan;
    private final PlannedTable planned;
    private final TargetSession session;
    private final SentKeys sent;
    private final Ownership ownership;
    private final TargetTable table;
    private final Optional<String> doubt;

    Sweep(SinkPlan plan, PlannedTable planned, TargetSession session, SentKeys sent) {
        this.plan = plan;
        this.planned = planned;
        this.session = session;
        this.sent = sent;
        ownership = plan.ownership();
        table = ownership.open(session, planned);
        doubt = ownership.doubtBeforeDeleting(planned, table);
    }

    void truncate() {
        if (doubt.isEmpty()) {
            JdbcTarget.clear(plan, session, table);
        } else if (ownership.unowned() == UnownedRows.FAIL) {
            refuse(Long.parseLong(Transactions.get(
                    session,
                    "read " + table.id(),
                    () -> Queries.value(session.connection(), "SELECT COUNT(*) FROM " + session.quote(table.id())))));
        }
    }

    /** An empty table has no old rows, and a first start leaves those that it found. Neither needs its keys noted. */
    void begin(Resync resync) {
        boolean allOthers =
                doubt.isPresent() && resync.kind() == Resync.Kind.FIRST && ownership.startedWithoutRowsIn(planned);
        if (allOthers || !JdbcTarget.holdsRows(session, table.id())) {
            sent.end(resync.table().id());
        } else {
            sent.begin(resync.table().id(), resync.id());
        }
    }

    void end(Resync resync) {
        if (!sent.isUnderWay(resync.table().id(), resync.id())) {
            return;
        }
        CatalogTable input = planned.keyed(resync.table());
        // With another key, the table is ahead of this resync, and a later one follows.
        if (TableCheck.hasKeyOf(input, table) && (doubt.isEmpty() || ownership.unowned() == UnownedRows.FAIL)) {
            try (StaleKeys keys = new StaleKeys(ownership.folder().scratch().resolve("keys-" + resync.id()))) {
                sweep(
                        new Route(
                                plan,
                                planned,
                                session,
                                RowLayout.of(input, table).keyOnly()),
                        keys);
            } catch (IOException e) {
                throw ownership.folder().failure(e);
            }
        }
        sent.end(input.id());
    }

    private void sweep(Route route, StaleKeys keys) throws IOException {
        RowLayout layout = route.layout();
        KeyText texts = new KeyText(layout);
        Transactions.run(
                session,
                "read " + table.id(),
                () -> route.access().scan(held -> {
                    // The job has written no key that it cannot read.
                    if (Arrays.stream(held).noneMatch(value -> value == null || value instanceof Unreadable)) {
                        try {
                            keys.stale(texts.of(i -> layout.comparable(held[i], i)), 0);
                        } catch (IOException e) {
                            throw ownership.folder().failure(e);
                        }
                    }
                }));
        sent.settle(planned.input().id(), keys);
        if (doubt.isPresent()) {
            AtomicLong rows = new AtomicLong();
            keys.forEach(key -> rows.incrementAndGet());
            refuse(rows.get());
            return;
        }
        List<ByteBuffer> stale = new ArrayList<>();
        keys.forEach(key -> {
            stale.add(layout.encodedKey(texts.read(key)));
            if (stale.size() == KEYS_AT_ONCE) {
                delete(route, stale);
            }
        });
        delete(route, stale);
    }

    private void delete(Route route, List<ByteBuffer> keys) {
        try {
            if (!keys.isEmpty() && !route.attempt(() -> route.access().delete(keys))) {
                throw new OutageException(planned.target() + " was altered while its old rows were removed.");
            }
        } catch (SQLException e) {
            throw session.failure(
                    "remove from " + table.id() + " the rows that "
                            + planned.input().id() + " has lost",
                    e);
        }
        keys.clear();
    }

    private void refuse(long rows) {
        if (rows > 0) {
            throw UnownedRows.refusal(
                    planned.target(), planned.input().id().toString(), rows, doubt.orElseThrow(), planned.shared());
        }
    }
}
