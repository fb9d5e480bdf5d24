package rhumb.engine.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.fs.UnsupportedFileSystemSchemeException;
import org.apache.flink.runtime.checkpoint.CheckpointException;
import org.apache.flink.runtime.checkpoint.CheckpointFailureManager;
import org.apache.flink.runtime.operators.coordination.TaskNotRunningException;
import org.apache.flink.runtime.scheduler.stopwithsavepoint.StopWithSavepointStoppingException;
import org.apache.flink.util.SerializedThrowable;
import rhumb.engine.state.StateFolder;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.storage.Storage;

/** Finds, under Flink's wrappers, the fault that the user should hear of. */
final class RootCause {
    /** Flink deletes a file that it could not finish, which frees up to this many bytes again. */
    private static final long NEARLY_FULL = 32 << 20;

    private RootCause() {}

    /** An {@link OutageException} where a restart may help, and otherwise a {@link JobException}. */
    static RuntimeException explain(Throwable failure, StateFolder state) {
        List<Throwable> chain = chain(failure);
        for (Throwable cause : chain) {
            if (cause instanceof JobException || cause instanceof OutageException) {
                return (RuntimeException) cause;
            } else if (cause instanceof UnsupportedFileSystemSchemeException && !Storage.isLocal(state.root())) {
                return new JobException(
                        "Flink cannot reach the state in " + state.root()
                                + ".\n  Put flink-s3-fs-hadoop in the cluster's plugins folder.",
                        failure);
            } else if (cause instanceof OutOfMemoryError) {
                return new JobException(
                        "the job ran out of memory (" + cause.getMessage() + ")."
                                + "\n  Lower its parallelism, or give it more: RHUMB_JAVA_OPTS=-Xmx2g",
                        failure);
            }
        }
        if (chain.stream().anyMatch(TaskNotRunningException.class::isInstance)) {
            // A final fault would have come first, from SourceTask.
            return new OutageException("a task has failed.\n  Its error is in " + state.log() + ".", failure);
        }
        if (chain.stream().anyMatch(RootCause::isFailedCheckpoint)) {
            try {
                state.store().requireWritable();
            } catch (JobException | OutageException e) {
                return e;
            }
            return new OutageException("a checkpoint failed, or took longer than checkpoint.timeout.", failure);
        }
        if (chain.get(chain.size() - 1) instanceof IOException cause && isOfTheDisk(cause, state.scratch())) {
            return state.unwritable(cause);
        }
        return new JobException(
                "the job failed unexpectedly: " + chain.get(chain.size() - 1) + "\n  The whole error is in "
                        + state.log() + ".",
                failure);
    }

    /** Flink says only that a task failed between a stop's savepoint and its end, and not why. */
    static boolean cameAfterTheSavepoint(Throwable failure) {
        return chain(failure).stream().anyMatch(StopWithSavepointStoppingException.class::isInstance);
    }

    /** Flink keeps its working files in the scratch folder, and its faults do not always name the file. */
    private static boolean isOfTheDisk(IOException cause, Path scratch) {
        return String.valueOf(cause.getMessage())
                        .contains(scratch.toAbsolutePath().toString())
                || scratch.toFile().getUsableSpace() < NEARLY_FULL;
    }

    private static boolean isFailedCheckpoint(Throwable cause) {
        return cause instanceof CheckpointException
                || String.valueOf(cause.getMessage())
                        .contains(CheckpointFailureManager.EXCEEDED_CHECKPOINT_TOLERABLE_FAILURE_MESSAGE);
    }

    private static List<Throwable> chain(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = failure; cause != null && chain.size() < 64; cause = cause.getCause()) {
            cause = SerializedThrowable.get(cause, RootCause.class.getClassLoader());
            chain.add(cause);
        }
        return chain;
    }
}
