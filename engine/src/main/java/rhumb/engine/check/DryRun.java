package rhumb.engine.check;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rhumb.core.event.Row;
import rhumb.engine.direct.FlowReader;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.direct.TableFlows;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.Step;
import rhumb.spi.SaveModes;
import rhumb.spi.TableSink;
import rhumb.spi.TableSink.Ability;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;
import rhumb.spi.sink.RowCheck;
import rhumb.spi.source.RowReceiver;

/** Reads tables through their transforms, and asks each sink about each row in place of sending it. */
public final class DryRun {
    /** A row as the sink would get it. */
    public interface Receiver {
        /** The refusal says why the job would not write the row. Where it cannot even be read, some values are null. */
        void accept(Row row, Optional<String> refusal);
    }

    private final TableFlows flows;
    /** The ids of the sinks whose server has failed to answer, which is not waited for again. */
    private final Set<String> unreachable = new HashSet<>();

    /** Warns of each table that only a running job can read. */
    public DryRun(Plan plan) {
        flows = TableFlows.of(plan);
        flows.refusals()
                .forEach(refusal -> UserLog.warn(refusal.table().id() + " is not read, since " + refusal.reason()));
    }

    public List<TableFlow> flows() {
        return flows.flows();
    }

    /** The limit counts the source's rows, before a transform drops any. */
    public void read(TableFlow flow, long limit, Receiver receiver) {
        RowCheck check = rowCheck(flow).orElseGet(() -> {
            UserLog.warn(flow.sink().step().id() + " cannot tell beforehand which rows of "
                    + flow.table().id() + " it would refuse.");
            return row -> Optional.empty();
        });
        try (FlowReader rows = flow.open()) {
            flow.source()
                    .step()
                    .run(() -> rows.read(limit, new RowReceiver() {
                        @Override
                        public void row(Row row) {
                            receiver.accept(row, check.refusal(row));
                        }

                        @Override
                        public void unreadable(Row partial, String reason) {
                            receiver.accept(partial, Optional.of(reason));
                        }
                    }));
        }
    }

    private Optional<RowCheck> rowCheck(TableFlow flow) {
        Step step = flow.sink().step();
        TableSink sink = flow.sink().sink();
        if (!sink.can(Ability.CHECK_ROWS)) {
            return Optional.empty();
        }
        boolean recreates = step.options().get(SaveModes.SCHEMA) == SaveModes.Schema.RECREATE_SCHEMA;
        if (!recreates && !unreachable.contains(step.id())) {
            try {
                return sink.rowCheck(flow.table(), RowCheck.Against.PRESENT_TARGET);
            } catch (OutageException e) {
                unreachable.add(step.id());
                UserLog.warn("the server of " + step.id() + " does not answer, so rows are held against new targets.");
            } catch (JobException e) {
                UserLog.warn("the present target of " + flow.table().id()
                        + " cannot take it, so its rows are held against a new one.");
            }
        }
        return new Faults()
                .attempt(() -> sink.rowCheck(flow.table(), RowCheck.Against.NEW_TARGET))
                .flatMap(check -> check);
    }
}
