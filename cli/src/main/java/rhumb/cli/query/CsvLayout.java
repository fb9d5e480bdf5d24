package rhumb.cli.query;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.Writer;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.Column;

/** RFC 4180 with a header and line feeds. A null is nothing, and an empty text is two quotes. */
final class CsvLayout implements Layout {
    private final List<Column> columns;
    private final List<Function<Object, String>> texts;
    private final CsvWriter csv;
    private boolean headed;

    CsvLayout(List<Column> columns, Writer out) {
        this.columns = columns;
        this.texts = columns.stream().map(Layout::textOf).toList();
        // The result has no comments, so a first cell that starts with # needs no quotes.
        this.csv = CsvWriter.builder()
                .quoteStrategy(QuoteStrategies.EMPTY)
                .lineDelimiter(LineDelimiter.LF)
                .commentCharacter('\0')
                .bufferSize(0)
                .build(out);
    }

    @Override
    public void row(@Nullable Object[] row) {
        end();
        @Nullable String[] cells = new String[row.length];
        for (int i = 0; i < row.length; i++) {
            cells[i] = row[i] == null ? null : texts.get(i).apply(row[i]);
        }
        csv.writeRecord(cells);
    }

    @Override
    public void end() {
        if (!headed) {
            headed = true;
            csv.writeRecord(columns.stream().map(Column::name).toList());
        }
    }
}
