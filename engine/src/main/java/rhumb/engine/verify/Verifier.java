package rhumb.engine.verify;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import rhumb.engine.direct.TableFlows;
import rhumb.engine.plan.Plan;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;
import rhumb.spi.verify.UnmatchableException;

/** Compares every target of a plan with the rows that the job would write there. It takes no lock on the job's state. */
public final class Verifier {
    private static final Comparator<Difference> LISTED_ORDER = Comparator.comparing(Difference::target)
            .thenComparing(Difference::kind)
            .thenComparing(difference -> String.valueOf(difference.key()).length())
            .thenComparing(difference -> String.valueOf(difference.key()));

    private final Plan plan;
    private final Path stateFolder;
    private final List<Pairing> pairings = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();

    private Verifier(Plan plan, Path stateFolder) {
        this.plan = plan;
        this.stateFolder = stateFolder;
        TableFlows routes = TableFlows.of(plan);
        plan.sinks().forEach(sink -> pairings.addAll(Pairing.of(sink, routes, skipped::add)));
    }

    /**
     * Touches no server.
     *
     * @param stateFolder where a running job says how far it has got
     * @throws NotComparableException if no target can be compared
     */
    public static Verifier of(Plan plan, Path stateFolder) {
        Verifier verifier = new Verifier(plan, stateFolder);
        if (verifier.pairings.isEmpty()) {
            throw new NotComparableException(String.join("\n", verifier.skipped));
        }
        return verifier;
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
        List<Sides> open = new ArrayList<>();
        try {
            List<String> leftOut = new ArrayList<>(skipped);
            pairings.forEach(pairing -> open(pairing, leftOut).ifPresent(open::add));
            if (open.isEmpty()) {
                throw new NotComparableException(String.join("\n", leftOut));
            }
            leftOut.forEach(UserLog::warn);
            JobProgress job = new JobProgress(plan, stateFolder, request.patience());
            List<Verification.Compared> compared = new ArrayList<>();
            List<Difference> listed = new ArrayList<>();
            for (Sides sides : open) {
                Findings findings = new Findings(sides, request, listed);
                try (Recheck recheck = new Recheck(sides, job, findings, extrasOf(sides, open), progress)) {
                    new Scan(sides, findings, progress).run(recheck::suspect);
                    recheck.run();
                }
                sides.closeSources();
                Target target = sides.pairing().target();
                compared.add(new Verification.Compared(target.describe(), target.tables(), findings.counts()));
            }
            listed.sort(LISTED_ORDER);
            return new Verification(compared, listed, leftOut);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new JobException("stopped while comparing the rows.", e);
        } finally {
            open.forEach(Sides::close);
        }
    }

    private static Optional<Sides> open(Pairing pairing, List<String> leftOut) {
        boolean exists;
        try {
            exists = pairing.sink().step().call(pairing.target()::exists);
        } catch (JobException e) {
            throw new NotComparableException(e.getMessage());
        }
        if (!exists) {
            throw new NotComparableException(
                    pairing.cannotVerify() + "it does not exist.\n  Run the job to make and fill it.");
        }
        try {
            return Optional.of(new Sides(pairing));
        } catch (UnmatchableException e) {
            leftOut.add(pairing.cannotVerify() + e.getMessage());
            return Optional.empty();
        } catch (JobException | OutageException e) {
            throw new NotComparableException(pairing.cannotVerify() + e.getMessage());
        }
    }

    private Recheck.Extras extrasOf(Sides sides, List<Sides> all) {
        String name = sides.pairing().describe();
        long writers = plan.sinks().stream()
                .flatMap(sink -> sink.sink().targets().stream())
                .filter(target -> target.describe().equals(name))
                .count();
        long toldApart = all.stream()
                .filter(other -> other.pairing().describe().equals(name))
                .map(other -> other.target().scope())
                .filter(scope -> !scope.equals(sides.target().scope()))
                .count();
        if (!sides.target().mayHoldOthersRows() && writers - toldApart <= 1) {
            return Recheck.Extras.REPORTED;
        }
        UserLog.warn(name + " may hold rows of another job or sink, so extra rows are not looked for.");
        return Recheck.Extras.IGNORED;
    }
}
