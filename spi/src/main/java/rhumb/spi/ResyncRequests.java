package rhumb.spi;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import rhumb.core.Internal;
import rhumb.core.table.TableId;
import rhumb.spi.storage.Storage;

/**
 * The resyncs that have been asked of a source. Each is a file in its folder until a checkpoint holds it, so it reaches a
 * job that runs anywhere or is stopped, and outlives a crash. Any process may add one.
 *
 * <p>A file is a line with the cause, and then the table's name.
 */
@Internal
public record ResyncRequests(StepFolder step) {
    /**
     * One table to read again.
     *
     * @param table as {@link TableId#toString} gives it
     * @param cause a clause
     */
    public record Request(Path file, String table, String cause) {}

    /** The cause is a clause of one line. */
    public void add(TableId table, String cause) {
        StepFolder requests = new StepFolder(folder());
        String name = UUID.randomUUID().toString();
        String text = cause + "\n" + table;
        if (Storage.isLocal(folder())) {
            requests.write(name, text);
            return;
        }
        try {
            // Past any fence: a run that has lost its lease may add one too.
            Storage.edit(requests.fileOf(name), copy -> Files.writeString(copy, text));
        } catch (IOException e) {
            throw step.failure(e);
        }
    }

    public List<Request> pending() {
        List<Request> requests = new ArrayList<>();
        if (Storage.isLocal(folder()) && !Files.isDirectory(folder())) {
            return requests;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder(), "*.v1")) {
            for (Path file : files) {
                try {
                    String text = Files.readString(file);
                    int end = text.indexOf('\n');
                    requests.add(new Request(file, text.substring(end + 1), text.substring(0, Math.max(0, end))));
                } catch (NoSuchFileException taken) {
                    // The job has removed it since the listing.
                }
            }
        } catch (IOException e) {
            throw step.failure(e);
        }
        requests.sort(Comparator.comparing(Request::table));
        return requests;
    }

    public void remove(Request request) {
        try {
            Files.deleteIfExists(request.file());
        } catch (IOException e) {
            throw step.failure(e);
        }
    }

    private Path folder() {
        return step.path().resolve("resyncs");
    }
}
