package rhumb.connector.iceberg.commit;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rhumb.connector.iceberg.catalog.IcebergErrors;
import rhumb.connector.iceberg.resync.Claim;
import rhumb.spi.error.JobException;

/**
 * The last checkpoint that each recent run of a sink has committed to a table. It is a table property in JSON, set along with
 * the rows, so it outlives expired snapshots; and it goes by run, so a fresh start may number its checkpoints anew.
 *
 * @param runs the least recent first
 * @param forgottenUntil when the latest commit of any run that has dropped out was written
 */
record CommitLog(List<Entry> runs, long forgottenUntil) {
    record Entry(String run, long checkpoint, long writtenAt) {}

    static final int MOST_RUNS = 20;

    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** The property to set along with the commit, or none if the table has had it. */
    static Optional<Map<String, String>> admit(Map<String, String> properties, PendingCommit commit) {
        String name = Claim.COMMITS + commit.step();
        return IcebergErrors.call(
                "read the property " + name + " of " + commit.table().describe(), () -> {
                    String text = properties.get(name);
                    CommitLog log =
                            text == null ? new CommitLog(List.of(), 0) : MAPPER.readValue(text, CommitLog.class);
                    return log.holds(commit)
                            ? Optional.empty()
                            : Optional.of(Map.of(name, MAPPER.writeValueAsString(log.plus(commit))));
                });
    }

    private boolean holds(PendingCommit commit) {
        Optional<Entry> last =
                runs.stream().filter(entry -> entry.run().equals(commit.run())).findFirst();
        if (last.isEmpty() && commit.writtenAt() <= forgottenUntil) {
            throw new JobException("cannot resume: " + MOST_RUNS + " other runs of a job of this name have written to "
                    + commit.table().describe()
                    + " since this state was saved, so it is not known whether its last rows were committed."
                    + "\n  Start again with --from-scratch, and give each job a job.name of its own.");
        }
        return last.isPresent() && last.get().checkpoint() >= commit.checkpoint();
    }

    private CommitLog plus(PendingCommit commit) {
        List<Entry> recent = new ArrayList<>(runs);
        recent.removeIf(entry -> entry.run().equals(commit.run()));
        recent.add(new Entry(commit.run(), commit.checkpoint(), commit.writtenAt()));
        return new CommitLog(
                recent,
                recent.size() > MOST_RUNS
                        ? Math.max(forgottenUntil, recent.remove(0).writtenAt())
                        : forgottenUntil);
    }
}
