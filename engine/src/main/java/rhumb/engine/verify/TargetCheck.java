package rhumb.engine.verify;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.direct.TableFlows;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSink;
import rhumb.engine.status.RunStatus;
import rhumb.spi.TableSink;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;
import rhumb.spi.verify.TargetRows;
import rhumb.spi.verify.UnmatchableException;

/** Compares one target as {@link Verifier} does, but slowly and on one thread, in the process that runs its job. */
public final class TargetCheck {
    private static final Duration POLL = Duration.ofMillis(100);

    /**
     * What a check found.
     *
     * @param withheld the extra rows that a repair has left because they are too many
     * @param isShared whether others may write to the target, so that extra rows were not looked for
     */
    public record Outcome(Counts counts, List<Difference> listed, long withheld, boolean isShared) {}

    private final Plan plan;
    private final TargetInputs inputs;
    private final Optional<String> obstacle;

    /** All that have this one's name, itself too. */
    private final List<TargetCheck> namesakes;

    private TargetCheck(Plan plan, TargetInputs inputs, Optional<String> obstacle, List<TargetCheck> namesakes) {
        this.plan = plan;
        this.inputs = inputs;
        this.obstacle = obstacle;
        this.namesakes = namesakes;
    }

    /** One for each target of the sinks that can be read back. Touches no server. */
    public static List<TargetCheck> allOf(Plan plan) {
        TableFlows flows = TableFlows.of(plan);
        Map<String, List<TargetCheck>> byName = new HashMap<>();
        List<TargetCheck> all = new ArrayList<>();
        for (PlannedSink sink : plan.sinks()) {
            if (sink.sink().can(TableSink.Ability.READ_BACK)) {
                TargetInputs.targetsOf(sink).forEach(target -> {
                    TargetInputs inputs = TargetInputs.into(sink, target, flows);
                    List<TargetCheck> namesakes = byName.computeIfAbsent(target.describe(), name -> new ArrayList<>());
                    TargetCheck check = new TargetCheck(plan, inputs, inputs.obstacle(flows), namesakes);
                    namesakes.add(check);
                    all.add(check);
                });
            }
        }
        return all;
    }

    public PlannedSink sink() {
        return inputs.sink();
    }

    public Target target() {
        return inputs.target();
    }

    public List<TableFlow> flows() {
        return inputs.flows();
    }

    /** Why it cannot be compared, where the plan shows that. */
    public Optional<String> obstacle() {
        return obstacle;
    }

    /**
     * Waits until the job has delivered all that the target's sources have logged by now, however long that takes.
     *
     * @param status gives only a live one
     */
    public void awaitDelivery(Supplier<RunStatus> status, Pace pace) throws InterruptedException {
        CatchUp delivery = progress(Duration.ZERO, status, pace).follow(inputs.inputs(), 2);
        while (delivery.state() != CatchUp.State.DONE) {
            pace.sleep(POLL);
        }
    }

    /**
     * Compares the target whole, and repairs it if asked to.
     *
     * @param status gives only a live one
     * @throws UnmatchableException where the target's rows cannot be matched
     */
    public Outcome run(VerifyRequest request, Terms terms, Supplier<RunStatus> status, Pace pace)
            throws InterruptedException {
        try (TargetComparer comparer = new TargetComparer(target().describe(), openRows(), inputs.inputs())) {
            boolean isShared = isShared(comparer.target());
            List<Difference> listed = new ArrayList<>();
            try (Findings findings = new Findings(
                            comparer, request, isShared ? terms.excusing(Terms.Excuse.EXTRA) : terms, listed);
                    InFlightFilter filter = new InFlightFilter(
                            comparer, progress(request.patience(), status, pace), findings, line -> {})) {
                new FullScan(comparer, findings, line -> {}).runAt(pace, filter::suspect);
                if (filter.hasSuspects()) {
                    // Its connection may have been idle for hours.
                    comparer.replaceTarget(openRows());
                    filter.settle();
                }
                findings.deleteIfFew(pace);
                return new Outcome(findings.counts(), listed, findings.withheld(), isShared);
            }
        }
    }

    private JobProgress progress(Duration patience, Supplier<RunStatus> status, Pace pace) {
        return JobProgress.of(plan, patience, () -> Optional.of(status.get()), pace);
    }

    private TargetRows openRows() {
        // A sink's targets may share a connection, and several checks may run at once.
        synchronized (sink().sink()) {
            if (!target().exists()) {
                throw new JobException("it does not exist.");
            }
            return target().openRows();
        }
    }

    private boolean isShared(TargetRows own) {
        return own.mayHoldOthersRows()
                || namesakes.stream().anyMatch(other -> other != this && other.mayWriteTo(own.scope()));
    }

    private boolean mayWriteTo(String scope) {
        try (TargetRows rows = openRows()) {
            return rows.scope().equals(scope);
        } catch (UnmatchableException e) {
            return true;
        }
    }
}
