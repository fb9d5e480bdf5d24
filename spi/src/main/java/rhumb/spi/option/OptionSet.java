package rhumb.spi.option;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that one block of a job file may hold. Any other option is refused.
 *
 * @param unsupported SeaTunnel's options that would change the result and that Rhumb lacks, each with what to do
 *     instead; a job that sets one is refused
 * @param ignored SeaTunnel's options that cannot change the result, each with the one value for which that holds, or
 *     {@code *} for any
 */
public record OptionSet(List<Option<?>> options, Map<String, String> unsupported, Map<String, String> ignored) {
    static final String ANY_VALUE = "*";

    public OptionSet {
        options = List.copyOf(options);
        unsupported = Map.copyOf(unsupported);
        ignored = Map.copyOf(ignored);
    }

    public OptionSet(List<Option<?>> options, Map<String, String> unsupported) {
        this(options, unsupported, Map.of());
    }

    public static OptionSet of(Option<?>... options) {
        return new OptionSet(List.of(options), Map.of());
    }

    public OptionSet plus(OptionSet other) {
        Map<String, String> refused = new HashMap<>(unsupported);
        refused.putAll(other.unsupported);
        Map<String, String> harmless = new HashMap<>(ignored);
        harmless.putAll(other.ignored);
        return new OptionSet(
                Stream.concat(options.stream(), other.options.stream()).toList(), refused, harmless);
    }

    public OptionSet refusing(String name, String remedy) {
        return plus(new OptionSet(List.of(), Map.of(name, remedy)));
    }

    /** For an option that Rhumb lacks, and one of whose values says what Rhumb does anyway. */
    public OptionSet refusingUnless(String name, String value, String remedy) {
        return plus(new OptionSet(List.of(), Map.of(name, remedy), Map.of(name, value)));
    }

    /** For options that change no result, whatever their value. A job that sets one gets a warning. */
    public OptionSet ignoring(String... names) {
        return plus(new OptionSet(
                List.of(), Map.of(), Stream.of(names).collect(Collectors.toMap(name -> name, name -> ANY_VALUE))));
    }

    /** Every name that it has an answer for. */
    Stream<String> names() {
        return Stream.of(spellings(), unsupported.keySet(), ignored.keySet()).flatMap(Collection::stream);
    }

    Optional<Option<?>> spelled(String key) {
        return options.stream()
                .filter(option -> option.spellings().contains(key))
                .findFirst();
    }

    List<String> spellings() {
        return options.stream().flatMap(option -> option.spellings().stream()).toList();
    }

    String summary() {
        return options.stream().map(Option::name).collect(Collectors.joining(", "));
    }
}
