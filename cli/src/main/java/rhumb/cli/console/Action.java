package rhumb.cli.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import rhumb.engine.plan.TableChoice;
import rhumb.engine.service.JobService;
import rhumb.engine.verify.VerifyRequest;
import rhumb.spi.error.JobException;

/** What the page can ask of a job. Each is the command of its name. */
enum Action {
    EXPLAIN,
    VERIFY,
    REPAIR,
    RESYNC,
    REPLAY;

    private static final int DIFFERENCES_LISTED = 100;

    /** A comparison sizes itself for a whole heap, so there is one at a time. */
    private static final Semaphore COMPARING = new Semaphore(1);

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** @param table empty for all */
    ObjectNode run(JobService job, String table, String key, Consumer<String> progress) {
        if (this != EXPLAIN && this != VERIFY) {
            requireTheJobThatRan(job);
        }
        TableChoice tables = table.isEmpty() ? TableChoice.ALL : new TableChoice(List.of(table));
        return switch (this) {
            case EXPLAIN -> RowView.of(job.explainRow(table, key, progress));
            case VERIFY -> compare(job, tables, VerifyRequest.Action.CHECK, progress);
            case REPAIR -> compare(job, tables, VerifyRequest.Action.REPAIR, progress);
            case RESYNC -> Outcomes.ofResync(job.resync(tables, progress));
            case REPLAY -> Outcomes.of(job.replay(progress));
        };
    }

    /** The console has paired the file and the state by a name alone, and its variables may not be the run's. */
    private void requireTheJobThatRan(JobService job) {
        if (job.state().isEmpty()) {
            throw new JobException("cannot " + label() + ": no run of this job is known."
                    + "\n  Run it, or start the console with the --state that it was run with.");
        }
        List<String> differences = job.differencesFromState();
        if (!differences.isEmpty()) {
            throw new JobException(
                    "cannot " + label() + ": " + job.file()
                            + " does not make the job that saved this state.\n  " + String.join("\n  ", differences)
                            + "\n  Start the console with the variables that the job was run with, or run the job as it is now.");
        }
    }

    private static ObjectNode compare(
            JobService job, TableChoice tables, VerifyRequest.Action action, Consumer<String> progress) {
        try {
            while (!COMPARING.tryAcquire(250, TimeUnit.MILLISECONDS)) {
                progress.accept("waiting for another comparison to end");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new JobException("stopped while waiting for another comparison.", e);
        }
        try {
            progress.accept("opening the source and the targets");
            Duration patience = Duration.ofSeconds(VerifyRequest.DEFAULT_PATIENCE_SECONDS);
            return Outcomes.of(job.verify(tables, new VerifyRequest(action, DIFFERENCES_LISTED, patience), progress));
        } finally {
            COMPARING.release();
        }
    }
}
