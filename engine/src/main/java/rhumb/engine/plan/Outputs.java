package rhumb.engine.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Option;

/** The steps so far that later ones can read, by their {@code plugin_output}, and which have read them. */
final class Outputs {
    private final Map<String, Step> byName = new LinkedHashMap<>();
    private final Map<Step, List<Step>> readers = new LinkedHashMap<>();

    void add(String name, Step step) {
        Step namesake = byName.putIfAbsent(name, step);
        if (namesake != null) {
            throw step.options()
                    .refusal(
                            StepOptions.OUTPUT,
                            "the step at line " + namesake.location().line() + " is named \"" + name
                                    + "\" too.\n  Give each step its own plugin_output.");
        }
        readers.put(step, new ArrayList<>());
    }

    /** The step that the reader names in the option. */
    Step read(String name, Step reader, Option<?> option) {
        Step input = byName.get(name);
        if (input == null) {
            throw reader.options()
                    .refusal(
                            option,
                            "no step has plugin_output = \"" + name + "\"." + Spelling.didYouMean(name, byName.keySet())
                                    + "\n  The outputs are " + names() + ". A step can read only those before it.");
        }
        readersOf(input).add(reader);
        return input;
    }

    /** The steps of the reader's {@code plugin_input}, or else the last one. */
    List<Step> readInputsOf(Step reader) {
        List<String> names = reader.options()
                .find(StepOptions.INPUT)
                .orElse(List.of(List.copyOf(byName.keySet()).get(byName.size() - 1)));
        if (names.isEmpty()) {
            throw reader.options()
                    .refusal(StepOptions.INPUT, "plugin_input names no step.\n  Name one of " + names() + ".");
        }
        return names.stream()
                .distinct()
                .map(name -> read(name, reader, StepOptions.INPUT))
                .toList();
    }

    boolean has(String name) {
        return byName.containsKey(name);
    }

    Map<Step, List<Step>> readers() {
        return readers;
    }

    List<Step> readersOf(Step step) {
        return requireNonNull(readers.get(step));
    }

    void requireAllRead() {
        readers.forEach((step, reading) -> {
            if (reading.isEmpty()) {
                throw new JobException(
                        step.location(),
                        "no step reads this " + step.connector() + " " + step.role() + ", so its rows would be lost."
                                + "\n  A step with no plugin_input reads only the step before it. Give the "
                                + step.role()
                                + " a plugin_output, and name it in a plugin_input.");
            }
        });
    }

    private String names() {
        return String.join(", ", byName.keySet());
    }
}
