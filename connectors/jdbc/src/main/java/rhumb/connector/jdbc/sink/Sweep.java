package rhumb.connector.jdbc.sink;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.util.function.ThrowingConsumer;
import org.apache.flink.util.function.ThrowingRunnable;
import rhumb.cdc.connection.Queries;
import rhumb.cdc.sink.TargetSession;
import rhumb.cdc.sink.TargetTable;
import rhumb.cdc.value.Unreadable;
import rhumb.core.event.Resync;
import rhumb.core.table.CatalogTable;
import rhumb.spi.error.OutageException;
import rhumb.spi.resync.KeyRecorder;
import rhumb.spi.resync.StaleKeys;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.resync.WrittenKeys;

/** Removes the rows of a table that its input no longer has, unless they may be somebody else's. */
final class Sweep {
    private static final int KEYS_AT_ONCE = 10_000;

    private final SinkPlan plan;
    private final PlannedTable planned;
    private final TargetSession session;
    private final SentKeys sent;
    private final Optional<KeyRecorder> recorder;
    private final Ownership ownership;
    private final TargetTable table;
    private final Optional<String> doubt;

    Sweep(SinkPlan plan, PlannedTable planned, TargetSession session, SentKeys sent, Optional<KeyRecorder> recorder) {
        this.recorder = recorder;
        this.plan = plan;
        this.planned = planned;
        this.session = session;
        this.sent = sent;
        ownership = plan.ownership();
        table = ownership.open(session, planned);
        doubt = ownership.doubtBeforeSweeping(planned, table);
    }

    /** Rows go by their keys, since another program may add one at any moment. */
    void truncate(CatalogTable schema) {
        if (doubt.isEmpty() && recorder.isEmpty()) {
            JdbcTarget.clear(plan, session, table);
        } else if (doubt.isEmpty() || (planned.shared() && ownership.unowned() == UnownedRows.FAIL)) {
            sweep(planned.keyed(schema), none -> {});
        } else if (ownership.unowned() == UnownedRows.FAIL) {
            refuse(
                    Long.parseLong(Transactions.get(
                            session,
                            "read " + table.id(),
                            () -> Queries.value(
                                    session.connection(), "SELECT COUNT(*) FROM " + session.quote(table.id())))),
                    doubt.get());
        }
        release(none -> {});
    }

    /** An empty table has no old rows, and a first start leaves those that it found. Neither needs its keys noted. */
    void begin(Resync resync) {
        boolean allOthers = (doubt.isPresent() || planned.shared())
                && resync.kind() == Resync.Kind.FIRST
                && ownership.startedWithoutRowsIn(planned);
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
        if (doubt.isEmpty() || ownership.unowned() == UnownedRows.FAIL) {
            sweep(
                    planned.keyed(resync.table()),
                    keys -> sent.settle(resync.table().id(), keys));
        }
        release(keys -> sent.settle(resync.table().id(), keys));
        sent.end(resync.table().id());
    }

    /** Gives up the lost keys whose rows have stayed, or another input could never delete those. */
    private void release(ThrowingConsumer<StaleKeys, IOException> staying) {
        if (!planned.shared() || recorder.isEmpty()) {
            return;
        }
        try (StaleKeys lost = StaleKeys.in(ownership.folder())) {
            ownership.writtenKeysOf(planned).orElseThrow().forEach(key -> lost.stale(key, 0));
            staying.accept(lost);
            KeyRecorder noted = recorder.get();
            lost.forEach(key -> {
                noted.deleted(key);
                if (noted.isFull()) {
                    noted.flush();
                }
            });
            noted.flush();
        } catch (IOException e) {
            throw ownership.folder().failure(e);
        }
    }

    private void spareOtherInputs(StaleKeys stale) throws IOException {
        for (PlannedTable other : plan.inputsBeside(planned)) {
            Optional<WrittenKeys> written = ownership.writtenKeysOf(other);
            if (written.isPresent()
                    && !other.input().id().equals(planned.input().id())) {
                written.get().settle(stale);
            }
        }
    }

    private void sweep(CatalogTable input, ThrowingConsumer<StaleKeys, IOException> staying) {
        // With another key, the table is ahead of this event, and a resync follows.
        if (TableCheck.hasKeyOf(input, table)) {
            Route route =
                    new Route(plan, planned, session, RowLayout.of(input, table).keyOnly());
            try (StaleKeys stale = StaleKeys.in(ownership.folder())) {
                scan(route, stale);
                staying.accept(stale);
                spareOtherInputs(stale);
                if (doubt.isPresent()) {
                    refuse(stale.forEach(key -> {}), doubt.get());
                } else {
                    deleteOwn(route, stale);
                }
            } catch (IOException e) {
                throw ownership.folder().failure(e);
            }
        }
    }

    private void scan(Route route, StaleKeys keys) {
        RowLayout layout = route.layout();
        KeyText texts = new KeyText(layout);
        Transactions.run(
                session,
                "read " + table.id(),
                () -> route.access().scan(held -> {
                    // The job has written no key that it cannot read.
                    if (Arrays.stream(held).noneMatch(value -> value == null || value instanceof Unreadable)) {
                        tell(() -> keys.stale(texts.of(i -> layout.comparable(held[i], i)), 0));
                    }
                }));
    }

    private void deleteOwn(Route route, StaleKeys stale) throws IOException {
        KeyText texts = new KeyText(route.layout());
        List<byte[]> some = new ArrayList<>();
        Runnable delete = () -> {
            delete(
                    route,
                    some.stream()
                            .map(key -> route.layout().encodedKey(texts.read(key)))
                            .toList());
            recorder.ifPresent(noted -> {
                some.forEach(noted::deleted);
                noted.flush();
            });
            some.clear();
        };
        Consumer<byte[]> own = key -> {
            some.add(key);
            if (some.size() == KEYS_AT_ONCE) {
                delete.run();
            }
        };
        Optional<WrittenKeys> written = ownership.writtenKeysOf(planned);
        if (written.isPresent()) {
            written.get().forEachAmong(stale, others -> refuse(others, WrittenKeys.NOT_WRITTEN), own);
        } else {
            stale.forEach(own::accept);
        }
        delete.run();
    }

    private void tell(ThrowingRunnable<IOException> keys) {
        try {
            keys.run();
        } catch (IOException e) {
            throw ownership.folder().failure(e);
        }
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
    }

    private void refuse(long rows, String why) {
        ownership.unowned().stopBefore(planned.target(), planned.input().id(), rows, why, planned.shared());
    }
}
