package rhumb.engine.jobfile;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rhumb.engine.secret.SecretReference;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Placeholders;
import rhumb.spi.option.Setting;

/** Fills {@code ${name}}, {@code ${name:default}} {@code ${?name}} and each {@link SecretReference}. What is filled in is never read again. */
public final class Variables {
    private static final Pattern REFERENCE =
            Pattern.compile("\\$\\$\\{|\\$\\{(?<optional>\\?)?(?<name>[^{}:$]+)(?::(?<default>[^}]*))?}");

    private final Map<String, String> values;
    private final boolean leavesUnset;

    /** The variables given with {@code -i} win over the environment's. */
    public Variables(Map<String, String> given, Map<String, String> environment) {
        this(given, environment, false);
    }

    private Variables(Map<String, String> given, Map<String, String> environment, boolean leavesUnset) {
        values = new HashMap<>(environment);
        values.putAll(given);
        this.leavesUnset = leavesUnset;
    }

    /** Leaves a variable that is not set for the check of each step's options, which lists them all. */
    public Variables leavingUnset() {
        return new Variables(values, Map.of(), true);
    }

    Setting.Block fill(Setting.Block block) {
        return (Setting.Block) fill(block, false);
    }

    /** Leaves open what a sink fills for each table or row. */
    Setting.Block fillForSink(Setting.Block block) {
        return (Setting.Block) fill(block, true);
    }

    private Setting fill(Setting setting, boolean inSink) {
        if (setting instanceof Setting.Block block) {
            return new Setting.Block(
                    block.entries().stream()
                            .map(entry -> new Setting.Entry(entry.key(), fill(entry.value(), inSink)))
                            .toList(),
                    block.location());
        } else if (setting instanceof Setting.Items list) {
            return new Setting.Items(
                    list.items().stream().map(item -> fill(item, inSink)).toList(), list.location());
        } else if (setting instanceof Setting.Scalar scalar) {
            return fillText(scalar, inSink);
        }
        return setting;
    }

    private Optional<String> read(SecretReference secret, Setting.Scalar scalar) {
        try {
            return Optional.of(secret.read(values));
        } catch (JobException e) {
            if (leavesUnset) {
                return Optional.empty();
            }
            throw e.at(scalar.location());
        }
    }

    private Setting fillText(Setting.Scalar scalar, boolean inSink) {
        StringBuilder text = new StringBuilder();
        Set<String> unfilled = new HashSet<>();
        List<Setting.Filling> fillings = new ArrayList<>();
        Matcher reference = REFERENCE.matcher(scalar.text());
        while (reference.find()) {
            String inside = reference.group().substring(2, reference.group().length() - 1);
            Optional<SecretReference> secret = SecretReference.parse(inside);
            if (secret.isPresent()) {
                Optional<String> read = read(secret.get(), scalar);
                reference.appendReplacement(text, Matcher.quoteReplacement(read.orElse(reference.group())));
                read.ifPresentOrElse(
                        value -> fillings.add(new Setting.Filling(inside, value, text.length() - value.length())),
                        () -> unfilled.add(inside));
                continue;
            }
            String name = reference.group("name");
            String value = name == null ? "${" : values.getOrDefault(name, reference.group("default"));
            if (value == null && reference.group("optional") != null) {
                if (reference.group().equals(scalar.text())) {
                    return new Setting.Null(scalar.location());
                }
                value = "";
            } else if (name != null
                    && (Placeholders.isPerTable(name) ? inSink : value == null && (inSink || leavesUnset))) {
                unfilled.add(name);
                value = reference.group();
            } else if (value == null) {
                throw Placeholders.unset(requireNonNull(name), scalar.location());
            }
            reference.appendReplacement(text, Matcher.quoteReplacement(value));
            if (name != null && values.containsKey(name) && !unfilled.contains(name)) {
                fillings.add(new Setting.Filling(name, value, text.length() - value.length()));
            }
        }
        return new Setting.Scalar(
                reference.appendTail(text).toString(), scalar.form(), unfilled, fillings, scalar.location());
    }
}
