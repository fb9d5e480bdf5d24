package rhumb.engine.identity;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.engine.plan.Plan;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;

/** The values that variables gave to some options. Any may be a secret, so they are kept out of what a job stores. */
public final class VariableValues {
    /** A shorter value is no secret, and would be found all over a text by chance. */
    private static final int SHORTEST_SECRET = 4;

    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}]+");

    private final List<Setting.Filling> fillings;
    private final Pattern secrets;

    VariableValues(Stream<Options> options) {
        fillings = options.flatMap(each -> each.fillings().stream())
                .filter(filling -> !filling.value().isBlank())
                .sorted(Comparator.comparing(filling -> -filling.value().length()))
                .toList();
        secrets = Pattern.compile(fillings.stream()
                .map(Setting.Filling::value)
                .filter(value -> value.length() >= SHORTEST_SECRET)
                .map(value -> Pattern.quote(value) + "|")
                .collect(Collectors.joining("", "", "(?!)")));
    }

    /** Those of the whole job. */
    public static VariableValues of(Plan plan) {
        return new VariableValues(plan.options().stream());
    }

    /** The text with {@code ${NAME}} in the place of each value. */
    public String conceal(String text) {
        return secrets.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(fillings.stream()
                        .filter(filling -> filling.value().equals(match.group()))
                        .findFirst()
                        .orElseThrow()
                        .reference()));
    }

    /** Whether the text holds a value or a word of one, as it may after being quoted, split or laid out anew. */
    boolean mayBeIn(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        return fillings.stream()
                .map(filling -> filling.value().strip().toLowerCase(Locale.ROOT))
                .flatMap(value -> Stream.concat(
                        Stream.of(value), BETWEEN_WORDS.splitAsStream(value).filter(word -> word.length() > 2)))
                .anyMatch(lower::contains);
    }
}
