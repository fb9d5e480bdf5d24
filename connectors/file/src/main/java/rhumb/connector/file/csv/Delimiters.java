package rhumb.connector.file.csv;

import static rhumb.connector.file.csv.CsvRecords.filled;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.text.TextInput;

/** Finds what stands between a file's fields. */
final class Delimiters {
    private static final List<String> KNOWN = List.of(",", ";", "\t", "|");

    private Delimiters() {}

    /** Excel's first line {@code sep=;}, which has quotes around it or delimiters after it once it is saved again. */
    static Optional<String> announced(String firstLine) {
        return firstLine.matches("(?i)\"?sep=[^\"]\"?[,;\t]*")
                ? Optional.of(firstLine.substring(firstLine.indexOf('=') + 1).substring(0, 1))
                : Optional.empty();
    }

    /** The delimiter that splits the most records into one number of fields, the first of several records among them. */
    static CsvRecords.Dialect recognize(TextInput input, int skip) {
        boolean namedForTabs = input.file().toString().matches("(?is).*\\.tsv(\\.gz|\\.zst)?");
        CsvRecords.Dialect best = new CsvRecords.Dialect(namedForTabs ? "\t" : ",", true);
        long bestScore = 0;
        for (String delimiter : KNOWN) {
            // Without quotes, since the spaces before one are dropped.
            List<List<@Nullable String>> lines =
                    CsvRecords.sample(input, new CsvRecords.Dialect(delimiter, false), skip);
            CsvRecords.Dialect dialect =
                    new CsvRecords.Dialect(delimiter, true, !lines.isEmpty() && isPadded(lines.get(0)));
            List<List<@Nullable String>> sample = CsvRecords.sample(input, dialect, skip);
            // Where not even one line can be split, there are too many fields, which must be reported.
            long score = lines.isEmpty() && sample.isEmpty() ? 1 : score(sample);
            if (namedForTabs && delimiter.equals("\t") && score > 0) {
                return dialect;
            } else if (score > bestScore && (!namedForTabs || isPlainTable(sample))) {
                best = dialect;
                bestScore = score;
            }
        }
        return best;
    }

    private static long score(List<List<@Nullable String>> records) {
        List<List<@Nullable String>> sample =
                records.stream().filter(cells -> filled(cells) > 0).toList();
        int header = sample.isEmpty() ? -1 : CsvLayout.afterTitles(sample, 0);
        int width = header < 0 ? 1 : sample.get(header).size();
        return width == 1
                ? 0
                : sample.stream().filter(cells -> cells.size() == width).count() * 100_000 - header * 50_000L + width;
    }

    /** What it takes to overrule a file's name: a first line of names, and as many fields on each line. */
    private static boolean isPlainTable(List<List<@Nullable String>> sample) {
        return !sample.isEmpty()
                && CsvLayout.isAllNames(sample.get(0))
                && sample.stream()
                        .allMatch(cells -> cells.size() == sample.get(0).size() || filled(cells) == 0);
    }

    /** As in {@code name, lon, lat}. */
    private static boolean isPadded(List<@Nullable String> cells) {
        return cells.size() > 1 && cells.stream().skip(1).allMatch(cell -> cell != null && cell.startsWith(" "));
    }
}
