package rhumb.e2e.verify;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.engine.status.AuditStatus;
import rhumb.engine.status.AuditStatus.TargetAudit;
import rhumb.engine.status.RunStatus;
import rhumb.engine.status.StatusReader;

/** A running job, as its status shows its audit. */
record Audited(Rhumb job, Running running) implements AutoCloseable {
    /** An {@code env} block that has each target checked every second, with more options for the audit. */
    static String quick(String options) {
        return "env { job.mode = STREAMING, checkpoint.interval = 200, audit { interval_seconds = 1, budget_percent = 100, %s } }\n"
                .formatted(options);
    }

    static Audited start(Rhumb job, String... flags) {
        return new Audited(job, job.start(flags));
    }

    AuditStatus status() {
        return latest().orElseThrow();
    }

    TargetAudit only() {
        return status().targets().get(0);
    }

    /** Such as {@code different key id=1 [name] mended}. */
    List<String> findings() {
        return status().findings().stream()
                .map(found ->
                        found.kind() + " " + found.row() + (found.columns().isEmpty() ? "" : " " + found.columns())
                                + (found.repaired() ? " mended" : ""))
                .toList();
    }

    void awaitAll(String description, Predicate<TargetAudit> condition) {
        try {
            running.await(
                    description,
                    () -> latest().filter(audit -> audit.targets().stream().allMatch(condition))
                            .isPresent());
        } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + "\n" + latest(), e);
        }
    }

    /** By a check that begins after this call. */
    void awaitProof() {
        Instant now = Instant.now();
        awaitAll(
                "a proof",
                target -> target.provenEqual() != null && target.provenEqual().isAfter(now));
    }

    /** Until a check of the only target has ended that began after this call. */
    TargetAudit awaitCheck() {
        for (int check = 0; check < 2; check++) {
            Instant now = Instant.now();
            awaitAll(
                    "a check",
                    target -> target.checked() != null && target.checked().isAfter(now));
        }
        return only();
    }

    @Override
    public void close() {
        running.close();
    }

    private Optional<AuditStatus> latest() {
        return StatusReader.read(job.state()).map(RunStatus::audit);
    }
}
