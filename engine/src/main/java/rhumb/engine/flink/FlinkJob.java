package rhumb.engine.flink;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import rhumb.core.event.Event;
import rhumb.engine.flink.control.ControlledSource;
import rhumb.engine.flink.control.JobControl;
import rhumb.engine.flink.control.SourceRole;
import rhumb.engine.merge.MergeGuard;
import rhumb.engine.merge.ShardLanes;
import rhumb.engine.plan.Edge;
import rhumb.engine.plan.EnvOptions;
import rhumb.engine.plan.Exchange;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedLookup;
import rhumb.engine.plan.PlannedSink;
import rhumb.engine.plan.PlannedSource;
import rhumb.engine.plan.PlannedTransform;
import rhumb.engine.plan.Producer;
import rhumb.engine.plan.Step;
import rhumb.engine.plan.StepDeadLetters;
import rhumb.engine.secret.Shipping;
import rhumb.spi.JobMode;
import rhumb.spi.TableSink.Ability;
import rhumb.spi.TableSource;
import rhumb.spi.error.JobException;
import rhumb.spi.storage.Storage;

/** A plan's steps as Flink sources and sinks. Making it refuses what they refuse, and starts nothing. */
public final class FlinkJob {
    private final Plan plan;
    private final Configuration settings;
    private final ShardLanes lanes;
    private final Map<String, Source<Event, ?, ?>> sources = new HashMap<>();

    public FlinkJob(Plan plan) {
        this.plan = plan;
        this.settings = FlinkSettings.of(plan);
        this.lanes = ShardLanes.of(plan);
        for (PlannedSource planned : plan.sources()) {
            Step step = planned.step();
            Source<Event, ?, ?> source = step.call(() -> planned.source().createFlinkSource(plan.demandsOn(planned)));
            if (source.getBoundedness() != Boundedness.BOUNDED && plan.mode() == JobMode.BATCH) {
                throw new JobException(
                        step.location(),
                        "this " + step.connector() + " source never ends, and the job's mode is BATCH."
                                + "\n  Add env { job.mode = STREAMING }. With --until-caught-up such a job stops once it has caught up.");
            }
            sources.put(step.id(), source);
        }
    }

    /** The uid of the operator whose coordinator is asked for the job's report. */
    public static String coordinator(Plan plan) {
        return plan.sources().get(0).step().id();
    }

    public Plan plan() {
        return plan;
    }

    public Configuration settings() {
        return new Configuration(settings);
    }

    /** Builds the graph. The configuration is {@link #settings()} plus what the place that it runs in needs. */
    public StreamGraph graph(Configuration configuration) {
        return graph(configuration, Shipping.NONE);
    }

    /** The same without the secrets that a cluster reads for itself. */
    public StreamGraph graphForCluster(Configuration configuration) {
        return graph(configuration, new Shipping(plan.options()));
    }

    private StreamGraph graph(Configuration configuration, Shipping shipping) {
        Map<String, ControlledSource<?, ?>> controlled = new HashMap<>();
        StreamExecutionEnvironment environment = new StreamExecutionEnvironment(configuration);
        EventTypeInformation type = new EventTypeInformation(plan.producers().stream()
                .flatMap(producer -> producer.tables().stream())
                .toList());
        Map<String, DataStream<Event>> streams = new HashMap<>();
        Function<Producer, DataStream<Event>> streamOf =
                producer -> requireNonNull(streams.get(producer.step().id()));
        for (Producer producer : plan.producers()) {
            Step step = producer.step();
            if (producer instanceof PlannedSource source) {
                ControlledSource<?, ?> own =
                        new ControlledSource<>(requireNonNull(sources.get(step.id())), roleOf(source), shipping);
                controlled.put(step.id(), own);
                streams.put(step.id(), read(step, own, environment, type));
            } else if (producer instanceof PlannedTransform transform) {
                var operator = new TransformOperator(
                        shipping.of(transform.transform().createMapper()), StepDeadLetters.of(plan, transform));
                streams.put(
                        step.id(),
                        named(step, merged(transform.edges(), streamOf).transform(step.name(), type, operator)));
            } else if (producer instanceof PlannedLookup lookup) {
                DataStream<Event> facts = streamOf.apply(lookup.facts());
                DataStream<Event> dimension = streamOf.apply(lookup.dimension());
                streams.put(
                        step.id(),
                        named(
                                step,
                                lookup.join()
                                        .connect(
                                                facts,
                                                dimension,
                                                type,
                                                plan.lookups().size())));
            }
        }
        JobControl control = new JobControl(coordinator(plan));
        for (PlannedSink sink : plan.sinks()) {
            Step step = sink.step();
            DataStream<Event> input = merged(sink.edges(), streamOf);
            if (!sink.sink().can(Ability.RESYNC)
                    && sink.origins().anyMatch(origin -> origin.can(TableSource.Ability.RESYNC))) {
                input = beside(
                        step,
                        "Resync filter",
                        "resync",
                        input.filter(new ResyncFilter(step.id(), sink.sink().delivery())));
            }
            Optional<MergeGuard> guard = MergeGuard.before(sink, plan, shipping);
            if (guard.isPresent()) {
                input = beside(step, "Merge guard", "merge", input.transform("Merge guard", type, guard.get()));
            }
            if (sink.sink().judgesRun()) {
                input = beside(step, "Count", "count", input.map(new RunRowCount(step.id()), type));
            }
            if (!Storage.isLocal(plan.home().folder())) {
                LeaseGate gate = new LeaseGate(plan.home().folder().toString());
                input = beside(step, "Lease", "lease", input.transform("Lease", type, gate));
            }
            CheckpointLag.before(sink, input, control)
                    .sinkTo(shipping.standInFor(step.call(sink.sink()::createFlinkSink)))
                    .name(step.name())
                    .uid(step.id())
                    .setParallelism(step.parallelism());
        }
        return control.install(environment.getStreamGraph(), controlled);
    }

    private DataStream<Event> read(
            Step step,
            ControlledSource<?, ?> source,
            StreamExecutionEnvironment environment,
            EventTypeInformation type) {
        DataStream<Event> stream = environment
                .fromSource(source, WatermarkStrategy.noWatermarks(), step.name(), type)
                .uid(step.id())
                .setParallelism(step.parallelism());
        Optional<Integer> limit = plan.env().find(EnvOptions.ROWS_PER_SECOND);
        return limit.isEmpty()
                ? stream
                : beside(step, "Rate limit", "limit", stream.map(new RateLimit(limit.get()), type));
    }

    private SourceRole roleOf(PlannedSource source) {
        return new SourceRole(
                source.step().id(),
                lookupsWhere(PlannedLookup::origin, source),
                lookupsWhere(lookup -> lookup.dimension().origin(), source));
    }

    private List<String> lookupsWhere(Function<PlannedLookup, Producer> role, PlannedSource source) {
        return plan.lookups().stream()
                .filter(lookup -> role.apply(lookup).equals(source))
                .map(lookup -> lookup.join().uid())
                .toList();
    }

    /** An operator that the engine adds to a step. */
    private static DataStream<Event> beside(
            Step step, String name, String uid, SingleOutputStreamOperator<Event> operator) {
        return operator.name(name).uid(step.id() + " " + uid).setParallelism(step.parallelism());
    }

    private static DataStream<Event> named(Step step, SingleOutputStreamOperator<Event> operator) {
        return operator.name(step.name()).uid(step.id()).setParallelism(step.parallelism());
    }

    private DataStream<Event> merged(List<Edge> edges, Function<Producer, DataStream<Event>> streamOf) {
        return edges.stream()
                .map(edge -> exchange(streamOf.apply(edge.from()), edge.exchange()))
                .reduce(DataStream::union)
                .orElseThrow();
    }

    private DataStream<Event> exchange(DataStream<Event> stream, Exchange exchange) {
        return exchange == Exchange.FORWARD
                ? stream.forward()
                : stream.partitionCustom(new EventPartitioner(exchange, lanes), (Event event) -> event);
    }
}
