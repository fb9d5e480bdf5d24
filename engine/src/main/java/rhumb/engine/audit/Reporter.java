package rhumb.engine.audit;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import rhumb.engine.identity.VariableValues;
import rhumb.engine.status.AuditStatus.Finding;
import rhumb.engine.status.AuditStatus.State;
import rhumb.engine.status.AuditStatus.TargetAudit;
import rhumb.engine.verify.Counts;
import rhumb.engine.verify.Difference;
import rhumb.engine.verify.TargetCheck.Outcome;
import rhumb.engine.verify.Terms;
import rhumb.spi.error.Figures;
import rhumb.spi.error.UserLog;
import rhumb.spi.verify.ColumnDifference;

/** Puts the end of each check into words: all of it for the ledger, and what is news for the user. */
record Reporter(Ledger ledger, VariableValues variables, UserLog.Listener user) {
    private static final int LONGEST_TEXT = 500;
    private static final int MOST_COLUMNS = 20;

    void ended(TargetId id, Scope scope, Lane fitting, Instant began, Outcome outcome) {
        Counts counts = outcome.counts();
        if (counts.undecided() > 0 && counts.differences() == 0) {
            ledger.recordNone(id, State.FAILED, "The job was behind, and got no further.");
            return;
        }
        TargetAudit before = ledger.of(id);
        State state = outcome.withheld() > 0
                ? State.HELD
                : !counts.isClean() ? State.DIFFERENT : counts.repaired() > 0 ? State.REPAIRED : State.EQUAL;
        Instant now = Instant.now();
        List<String> advice = advice(before, scope, outcome);
        List<String> notes = new ArrayList<>(advice);
        notes.addAll(scope.remarks());
        if (outcome.isShared()) {
            notes.add("Extra rows do not count, as another job or sink may have written them.");
        }
        TargetAudit after = new TargetAudit(
                id.sink(),
                id.target(),
                before.tables(),
                fitting == Lane.LARGE,
                state,
                now,
                counts.isClean() ? began : before.provenEqual(),
                counts.checked(),
                counts.missing(),
                counts.extra(),
                counts.different(),
                counts.repaired(),
                before.repairedInAll() + counts.repaired(),
                notes.isEmpty() ? null : String.join("\n  ", notes));
        ledger.record(
                after,
                outcome.listed().stream().map(each -> findingOf(id, each, now)).toList());

        String news = "the audit of " + id.target() + " found " + after.describeDifferences()
                + ". rhumb status names the rows.";
        if (state == State.REPAIRED) {
            user.info(StringUtils.capitalize(news));
        } else if (state != State.EQUAL && (state != before.state() || counts.repaired() > 0)) {
            user.warn(news + (advice.isEmpty() ? "" : "\n  " + String.join("\n  ", advice)));
        }
    }

    /** The state is {@code FAILED} or {@code SKIPPED}. */
    void gaveUp(TargetId id, State state, String reason) {
        ledger.recordNone(id, state, shown(reason));
    }

    void warnOfFailure(TargetId id, String reason) {
        user.warn("the audit cannot check " + id.target() + ": " + shown(reason)
                + "\n  The job goes on, and the audit tries again. To do without it, set audit.mode = off in env.");
    }

    private static List<String> advice(TargetAudit target, Scope scope, Outcome outcome) {
        List<String> advice = new ArrayList<>();
        String repair = "rhumb verify JOB --table " + target.tables().get(0) + " --repair";
        // Where the job skips rows, that command would also write those.
        boolean mayRepair = !scope.excuses().contains(Terms.Excuse.UNSENT);
        if (outcome.withheld() > 0) {
            advice.add("The source lacks " + Figures.rows(outcome.withheld())
                    + " of the job's, which is more than audit.max_delete_percent, so none is deleted.");
            advice.add(
                    "If the source is right, " + (mayRepair ? "run " + repair + ", or " : "") + "raise that option.");
        }
        if (outcome.counts().foreign() > 0) {
            advice.add("The job is not known to have written "
                    + Figures.rows(outcome.counts().foreign())
                    + " that the source lacks. To delete such rows, run " + repair
                    + " --delete-others; to accept them, set unowned_rows = KEEP on the sink.");
        }
        if (outcome.counts().refused() > 0) {
            advice.add(Figures.rows(outcome.counts().refused()) + " cannot be written.");
        }
        return advice;
    }

    private Finding findingOf(TargetId id, Difference difference, Instant time) {
        return new Finding(
                time,
                id.sink(),
                id.target(),
                Objects.toString(difference.table(), null),
                difference.kind().label(),
                shown(difference.row()),
                difference.columns().stream()
                        .limit(MOST_COLUMNS)
                        .map(ColumnDifference::column)
                        .toList(),
                difference.repaired(),
                difference.reason() == null ? null : shown(difference.reason()));
    }

    private String shown(String text) {
        return StringUtils.abbreviate(variables.conceal(text), LONGEST_TEXT);
    }
}
