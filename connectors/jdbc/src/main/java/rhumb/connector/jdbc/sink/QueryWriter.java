package rhumb.connector.jdbc.sink;

import static java.util.Objects.requireNonNull;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.SinkWriter;
import rhumb.cdc.sink.JsonTexts;
import rhumb.cdc.sink.TargetSession;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.error.RowException;
import rhumb.spi.letters.LetterWriter;
import rhumb.spi.schema.Conversion;
import rhumb.spi.schema.Fit;
import rhumb.spi.sink.Linger;
import rhumb.spi.sink.PerSchema;

/** Runs the user's statement for one subtask's rows, a batch of one table in each transaction. */
final class QueryWriter implements SinkWriter<Event> {
    private final TargetSession session;
    private final Map<TableId, String> queries;
    private final LetterWriter letters;
    private final Linger linger;
    private final int batchRows;
    private final PerSchema<List<Conversion>> conversions = new PerSchema<>(
            table -> table.columns().stream().map(QueryWriter::toParameter).toList());
    private final List<Row> rows = new ArrayList<>();
    private long bytes;

    QueryWriter(
            TargetSession session,
            Map<TableId, String> queries,
            LetterWriter letters,
            ProcessingTimeService timers,
            int batchRows,
            int lingerMillis) {
        this.session = session;
        this.queries = queries;
        this.letters = letters;
        this.batchRows = batchRows;
        linger = new Linger(timers, lingerMillis, this::send);
    }

    @Override
    public void write(Event event, Context context) {
        Row row = (Row) event;
        if (!rows.isEmpty() && !rows.get(0).table().id().equals(row.table().id())) {
            send();
        }
        rows.add(row);
        bytes += row.estimatedBytes();
        if (rows.size() >= batchRows || bytes >= Pipeline.MOST_BYTES) {
            send();
        } else {
            linger.start();
        }
    }

    @Override
    public void flush(boolean endOfInput) {
        send();
        letters.flush();
    }

    @Override
    public void close() {
        session.close();
    }

    private void send() {
        if (!rows.isEmpty()) {
            settle(rows);
        }
        rows.clear();
        bytes = 0;
    }

    /** Halves the rows until each that is refused stands alone. */
    private void settle(List<Row> some) {
        String reason;
        try {
            Transactions.attempt(session, () -> execute(some));
            return;
        } catch (RefusedValueException e) {
            reason = e.getMessage();
        } catch (SQLException e) {
            reason = session.rejection(e)
                    .orElseThrow(() -> session.failure("run the query", e))
                    .reason();
        }
        if (some.size() > 1) {
            settle(some.subList(0, some.size() / 2));
            settle(some.subList(some.size() / 2, some.size()));
        } else {
            letters.refuse(
                    some.get(0),
                    new RowException("cannot run the query for " + some.get(0).describe() + "\n  " + reason
                            + "\n  Mend the row or the query."));
        }
    }

    private int[] execute(List<Row> some) throws SQLException {
        CatalogTable table = some.get(0).table();
        try (PreparedStatement statement =
                session.connection().prepareStatement(requireNonNull(queries.get(table.id())))) {
            int marks = statement.getParameterMetaData().getParameterCount();
            if (marks != table.columns().size()) {
                throw new JobException("the query has " + marks + " question marks, and " + table.id()
                        + " has the columns " + table.columnNames() + ".\n  Give it one for each, in that order.");
            }
            List<Conversion> parameters = conversions.get(table);
            for (Row row : some) {
                for (int i = 0; i < marks; i++) {
                    session.bind(
                            statement,
                            i + 1,
                            parameters
                                    .get(i)
                                    .apply(row.get(i), table.columns().get(i).name()));
                }
                statement.addBatch();
            }
            return statement.executeBatch();
        }
    }

    private static Conversion toParameter(Column column) {
        return JsonTexts.isNested(column.type()) || column.type() == BasicType.TIME
                ? JsonTexts.toText(column, Column.of(column.name(), BasicType.STRING))
                : Conversion.of(Fit.SAME, UnaryOperator.identity());
    }
}
