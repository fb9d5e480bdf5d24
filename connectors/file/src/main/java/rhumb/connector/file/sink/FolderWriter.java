package rhumb.connector.file.sink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOConsumer;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.table.TableId;
import rhumb.spi.letters.LetterWriter;
import rhumb.spi.sink.PerSchema;

/** One subtask's writer: it hands each row to its table's files, and bounds what they hold together. */
final class FolderWriter implements StatefulSinkWriter<Event, Commit>, CommittingSinkWriter<Event, Commit> {
    private static final long MOST_BUFFERED_BYTES = 32 << 20;
    private static final int ROWS_BETWEEN_WEIGHINGS = 16;

    private final Map<TableId, TableFiles> tables = new LinkedHashMap<>();
    private final Staging staging;
    private final LetterWriter letters;
    private final PerSchema<TableFiles> checked =
            new PerSchema<>(table -> requireNonNull(tables.get(table.id())).requireColumns(table));
    private int rows;
    private boolean tidied;

    FolderWriter(List<Output> outputs, Staging staging, LetterWriter letters, Collection<Commit> spools) {
        this.staging = staging;
        this.letters = letters;
        outputs.forEach(output -> tables.put(output.input().id(), new TableFiles(output, staging, letters)));
        forEach(files -> files.restore(spools));
    }

    @Override
    public void write(Event event, Context context) {
        TableFiles files = checked.get(event.table());
        try {
            files.write((Row) event);
        } catch (IOException e) {
            throw FileExceptions.unwritable(files.folder(), e);
        }
        if (++rows % ROWS_BETWEEN_WEIGHINGS == 0 && bufferedBytes() > MOST_BUFFERED_BYTES) {
            forEach(TableFiles::release);
        }
    }

    private long bufferedBytes() {
        long bytes = 0;
        for (TableFiles files : tables.values()) {
            bytes += files.bufferedBytes();
        }
        return bytes;
    }

    @Override
    public void flush(boolean endOfInput) {
        forEach(endOfInput ? TableFiles::finish : TableFiles::endFiles);
        letters.flush();
    }

    @Override
    public Collection<Commit> prepareCommit() {
        return tables.values().stream()
                .flatMap(files -> files.takeCommits().stream())
                .toList();
    }

    @Override
    public List<Commit> snapshotState(long checkpointId) {
        if (!tidied) {
            forEach(files -> staging.removeLeftovers(files.folder()));
            tidied = true;
        }
        return tables.values().stream()
                .flatMap(files -> files.waiting().stream())
                .toList();
    }

    @Override
    public void close() {
        forEach(TableFiles::abandon);
    }

    private void forEach(IOConsumer<TableFiles> work) {
        for (TableFiles files : tables.values()) {
            try {
                work.accept(files);
            } catch (IOException e) {
                throw FileExceptions.unwritable(files.folder(), e);
            }
        }
    }
}
