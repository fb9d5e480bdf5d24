package rhumb.connector.file.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.CharArrayWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.Format;
import rhumb.connector.file.json.JsonColumns;
import rhumb.connector.file.rows.RowWriter;
import rhumb.connector.file.text.ShapeText;
import rhumb.connector.file.text.TextOutput;
import rhumb.connector.file.text.TimeFormats;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.json.TextValues;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.option.Options;

/** Writes CSV as RFC 4180 has it, or delimited text, which has no quotes and so refuses a value that needs them. */
public final class DelimitedWriter implements RowWriter {
    private final List<Column> columns;
    private final List<Function<Object, String>> writers;
    private final TextOutput out;
    private final String delimiter;
    private final String lineEnd;
    private final CharArrayWriter line = new CharArrayWriter();

    /** Null for text. It takes a delimiter of one character, which is the last of a longer one. */
    private final @Nullable CsvWriter csv;

    public DelimitedWriter(List<Column> columns, Format format, Options options, String lineEnd, OutputStream out) {
        TimeFormats times = new TimeFormats(options);
        this.columns = columns;
        this.writers = columns.stream().map(column -> writer(column, times)).toList();
        this.out = new TextOutput(out, options.get(FileOptions.ENCODING));
        this.delimiter = options.find(FileOptions.DELIMITER).orElse(format == Format.CSV ? "," : "\001");
        this.lineEnd = lineEnd;
        this.csv = format != Format.CSV
                ? null
                : CsvWriter.builder()
                        .fieldSeparator(delimiter.charAt(delimiter.length() - 1))
                        .commentCharacter(CsvRecords.NO_QUOTE)
                        .quoteStrategy(new Quoting(delimiter))
                        .lineDelimiter(LineDelimiter.of(lineEnd))
                        .build(line);
    }

    public void writeHeader() throws IOException {
        writeLine(index -> columns.get(index).name());
    }

    @Override
    public void write(@Nullable Object[] values) throws IOException {
        writeLine(index -> {
            Object value = values[index];
            return value == null ? null : writers.get(index).apply(value);
        });
    }

    @Override
    public void finish() throws IOException {
        out.flush();
    }

    private void writeLine(IntFunction<@Nullable String> texts) throws IOException {
        @Nullable String[] fields = new String[columns.size()];
        for (int i = 0; i < fields.length; i++) {
            try {
                fields[i] = checked(texts.apply(i));
            } catch (RefusedValueException e) {
                throw e.inColumn(columns.get(i).name());
            }
        }
        out.write(csv == null ? String.join(delimiter, fields) + lineEnd : record(fields, csv));
    }

    private String record(@Nullable String[] fields, CsvWriter csv) throws IOException {
        line.reset();
        CsvWriter.CsvWriterRecord record = csv.writeRecord();
        boolean bare = true;
        for (int i = 0; i < fields.length; i++) {
            if (i > 0 && delimiter.length() > 1) {
                csv.flush();
                line.write(delimiter, 0, delimiter.length() - 1);
            }
            record.writeField(fields[i]);
            bare &= fields[i] == null;
        }
        record.endRecord().flush();
        // Readers pass over a line of nothing but delimiters.
        return bare ? CsvRecords.NULL + line : line.toString();
    }

    private @Nullable String checked(@Nullable String text) {
        if (text == null) {
            return csv == null ? CsvRecords.NULL : null;
        }
        out.check(text);
        if (csv == null
                && (text.equals(CsvRecords.NULL)
                        || text.indexOf('\n') >= 0
                        || text.indexOf('\r') >= 0
                        || (text + delimiter).indexOf(delimiter) < text.length())) {
            throw new RefusedValueException(
                    Values.describe(text)
                            + " holds the field_delimiter or a line break, or is \\N, and text has no quotes. Use file_format_type = csv");
        }
        return text;
    }

    private static Function<Object, String> writer(Column column, TimeFormats times) {
        if (column.type().sqlType().isSpatial()) {
            return value -> ShapeText.write((Geometry) value);
        }
        return TextValues.hasTextForm(column.type())
                ? times.writer(column.type())
                : JsonColumns.text(column.type(), times);
    }

    /** Quotes what would read as null, and any character that a reader might take for the delimiter. */
    private record Quoting(String delimiter) implements QuoteStrategy {
        @Override
        public boolean quoteEmpty(int line, int field) {
            return true;
        }

        @Override
        public boolean quoteValue(int line, int field, String text) {
            for (int i = 0; i < text.length(); i++) {
                char c = text.charAt(i);
                if (c < ' ' || c == ',' || c == ';' || c == '|' || c == '\uFEFF' || delimiter.indexOf(c) >= 0) {
                    return true;
                }
            }
            return text.charAt(0) == ' ' || text.equals(CsvRecords.NULL);
        }
    }
}
