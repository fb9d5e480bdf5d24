package rhumb.connector.file.sink;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rhumb.spi.StepFolder;
import rhumb.spi.storage.Storage;

/**
 * The files that an export has published so far, noted in the job's state. An export is whole only with all of them. A
 * stream's files are there to be taken away, so a streaming job notes none.
 */
record PublishedFiles(StepFolder notes) implements Serializable {
    /** No path holds it. */
    private static final String SEPARATOR = "\0";

    static PublishedFiles in(StepFolder step) {
        return new PublishedFiles(new StepFolder(step.path().resolve("published")));
    }

    void add(List<String> files) {
        if (!files.isEmpty()) {
            notes.write(files.get(0), String.join(SEPARATOR, files));
        }
    }

    Optional<Path> anyMissingFrom(Path folder) {
        if (!Files.isDirectory(notes.path())) {
            return Optional.empty();
        }
        try (DirectoryStream<Path> lists = Files.newDirectoryStream(notes.path(), "*.v1")) {
            for (Path list : lists) {
                Optional<Path> missing = Stream.of(Files.readString(list).split(SEPARATOR, -1))
                        .map(Storage::path)
                        .filter(file -> file.startsWith(folder) && !Files.exists(file))
                        .findFirst();
                if (missing.isPresent()) {
                    return missing;
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            throw notes.failure(e);
        }
    }
}
