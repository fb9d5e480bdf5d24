package rhumb.engine.flink.control;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.spi.SourceStatus;

/** Counts a reader's rows for each table, and stamps its events. There is no event time, so all splits share the one output. */
final class CountingOutput implements ReaderOutput<Event> {
    private final SourceStatus status;
    private @Nullable ReaderOutput<Event> target;
    private @Nullable CatalogTable table;
    private AtomicLong rows = new AtomicLong();

    CountingOutput(SourceStatus status) {
        this.status = status;
    }

    ReaderOutput<Event> into(ReaderOutput<Event> output) {
        target = output;
        return this;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void collect(Event event) {
        if (event instanceof Row row) {
            if (row.table() != table) {
                table = row.table();
                rows = status.rowsOf(table.id());
            }
            // Only this thread writes, so no locked instruction is needed.
            rows.lazySet(rows.getPlain() + 1);
        }
        requireNonNull(target).collect(event, status.backlog().emitting());
    }

    @Override
    public void collect(Event event, long timestamp) {
        collect(event);
    }

    @Override
    public void emitWatermark(Watermark watermark) {
        requireNonNull(target).emitWatermark(watermark);
    }

    @Override
    public void markIdle() {
        requireNonNull(target).markIdle();
    }

    @Override
    public void markActive() {
        requireNonNull(target).markActive();
    }

    @Override
    public SourceOutput<Event> createOutputForSplit(String splitId) {
        return this;
    }

    @Override
    public void releaseOutputForSplit(String splitId) {}
}
