package rhumb.connector.file.source;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.Format;
import rhumb.connector.file.table.FileSet;
import rhumb.connector.file.table.FileTable;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Options;
import rhumb.spi.scan.Scan;
import rhumb.spi.source.SplitSource;
import rhumb.spi.storage.Storage;

/** The Flink source. Each file is a split. */
record FileSource(
        Format format, String root, Options options, CatalogTable stored, CatalogTable produced, List<FileSplit> splits)
        implements SplitSource<FileSplit> {
    @Override
    public Cursor<FileSplit> newCursor() {
        return new FileCursor();
    }

    @Override
    public SimpleVersionedSerializer<List<FileSplit>> getEnumeratorCheckpointSerializer() {
        return new FileSplit.ListSerializer();
    }

    @Override
    public SimpleVersionedSerializer<FileSplit> getSplitSerializer() {
        return new FileSplit.Serializer();
    }

    /** A resumed file is read from its start, and the rows done are passed over. */
    private final class FileCursor implements Cursor<FileSplit> {
        private final FileTable table =
                FileTable.known(new FileSet(format, Storage.path(root), List.of()), options, stored);
        private @Nullable FileSplit split;
        private @Nullable Scan scan;
        private long rowsRead;

        @Override
        public void open(FileSplit next) {
            Path file = Storage.path(next.path());
            split = FileSplit.whole(file).after(next.rowsDone());
            if (next.rowsDone() > 0 && !split.equals(next)) {
                throw new JobException("cannot go on reading " + file + " after row " + next.rowsDone()
                        + ": it has changed or gone since the job started."
                        + "\n  Put the file back as it was, with its time, or run with --from-scratch.");
            }
            scan = table.scan(file, produced.columnNames(), List.of()).orElseThrow();
            rowsRead = 0;
        }

        @Override
        public boolean advance(ReaderOutput<Event> output) {
            @Nullable Object[] values = requireNonNull(scan).next();
            if (values == null) {
                close();
            } else if (++rowsRead > requireNonNull(split).rowsDone()) {
                output.collect(Row.insert(produced, 0, values));
            }
            return values != null;
        }

        @Override
        public FileSplit rest() {
            return requireNonNull(split).after(Math.max(rowsRead, split.rowsDone()));
        }

        @Override
        public void close() {
            if (scan != null) {
                scan.close();
                scan = null;
            }
        }
    }
}
