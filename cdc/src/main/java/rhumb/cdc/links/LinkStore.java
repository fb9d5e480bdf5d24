package rhumb.cdc.links;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.index.JournalArchive;
import rhumb.cdc.index.JournalFolder;
import rhumb.cdc.index.JournalMark;
import rhumb.cdc.index.RowIndex;
import rhumb.spi.StepFolder;
import rhumb.spi.error.JobException;
import rhumb.spi.storage.Storage;

/**
 * The kept rows of one run. They are opened when they are first needed, so a job that keeps no rows has none. The
 * log's thread uses them; {@link #sync}, {@link #completed} and {@link #close} are for the task's.
 */
public final class LinkStore implements AutoCloseable {
    private final StepFolder folder;
    private final JournalFolder journals;
    private final @Nullable JournalArchive archive;
    private final Path scratch;
    private final @Nullable JournalMark restored;
    private final TreeMap<Long, JournalMark> marksByCheckpoint = new TreeMap<>();
    private volatile @Nullable RowIndex index;
    private @Nullable JournalMark synced;
    private String tidiedBefore = "";
    private @Nullable Seal seal;

    public LinkStore(StepFolder folder, Path scratch, @Nullable JournalMark restored) {
        this.folder = folder;
        this.scratch = scratch;
        this.restored = restored;
        archive = Storage.isLocal(folder.path()) ? null : new JournalArchive(folder.path());
        journals = new JournalFolder(archive == null ? folder.path() : scratch.resolve("links-" + UUID.randomUUID()));
        synced = restored;
    }

    /** Refuses a state whose checkpoint names files that it lacks. */
    public static void check(StepFolder folder, JournalMark mark) {
        try {
            if (Storage.isLocal(folder.path())) {
                new JournalFolder(folder.path()).require(mark);
            } else {
                new JournalArchive(folder.path()).require(mark);
            }
        } catch (IOException e) {
            throw unopenable(folder, e);
        }
    }

    private static JobException unopenable(StepFolder folder, IOException cause) {
        return new JobException(
                "cannot open the rows that the job keeps, in " + folder.path() + ": "
                        + cause.getMessage()
                        + ".\n  Make room, or restore the state folder from a copy. Or run with --from-scratch.",
                cause);
    }

    public RowIndex index() {
        RowIndex open = index;
        if (open == null) {
            try {
                if (archive != null && restored != null) {
                    archive.fetch(restored, journals);
                }
                open = RowIndex.open(journals, scratch, restored);
            } catch (IOException e) {
                throw unopenable(folder, e);
            }
            index = open;
        }
        return open;
    }

    public Seal seal(String password, String salt) {
        if (seal == null) {
            seal = new Seal(password, salt);
        }
        return seal;
    }

    public @Nullable JournalMark mark() {
        RowIndex open = index;
        return open == null ? restored : open.mark();
    }

    /** Before a mark leaves the log's thread. */
    public void flush() {
        RowIndex open = index;
        try {
            if (open != null) {
                open.flush();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Between two transactions. */
    public void compactIfDue() {
        RowIndex open = index;
        try {
            if (open != null && open.isWasteful()) {
                index = open.compacted();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Puts on the disk what a checkpoint is about to name. */
    public void sync(long checkpoint, @Nullable JournalMark mark) {
        if (mark == null) {
            return;
        }
        try {
            if (!mark.equals(synced)) {
                if (archive == null) {
                    journals.sync(mark);
                } else {
                    archive.add(journals, mark);
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
        synced = mark;
        marksByCheckpoint.put(checkpoint, mark);
    }

    public void completed(long checkpoint) {
        JournalMark mark = marksByCheckpoint.get(checkpoint);
        marksByCheckpoint.headMap(checkpoint, true).clear();
        try {
            if (mark == null || mark.file().equals(tidiedBefore)) {
                return;
            }
            if (Files.isDirectory(journals.path())) {
                journals.deleteUnusedBefore(mark);
            }
            if (archive != null) {
                archive.deleteUnusedBefore(mark);
            }
            tidiedBefore = mark.file();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public JobException failure(IOException cause) {
        return folder.failure(cause);
    }

    @Override
    public void close() {
        RowIndex open = index;
        try {
            if (open != null) {
                open.close();
            }
            if (archive != null) {
                FileUtils.deleteDirectory(journals.path().toFile());
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
