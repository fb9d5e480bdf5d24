package rhumb.spi.option;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.core.Internal;

/**
 * All that one block of a job file may hold.
 *
 * @param unsupported SeaTunnel's options that would change the result and that Rhumb lacks, each with what to do
 *     instead; a job that sets one is refused
 */
public record OptionSet(List<Option<?>> options, Map<String, String> unsupported) {
    private static final String OTHERS = "*";

    public OptionSet {
        options = List.copyOf(options);
        unsupported = Map.copyOf(unsupported);
    }

    public static OptionSet of(Option<?>... options) {
        return new OptionSet(List.of(options), Map.of());
    }

    public OptionSet plus(OptionSet other) {
        Map<String, String> refused = new HashMap<>(unsupported);
        refused.putAll(other.unsupported);
        return new OptionSet(
                Stream.concat(options.stream(), other.options.stream()).toList(), refused);
    }

    public OptionSet refusing(String name, String remedy) {
        return plus(new OptionSet(List.of(), Map.of(name, remedy)));
    }

    /** For a block that SeaTunnel does not have, where no unknown option can be one of its harmless ones. */
    @Internal
    public OptionSet refusingOthers() {
        return refusing(OTHERS, "It takes " + summary() + ".");
    }

    Optional<String> remedyForOthers() {
        return Optional.ofNullable(unsupported.get(OTHERS));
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
