package rhumb.connector.iceberg.source;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.iceberg.FileScanTask;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.JsonState;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.read.LiveRows;
import rhumb.connector.iceberg.read.SnapshotReader;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.spi.source.SplitSource;

/** Shares the data files out among the readers. A resumed run keeps to the snapshot that its splits name. */
record DataFileSource(CatalogSettings settings, Map<TableName, PlannedRead> reads) implements SplitSource<FileSplit> {
    /** A split names only its file, since the deletes that bear on it may be thousands. Each reader plans for itself. */
    private record Planned(PlannedRead read, long snapshotId, SnapshotReader reader, Map<String, FileScanTask> files) {}

    private record Reading(FileSplit split, PlannedRead read, LiveRows rows) {}

    @Override
    public List<FileSplit> splits() {
        List<FileSplit> splits = new ArrayList<>();
        try (IcebergCatalog catalog = IcebergCatalog.open(settings)) {
            for (PlannedRead read : reads.values()) {
                Long snapshot = read.snapshotId();
                if (snapshot != null) {
                    for (FileScanTask task : read.open(catalog, snapshot).plan()) {
                        splits.add(
                                new FileSplit(read.name(), snapshot, task.file().location(), 0));
                    }
                }
            }
        }
        return splits;
    }

    @Override
    public Cursor<FileSplit> newCursor() {
        return new FileCursor();
    }

    @Override
    public SimpleVersionedSerializer<FileSplit> getSplitSerializer() {
        return JsonState.of(FileSplit.class, 1);
    }

    @Override
    public SimpleVersionedSerializer<List<FileSplit>> getEnumeratorCheckpointSerializer() {
        return JsonState.ofList("splits", FileSplit.class, 1);
    }

    private final class FileCursor implements Cursor<FileSplit> {
        private final IcebergCatalog catalog = IcebergCatalog.open(settings);
        private @Nullable Planned planned;
        private @Nullable Reading reading;

        @Override
        public void open(FileSplit split) {
            PlannedRead read = requireNonNull(reads.get(split.table()));
            if (planned == null
                    || planned.snapshotId() != split.snapshotId()
                    || !planned.read().name().equals(read.name())) {
                planned =
                        new Planned(read, split.snapshotId(), read.open(catalog, split.snapshotId()), new HashMap<>());
                for (FileScanTask task : planned.reader().plan()) {
                    planned.files().put(task.file().location(), task);
                }
            }
            FileScanTask task = requireNonNull(planned.files().get(split.file()));
            reading = new Reading(
                    split, read, planned.reader().open(task, read.schema().columns(), split.position()));
        }

        @Override
        public boolean advance(ReaderOutput<Event> output) {
            @Nullable Object[] values = requireNonNull(reading).rows().next();
            if (values == null) {
                reading.rows().close();
                reading = null;
                return false;
            }
            output.collect(Row.insert(reading.read().table(), 0, values));
            return true;
        }

        @Override
        public FileSplit rest() {
            FileSplit split = requireNonNull(reading).split();
            return new FileSplit(
                    split.table(),
                    split.snapshotId(),
                    split.file(),
                    reading.rows().position());
        }

        @Override
        public void close() {
            try (catalog) {
                if (reading != null) {
                    reading.rows().close();
                }
            }
        }
    }
}
