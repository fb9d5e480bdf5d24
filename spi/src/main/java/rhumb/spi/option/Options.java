package rhumb.spi.option;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.core.Internal;
import rhumb.core.event.Values;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Location;

/** The checked options of one block of a job file. They may hold secrets, so they never go into state or a log. */
public final class Options implements Serializable {
    private static final long serialVersionUID = 1;

    private final String owner;
    private final Location location;
    private final Map<String, Setting> settings;
    private final Set<String> secretNames;

    private Options(String owner, Location location, Map<String, Setting> settings, Set<String> secretNames) {
        this.secretNames = secretNames;
        this.owner = owner;
        this.location = location;
        this.settings = settings;
    }

    /**
     * Checks a block against the options that its owner knows.
     *
     * @throws JobException with every option that is mistyped, missing, unsupported or of the wrong type
     */
    public static Options of(String owner, Setting.Block block, OptionSet known) {
        Faults faults = new Faults();
        Set<String> secretNames = known.options().stream()
                .filter(option -> option.traits().contains(Option.Trait.SECRET))
                .map(Option::name)
                .collect(Collectors.toUnmodifiableSet());
        Options options =
                new Options(owner, block.location(), OptionMatcher.match(owner, block, known, faults), secretNames);
        boolean usable = true;
        for (Option<?> option : known.options()) {
            if (!faults.run(() -> options.check(option))) {
                // With its default in the option's place, further checks still mean something.
                usable &= option.defaultValue() != null;
                options.settings.remove(option.name());
            }
        }
        if (!usable) {
            faults.throwIfAny();
        }
        return faults.orThrow(options);
    }

    private void check(Option<?> option) {
        Setting setting = settings.get(option.name());
        if (setting == null && option.traits().contains(Option.Trait.REQUIRED)) {
            throw missing(option);
        }
        if (setting != null && Placeholders.check(option, setting)) {
            read(option, setting);
        }
    }

    /** The option's value, or else its default. With neither, the job is refused for lacking it. */
    public <T> T get(Option<T> option) {
        return find(option).orElseThrow(() -> missing(option));
    }

    /** The option's value, or else its default. */
    public <T> Optional<T> find(Option<T> option) {
        Setting setting = settings.get(option.name());
        return setting == null ? Optional.ofNullable(option.defaultValue()) : Optional.of(read(option, setting));
    }

    /** Whether the job file sets the option. */
    public boolean has(Option<?> option) {
        return settings.containsKey(option.name());
    }

    /** Whether the job file sets an option of that name, here or in a block inside. */
    @Internal
    public boolean mentions(String name) {
        return settings.containsKey(name) || settings.values().stream().anyMatch(setting -> mentions(setting, name));
    }

    private static boolean mentions(Setting setting, String name) {
        if (setting instanceof Setting.Items list) {
            return list.items().stream().anyMatch(item -> mentions(item, name));
        }
        return setting instanceof Setting.Block block
                && block.entries().stream()
                        .anyMatch(entry -> entry.key().equals(name) || mentions(entry.value(), name));
    }

    /** Every text of these options, at any depth. */
    @Internal
    public Stream<Setting.Scalar> scalars() {
        return settings.values().stream().flatMap(Placeholders::scalars);
    }

    /** The texts that are a password, a key or a token, or hold one. */
    @Internal
    public Stream<Setting.Scalar> credentials() {
        return settings.entrySet().stream()
                .filter(entry -> secretNames.contains(entry.getKey()))
                .flatMap(entry -> Credentials.in(entry.getKey(), entry.getValue()));
    }

    /** What variables gave to any of these options. */
    @Internal
    public List<Setting.Filling> fillings() {
        return scalars().flatMap(scalar -> scalar.fillings().stream()).toList();
    }

    /** What variables gave to an option that is one text, in its order. */
    @Internal
    public List<Setting.Filling> fillings(Option<?> option) {
        return settings.get(option.name()) instanceof Setting.Scalar scalar ? scalar.fillings() : List.of();
    }

    /** These options with {@code ${table_name}} and its like filled. What is left is {@code ${column}}. */
    public Options forTable(CatalogTable table) {
        Map<String, Setting> filled = new HashMap<>();
        settings.forEach((name, setting) -> filled.put(name, Placeholders.fill(setting, table)));
        return new Options(owner, location, filled, secretNames);
    }

    /** Where the block starts. */
    public Location location() {
        return location;
    }

    /** A refusal placed at the option's line, or at the block's when the option is not set. */
    public JobException refusal(Option<?> option, String message) {
        Setting setting = settings.get(option.name());
        return new JobException(setting == null ? location : setting.location(), message);
    }

    private <T> T read(Option<T> option, Setting setting) {
        try {
            return option.type().reader().apply(setting);
        } catch (IllegalArgumentException | RefusedValueException e) {
            String found =
                    setting instanceof Setting.Scalar scalar && !option.traits().contains(Option.Trait.SECRET)
                            ? ", not " + Values.describe(scalar.text())
                            : "";
            throw refusal(
                    option,
                    "option \"" + option.name() + "\" of " + owner + " must be "
                            + option.type().description() + found + ".");
        }
    }

    private JobException missing(Option<?> option) {
        return new JobException(
                location, owner + " needs the option \"" + option.name() + "\".\n  " + option.description());
    }
}
