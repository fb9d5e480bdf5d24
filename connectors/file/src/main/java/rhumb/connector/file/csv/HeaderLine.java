package rhumb.connector.file.csv;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.text.TimeFormats;
import rhumb.connector.file.text.TypeGuess;
import rhumb.core.type.BasicType;
import rhumb.spi.option.Options;

/**
 * Tells a line of names from a line of values.
 *
 * @param declared the names in the job's schema, or none
 */
record HeaderLine(List<String> declared, Options options) {
    enum Verdict {
        NAMES,
        LIKELY_NAMES,
        VALUES
    }

    static final Pattern YEAR = Pattern.compile("(1[6-9]|2[01])\\d\\d");

    /** The values that serve as names too: whole numbers, such as years, and days. */
    private static final Pattern LABEL = Pattern.compile("\\d+|\\d{4}-\\d\\d-\\d\\d");

    /** Whether the line alone shows that it is a header. */
    boolean isPlain(List<@Nullable String> cells) {
        return declared.isEmpty() ? texts(cells).stream().noneMatch(this::isValue) : namesDeclared(cells);
    }

    /** What one of a file's first records is, given those below it. */
    Verdict judge(List<List<@Nullable String>> sample, int position) {
        List<@Nullable String> cells = sample.get(position);
        List<List<@Nullable String>> below = sample.subList(position + 1, sample.size());
        if (isPlain(cells)) {
            return Verdict.NAMES;
        } else if (!declared.isEmpty()) {
            return Verdict.VALUES;
        }
        List<String> texts = texts(cells);
        List<String> values = texts.stream().filter(this::isValue).toList();
        if (PointColumns.among(names(cells), options).isPresent()) {
            return Verdict.NAMES;
        } else if (!values.stream().allMatch(LABEL.asMatchPredicate())) {
            return Verdict.VALUES;
        }
        boolean years = values.size() > 1 && values.stream().allMatch(YEAR.asMatchPredicate());
        boolean consecutive = years
                && values.size() < texts.size()
                && IntStream.range(1, values.size())
                        .allMatch(i -> Integer.parseInt(values.get(i)) == Integer.parseInt(values.get(i - 1)) + 1);
        boolean standsOut = IntStream.range(0, texts.size()).anyMatch(i -> standsOut(texts.get(i), column(below, i)));
        if (consecutive || (years && standsOut)) {
            return Verdict.NAMES;
        }
        return standsOut ? Verdict.LIKELY_NAMES : Verdict.VALUES;
    }

    /** A name for each field. An empty one is named by its position, and a repeated one gets a number. */
    static List<String> names(List<@Nullable String> cells) {
        Set<String> names = new LinkedHashSet<>();
        Map<String, Integer> lastNumbers = new HashMap<>();
        for (String cell : cells) {
            String name = cell == null || cell.isBlank() ? unnamed(names.size()) : cell.strip();
            String free = name;
            while (!names.add(free)) {
                free = name + "_" + (lastNumbers.merge(name, 1, Integer::sum) + 1);
            }
        }
        return List.copyOf(names);
    }

    static String unnamed(int position) {
        return "column" + (position + 1);
    }

    /** A word above values, a year above other numbers, or a day above numbers. */
    private boolean standsOut(String top, List<String> below) {
        if (top.isEmpty()
                || FieldReaders.isMissing(top)
                || below.isEmpty()
                || !below.stream().allMatch(this::isValue)) {
            return false;
        } else if (YEAR.matcher(top).matches()) {
            return below.stream().noneMatch(YEAR.asMatchPredicate());
        }
        return !isValue(top) || (top.contains("-") && below.stream().noneMatch(text -> text.lastIndexOf('-') > 0));
    }

    private static List<String> column(List<List<@Nullable String>> rows, int position) {
        return rows.stream()
                .filter(cells -> position < cells.size())
                .map(cells -> Objects.toString(cells.get(position), "").strip())
                .filter(text -> !text.isEmpty() && !FieldReaders.isMissing(text))
                .toList();
    }

    private static List<String> texts(List<@Nullable String> cells) {
        List<String> texts = new ArrayList<>();
        cells.forEach(cell -> texts.add(cell == null ? "" : cell.strip()));
        return texts;
    }

    private boolean isValue(String text) {
        TypeGuess guess = new TypeGuess(new TimeFormats(options));
        guess.add(text, text.replace(',', '.'), () -> "");
        return guess.column("").type() != BasicType.STRING;
    }

    /** Whether the record names most of the declared columns, or of its own fields. */
    private boolean namesDeclared(List<@Nullable String> cells) {
        List<String> texts = texts(cells);
        // A longitude and a latitude name the column of their point.
        long named = PointColumns.among(names(cells), options).stream().count()
                + declared.stream()
                        .filter(name -> texts.stream().anyMatch(name::equalsIgnoreCase))
                        .count();
        return named >= 2
                ? 2 * named >= Math.min(declared.size(), cells.size())
                : named == 1 && Math.min(declared.size(), cells.size()) == 1;
    }
}
