package rhumb.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.UUID;
import rhumb.core.Internal;
import rhumb.spi.error.JobException;
import rhumb.spi.storage.Fence;
import rhumb.spi.storage.Storage;

/**
 * One step's part of the job's state folder, which all its subtasks share. It is set aside, handed over and forgotten
 * together with the checkpoints, but does not go back to one after a failure. It is made by the first write.
 *
 * <p>A note is a text file, named by the MD5 UUID of the note's name and {@code .v1}.
 *
 * @param lastingLocation see {@link #lasting}
 * @param owner names the step of this job among all others, wherever the folder is moved
 * @param ofFill whether it is of a rebuild's fill, which runs beside the job and has the same owner
 */
@Internal
public record StepFolder(String location, String lastingLocation, String owner, boolean ofFill)
        implements Serializable {
    public StepFolder(Path path, Path lasting, String owner, boolean ofFill) {
        this(
                path.toAbsolutePath().normalize().toString(),
                lasting.toAbsolutePath().normalize().toString(),
                owner,
                ofFill);
    }

    public StepFolder(Path path, String owner, boolean ofFill) {
        this(path, path, owner, ofFill);
    }

    public StepFolder(Path path) {
        this(path, path.toString(), false);
    }

    /** It may be in an {@link rhumb.spi.storage.ObjectStore}. */
    public Path path() {
        return Storage.path(location);
    }

    /** A folder for what stays true of a target through a start from scratch. It is never set aside. */
    public Path lasting() {
        return Storage.path(lastingLocation);
    }

    /** A local folder for what no resume needs. Whoever puts something there makes the folder, and removes its own. */
    public Path scratch() {
        Path path = path();
        return Storage.isLocal(path)
                ? path
                : Fence.around(path)
                        .map(Fence::scratch)
                        .orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir")))
                        .resolve("rhumb-step-" + UUID.nameUUIDFromBytes(location.getBytes(UTF_8)));
    }

    /** The note of that name, which may be any text. */
    public Optional<String> read(String name) {
        try {
            return Optional.of(Files.readString(fileOf(name)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Replaces a note whole or not at all. It is on the disk when this returns. */
    public void write(String name, String text) {
        try {
            if (!Storage.isLocal(path())) {
                Files.writeString(fileOf(name), text);
                return;
            }
            Path draft = Files.createDirectories(path()).resolve(UUID.randomUUID() + ".draft");
            Files.writeString(draft, text, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
            Files.move(draft, fileOf(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** The {@link Target#identity()} of the target that the job has been filling, by its {@link Target#describe()}. */
    public Optional<String> identityOf(String target) {
        return read("identity of " + target);
    }

    public void noteIdentity(String target, String identity) {
        write("identity of " + target, identity);
    }

    public JobException failure(IOException cause) {
        return new JobException(
                "cannot use the job's state in " + location + ": " + cause.getMessage()
                        + ".\n  Make room or mend the folder, and run the same command again.",
                cause);
    }

    Path fileOf(String name) {
        return path().resolve(UUID.nameUUIDFromBytes(name.getBytes(UTF_8)) + ".v1");
    }
}
