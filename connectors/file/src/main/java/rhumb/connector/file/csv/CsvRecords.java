package rhumb.connector.file.csv;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CloseableIterator;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.connector.file.text.TextInput;
import rhumb.core.event.Values;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/** A file's records of fields, as FastCSV splits them. Lines end in LF, CRLF or CR. */
final class CsvRecords implements AutoCloseable {
    /** A quote that is never closed would otherwise swallow a file of any size. */
    static final int LONGEST_RECORD = 32 << 20;

    /** As many as a spreadsheet has. */
    static final int MOST_FIELDS = 16_384;

    private static final int SAMPLE = 200;
    private static final int SAMPLE_CHARACTERS = 1 << 20;

    static final String NULL = "\\N";

    private static final Pattern FENCE = Pattern.compile("\\s*(`{3,}|~{3,}) ?\\w*\\s*");

    /** FastCSV always needs a quote and a delimiter. No field starts with the second half of a surrogate pair. */
    static final char NO_QUOTE = '\uDC00';

    /** Nor does any text have two such halves in a row. */
    private static final String NO_DELIMITER = "\uDC01\uDC01";

    /**
     * @param delimiter empty to take each line whole
     * @param quoted whether fields may stand in quotes; an empty one that does not is then null
     * @param padded whether a space after a delimiter belongs to it
     */
    record Dialect(String delimiter, boolean quoted, boolean padded) {
        static final Dialect WHOLE_LINES = new Dialect("", false);

        Dialect(String delimiter, boolean quoted) {
            this(delimiter, quoted, false);
        }
    }

    private final TextInput input;
    private final Dialect dialect;
    private final CloseableIterator<List<@Nullable String>> records;
    private List<@Nullable String> fields = List.of();
    private long line = 1;
    private long length;
    private boolean bare;
    private boolean warned;

    /** Of a fence among the first lines, or 0. */
    private long fenceLine;

    CsvRecords(TextInput input, Dialect dialect) {
        this.input = input;
        this.dialect = dialect;
        try {
            this.records = CsvReader.builder()
                    .fieldSeparator(dialect.delimiter.isEmpty() ? NO_DELIMITER : dialect.delimiter)
                    .quoteCharacter(dialect.quoted ? '"' : NO_QUOTE)
                    .trimWhitespacesAroundQuotes(dialect.quoted)
                    .allowUnclosedQuote(false)
                    .skipEmptyLines(false)
                    .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .maxBufferSize(LONGEST_RECORD)
                    .build(new Fields(), input.open())
                    .iterator();
        } catch (IOException e) {
            throw input.fault(1, e);
        }
    }

    /** Stands after that many records. */
    static CsvRecords open(TextInput input, Dialect dialect, int skip) {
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

    /** The first records, up to the first fault, which is reported when that row is read. */
    static List<List<@Nullable String>> sample(TextInput input, Dialect dialect, int skip) {
        List<List<@Nullable String>> sample = new ArrayList<>();
        try (CsvRecords records = open(input, dialect, skip)) {
            long characters = 0;
            for (List<@Nullable String> cells = records.next();
                    cells != null && sample.size() < SAMPLE && characters < SAMPLE_CHARACTERS;
                    cells = records.next()) {
                sample.add(cells);
                characters += records.length;
            }
            return sample;
        } catch (JobException e) {
            return sample;
        }
    }

    static int filled(List<@Nullable String> cells) {
        return (int)
                cells.stream().filter(cell -> cell != null && !cell.isBlank()).count();
    }

    /** Whether the record opens or closes a block of code in Markdown. */
    static boolean isFence(List<@Nullable String> cells) {
        return cells.size() == 1 && FENCE.matcher(String.valueOf(cells.get(0))).matches();
    }

    static JobException fenced(TextInput input, long line) {
        return FileExceptions.unreadable(
                input.file(),
                "line " + line,
                "This line is a Markdown code fence, not CSV. Delete the fence lines above and below the rows, and any text outside them.");
    }

    /** The next row with the given number of fields, which a header may have set, or null at the end. Empty ones are passed over. */
    @Nullable
    List<@Nullable String> nextRow(int width, List<String> header) {
        for (List<@Nullable String> cells = next(); cells != null; cells = next()) {
            if (bare && cells.size() > 1 && dialect.quoted) {
                if (!warned) {
                    UserLog.warn(input.file() + ": lines of nothing but delimiters are left out, the first at line "
                            + line + ".");
                    warned = true;
                }
            } else if (cells.size() == width
                    || (cells.size() > width && filled(cells.subList(width, cells.size())) == 0)) {
                return cells;
            } else if (filled(cells) > 0) {
                throw fenceLine > 0 || isFence(cells)
                        ? fenced(input, fenceLine > 0 ? fenceLine : line)
                        : misfit(cells.size(), width, header);
            }
        }
        return null;
    }

    private JobException misfit(int count, int width, List<String> header) {
        return fault("It has " + count + (count == 1 ? " field" : " fields") + " between "
                + Values.describe(dialect.delimiter.replace("\t", "\\t").replace("\001", "\\001")) + ", and the "
                + (header.isEmpty() ? "table " : "header ") + width + ". "
                + (count < width ? "The file may be cut off." : "A field that holds the delimiter needs quotes.")
                + " If the delimiter is another, set field_delimiter in a job.");
    }

    /** Where the last record starts. */
    String place() {
        return input.file() + ", line " + line;
    }

    /** An error at the last record. */
    JobException fault(String reason) {
        return FileExceptions.unreadable(input.file(), "line " + line, reason);
    }

    /** The next record's fields, or null at the end. */
    @Nullable
    List<@Nullable String> next() {
        try {
            return records.hasNext() ? records.next() : null;
        } catch (UncheckedIOException e) {
            throw input.fault(line, requireNonNull(e.getCause()));
        } catch (CsvParseException e) {
            throw fault(reason(String.valueOf(e.getMessage())));
        }
    }

    /** FastCSV tells its faults apart only by their words. */
    private String reason(String complaint) {
        if (fields.size() > MOST_FIELDS) {
            return "The record has more than the limit of " + MOST_FIELDS
                    + " fields. If the delimiter is another, set field_delimiter in a job.";
        } else if (complaint.startsWith("Unclosed")) {
            return "A quote opens here and is never closed, so the file is cut off or a quote inside a field is not doubled.";
        } else if (complaint.startsWith("Unexpected")) {
            return "Text follows the closing quote of field " + (fields.size() + 1)
                    + ". Double a quote inside a field.";
        }
        return complaint.startsWith("The maximum")
                ? "The record is longer than the limit of " + LONGEST_RECORD
                        + " characters. Perhaps a quote is never closed."
                : "The record does not fit the heap. Perhaps a quote is never closed.";
    }

    @Override
    public void close() {
        try {
            records.close();
        } catch (IOException e) {
            throw input.fault(line, e);
        }
    }

    private final class Fields extends AbstractBaseCsvCallbackHandler<List<@Nullable String>> {
        @Override
        protected void handleBegin(long start) {
            fields = new ArrayList<>(fields.size());
            line = start;
            length = 0;
            bare = true;
        }

        @Override
        protected void handleField(int index, char[] text, int offset, int size, boolean inQuotes) {
            length += size + 1L;
            if (length > LONGEST_RECORD) {
                throw new CsvParseException("The maximum length of a record is passed");
            }
            int padding = dialect.padded && !inQuotes && index > 0 && size > 0 && text[offset] == ' ' ? 1 : 0;
            String field = new String(text, offset + padding, size - padding);
            bare &= !inQuotes && field.isEmpty();
            boolean isNull = !inQuotes
                    && (field.isEmpty() ? dialect.quoted : field.equals(NULL) && !dialect.delimiter.isEmpty());
            fields.add(isNull ? null : field);
            if (fields.size() > MOST_FIELDS) {
                throw new CsvParseException("The maximum number of fields is passed");
            }
        }

        @Override
        protected void handleEmpty() {
            fields.add(dialect.quoted ? null : "");
        }

        @Override
        protected List<@Nullable String> buildRecord() {
            fenceLine = line <= CsvLayout.MOST_TITLE_LINES && fenceLine == 0 && isFence(fields) ? line : fenceLine;
            return fields;
        }
    }
}
