package rhumb.sql.transform;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** How FieldRename and TableRename make a new name of an old one. */
record NameRules(@Nullable LetterCase letterCase, List<Replacement> replacements, String prefix, String suffix)
        implements Serializable {
    enum LetterCase {
        UPPER,
        LOWER
    }

    record Replacement(Pattern from, String to) implements Serializable {}

    private static final Option<String> FROM = Option.of(
                    "replace_from", OptionType.TEXT, "What to replace in the old name.")
            .required();
    private static final Option<String> TO =
            Option.of("replace_to", OptionType.TEXT, "What takes its place.").required();
    private static final Option<Boolean> IS_REGEX = Option.of(
                    "is_regex", OptionType.BOOLEAN, "False where `replace_from` is a whole name.")
            .withDefault(true);

    static final Option<LetterCase> CASE = Option.of(
            "convert_case", OptionType.oneOf(LetterCase.class), "The letter case of what is kept of the old name.");
    private static final Option<List<Options>> REPLACEMENTS = Option.of(
            "replacements_with_regex",
            OptionType.blocks("a replacement", OptionSet.of(FROM, TO, IS_REGEX)),
            "Of those that match the old name, only the last is applied. `replace_to` is plain text. With `is_regex = false`, `replace_from` is a whole name.");
    private static final Option<String> PREFIX = Option.of("prefix", OptionType.TEXT, "Put before each name.");
    private static final Option<String> SUFFIX = Option.of("suffix", OptionType.TEXT, "Put after each name.");
    static final OptionSet OPTIONS = OptionSet.of(CASE, REPLACEMENTS, PREFIX, SUFFIX);

    static NameRules of(Options options) {
        return new NameRules(
                options.find(CASE).orElse(null),
                options.find(REPLACEMENTS).orElse(List.of()).stream()
                        .filter(entry -> !entry.get(FROM).isEmpty())
                        .map(NameRules::replacement)
                        .toList(),
                options.find(PREFIX).orElse("").strip(),
                options.find(SUFFIX).orElse("").strip());
    }

    private static Replacement replacement(Options entry) {
        String from = entry.get(FROM);
        try {
            return new Replacement(
                    Pattern.compile(entry.get(IS_REGEX) ? from : "^" + Pattern.quote(from) + "$"),
                    entry.get(TO).strip());
        } catch (PatternSyntaxException e) {
            throw entry.refusal(FROM, "replace_from is not a regular expression: " + e.getDescription() + ".");
        }
    }

    String apply(String name) {
        StringBuilder result = new StringBuilder(prefix);
        Optional<Replacement> last = replacements.stream()
                .filter(each -> each.from().matcher(name).find())
                .reduce((first, second) -> second);
        int done = 0;
        if (last.isPresent()) {
            Matcher match = last.get().from().matcher(name);
            while (match.find()) {
                result.append(inCase(name.substring(done, match.start())))
                        .append(last.get().to());
                done = match.end();
            }
        }
        return result.append(inCase(name.substring(done))).append(suffix).toString();
    }

    String inCase(String text) {
        if (letterCase == null) {
            return text;
        }
        return letterCase == LetterCase.UPPER ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT);
    }

    /** The job's state holds this. */
    String identity() {
        return prefix + "<" + Objects.toString(letterCase, "name")
                + replacements.stream()
                        .map(each -> ", " + each.from() + " as " + each.to())
                        .collect(Collectors.joining())
                + ">" + suffix;
    }
}
