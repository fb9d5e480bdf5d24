package rhumb.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import rhumb.core.table.TableId;
import rhumb.engine.verify.Counts;
import rhumb.engine.verify.Difference;
import rhumb.engine.verify.Verification;
import rhumb.engine.verify.VerifyRequest;
import rhumb.spi.error.Figures;

/** The result of {@code rhumb verify}, for people and as JSON. */
record VerifyReport(Verification verification, VerifyRequest.Action action) {
    ObjectNode json() {
        ObjectNode report = counts(JsonNodeFactory.instance.objectNode(), verification.total());
        ArrayNode targets = report.putArray("targets");
        for (Verification.Compared target : verification.targets()) {
            ObjectNode entry = targets.addObject().put("target", target.target());
            target.tables().stream().map(TableId::toString).forEach(entry.putArray("tables")::add);
            counts(entry, target.counts());
        }
        ArrayNode differences = report.putArray("differences");
        for (Difference difference : verification.differences()) {
            ObjectNode entry = differences
                    .addObject()
                    .put("kind", word(difference.kind()))
                    .put("target", difference.target())
                    .put("table", Objects.toString(difference.table(), null))
                    .put("key", difference.key());
            ArrayNode columns = entry.putArray("columns");
            difference
                    .columns()
                    .forEach(column -> columns.addObject()
                            .put("column", column.column())
                            .put("expected", column.expected())
                            .put("found", column.found()));
            entry.put("foreign", difference.foreign())
                    .put("reason", difference.reason())
                    .put("repaired", difference.repaired());
        }
        verification.skipped().forEach(report.putArray("skipped")::add);
        return report;
    }

    String text() {
        List<String> lines = new ArrayList<>();
        verification.differences().forEach(difference -> describe(difference, lines));
        Counts total = verification.total();
        long unlisted = total.differences() - verification.differences().size();
        if (unlisted > 0) {
            lines.add("... and " + Figures.number(unlisted) + " more. List them with --limit.");
        }
        if (!lines.isEmpty()) {
            lines.add("");
        }
        for (Verification.Compared target : verification.targets()) {
            lines.add(target.target() + ": " + summary(target.counts()));
        }
        lines.add(verdict(total));
        return String.join("\n", lines);
    }

    private static void describe(Difference difference, List<String> lines) {
        lines.add(String.format(Locale.ROOT, "%-10s", word(difference.kind()))
                + (difference.table() == null ? "" : difference.table() + ", ")
                + (difference.key() == null ? "no key" : "key " + TextNode.valueOf(difference.key()))
                + " in " + difference.target() + (difference.foreign() ? ", not known to be this job's" : "")
                + (difference.repaired() ? " (repaired)" : ""));
        difference
                .columns()
                .forEach(column -> lines.add(
                        "  " + column.column() + ": expected " + column.expected() + ", found " + column.found()));
        if (difference.reason() != null) {
            difference.reason().lines().forEach(line -> lines.add("  " + line));
        }
    }

    private static String summary(Counts counts) {
        return Figures.rows(counts.checked()) + " checked, " + Figures.number(counts.missing()) + " missing, "
                + Figures.number(counts.extra()) + " extra, " + Figures.number(counts.different()) + " different"
                + (counts.inFlight() == 0 ? "" : "; " + Figures.number(counts.inFlight()) + " in flight");
    }

    private String verdict(Counts total) {
        List<String> sentences = new ArrayList<>();
        long remaining = total.differences() - total.repaired() - total.foreign();
        if (total.repaired() > 0) {
            sentences.add("Repaired " + Figures.rows(total.repaired()) + ".");
        }
        if (total.refused() > 0) {
            sentences.add(Figures.rows(total.refused()) + " cannot be written, for the reasons above.");
        }
        if (remaining > total.refused() && action == VerifyRequest.Action.CHECK) {
            sentences.add("--repair mends " + Figures.rows(remaining - total.refused()) + ".");
        }
        if (total.foreign() > 0) {
            sentences.add("A repair leaves " + Figures.rows(total.foreign())
                    + " that this job is not known to have written. --repair --delete-others deletes such rows too.");
        }
        if (total.undecided() > 0) {
            sentences.add(Figures.rows(total.undecided())
                    + " could not be judged, since the job is behind and gets no further. See rhumb status.");
        }
        if (total.isClean()) {
            sentences.add(total.repaired() > 0 ? "No differences remain." : "No differences.");
        }
        return String.join(" ", sentences);
    }

    private static ObjectNode counts(ObjectNode into, Counts counts) {
        return into.put("missing", counts.missing())
                .put("extra", counts.extra())
                .put("different", counts.different())
                .put("checked", counts.checked())
                .put("foreign", counts.foreign())
                .put("refused", counts.refused())
                .put("repaired", counts.repaired())
                .put("inFlight", counts.inFlight())
                .put("undecided", counts.undecided());
    }

    private static String word(Difference.Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
