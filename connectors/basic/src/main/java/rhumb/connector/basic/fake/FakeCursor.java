package rhumb.connector.basic.fake;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.spi.source.SplitSource;

/** Emits the rows of a split, and pauses after it. */
final class FakeCursor implements SplitSource.Cursor<FakeSplit> {
    private final List<FakeTable> tables;
    private FakeSplit split = new FakeSplit(0, 0, 0, 0);
    private @Nullable LongFunction<Row> rows;
    private long next;
    private CompletableFuture<Void> pause = CompletableFuture.allOf();

    FakeCursor(List<FakeTable> tables) {
        this.tables = tables;
    }

    @Override
    public void open(FakeSplit opened) {
        split = opened;
        rows = tables.get(split.table()).rows(split.seed());
        next = split.next();
    }

    @Override
    public boolean advance(ReaderOutput<Event> output) {
        output.collect(requireNonNull(rows).apply(next++));
        if (next == split.end()) {
            int millis = tables.get(split.table()).options().get(FakeOptions.SPLIT_INTERVAL);
            pause = new CompletableFuture<Void>().completeOnTimeout(null, millis, TimeUnit.MILLISECONDS);
        }
        return next < split.end();
    }

    @Override
    public FakeSplit rest() {
        return new FakeSplit(split.table(), split.seed(), next, split.end());
    }

    @Override
    public CompletableFuture<Void> pause() {
        return pause;
    }

    @Override
    public void close() {}
}
