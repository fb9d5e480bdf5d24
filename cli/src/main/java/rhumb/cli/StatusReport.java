package rhumb.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import rhumb.engine.status.AuditStatus;
import rhumb.engine.status.Phase;
import rhumb.engine.status.RunStatus;
import rhumb.engine.status.StatusJson;
import rhumb.spi.error.Figures;

/** A run's status, for a person and as JSON. */
record StatusReport(RunStatus status, Instant now) {
    private static final int FINDINGS_SHOWN = 10;

    ObjectNode json() {
        return StatusJson.of(status).put("deadLetters", status.deadLetters().orElse(null));
    }

    String text() {
        List<String> lines = new ArrayList<>();
        lines.add("job " + status.job() + ": " + headline());
        if (status.lagMillis() != null) {
            lines.add("  lag " + Figures.time(status.lagMillis())
                    + (status.phase().isLive() ? "" : " at that time"));
        }
        RunStatus.Snapshot snapshot = status.snapshot();
        if (snapshot != null && status.phase().isLive()) {
            lines.add("  snapshot: " + Figures.number(snapshot.rowsDone()) + " of about "
                    + Figures.rows(snapshot.rowsEstimated()) + " done");
        }
        RunStatus.Checkpoint last = status.lastCheckpoint();
        lines.add("  last checkpoint " + (last == null ? "none" : ago(last.completed())));
        status.deadLetters()
                .ifPresent(
                        rows -> lines.add("  dead letters: " + Figures.rows(rows) + " in " + status.deadLetterFile()));
        for (RunStatus.SourceReport source : status.sources()) {
            lines.add("\n" + source.step() + (source.position() == null ? "" : ", at " + source.position()));
            if (source.heldLogBytes() != null && status.phase() != Phase.FINISHED) {
                lines.add("  the server keeps " + FileUtils.byteCountToDisplaySize(source.heldLogBytes())
                        + " of log for it"
                        + (status.phase().isLive() ? "" : " at that time, and all since. To end that: rhumb retire"));
            }
            int width = source.tables().stream()
                    .mapToInt(table -> table.table().length())
                    .max()
                    .orElse(0);
            source.tables()
                    .forEach(table -> lines.add("  " + table.table()
                            + " ".repeat(width + 2 - table.table().length()) + progress(table)));
        }
        if (status.audit() != null) {
            addAudit(status.audit(), lines);
        }
        if (!status.errors().isEmpty()) {
            lines.add("\nerrors, after " + Figures.count(status.restarts(), "restart"));
            status.errors()
                    .forEach(fault -> lines.add(
                            "  " + ago(fault.time()) + ": " + fault.message().replace("\n", "\n  ")));
        }
        return String.join("\n", lines);
    }

    private void addAudit(AuditStatus audit, List<String> lines) {
        AuditStatus.Checking checking = audit.checking();
        lines.add("\naudit" + (audit.repairs() ? "" : ", which only reports")
                + (checking == null || !status.phase().isLive()
                        ? ""
                        : ": checking " + checking.target() + ", " + Figures.rows(checking.rowsRead()) + " read"));
        for (AuditStatus.TargetAudit target : audit.targets()) {
            lines.add("  " + String.join(", ", target.tables()) + " in " + target.target() + ": " + verdict(target));
            if (target.note() != null) {
                lines.add("    " + target.note().replace("\n", "\n  "));
            }
        }
        List<AuditStatus.Finding> findings = audit.findings();
        for (AuditStatus.Finding found :
                findings.subList(Math.max(0, findings.size() - FINDINGS_SHOWN), findings.size())) {
            lines.add("  " + ago(found.time()) + ": " + found.kind() + " " + found.row() + " in " + found.target()
                    + (found.columns().isEmpty() ? "" : " (" + String.join(", ", found.columns()) + ")")
                    + (found.repaired() ? ", mended" : "")
                    + (found.reason() == null ? "" : "\n    " + found.reason().replace("\n", "\n  ")));
        }
    }

    private String verdict(AuditStatus.TargetAudit target) {
        String proof =
                target.provenEqual() == null ? "not proven equal yet" : "proven equal " + ago(target.provenEqual());
        return switch (target.state()) {
            case PENDING, EQUAL -> proof;
            case REPAIRED, DIFFERENT -> target.describeDifferences() + "; " + proof;
            case HELD -> "waits for you, with " + target.describeDifferences() + "; " + proof;
            case FAILED -> "the last check failed; " + proof;
            case SKIPPED -> "not audited";
        };
    }

    private String headline() {
        String phase = status.phase().label().replace('_', ' ');
        return switch (status.phase()) {
            case KILLED -> "killed, last seen " + ago(status.updated()) + ". The same command resumes.";
            case DETACHED ->
                "on a cluster, last followed " + ago(status.updated())
                        + ". Run it with the same --cluster to follow it again.";
            case UNRESPONSIVE ->
                "unresponsive: process " + status.process().id() + " last reported " + ago(status.updated());
            case FINISHED, CAUGHT_UP, STOPPED, FAILED -> phase + " " + ago(status.updated());
            case STARTING, SNAPSHOT, STREAMING, RUNNING, RESTARTING ->
                phase + ", in process " + status.process().id() + ", started " + ago(status.started());
        };
    }

    private static String progress(RunStatus.TableReport table) {
        return Figures.rows(table.rows()) + " in this run" + (table.inSnapshot() ? ", snapshot not complete" : "")
                + (table.estimatedRows() == null ? "" : ", about " + Figures.rows(table.estimatedRows()) + " in all");
    }

    private String ago(Instant time) {
        return Figures.time(Math.max(0, Duration.between(time, now).toMillis())) + " ago";
    }
}
