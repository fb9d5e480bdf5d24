package rhumb.spi.keyed;

import java.io.IOException;
import java.util.List;
import org.apache.flink.api.connector.sink2.SinkWriter;
import rhumb.core.event.Event;
import rhumb.core.event.Resync;
import rhumb.core.event.Row;
import rhumb.core.event.Truncation;
import rhumb.core.table.CatalogTable;
import rhumb.spi.error.JobException;
import rhumb.spi.letters.LetterWriter;
import rhumb.spi.sink.PerSchema;

/** One subtask of a {@link KeyedSink}. */
final class StoreWriter implements SinkWriter<Event> {
    private final List<StoreTarget> stores;
    private final LetterWriter letters;
    private final PerSchema<StoreTarget> byTable = new PerSchema<>(this::storeOf);

    StoreWriter(List<StoreTarget> stores, LetterWriter letters) {
        this.stores = stores;
        this.letters = letters;
    }

    @Override
    public void write(Event event, Context context) throws IOException, InterruptedException {
        StoreTarget store = byTable.get(event.table());
        if (event instanceof Row row) {
            store.write(row, letters);
        } else if (event instanceof Truncation) {
            store.clear();
        } else if (event instanceof Resync resync && resync.phase() == Resync.Phase.BEGIN) {
            store.begin(resync);
        }
    }

    @Override
    public void flush(boolean endOfInput) {
        stores.forEach(StoreTarget::flush);
        letters.flush();
    }

    @Override
    public void close() {
        stores.forEach(StoreTarget::close);
    }

    private StoreTarget storeOf(CatalogTable table) {
        return stores.stream()
                .filter(store -> layout(store.stored()).equals(layout(table)))
                .findFirst()
                .orElseThrow(() -> new JobException("cannot write " + table.id()
                        + ": its columns are not those that the sink was planned with.\n  Run with --from-scratch."));
    }

    private static List<Object> layout(CatalogTable table) {
        return List.of(
                table.id(),
                table.primaryKeyColumns(),
                table.columns().stream()
                        .map(column -> List.of(column.name(), column.type()))
                        .toList());
    }
}
