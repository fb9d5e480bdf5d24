package rhumb.connector.jdbc.sink;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.table.TableId;
import rhumb.spi.SinkStatus;
import rhumb.spi.sink.Linger;

/**
 * Sends batches from a thread of its own, while the task's thread fills the next. That thread takes only the happy path:
 * what it could not apply, the task's thread settles before anything later is sent.
 */
final class Pipeline implements AutoCloseable {
    static final int MOST_BYTES = 2 << 20;

    private final Recovery recovery;
    private final Consumer<Batch> beforeSending;
    private final Linger linger;
    private final int mostRows;
    private final ExecutorService sender = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "rhumb-jdbc-sink");
        thread.setDaemon(true);
        return thread;
    });
    private final Map<TableId, Batch> filling = new LinkedHashMap<>();
    /** The keys that the filling batches change in tables with several inputs, each with its input. */
    private final Map<SharedKey, TableId> touched = new HashMap<>();

    private record SharedKey(TableId table, ByteBuffer key) {}

    private @Nullable Batch last;
    private int rows;
    private long bytes;
    /** Gives the batches that were not applied. */
    private @Nullable Future<List<Batch>> sent;

    /** One of those that were sent last, and one from before them, which nothing reads any more. */
    private @Nullable Batch underWay;

    private @Nullable Batch done;

    private volatile long fillingSince = SinkStatus.NOTHING_PENDING;
    private volatile long sentSince = SinkStatus.NOTHING_PENDING;

    Pipeline(
            Recovery recovery,
            Consumer<Batch> beforeSending,
            ProcessingTimeService timers,
            int mostRows,
            int lingerMillis) {
        this.recovery = recovery;
        this.beforeSending = beforeSending;
        this.mostRows = mostRows;
        linger = new Linger(timers, lingerMillis, this::sendIfIdle);
    }

    /** @throws RefusedValueException having added nothing */
    @SuppressWarnings("ReferenceEquality") // Each route is one object.
    void add(Route route, Row row) throws InterruptedException {
        // A row may move from one input to another, whose batch may be the first to be sent.
        TableId input = row.table().id();
        SharedKey key = route.planned().shared() && route.planned().upserts() ? keyOf(route, row) : null;
        if (key != null && !touched.getOrDefault(key, input).equals(input)) {
            send();
        }
        Batch batch = last;
        if (batch == null || batch.route() != route) {
            batch = filling.get(row.table().id());
            if (batch != null && batch.route() != route) {
                send();
            }
            Batch spare = done;
            done = null;
            batch = filling.computeIfAbsent(
                    row.table().id(), id -> spare == null ? new Batch(route) : spare.recycled(route));
            last = batch;
        }
        bytes += batch.add(row);
        if (key != null) {
            touched.put(key, input);
        }
        if (rows++ == 0) {
            fillingSince = System.currentTimeMillis();
            linger.start();
        }
        if (rows >= mostRows || bytes >= MOST_BYTES) {
            send();
        }
    }

    /** Sends the input's earlier changes to the row's key in a shared table, if any are waiting. */
    void sendChangesTo(Route route, Row row) throws InterruptedException {
        if (row.table().id().equals(touched.get(keyOf(route, row)))) {
            send();
        }
    }

    private static SharedKey keyOf(Route route, Row row) {
        return new SharedKey(
                route.planned().id(),
                route.layout().encoded(row, 0, route.layout().keySize()));
    }

    /** Returns once every row is committed or refused. The session is then the caller's. */
    void drain() throws InterruptedException {
        send();
        awaitSent();
    }

    /** See {@link SinkStatus#register}. */
    long pendingSince() {
        // In this order, since rows count as sent before they stop counting as filling.
        long waiting = fillingSince;
        return Math.min(waiting, sentSince);
    }

    private void send() throws InterruptedException {
        List<Batch> batches =
                filling.values().stream().filter(batch -> batch.size() > 0).toList();
        batches.forEach(beforeSending);
        awaitSent();
        done = underWay;
        underWay = batches.isEmpty() ? null : batches.get(0);
        filling.clear();
        touched.clear();
        last = null;
        if (!batches.isEmpty()) {
            sentSince = fillingSince;
            sent = sender.submit(() -> apply(batches));
        }
        fillingSince = SinkStatus.NOTHING_PENDING;
        rows = 0;
        bytes = 0;
    }

    private List<Batch> apply(List<Batch> batches) {
        for (int i = 0; i < batches.size(); i++) {
            if (!recovery.applies(batches.get(i))) {
                return batches.subList(i, batches.size());
            }
        }
        sentSince = SinkStatus.NOTHING_PENDING;
        return List.of();
    }

    private void awaitSent() throws InterruptedException {
        if (sent != null) {
            try {
                sent.get().forEach(recovery::settle);
            } catch (ExecutionException e) {
                ExceptionUtils.rethrow(e.getCause());
            }
            sent = null;
            sentSince = SinkStatus.NOTHING_PENDING;
        }
    }

    /** While the server is busy, the next batch just grows. */
    private void sendIfIdle() throws InterruptedException {
        if (sent == null || sent.isDone()) {
            send();
        }
        if (sent != null) {
            linger.start();
        }
    }

    @Override
    public void close() {
        sender.shutdownNow();
    }
}
