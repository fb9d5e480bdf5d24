package rhumb.connector.file.parquet;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;

/**
 * Opens the next row groups on a spare core, since unpacking their pages is half the work of a scan. The reader opens any
 * that nobody has begun, so it never waits for a busy pool.
 */
final class ReadAhead implements AutoCloseable {
    private static final int MOST_GROUPS = 3;

    private final Deque<FutureTask<RowGroupRows>> opening = new ArrayDeque<>();

    boolean isEmpty() {
        return opening.isEmpty();
    }

    boolean hasRoom() {
        return opening.size() < MOST_GROUPS;
    }

    void add(Callable<RowGroupRows> opener) {
        FutureTask<RowGroupRows> task = new FutureTask<>(opener);
        if (!opening.isEmpty()) {
            ForkJoinPool.commonPool().execute(task);
        }
        opening.add(task);
    }

    /** The first that was added. A group's fault is thrown only in its turn. */
    RowGroupRows take() {
        FutureTask<RowGroupRows> first = opening.element();
        for (FutureTask<RowGroupRows> task : opening) {
            if (!first.isDone()) {
                task.run();
            }
        }
        opening.remove();
        try {
            return first.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the scan was interrupted", e);
        }
    }

    @Override
    public void close() {
        opening.forEach(task -> task.cancel(false));
        opening.clear();
    }
}
