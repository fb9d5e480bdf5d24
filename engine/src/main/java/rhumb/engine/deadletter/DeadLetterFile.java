package rhumb.engine.deadletter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.util.function.ThrowingConsumer;
import org.apache.flink.util.function.ThrowingRunnable;
import rhumb.spi.error.FileErrors;
import rhumb.spi.error.JobException;
import rhumb.spi.storage.Storage;

/**
 * A file of letters, which subtasks, commands and other jobs may share. Whoever changes it holds the lock beside it, and
 * either appends or replaces it whole. So reading needs no lock. In an object store a local copy is changed so, and swapped in.
 *
 * @param name what messages call it
 */
public record DeadLetterFile(Path file, String name) {
    private static final int SHARED_WITH_GROUP = 02020;

    public DeadLetterFile(Path file) {
        this(file, file.toString());
    }

    /** Makes the folder and the lock, closes the file to other users, and refuses one that cannot be read or written. */
    void prepare() {
        if (!Storage.isLocal(file)) {
            changeCopy(copy -> copy.replace(Optional::of, List.of()));
            return;
        }
        locked(() -> {
            if (Files.exists(file) && Files.getPosixFilePermissions(file).equals(mode())) {
                read(letter -> {});
                new FileOutputStream(file.toFile(), true).close();
            } else {
                replace(Optional::of, List.of());
            }
        });
    }

    boolean isPrepared() {
        return Files.exists(Storage.isLocal(file) ? beside(".lock") : file);
    }

    public void forEach(Consumer<DeadLetter> action) {
        try {
            read(action::accept);
        } catch (IOException e) {
            throw fault("read", e);
        }
    }

    /**
     * Keeps letters of one job, each in the place of any with its identity.
     *
     * @return those that would take the job past the limit, which are not kept
     */
    List<DeadLetter> add(String job, Map<List<String>, DeadLetter> letters, long limit) {
        List<DeadLetter> tooMany = new ArrayList<>();
        change(local -> {
            tooMany.clear();
            Set<List<String>> known = new HashSet<>();
            AtomicLong count = new AtomicLong();
            boolean whole = local.read(letter -> {
                count.addAndGet(letter.job().equals(job) ? 1 : 0);
                if (letters.containsKey(letter.identity())) {
                    known.add(letter.identity());
                }
            });
            List<DeadLetter> fresh = new ArrayList<>();
            letters.forEach((identity, letter) -> {
                if (!known.contains(identity)) {
                    (count.incrementAndGet() <= limit ? fresh : tooMany).add(letter);
                }
            });
            if (whole && known.isEmpty() && local.endsWithLineBreak()) {
                local.append(fresh);
            } else {
                local.replace(old -> Optional.of(letters.getOrDefault(old.identity(), old)), fresh);
            }
        });
        return tooMany;
    }

    /** Passes each letter through the function, and then adds more. It happens whole or not at all. */
    public void rewrite(Function<DeadLetter, Optional<DeadLetter>> edit, List<DeadLetter> more) {
        change(local -> local.replace(edit, more));
    }

    /** The change may be made more than once, and only the last counts. */
    private void change(ThrowingConsumer<DeadLetterFile, IOException> change) {
        if (Storage.isLocal(file)) {
            locked(() -> change.accept(this));
        } else {
            changeCopy(change);
        }
    }

    private void changeCopy(ThrowingConsumer<DeadLetterFile, IOException> change) {
        try {
            Storage.edit(file, copy -> change.accept(new DeadLetterFile(copy, file.toString())));
        } catch (IOException e) {
            throw fault("keep", e);
        }
    }

    /** Returns false where the last line was torn. No checkpoint covers such a line, so its row comes again. */
    private boolean read(ThrowingConsumer<DeadLetter, IOException> reading) throws IOException {
        if (Files.notExists(file)) {
            return true;
        }
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            String next = lines.readLine();
            for (long number = 1; next != null; number++) {
                String line = (next.startsWith("\uFEFF") ? next.substring(1) : next).trim();
                next = lines.readLine();
                if (line.isEmpty()) {
                    continue;
                }
                DeadLetter letter;
                try {
                    letter = DeadLetter.parse(line);
                } catch (IOException e) {
                    if (next == null && (line.startsWith(DeadLetter.START) || DeadLetter.START.startsWith(line))) {
                        return false;
                    }
                    throw damaged(number, "it is not JSON");
                } catch (IllegalArgumentException e) {
                    throw damaged(number, String.valueOf(e.getMessage()));
                }
                reading.accept(letter);
            }
        }
        return true;
    }

    private boolean endsWithLineBreak() throws IOException {
        if (Files.notExists(file)) {
            return false;
        }
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "r")) {
            bytes.seek(Math.max(0, bytes.length() - 1));
            return bytes.length() == 0 || bytes.read() == '\n';
        }
    }

    private void append(List<DeadLetter> letters) throws IOException {
        try (FileOutputStream stream = new FileOutputStream(file.toFile(), true)) {
            finish(letters, new BufferedOutputStream(stream), stream);
        }
    }

    private void replace(Function<DeadLetter, Optional<DeadLetter>> edit, List<DeadLetter> more) throws IOException {
        Path draft = beside(".draft");
        Files.deleteIfExists(draft);
        create(draft);
        try (FileOutputStream stream = new FileOutputStream(draft.toFile())) {
            OutputStream out = new BufferedOutputStream(stream);
            read(old -> out.write(edit.apply(old).map(DeadLetter::toLine).orElse(new byte[0])));
            finish(more, out, stream);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        syncFolder();
    }

    /** A folder with the setgid bit that its group may write to is shared on purpose, as with a cluster's user. */
    private Set<PosixFilePermission> mode() throws IOException {
        boolean shared = ((int) Files.getAttribute(folder(), "unix:mode") & SHARED_WITH_GROUP) == SHARED_WITH_GROUP;
        return PosixFilePermissions.fromString(shared ? "rw-rw----" : "rw-------");
    }

    private void create(Path path) throws IOException {
        Files.createFile(path, PosixFilePermissions.asFileAttribute(mode()));
        // The umask may have taken the group's part.
        Files.setPosixFilePermissions(path, mode());
    }

    private static void finish(List<DeadLetter> letters, OutputStream out, FileOutputStream under) throws IOException {
        for (DeadLetter letter : letters) {
            out.write(letter.toLine());
        }
        out.flush();
        under.getFD().sync();
    }

    private void syncFolder() throws IOException {
        try (FileChannel folder = FileChannel.open(folder())) {
            folder.force(true);
        }
    }

    /** A file lock keeps out other processes only. The interned name keeps out other threads, of any class loader. */
    private void locked(ThrowingRunnable<IOException> change) {
        try {
            if (!Files.isDirectory(folder())) {
                Files.createDirectories(folder());
            }
            synchronized (("dead letters in " + folder().toRealPath()).intern()) {
                try (FileChannel channel = FileChannel.open(lockFile(), StandardOpenOption.WRITE);
                        FileLock unused = channel.lock()) {
                    change.run();
                }
            }
        } catch (IOException e) {
            throw fault("keep", e);
        }
    }

    private Path lockFile() throws IOException {
        try {
            create(beside(".lock"));
        } catch (FileAlreadyExistsException expected) {
            // The first to come has made it, and it stays.
        }
        return beside(".lock");
    }

    private Path folder() {
        return requireNonNull(file.getParent());
    }

    private Path beside(String ending) {
        return file.resolveSibling("." + file.getFileName() + ending);
    }

    private JobException damaged(long line, String reason) {
        return new JobException(name + ":" + line + ": this line is no dead letter, since " + reason
                + ".\n  Mend or remove it, or give dead_letter another path.");
    }

    private JobException fault(String verb, IOException cause) {
        return new JobException(
                "cannot " + verb + " dead letters in " + file + ": " + FileErrors.reason(cause)
                        + ".\n  Make room or mend the folder, or give dead_letter another path."
                        + (cause instanceof AccessDeniedException
                                ? "\n  To share it with another user, such as a cluster's, give it a group of both: chgrp -R GROUP "
                                        + folder() + " && chmod -R g+rw " + folder() + " && chmod g+s " + folder()
                                : ""),
                cause);
    }
}
