package rhumb.connector.file.csv;

import static rhumb.connector.file.csv.CsvRecords.filled;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.Format;
import rhumb.connector.file.csv.HeaderLine.Verdict;
import rhumb.connector.file.text.TextInput;
import rhumb.core.event.Values;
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
    static final int MOST_TITLE_LINES = 10;
    /** Numbers whose mark cannot be one that groups thousands. */
    private static final String PLAIN_FRACTION = "-?(\\d+%1$s(\\d{1,2}|\\d{4,})|(0|\\d{4,})%1$s\\d+)";

    private static final Pattern COMMA_FRACTION = Pattern.compile(PLAIN_FRACTION.formatted(","));
    private static final Pattern POINT_FRACTION = Pattern.compile(PLAIN_FRACTION.formatted("\\."));
    private static final Pattern POINT_OR_THOUSANDS = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");

    /** The declared names are those of a schema; without one there are none. */
    static CsvLayout of(Path file, Format format, Options options, List<String> declared) {
        TextInput input = new TextInput(file, options.get(FileOptions.ENCODING));
        String firstLine = firstLine(input, options);
        int skip = options.get(FileOptions.SKIPPED_LINES);
        Optional<String> given = options.find(FileOptions.DELIMITER);
        Optional<Boolean> hasHeader = options.find(FileOptions.HEADER_LINE);
        if (format == Format.TEXT && given.isEmpty() && declared.size() <= 1) {
            return new CsvLayout(
                    input,
                    CsvRecords.Dialect.WHOLE_LINES,
                    skip + (hasHeader.orElse(false) ? 1 : 0),
                    declared.isEmpty() ? List.of("content") : List.of(),
                    1,
                    false);
        }
        Optional<String> announced = Delimiters.announced(firstLine);
        int start = Math.max(skip, announced.isPresent() ? 1 : 0);
        CsvRecords.Dialect dialect = format == Format.TEXT
                ? new CsvRecords.Dialect(given.orElse("\001"), false)
                : given.or(() -> announced)
                        .map(delimiter -> new CsvRecords.Dialect(delimiter, true))
                        .orElseGet(() -> Delimiters.recognize(input, start));
        List<List<@Nullable String>> sample = CsvRecords.sample(input, dialect, Math.max(0, start - 1));
        List<@Nullable String> lastSkipped = start > 0 && !sample.isEmpty() ? sample.remove(0) : List.of();
        CsvLayout bare = new CsvLayout(input, dialect, start, List.of(), 0, false);
        HeaderLine headers = new HeaderLine(declared, options);

        int first = IntStream.range(0, sample.size())
                .filter(i -> filled(sample.get(i)) > 0)
                .findFirst()
                .orElse(-1);
        if (skip > 0
                && filled(lastSkipped) >= (first < 0 ? 1 : filled(sample.get(first)))
                && headers.isPlain(lastSkipped)
                && hasHeader
                        .map(said -> said && (first < 0 || headers.judge(sample, first) == Verdict.VALUES))
                        .orElse(true)) {
            return bare.headed(start, lastSkipped).withDecimalMark(sample, options);
        } else if (first < 0) {
            return bare;
        }
        int header = afterTitles(sample, first);
        int line = start + header + 1;
        if (format == Format.CSV && declared.size() != 1 && CsvRecords.isFence(sample.get(header))) {
            throw CsvRecords.fenced(input, line);
        }
        Verdict verdict = hasHeader
                .map(said -> said ? Verdict.NAMES : Verdict.VALUES)
                .orElseGet(() -> headers.judge(sample, header));
        if (verdict == Verdict.VALUES) {
            return new CsvLayout(
                            input, dialect, start, List.of(), sample.get(first).size(), false)
                    .withDecimalMark(sample, options);
        } else if (verdict == Verdict.LIKELY_NAMES) {
            UserLog.warn(file + ": line " + line + " is taken as the header, although it holds a number or a date."
                    + " If it is a row, set csv_use_header_line = false in a job.");
        }
        if (header > first) {
            UserLog.warn(file + ": the lines above line " + line + " are taken as a title, and left out.");
        }
        return bare.headed(line, sample.get(header)).withDecimalMark(sample, options);
    }

    private CsvLayout headed(int line, List<@Nullable String> header) {
        return new CsvLayout(input, dialect, line, HeaderLine.names(header), header.size(), decimalComma);
    }

    /** Elsewhere than between semicolons, 1,5 may be a list. As a coordinate it is a number. */
    private CsvLayout withDecimalMark(List<List<@Nullable String>> sample, Options options) {
        Optional<String> given = options.find(FileOptions.DECIMAL_SEPARATOR);
        boolean open = given.isEmpty() && find(sample, POINT_FRACTION).isEmpty();
        boolean semicolons = dialect.delimiter().equals(";");
        boolean comma = open
                ? (semicolons && find(sample, COMMA_FRACTION).isPresent()) || hasCommaInCoordinates(sample, options)
                : given.equals(Optional.of(","));
        if (open && semicolons && !comma) {
            find(sample, POINT_OR_THOUSANDS)
                    .ifPresent(text -> UserLog.warn(input.file() + ": the point in " + Values.describe(text)
                            + " is read as a decimal mark, though in a file with semicolons it may group thousands."
                            + " Say which with decimal_separator in a job."));
        }
        return new CsvLayout(input, dialect, skipped, names, width, comma);
    }

    private boolean hasCommaInCoordinates(List<List<@Nullable String>> sample, Options options) {
        return PointColumns.among(names, options).stream()
                .flatMap(point -> sample.stream()
                        .filter(cells -> cells.size() >= width)
                        .flatMap(cells -> point.texts(cells).stream()))
                .anyMatch(COMMA_FRACTION.asMatchPredicate());
    }

    /** Stands at the first row. */
    CsvRecords open() {
        return CsvRecords.open(input, dialect, skipped);
    }

    /** The header's names, or else made-up ones. */
    List<String> columnNames() {
        return names.isEmpty() ? HeaderLine.names(Collections.nCopies(width, null)) : names;
    }

    /** The text with a point as its decimal mark. Where the mark is a comma, a text with a point becomes no number. */
    String asNumber(String spelled) {
        // Spreadsheets of some countries write the typographic minus.
        String text = spelled.startsWith("\u2212") ? "-" + spelled.substring(1) : spelled;
        return !decimalComma ? text : text.indexOf('.') >= 0 ? text.replace(".", "'") : text.replace(',', '.');
    }

    private static String firstLine(TextInput input, Options options) {
        try (CsvRecords lines = new CsvRecords(input, CsvRecords.Dialect.WHOLE_LINES)) {
            List<@Nullable String> first = lines.next();
            String line = first == null ? "" : String.valueOf(first.get(0));
            if (line.indexOf(0) >= 0 && !options.has(FileOptions.ENCODING)) {
                throw lines.fault("It holds a NUL character, so the file is not UTF-8 text."
                        + " Save it as such, or name its encoding in a job: encoding = \"UTF-16LE\"");
            }
            return line;
        }
    }

    /** The first record with several fields filled, if those before it have only their first and all after it its width. */
    static int afterTitles(List<List<@Nullable String>> sample, int first) {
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

    static boolean isAllNames(List<@Nullable String> cells) {
        return cells.stream()
                .allMatch(cell -> cell == null
                        || cell.chars().anyMatch(Character::isLetter)
                        || HeaderLine.YEAR.matcher(cell).matches());
    }

    private static Optional<String> find(List<List<@Nullable String>> sample, Pattern form) {
        return sample.stream()
                .flatMap(List::stream)
                .map(cell -> Objects.toString(cell, "").strip())
                .filter(form.asMatchPredicate())
                .findFirst();
    }
}
