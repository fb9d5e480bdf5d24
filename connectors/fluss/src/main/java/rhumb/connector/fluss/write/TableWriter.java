package rhumb.connector.fluss.write;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.client.table.writer.UpsertWriter;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.row.GenericRow;
import org.apache.fluss.row.InternalRow;
import rhumb.connector.fluss.client.FlussErrors;
import rhumb.connector.fluss.client.FlussNames;
import rhumb.connector.fluss.client.PendingWrites;
import rhumb.connector.fluss.value.RowLayout;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.sink.KeyedWriter;
import rhumb.spi.tables.PlannedWrite;

/** Writes rows of one input schema to one schema of a Fluss table, which have passed the check. */
public final class TableWriter implements KeyedWriter {

    private final TableInfo table;
    private final PendingWrites pending;
    private final String target;
    private final String action;
    private final RowLayout layout;
    private final int mostPending;
    /** The client copies a row before it returns, so these are used again. */
    private final GenericRow values;

    private final GenericRow key;
    private final Function<InternalRow, CompletableFuture<?>> put;
    private final Function<InternalRow, CompletableFuture<?>> delete;

    public TableWriter(CatalogTable input, Table table, PendingWrites pending) {
        this.table = table.getTableInfo();
        this.pending = pending;
        this.target = FlussNames.describe(this.table.getTablePath());
        this.action = "write " + input.id() + " to " + target;
        this.layout = new RowLayout(input, this.table.toTableDescriptor());
        this.values = layout.newRow();
        this.key = layout.newRow();
        this.mostPending = this.table.hasPrimaryKey() ? PendingWrites.MOST_UPSERTS : PendingWrites.MOST_APPENDS;
        if (this.table.hasPrimaryKey()) {
            UpsertWriter writer = table.newUpsert().createWriter();
            put = writer::upsert;
            delete = writer::delete;
        } else {
            put = table.newAppend().createWriter()::append;
            delete = row -> {
                throw new IllegalStateException("a log table takes no delete");
            };
        }
    }

    @Override
    public void put(Row row) {
        send(put, layout.fill(values, row), row);
    }

    @Override
    public void delete(Row row) {
        send(delete, layout.fillKey(key, row), row);
    }

    @Override
    public JobException refusal(Row row, RefusedValueException reason) {
        return PlannedWrite.refusal(row, target, reason);
    }

    boolean isOutdatedBy(TableInfo current) {
        return table.getTablePath().equals(current.getTablePath()) && table.getSchemaId() != current.getSchemaId();
    }

    private void send(Function<InternalRow, CompletableFuture<?>> operation, InternalRow converted, Row row) {
        CompletableFuture<?> answer;
        try {
            answer = operation.apply(converted);
        } catch (RuntimeException e) {
            if (FlussErrors.isRowTooLarge(e)) {
                throw new RefusedValueException(
                        "The row is larger than the client's buffer. Raise client.writer.buffer.memory-size in client.config.");
            }
            throw FlussErrors.explain("write " + row.describe() + " to " + target, e);
        }
        pending.add(answer, action, mostPending);
    }
}
