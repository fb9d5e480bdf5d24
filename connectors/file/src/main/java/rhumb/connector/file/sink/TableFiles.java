package rhumb.connector.file.sink;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.rows.RowWriter;
import rhumb.core.event.Row;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Boxes;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.spi.error.JobException;
import rhumb.spi.letters.LetterWriter;
import rhumb.spi.storage.Storage;

/**
 * One table's files in one subtask. Rows go straight to their partition's open file. Those that are to be ordered, and
 * those of more partitions than may be open, wait in a spool.
 */
final class TableFiles {
    private static final int MOST_OPEN_FILES = 32;
    private static final long MOST_BYTES_IN_ROW_GROUP = 32 << 20;

    private static final class OpenFile {
        final DurableFile file;
        final OutputStream stream;
        final RowWriter writer;
        final Path target;
        int rows;

        OpenFile(Output output, Path hidden, Path target) throws IOException {
            this.file = DurableFile.create(hidden);
            this.stream = new BufferedOutputStream(output.compressing(file));
            this.writer = output.writer(stream);
            this.target = target;
        }
    }

    private final Output output;
    private final Path folder;
    private final RowProjection form;
    private final Staging staging;
    private final LetterWriter letters;
    private final int fileRows;
    private final Spool spool;
    private final Map<String, OpenFile> open = new LinkedHashMap<>();
    private final List<Commit> commits = new ArrayList<>();
    private final List<Path> claims = new ArrayList<>();

    TableFiles(Output output, Staging staging, LetterWriter letters) {
        this.output = output;
        this.folder = Storage.path(output.folder());
        this.form = new RowProjection(output);
        this.staging = staging;
        this.letters = letters;
        this.fileRows = output.options().get(SinkOptions.FILE_ROWS);
        this.spool = new Spool(output.stored(), () -> staging.hidden(folder, ".rows"), Spool.SORT_BYTES);
    }

    Path folder() {
        return folder;
    }

    void restore(Collection<Commit> spools) throws IOException {
        List<Path> own = spools.stream()
                .filter(entry -> entry.target().equals(output.input().id().toString()))
                .map(entry -> Storage.path(entry.staged()))
                .toList();
        if (!own.isEmpty()) {
            claims.add(staging.claim(folder, own));
            spool.restore(own);
        }
    }

    TableFiles requireColumns(CatalogTable table) {
        if (!table.columns().equals(output.input().columns())) {
            throw new JobException("cannot write " + table.id() + " to folder " + folder
                    + ": its columns have changed since the job was planned.\n  Run with --from-scratch.");
        }
        return this;
    }

    void write(Row row) throws IOException {
        boolean spoilt = false;
        try {
            @Nullable Object[] values = form.values(row);
            String partition = form.partition(row);
            boolean waits = output.order() >= 0 || (!open.containsKey(partition) && open.size() == MOST_OPEN_FILES);
            if (waits || letters.keeps()) {
                form.rehearse(values);
            }
            Box box = output.order() < 0 ? null : box(row);
            spoilt = true;
            if (waits) {
                spool.add(partition, box, values);
            } else {
                write(partition, values);
            }
        } catch (RefusedValueException e) {
            JobException fault = new JobException(
                    "cannot write " + row.describe() + " to folder " + folder + "\n  " + e.getMessage(), e);
            if (spoilt) {
                throw fault;
            }
            letters.refuse(row, fault);
        }
    }

    private @Nullable Box box(Row row) {
        Column column = output.input().columns().get(output.order());
        try {
            return row.get(output.order()) instanceof Geometry shape
                    ? (column.type().sqlType() == SqlType.GEOGRAPHY ? Boxes.geodesic(shape) : Boxes.planar(shape))
                    : null;
        } catch (RefusedValueException e) {
            throw e.inColumn(column.name());
        }
    }

    private void write(String partition, @Nullable Object[] values) throws IOException {
        OpenFile file = open.get(partition);
        if (file == null) {
            file = new OpenFile(
                    output,
                    staging.hidden(folder, ".part"),
                    folder.resolve(partition).resolve(staging.published(output.extension())));
            open.put(partition, file);
        }
        file.writer.write(values);
        if (++file.rows == fileRows) {
            end(file);
            open.remove(partition);
        } else if (file.writer.bufferedBytes() > MOST_BYTES_IN_ROW_GROUP) {
            file.writer.release();
        }
    }

    private void end(OpenFile file) throws IOException {
        file.writer.finish();
        file.stream.close();
        commits.add(staging.commit(file.file.path(), file.target.toString()));
    }

    long bufferedBytes() {
        long bytes = 0;
        for (OpenFile file : open.values()) {
            bytes += file.writer.bufferedBytes();
        }
        return bytes;
    }

    void release() throws IOException {
        for (OpenFile file : open.values()) {
            file.writer.release();
        }
    }

    /** At a checkpoint: every row so far is on the disk, in a file to publish or in the spool. */
    void endFiles() throws IOException {
        if (output.order() < 0) {
            finish();
        } else {
            spool.seal();
            FileCommitter.sync(folder);
        }
    }

    /** Every row so far is in a file to publish. */
    void finish() throws IOException {
        endOpenFiles();
        List<Path> used = spool.drain((partition, values) -> {
            if (!open.containsKey(partition)) {
                endOpenFiles();
            }
            write(partition, values);
        });
        endOpenFiles();
        Stream.concat(used.stream(), claims.stream()).forEach(file -> commits.add(staging.commit(file, "")));
        claims.clear();
        if (!commits.isEmpty()) {
            FileCommitter.sync(folder);
        }
    }

    private void endOpenFiles() throws IOException {
        for (Iterator<OpenFile> files = open.values().iterator(); files.hasNext(); files.remove()) {
            end(files.next());
        }
    }

    List<Commit> takeCommits() {
        List<Commit> taken = List.copyOf(commits);
        commits.clear();
        return taken;
    }

    /** The spool's files, for the writer's state. */
    List<Commit> waiting() {
        return spool.files().stream()
                .map(file -> staging.commit(file, output.input().id().toString()))
                .toList();
    }

    /** Removes what no checkpoint knows of. */
    void abandon() throws IOException {
        for (OpenFile file : open.values()) {
            file.file.discard();
        }
        for (Commit commit : commits) {
            if (!commit.target().isEmpty()) {
                Files.deleteIfExists(Storage.path(commit.staged()));
            }
        }
        spool.abandon();
    }
}
