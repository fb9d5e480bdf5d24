package rhumb.connector.elasticsearch.write;

import java.util.List;
import java.util.function.Consumer;
import rhumb.connector.elasticsearch.client.Waits;
import rhumb.connector.elasticsearch.ownership.IndexDocuments;
import rhumb.connector.elasticsearch.plan.SinkPlan;
import rhumb.spi.error.OutageException;

/** Looks at a sink's indexes in turn, so that one which is deleted stops the job even if no row is written there. */
record IndexWatch(SinkPlan plan, List<IndexDocuments> watched, Consumer<RuntimeException> onLoss) implements Runnable {
    private static final long ROUND_MILLIS = 5000;
    private static final long SHORTEST_PAUSE_MILLIS = 100;

    /** Goes on until its thread is interrupted. */
    @Override
    public void run() {
        for (int next = 0; !watched.isEmpty(); next = (next + 1) % watched.size()) {
            IndexDocuments index = watched.get(next);
            try {
                Waits.await(() -> Thread.sleep(Math.max(SHORTEST_PAUSE_MILLIS, ROUND_MILLIS / watched.size())));
                TableIndexes.filled(plan, index.catalog(), index.destination(), index.name());
            } catch (OutageException expected) {
                // It matters only once there is a row to write, and is reported then.
            } catch (RuntimeException e) {
                if (!Thread.currentThread().isInterrupted()) {
                    onLoss.accept(e);
                }
                return;
            }
        }
    }
}
