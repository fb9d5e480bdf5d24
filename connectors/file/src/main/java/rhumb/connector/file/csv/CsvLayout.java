package rhumb.connector.file.csv;

import static rhumb.connector.file.csv.CsvRecords.filled;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.Format;
import rhumb.connector.file.text.TextInput;
import rhumb.connector.file.text.TimeFormats;
import rhumb.connector.file.text.TypeGuess;
import rhumb.core.type.BasicType;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Options;

/**
 * How one file is laid out, as its first records show.
 *
 * @param skipped how many records come before the first row
 * @param names the header's, or none
 * @param width how many fields the header has, or else the first row
 */
record CsvLayout(
        TextInput input, CsvRecords.Dialect dialect, int skipped, List<String> names, int width, boolean decimalComma) {
    private static final int SAMPLE = 200;
    private static final int SAMPLE_CHARACTERS = 1 << 20;
    static final int MOST_TITLE_LINES = 10;
    private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");
    /** Numbers whose mark cannot be one that groups thousands. */
    private static final String PLAIN_FRACTION = "-?(\\d+%1$s(\\d{1,2}|\\d{4,})|(0|\\d{4,})%1$s\\d+)";

    private static final Pattern COMMA_FRACTION = Pattern.compile(PLAIN_FRACTION.formatted(","));
    private static final Pattern POINT_FRACTION = Pattern.compile(PLAIN_FRACTION.formatted("\\."));

    /** The declared names are those of a schema; without one there are none. */
    static CsvLayout of(Path file, Format format, Options options, List<String> declared) {
        TextInput input = new TextInput(file, options.get(FileOptions.ENCODING));
        int skip = options.get(FileOptions.SKIPPED_LINES);
        Optional<String> given = options.find(FileOptions.DELIMITER);
        if (format == Format.TEXT && given.isEmpty() && declared.size() <= 1) {
            return new CsvLayout(
                    input,
                    new CsvRecords.Dialect("", false),
                    skip,
                    declared.isEmpty() ? List.of("content") : List.of(),
                    1,
                    false);
        }
        Optional<String> announced = announcedDelimiter(input);
        int start = Math.max(skip, announced.isPresent() ? 1 : 0);
        CsvRecords.Dialect dialect = format == Format.TEXT
                ? new CsvRecords.Dialect(given.orElse("\001"), false)
                : given.or(() -> announced)
                        .map(delimiter -> new CsvRecords.Dialect(delimiter, true))
                        .orElseGet(() -> recognize(input, start));
        List<List<@Nullable String>> sample = sample(input, dialect, Math.max(0, start - 1));
        List<@Nullable String> lastSkipped = start > 0 && !sample.isEmpty() ? sample.remove(0) : List.of();
        boolean comma = options.find(FileOptions.DECIMAL_SEPARATOR)
                .map(","::equals)
                .orElseGet(() -> dialect.delimiter().equals(";")
                        && holds(sample, COMMA_FRACTION)
                        && !holds(sample, POINT_FRACTION));
        Predicate<List<@Nullable String>> isHeader = declared.isEmpty()
                ? cells -> isAllText(cells, new TimeFormats(options))
                : cells -> names(cells, declared, options);

        int first = IntStream.range(0, sample.size())
                .filter(i -> filled(sample.get(i)) > 0)
                .findFirst()
                .orElse(-1);
        if (skip > 0
                && filled(lastSkipped) >= (first < 0 ? 1 : filled(sample.get(first)))
                && isHeader.test(lastSkipped)) {
            return new CsvLayout(input, dialect, start, unique(lastSkipped), lastSkipped.size(), comma);
        } else if (first < 0) {
            return new CsvLayout(input, dialect, start, List.of(), 0, comma);
        }
        int header = afterTitles(sample, first);
        if (format == Format.CSV && declared.size() != 1 && CsvRecords.isFence(sample.get(header))) {
            throw CsvRecords.fenced(input, start + header + 1L);
        }
        if (isHeader.test(sample.get(header)) || (declared.isEmpty() && namesYears(sample.get(header)))) {
            if (header > first) {
                UserLog.warn(file + ": the lines above line " + (start + header + 1)
                        + " are taken as a title, and left out.");
            }
            return new CsvLayout(
                    input,
                    dialect,
                    start + header + 1,
                    unique(sample.get(header)),
                    sample.get(header).size(),
                    comma);
        }
        return new CsvLayout(input, dialect, start, List.of(), sample.get(first).size(), comma);
    }

    /** Stands at the first row. */
    CsvRecords open() {
        return open(input, dialect, skipped);
    }

    /** The header's names, or else made-up ones. */
    List<String> columnNames() {
        return names.isEmpty() ? unique(Collections.nCopies(width, null)) : names;
    }

    /** The text with a point as its decimal mark. Where the mark is a comma, a text with a point becomes no number. */
    String asNumber(String text) {
        return !decimalComma ? text : text.indexOf('.') >= 0 ? text.replace(".", "'") : text.replace(',', '.');
    }

    /** Excel's first line {@code sep=;}. */
    private static Optional<String> announcedDelimiter(TextInput input) {
        try (CsvRecords lines = new CsvRecords(input, new CsvRecords.Dialect("", false))) {
            List<@Nullable String> first = lines.next();
            String line = first == null ? "" : String.valueOf(first.get(0));
            return line.matches("(?i)sep=[^\"]") ? Optional.of(line.substring(4)) : Optional.empty();
        }
    }

    /** The delimiter that splits the most records into one number of fields, the first of several records among them. */
    private static CsvRecords.Dialect recognize(TextInput input, int skip) {
        CsvRecords.Dialect best = new CsvRecords.Dialect(",", true);
        long bestScore = 0;
        for (String delimiter : DELIMITERS) {
            // Without quotes, since the spaces before one are dropped.
            List<List<@Nullable String>> lines = sample(input, new CsvRecords.Dialect(delimiter, false), skip);
            CsvRecords.Dialect dialect =
                    new CsvRecords.Dialect(delimiter, true, !lines.isEmpty() && isPadded(lines.get(0)));
            List<List<@Nullable String>> sample = sample(input, dialect, skip);
            sample.removeIf(cells -> filled(cells) == 0);
            int header = sample.isEmpty() ? -1 : afterTitles(sample, 0);
            int width = header < 0 ? 1 : sample.get(header).size();
            long score = width == 1
                    ? 0
                    : sample.stream().filter(cells -> cells.size() == width).count() * 100_000
                            - header * 50_000L
                            + width;
            if (score > bestScore) {
                best = dialect;
                bestScore = score;
            }
        }
        return best;
    }

    /** As in {@code name, lon, lat}. */
    private static boolean isPadded(List<@Nullable String> cells) {
        return cells.size() > 1 && cells.stream().skip(1).allMatch(cell -> cell != null && cell.startsWith(" "));
    }

    /** Up to the first fault, which is reported when that row is read. */
    private static List<List<@Nullable String>> sample(TextInput input, CsvRecords.Dialect dialect, int skip) {
        List<List<@Nullable String>> sample = new ArrayList<>();
        try (CsvRecords records = open(input, dialect, skip)) {
            long characters = 0;
            for (List<@Nullable String> cells = records.next();
                    cells != null && sample.size() < SAMPLE && characters < SAMPLE_CHARACTERS;
                    cells = records.next()) {
                sample.add(cells);
                characters += cells.stream()
                        .mapToLong(cell -> cell == null ? 1 : cell.length())
                        .sum();
            }
            return sample;
        } catch (JobException e) {
            return sample;
        }
    }

    private static CsvRecords open(TextInput input, CsvRecords.Dialect dialect, int skip) {
        CsvRecords records = new CsvRecords(input, dialect);
        try {
            for (int left = skip; left > 0 && records.next() != null; ) {
                left--;
            }
            return records;
        } catch (JobException e) {
            records.close();
            throw e;
        }
    }

    /** The first record with several fields filled, if those before it have only their first and all after it its width. */
    private static int afterTitles(List<List<@Nullable String>> sample, int first) {
        for (int i = first; i < Math.min(sample.size(), first + MOST_TITLE_LINES); i++) {
            List<@Nullable String> cells = sample.get(i);
            if (filled(cells.subList(1, cells.size())) > 0) {
                boolean regular =
                        sample.stream().skip(i).allMatch(later -> later.size() == cells.size() || filled(later) == 0);
                return regular && i + 1 < sample.size() && isAllNames(cells) ? i : first;
            }
        }
        return first;
    }

    private static boolean isAllNames(List<@Nullable String> cells) {
        return cells.stream().allMatch(cell -> cell == null || cell.chars().anyMatch(Character::isLetter));
    }

    private static boolean isAllText(List<@Nullable String> cells, TimeFormats times) {
        for (String cell : cells) {
            if (cell != null) {
                TypeGuess guess = new TypeGuess(times);
                guess.add(cell.strip(), cell.strip().replace(',', '.'));
                if (guess.column("").type() != BasicType.STRING) {
                    return false;
                }
            }
        }
        return true;
    }

    /** As in {@code country,2023,2024}. */
    private static boolean namesYears(List<@Nullable String> cells) {
        List<String> numbers = cells.stream()
                .map(String::valueOf)
                .filter(cell -> cell.chars().noneMatch(Character::isLetter))
                .toList();
        return numbers.size() > 1
                && numbers.size() < cells.size()
                && numbers.stream().allMatch(cell -> cell.matches("(19|20)\\d\\d"))
                && IntStream.range(1, numbers.size())
                        .allMatch(i -> Integer.parseInt(numbers.get(i)) == Integer.parseInt(numbers.get(i - 1)) + 1);
    }

    /** Whether the record names most of the declared columns, or of its own fields. */
    private static boolean names(List<@Nullable String> cells, List<String> declared, Options options) {
        // A longitude and a latitude name the column of their point.
        long named = PointColumns.among(unique(cells), options).stream().count()
                + declared.stream()
                        .filter(name -> cells.stream()
                                .anyMatch(cell -> cell != null && cell.strip().equalsIgnoreCase(name)))
                        .count();
        return named >= 2 ? 2 * named >= Math.min(declared.size(), cells.size()) : named == 1 && declared.size() == 1;
    }

    private static List<String> unique(List<@Nullable String> cells) {
        Set<String> names = new LinkedHashSet<>();
        for (String cell : cells) {
            String name = cell == null || cell.isBlank() ? "column" + (names.size() + 1) : cell.strip();
            String free = name;
            for (int number = 2; !names.add(free); number++) {
                free = name + "_" + number;
            }
        }
        return List.copyOf(names);
    }

    private static boolean holds(List<List<@Nullable String>> sample, Pattern form) {
        return sample.stream()
                .flatMap(List::stream)
                .anyMatch(cell -> cell != null && form.matcher(cell.strip()).matches());
    }
}
