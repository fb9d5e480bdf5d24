package rhumb.engine.plan;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.spi.JobMode;
import rhumb.spi.SourceDemands;
import rhumb.spi.TableSink;
import rhumb.spi.option.Options;

/**
 * A checked job. Closing it releases the connections that its sinks hold to their targets.
 *
 * @param producers each after those that it reads
 */
public record Plan(String name, JobHome home, Options env, List<Producer> producers, List<PlannedSink> sinks)
        implements AutoCloseable {
    public JobMode mode() {
        return env.get(EnvOptions.MODE);
    }

    /** The job's dead letters, if it keeps any. */
    public Optional<DeadLetterQueue> letters() {
        return EnvOptions.letters(env, name);
    }

    /** Those of {@code env}, and of each step. */
    public List<Options> options() {
        Stream<Step> steps = Stream.concat(
                producers.stream().map(Producer::step), sinks.stream().map(PlannedSink::step));
        return Stream.concat(Stream.of(env), steps.map(Step::options)).toList();
    }

    public List<PlannedSource> sources() {
        return producers(PlannedSource.class);
    }

    public List<PlannedTransform> transforms() {
        return producers(PlannedTransform.class);
    }

    public List<PlannedLookup> lookups() {
        return producers(PlannedLookup.class);
    }

    private <P extends Producer> List<P> producers(Class<P> kind) {
        return producers.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    public List<Edge> edges() {
        return Stream.concat(
                        producers.stream().map(Producer::edges), sinks.stream().map(PlannedSink::edges))
                .flatMap(List::stream)
                .toList();
    }

    Stream<TableSink> sinksOf(Producer producer) {
        return sinks.stream().filter(sink -> sink.inputs().contains(producer)).map(PlannedSink::sink);
    }

    boolean feedsSink(Producer producer) {
        return sinksOf(producer).findAny().isPresent();
    }

    Stream<PlannedTransform> transformsOf(Producer producer) {
        return transforms().stream().filter(transform -> transform.inputs().contains(producer));
    }

    /** Whether its rows become a lookup's dimension. */
    boolean feedsDimension(Producer producer) {
        return lookups().stream().flatMap(lookup -> lookup.dimension().chain()).anyMatch(producer::equals);
    }

    public SourceDemands demandsOn(PlannedSource source) {
        return new Demands(this).on(source);
    }

    @Override
    public void close() {
        sinks.forEach(sink -> sink.sink().close());
    }
}
