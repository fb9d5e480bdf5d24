package rhumb.engine.plan;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rhumb.engine.jobfile.JobFile;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Options;

/**
 * What a job's file says by itself, for which no server is asked.
 *
 * @param steps each after those that it reads
 * @param faults what would refuse the job, such as a variable that is not set
 */
public record Outline(String name, List<Node> steps, List<String> faults) {
    /** A step, with the ids of those that it reads. */
    public record Node(Step step, List<String> inputs) {}

    public static Outline of(JobFile file) {
        Faults faults = new Faults();
        Options env = LenientOptions.ofEnv(file.env(), faults);
        Wiring wiring = new Wiring(file, env, faults);
        Map<Step, List<Step>> readers = wiring.readers();
        Stream<Step> sinks = Stream.concat(wiring.wired().keySet().stream(), wiring.unwired().stream())
                .filter(step -> step.role().equals(Wiring.SINK))
                .sorted(Comparator.comparingInt(step -> step.location().line()));
        List<Node> steps = Stream.concat(readers.keySet().stream(), sinks)
                .map(step -> new Node(
                        step,
                        readers.entrySet().stream()
                                .filter(input -> input.getValue().contains(step))
                                .map(input -> input.getKey().id())
                                .toList()))
                .toList();
        return new Outline(
                Planner.nameOf(file, env),
                steps,
                faults.list().stream().map(JobException::getMessage).toList());
    }
}
