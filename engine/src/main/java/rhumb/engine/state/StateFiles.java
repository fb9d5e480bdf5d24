package rhumb.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.RecoverableFsDataOutputStream;
import org.apache.flink.core.fs.local.LocalFileSystem;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.function.ThrowingRunnable;
import rhumb.spi.error.FileErrors;
import rhumb.spi.error.JobException;

/** A state's files on one of Flink's file systems, by their names under its root. A change that fails is a {@link JobException}. */
public record StateFiles(FileSystem system, Path root, String shownRoot) {
    /** A listing fails when a running job removes an entry meanwhile. */
    private static final int LISTINGS = 5;

    /** As the user would spell it. */
    public String show(String name) {
        return shownRoot + "/" + name;
    }

    public boolean exists(String name) throws IOException {
        return system.exists(path(name));
    }

    /**
     * A JSON object with a {@code format}, if the file is there.
     *
     * @param remedy what to do about a format that is newer than the one given
     * @throws IllegalArgumentException where it has no format
     */
    public Optional<JsonNode> read(String name, int format, String remedy) throws IOException {
        if (!exists(name)) {
            return Optional.empty();
        }
        try (InputStream in = open(name)) {
            JsonNode json = new ObjectMapper().readTree(in);
            if (json.required("format").asInt() > format) {
                throw new JobException("cannot read " + show(name) + ": a newer Rhumb wrote it.\n  " + remedy);
            }
            return Optional.of(json);
        }
    }

    /** Replaces a file whole or not at all, which a rename would not. It is on the disk when this returns. */
    public void write(String name, String text) {
        byte[] bytes = (text + "\n").getBytes(UTF_8);
        change(() -> {
            if (system instanceof LocalFileSystem) {
                try (RecoverableFsDataOutputStream out =
                        system.createRecoverableWriter().open(path(name))) {
                    out.write(bytes);
                    out.closeForCommit().commit();
                }
            } else {
                try (OutputStream out = system.create(path(name), FileSystem.WriteMode.OVERWRITE)) {
                    out.write(bytes);
                }
            }
        });
    }

    /** A file or a whole folder, if it is there. */
    public void delete(String name) {
        change(() -> {
            if (system instanceof LocalFileSystem local) {
                // Its own way would follow a symbolic link, and empty the folder behind it.
                FileUtils.deleteFileOrDirectory(local.pathToFile(path(name)));
            } else {
                system.delete(path(name), true);
            }
        });
    }

    /** Moves an entry, if it is there, into a folder that has none of its name. */
    void move(String name, Path folder) {
        change(() -> {
            if (exists(name) && !(system.mkdirs(folder) && system.rename(path(name), new Path(folder, name)))) {
                throw new IOException(show(name) + " cannot be moved to " + folder.getPath());
            }
        });
    }

    /** The names of the folders in a folder, each with that folder's in front. */
    List<String> foldersIn(String name) throws IOException {
        for (int attempt = 1; exists(name); attempt++) {
            try {
                FileStatus[] entries = system.listStatus(path(name));
                if (entries == null) {
                    throw new FileNotFoundException(show(name) + " cannot be listed");
                }
                return Stream.of(entries)
                        .filter(FileStatus::isDir)
                        .map(entry -> name + "/" + entry.getPath().getName())
                        .toList();
            } catch (FileNotFoundException e) {
                if (attempt == LISTINGS) {
                    throw e;
                }
            }
        }
        return List.of();
    }

    InputStream open(String name) throws IOException {
        return system.open(path(name));
    }

    Path path(String name) {
        return new Path(root + "/" + name);
    }

    void change(ThrowingRunnable<IOException> change) {
        try {
            change.run();
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    public JobException unwritable(IOException cause) {
        return new JobException(
                "cannot write to the state folder " + this + ": " + FileErrors.reason(cause)
                        + ".\n  Make room or mend the folder, and run the same command again; or choose another with --state.",
                cause);
    }

    @Override
    public String toString() {
        return shownRoot;
    }
}
