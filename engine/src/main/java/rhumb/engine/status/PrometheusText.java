package rhumb.engine.status;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import rhumb.engine.status.AuditStatus.TargetAudit;

/** A status in Prometheus's text format. */
final class PrometheusText {
    private final StringBuilder text = new StringBuilder();
    private final String job;
    private String metric = "";

    private PrometheusText(String job) {
        this.job = job;
    }

    static String of(RunStatus status, OptionalLong deadLetters) {
        PrometheusText out = new PrometheusText(status.job());
        out.family("phase", "gauge", "1 for what the job is doing.");
        Arrays.stream(Phase.values())
                .filter(Phase::isLive)
                .forEach(phase -> out.sample(phase == status.phase() ? 1 : 0, "phase", phase.label()));
        out.family("rows_total", "counter", "Rows that the sources have emitted in this run.");
        for (RunStatus.SourceReport source : status.sources()) {
            source.tables().forEach(table -> out.sample(table.rows(), "source", source.step(), "table", table.table()));
        }
        out.family("snapshot_estimated_rows", "gauge", "The size of each table whose snapshot is not complete.");
        for (RunStatus.SourceReport source : status.sources()) {
            for (RunStatus.TableReport table : source.tables()) {
                if (table.inSnapshot()) {
                    out.sample(
                            Objects.requireNonNullElse(table.estimatedRows(), 0L),
                            "source",
                            source.step(),
                            "table",
                            table.table());
                }
            }
        }
        out.family("lag_seconds", "gauge", "The age of the oldest change that a target has not acknowledged.");
        if (status.lagMillis() != null) {
            out.sample(seconds(status.lagMillis()));
        }
        out.family("held_log_bytes", "gauge", "The log that a server keeps for a source.");
        for (RunStatus.SourceReport source : status.sources()) {
            if (source.heldLogBytes() != null) {
                out.sample(source.heldLogBytes(), "source", source.step());
            }
        }
        out.family("last_checkpoint_timestamp_seconds", "gauge", "When the last checkpoint completed.");
        if (status.lastCheckpoint() != null) {
            out.sample(seconds(status.lastCheckpoint().completed().toEpochMilli()));
        }
        out.family("restarts_total", "counter", "Restarts after outages in this run.");
        out.sample(status.restarts());
        out.family("dead_letters", "gauge", "Rows that are set aside, and not yet replayed.");
        deadLetters.ifPresent(out::sample);
        if (status.audit() != null) {
            out.audit(status.audit().targets());
        }
        return out.text.toString();
    }

    private void audit(List<TargetAudit> targets) {
        family("audit_state", "gauge", "1 for how the last check of a target ended.");
        targets.forEach(target -> sampleOf(target, 1, "state", target.state().label()));
        List<TargetAudit> compared = targets.stream()
                .filter(target -> target.state() != AuditStatus.State.SKIPPED)
                .toList();
        family("audit_proven_equal_timestamp_seconds", "gauge", "When a table was last proven equal, or 0.");
        for (TargetAudit target : compared) {
            Instant proven = Objects.requireNonNullElse(target.provenEqual(), Instant.EPOCH);
            target.tables().forEach(table -> sampleOf(target, seconds(proven.toEpochMilli()), "table", table));
        }
        family("audit_differences", "gauge", "Rows that differed at the last check of a target, mended or not.");
        for (TargetAudit target : compared) {
            sampleOf(target, target.missing(), "kind", "missing");
            sampleOf(target, target.extra(), "kind", "extra");
            sampleOf(target, target.different(), "kind", "different");
        }
        family("audit_repaired_rows_total", "counter", "Rows that the audit has mended.");
        compared.forEach(target -> sample(target.repairedInAll(), "sink", target.sink(), "target", target.target()));
    }

    private void sampleOf(TargetAudit target, Number value, String label, String text) {
        sample(value, "sink", target.sink(), "target", target.target(), label, text);
    }

    private static BigDecimal seconds(long millis) {
        return BigDecimal.valueOf(millis, 3);
    }

    private void family(String name, String type, String help) {
        metric = "rhumb_" + name;
        text.append("# HELP ").append(metric).append(' ').append(help).append('\n');
        text.append("# TYPE ").append(metric).append(' ').append(type).append('\n');
    }

    /** Prometheus keeps the label "job" for itself. */
    private void sample(Number value, String... labels) {
        text.append(metric).append("{job_name=").append(quoted(job));
        for (int i = 0; i < labels.length; i += 2) {
            text.append(',').append(labels[i]).append('=').append(quoted(labels[i + 1]));
        }
        text.append("} ").append(value).append('\n');
    }

    private static String quoted(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
