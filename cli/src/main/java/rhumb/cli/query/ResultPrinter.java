package rhumb.cli.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.sql.query.ResultReceiver;

/** Streams each result to standard output. */
public final class ResultPrinter implements ResultReceiver {
    private static final int BUFFER_CHARS = 1 << 16;
    private static final int ROWS_BETWEEN_CHECKS = 4096;

    private final ResultFormat format;
    private final PrintStream out;
    private final Consumer<String> messages;
    private long results;
    private long rowsTaken;

    public ResultPrinter(ResultFormat format, PrintStream out, Consumer<String> messages) {
        this.format = format;
        this.out = out;
        this.messages = messages;
    }

    @Override
    public void rows(List<Column> columns, Iterator<@Nullable Object[]> rows) {
        Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8), BUFFER_CHARS);
        Layout layout = format.layout(columns, text);
        try {
            try {
                text.write(results++ > 0 && format != ResultFormat.JSON ? "\n" : "");
                while (rows.hasNext()) {
                    if (++rowsTaken % ROWS_BETWEEN_CHECKS == 0) {
                        requireOpen();
                    }
                    layout.row(rows.next());
                }
                layout.end();
            } finally {
                text.flush();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RefusedValueException e) {
            throw new JobException("a row cannot be printed: " + e.getMessage(), e);
        }
        requireOpen();
    }

    @Override
    public void changed(String report) {
        messages.accept(report);
    }

    public boolean hasTakenRows() {
        return rowsTaken > 0;
    }

    /** A PrintStream keeps quiet about a closed pipe or a full disk. */
    private void requireOpen() {
        if (out.checkError()) {
            throw new JobException("standard output is closed or full, so the result is cut short.");
        }
    }
}
