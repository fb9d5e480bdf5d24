package rhumb.cli.console;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import rhumb.engine.replay.Replay;
import rhumb.engine.verify.Counts;
import rhumb.engine.verify.Difference;
import rhumb.engine.verify.Verification;
import rhumb.spi.error.Figures;

/** How an action has ended, as the page shows it: a {@code sentence}, and whether all is {@code well}. */
final class Outcomes {
    private static final int REASONS_SHOWN = 10;

    private Outcomes() {}

    /** Its findings have the form of the audit's. They hold no value, since only a look-up knows which to conceal. */
    static ObjectNode of(Verification verification) {
        Counts total = verification.total();
        ObjectNode json = outcome(total.isClean(), sentenceOf(total));
        json.put("unlisted", total.differences() - verification.differences().size());
        ArrayNode findings = json.putArray("findings");
        for (Difference difference : verification.differences()) {
            ArrayNode columns = findings.addObject()
                    .put("target", difference.target())
                    .put("table", Objects.toString(difference.table(), null))
                    .put("kind", difference.kind().label())
                    .put("row", difference.row())
                    .put("repaired", difference.repaired())
                    .put("reason", difference.foreign() ? "not known to be this job's" : difference.reason())
                    .putArray("columns");
            difference.columns().forEach(column -> columns.add(column.column()));
        }
        return json;
    }

    static ObjectNode of(Replay.Result result) {
        List<String> remaining = result.remaining();
        ObjectNode json = outcome(
                remaining.isEmpty(),
                "Mended " + Figures.rows(result.mended()) + ". "
                        + (remaining.isEmpty()
                                ? "No dead letter is left."
                                : Figures.rows(remaining.size()) + " still set aside."));
        remaining.stream().limit(REASONS_SHOWN).forEach(json.putArray("reasons")::add);
        return json;
    }

    static ObjectNode ofResync(boolean isDone) {
        return outcome(isDone, isDone ? "Resynced." : "The resync is noted, and is done when the job runs.");
    }

    private static String sentenceOf(Counts total) {
        List<String> sentences = new ArrayList<>();
        sentences.add(Figures.rows(total.checked()) + " checked"
                + (total.differences() == 0
                        ? "."
                        : ": " + Figures.number(total.missing()) + " missing, " + Figures.number(total.extra())
                                + " extra, " + Figures.number(total.different()) + " different."));
        if (total.repaired() > 0) {
            sentences.add("Repaired " + Figures.rows(total.repaired()) + ".");
        }
        if (total.refused() > 0) {
            sentences.add(Figures.rows(total.refused()) + " cannot be written.");
        }
        if (total.foreign() > 0) {
            sentences.add("Only rhumb verify --repair --delete-others deletes the " + Figures.rows(total.foreign())
                    + " that this job is not known to have written.");
        }
        if (total.undecided() > 0) {
            sentences.add(Figures.rows(total.undecided()) + " could not be judged, since the job is behind.");
        }
        if (total.isClean()) {
            sentences.add(total.repaired() > 0 ? "No differences remain." : "No differences.");
        }
        return String.join(" ", sentences);
    }

    private static ObjectNode outcome(boolean isWell, String sentence) {
        return JsonNodeFactory.instance.objectNode().put("well", isWell).put("sentence", sentence);
    }
}
