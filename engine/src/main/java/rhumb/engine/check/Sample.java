package rhumb.engine.check;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.plan.Plan;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;

/**
 * The first rows of a job's tables.
 *
 * @param faults what would stop the job, or kept a table from being read
 */
public record Sample<R extends DryRun.Receiver>(String job, List<R> tables, List<String> faults) {
    /** Refuses a job of which no table can be read. */
    public static <R extends DryRun.Receiver> Sample<R> read(
            Plan plan, int limit, Function<TableFlow, R> receivers, Faults faults) {
        DryRun dryRun = new DryRun(plan);
        List<R> tables = new ArrayList<>();
        for (TableFlow flow : dryRun.flows()) {
            R receiver = receivers.apply(flow);
            if (faults.run(() -> dryRun.read(flow, limit, receiver))) {
                tables.add(receiver);
            }
        }
        if (tables.isEmpty()) {
            faults.throwIfAny();
            throw new JobException(
                    "the job has no table whose rows can be read without running it.\n  To see them, give it a Console sink and run it.");
        }
        return new Sample<>(
                plan.name(),
                tables,
                faults.list().stream().map(JobException::getMessage).toList());
    }
}
