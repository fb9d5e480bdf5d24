package rhumb.connector.file.sink;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Committer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.storage.Storage;

/**
 * Renames staged files once their checkpoint is complete. Doing so again after a crash changes nothing.
 *
 * @param export null in a streaming job
 */
record FileCommitter(String attempt, @Nullable PublishedFiles export) implements Committer<Commit> {
    @Override
    public void commit(Collection<CommitRequest<Commit>> requests) {
        publish(requests.stream().map(CommitRequest::getCommittable).toList());
    }

    void publish(List<Commit> commits) {
        Set<Path> changed = new HashSet<>();
        for (Commit commit : commits) {
            Path staged = Storage.path(commit.staged());
            try {
                if (commit.target().isEmpty()) {
                    Files.deleteIfExists(staged);
                } else {
                    publish(commit, staged, Storage.path(commit.target()), changed);
                }
            } catch (IOException e) {
                throw FileExceptions.unwritable(staged.resolveSibling(""), e);
            }
        }
        changed.forEach(FileCommitter::sync);
        if (export != null) {
            export.add(commits.stream()
                    .map(Commit::target)
                    .filter(target -> !target.isEmpty())
                    .toList());
        }
    }

    private void publish(Commit commit, Path staged, Path target, Set<Path> changed) throws IOException {
        if (Files.exists(staged)) {
            Files.createDirectories(target.getParent());
            Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE);
            for (Path folder = target.getParent();
                    folder != null && folder.startsWith(staged.getParent());
                    folder = folder.getParent()) {
                changed.add(folder);
            }
        } else if (!Files.exists(target)) {
            if (commit.attempt().equals(attempt) || export != null) {
                throw new JobException(
                        "cannot publish " + target + ": it or its hidden file " + staged.getFileName() + " was deleted."
                                + "\n  Let no other job of this name, and no clean-up, work in the folder. Then run with --from-scratch and data_save_mode = DROP_DATA.");
            }
            UserLog.warn(target + " is gone. If it was moved away after an earlier run published it, all is well.");
        }
    }

    /** Makes a folder's entries durable. */
    static void sync(Path folder) {
        if (!Storage.isLocal(folder)) {
            return;
        }
        try (FileChannel entries = FileChannel.open(folder)) {
            entries.force(true);
        } catch (IOException e) {
            // Not every file system can, and those keep the order of their changes by themselves.
            LoggerFactory.getLogger(FileCommitter.class).debug("cannot sync {}", folder, e);
        }
    }

    @Override
    public void close() {}
}
