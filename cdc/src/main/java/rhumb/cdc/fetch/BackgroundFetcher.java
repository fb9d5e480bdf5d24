package rhumb.cdc.fetch;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks in order on a worker, and hands what they give to a thread that must never block. The hand-over is bounded
 * in bytes: a task waits while 4 MiB wait there.
 */
public final class BackgroundFetcher<T> implements AutoCloseable {
    private static final long CAPACITY = 4L << 20;

    public interface Task {
        /** Returns whether it is to be called again. */
        boolean step() throws SQLException, InterruptedException;
    }

    public interface Output<T> {
        void put(T item, long bytes) throws InterruptedException;
    }

    private record Waiting<T>(T item, long bytes) {}

    private final Session session;
    private final Worker worker;
    private final Deque<Waiting<T>> waiting = new ArrayDeque<>();
    private CompletableFuture<Void> available = new CompletableFuture<>();
    private long waitingBytes;
    private volatile @Nullable Throwable failure;

    /** It closes the session that its tasks use. */
    public BackgroundFetcher(Session session, Worker worker) {
        this.session = session;
        this.worker = worker;
    }

    /** Queues a task. {@code doing} follows "cannot" in the message of its failure, after which no task runs. */
    public void submit(String doing, Task task) {
        worker.repeat(() -> {
            try {
                return failure == null && task.step();
            } catch (SQLException e) {
                fail(session.failure(doing, e));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException | Error e) {
                fail(e);
            }
            return false;
        });
    }

    /** The next item, or null if none waits. A task's failure is thrown after the items that came before it. */
    public synchronized @Nullable T poll() {
        Waiting<T> next = waiting.poll();
        if (next != null) {
            waitingBytes -= next.bytes();
            // Waking the task for each item would cost two thread switches a batch.
            if (waitingBytes <= CAPACITY / 2) {
                notifyAll();
            }
            return next.item();
        }
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof RuntimeException exception) {
            throw exception;
        }
        return null;
    }

    /** Completes when {@link #poll()} has something to give or to throw. */
    public synchronized CompletableFuture<Void> available() {
        if (available.isDone() && waiting.isEmpty() && failure == null) {
            available = new CompletableFuture<>();
        }
        return available;
    }

    public void put(T item, long bytes) throws InterruptedException {
        CompletableFuture<Void> signal;
        synchronized (this) {
            while (waitingBytes >= CAPACITY) {
                wait();
            }
            waiting.add(new Waiting<>(item, bytes));
            waitingBytes += bytes;
            signal = available;
        }
        signal.complete(null);
    }

    private void fail(Throwable thrown) {
        CompletableFuture<Void> signal;
        synchronized (this) {
            failure = thrown;
            signal = available;
        }
        signal.complete(null);
    }

    /** Stops at once: a task that waits is interrupted, and one that reads loses its socket. */
    @Override
    public void close() {
        synchronized (this) {
            waiting.clear();
        }
        worker.stop();
        session.close();
    }
}
