package rhumb.connector.elasticsearch.write;

import java.util.Optional;
import java.util.UUID;
import org.apache.flink.api.connector.sink2.InitContext;
import rhumb.connector.elasticsearch.document.DocumentVersions;
import rhumb.spi.StepFolder;
import rhumb.spi.error.OutageException;

/**
 * Stops a writer that Flink has replaced while its process was paused or cut off. Each writer notes itself in the
 * step's folder, and looks there before every request.
 */
final class WriterFence {
    /** For a subtask that a later run, with a lower parallelism, has no successor of. */
    private static final String RUN = "run that writes";

    private final StepFolder folder;
    private final String run;
    private final String subtask;
    private final String writer = UUID.randomUUID().toString();

    WriterFence(StepFolder folder, InitContext context) {
        this.folder = folder;
        run = context.getJobInfo().getJobId().toString();
        subtask = "writer of subtask " + context.getTaskInfo().getIndexOfThisSubtask();
        boolean succeeds = folder.read(RUN).isPresent();
        folder.write(RUN, run);
        folder.write(subtask, writer);
        if (succeeds) {
            // What the last writer still has under way is then older than anything from this one.
            DocumentVersions.awaitNextTick();
        }
    }

    boolean holds() {
        return folder.read(subtask).equals(Optional.of(writer))
                && folder.read(RUN).equals(Optional.of(run));
    }

    void check() {
        if (!holds()) {
            throw new OutageException("this writer sends no more, since the job's state in " + folder.location()
                    + " does not name it: another has taken its place.");
        }
    }
}
