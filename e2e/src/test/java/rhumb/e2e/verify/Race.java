package rhumb.e2e.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.connector.sink2.Sink;
import rhumb.core.event.Event;
import rhumb.e2e.Rhumb;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.Variables;
import rhumb.engine.plan.JobHome;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSink;
import rhumb.engine.plan.Planner;
import rhumb.engine.verify.Verification;
import rhumb.engine.verify.Verifier;
import rhumb.engine.verify.VerifyRequest;
import rhumb.spi.Delivery;
import rhumb.spi.TableSink;
import rhumb.spi.Target;
import rhumb.spi.verify.TargetRows;

/** A repair that is held up between its reading of the source and its first write. */
final class Race {
    private Race() {}

    /** Runs {@code rhumb verify --repair} on the job's one sink, with the actions just before and after that write. */
    static Verification repair(Rhumb job, Runnable before, Runnable after) {
        AtomicBoolean first = new AtomicBoolean(true);
        try (Plan plan = Planner.plan(
                JobFile.read(job.file(), new Variables(Map.of(), Map.of())), Optional.of(JobHome.at(job.state())))) {
            PlannedSink planned = plan.sinks().get(0);
            Target target = planned.sink().targets().get(0);
            TargetRows rows = target.openRows();
            TargetRows heldUp = (TargetRows) Proxy.newProxyInstance(
                    Race.class.getClassLoader(), new Class<?>[] {TargetRows.class}, (proxy, method, arguments) -> {
                        if (!method.getName().equals("repair") || !first.getAndSet(false)) {
                            return method.invoke(rows, arguments);
                        }
                        before.run();
                        Object refusals = method.invoke(rows, arguments);
                        after.run();
                        return refusals;
                    });
            PlannedSink sink = new PlannedSink(
                    planned.step(),
                    new OneTarget((Target) Proxy.newProxyInstance(
                            Race.class.getClassLoader(),
                            new Class<?>[] {Target.class},
                            (proxy, method, arguments) ->
                                    method.getName().equals("openRows") ? heldUp : method.invoke(target, arguments))),
                    planned.inputs());
            Verification verification = new Verifier(
                            new Plan(plan.name(), plan.home(), plan.env(), plan.producers(), List.of(sink)))
                    .run(VerifyRequest.REPAIR, line -> {});
            assertThat(first).as("the repair has not written").isFalse();
            return verification;
        }
    }

    private record OneTarget(Target target) implements TableSink {
        @Override
        public Set<Ability> abilities() {
            return Set.of(Ability.READ_BACK);
        }

        @Override
        public List<Target> targets() {
            return List.of(target);
        }

        @Override
        public Delivery delivery() {
            return Delivery.KEYED;
        }

        @Override
        public Sink<Event> createFlinkSink() {
            throw new UnsupportedOperationException();
        }
    }
}
