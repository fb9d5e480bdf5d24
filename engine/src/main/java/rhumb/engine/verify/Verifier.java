package rhumb.engine.verify;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import rhumb.core.table.TableId;
import rhumb.engine.direct.TableFlows;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.TableChoice;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;
import rhumb.spi.verify.UnmatchableException;

/** Compares every target of a plan with the rows that the job would write there. It takes no lease on the job's state. */
public final class Verifier {
    private static final Comparator<Difference> LISTED_ORDER = Comparator.comparing(Difference::target)
            .thenComparing(Difference::kind)
            .thenComparing(difference -> String.valueOf(difference.key()).length())
            .thenComparing(difference -> String.valueOf(difference.key()));

    private final Plan plan;
    private final List<TargetInputs> comparable = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();

    public Verifier(Plan plan) {
        this(plan, TableChoice.ALL);
    }

    /**
     * For the targets of the chosen tables, each with all tables that go there. Touches no server.
     *
     * @throws NotComparableException if no target can be compared
     */
    public Verifier(Plan plan, TableChoice choice) {
        this.plan = plan;
        Set<TableId> chosen = choice.in(plan);
        TableFlows routes = TableFlows.of(plan);
        plan.sinks().forEach(sink -> comparable.addAll(TargetInputs.of(sink, routes, chosen, skipped::add)));
        if (comparable.isEmpty()) {
            throw new NotComparableException(
                    skipped.isEmpty() ? "no sink gets " + chosen + "." : String.join("\n", skipped));
        }
    }

    /** For each table or target that is known to be left out, a message with the reason. */
    public List<String> skipped() {
        return List.copyOf(skipped);
    }

    /**
     * Compares one target after another.
     *
     * @param progress takes a line now and then, on the caller's thread
     * @throws NotComparableException before any row is read
     */
    public Verification run(VerifyRequest request, Consumer<String> progress) {
        Map<TargetComparer, Target> open = new LinkedHashMap<>();
        try {
            List<String> leftOut = new ArrayList<>(skipped);
            comparable.forEach(
                    inputs -> open(inputs, leftOut).ifPresent(comparer -> open.put(comparer, inputs.target())));
            if (open.isEmpty()) {
                throw new NotComparableException(String.join("\n", leftOut));
            }
            leftOut.forEach(UserLog::warn);
            JobProgress job = JobProgress.of(plan, request.patience());
            List<Verification.Compared> compared = new ArrayList<>();
            List<Difference> listed = new ArrayList<>();
            for (TargetComparer comparer : open.keySet()) {
                Terms terms = reportsExtras(comparer, open.keySet())
                        ? Terms.strict()
                        : Terms.strict().excusing(Terms.Excuse.EXTRA);
                try (Findings findings = new Findings(comparer, request, terms, listed);
                        InFlightFilter filter = new InFlightFilter(comparer, job, findings, progress)) {
                    filter.run();
                    comparer.closeSources();
                    Target target = requireNonNull(open.get(comparer));
                    compared.add(new Verification.Compared(target.describe(), target.tables(), findings.counts()));
                }
            }
            listed.sort(LISTED_ORDER);
            return new Verification(compared, listed, leftOut);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new JobException("stopped while comparing the rows.", e);
        } finally {
            open.keySet().forEach(TargetComparer::close);
        }
    }

    private static Optional<TargetComparer> open(TargetInputs inputs, List<String> leftOut) {
        boolean exists;
        try {
            exists = inputs.sink().step().call(inputs.target()::exists);
        } catch (JobException e) {
            throw new NotComparableException(e.getMessage());
        }
        if (!exists) {
            throw new NotComparableException(
                    inputs.cannotVerify() + "it does not exist.\n  Run the job to make and fill it.");
        }
        try {
            return Optional.of(inputs.open());
        } catch (UnmatchableException e) {
            leftOut.add(inputs.cannotVerify() + e.getMessage());
            return Optional.empty();
        } catch (JobException | OutageException e) {
            throw new NotComparableException(inputs.cannotVerify() + e.getMessage());
        }
    }

    private boolean reportsExtras(TargetComparer comparer, Set<TargetComparer> all) {
        String name = comparer.name();
        long writers = plan.sinks().stream()
                .flatMap(TargetInputs::targetsOf)
                .filter(target -> target.describe().equals(name))
                .count();
        long toldApart = all.stream()
                .filter(other -> other.name().equals(name))
                .map(other -> other.target().scope())
                .filter(scope -> !scope.equals(comparer.target().scope()))
                .count();
        if (!comparer.target().mayHoldOthersRows() && writers - toldApart <= 1) {
            return true;
        }
        UserLog.warn(name + " may hold rows of another job or sink, so extra rows are not looked for.");
        return false;
    }
}
