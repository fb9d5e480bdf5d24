package rhumb.connector.iceberg.write;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.iceberg.util.ThreadPools;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.value.Cells;

/** Files that take rows as they come. Parquet's encoding is most of the work, so another thread does it, a batch behind. */
final class StreamedFiles {
    private static final int ROWS_OF_A_BATCH = 1000;
    private static final long BYTES_OF_A_BATCH = 1 << 20;

    private final FileWriter files;
    private final List<JsonNode> written = new ArrayList<>();
    private List<Cells> batch = new ArrayList<>();
    private long batchBytes;
    private CompletableFuture<Void> encoding = CompletableFuture.completedFuture(null);
    private FileWriter.@Nullable OpenFile open;
    private long openBytes;

    StreamedFiles(FileWriter files) {
        this.files = files;
    }

    /** The row stays with the caller's thread until the next call, as Parquet moves the position of its buffers. */
    void add(Cells row, long bytes) throws IOException {
        if (batch.size() == ROWS_OF_A_BATCH || batchBytes >= BYTES_OF_A_BATCH) {
            handOver();
        }
        batch.add(row);
        batchBytes += bytes;
    }

    boolean isEmpty() {
        return batch.isEmpty();
    }

    /** At least what the batches and the open file take on the heap. */
    long bytes() {
        return batchBytes + openBytes;
    }

    /** Finishes the files, and forgets them. */
    List<JsonNode> take() throws IOException {
        if (!batch.isEmpty()) {
            handOver();
        }
        awaitEncoding();
        finishFile();
        List<JsonNode> all = List.copyOf(written);
        written.clear();
        return all;
    }

    private void handOver() throws IOException {
        awaitEncoding();
        if (open == null || open.hasTargetSize()) {
            finishFile();
            open = files.openFile();
        }
        FileWriter.OpenFile file = open;
        List<Cells> rows = batch;
        // Beside its finished pages, a file holds a page and a dictionary for each column.
        openBytes = file.length() + batchBytes + 2 * BYTES_OF_A_BATCH;
        batch = new ArrayList<>(ROWS_OF_A_BATCH);
        batchBytes = 0;
        encoding = CompletableFuture.runAsync(() -> rows.forEach(file::add), ThreadPools.getWorkerPool());
    }

    /** A failure is thrown again at each call, so a file that lacks rows is never handed on. */
    private void awaitEncoding() {
        try {
            encoding.join();
        } catch (CompletionException e) {
            ExceptionUtils.rethrow(e.getCause());
        }
    }

    private void finishFile() throws IOException {
        FileWriter.OpenFile file = open;
        open = null;
        openBytes = 0;
        if (file != null) {
            written.add(file.finishForBatch());
        }
    }
}
