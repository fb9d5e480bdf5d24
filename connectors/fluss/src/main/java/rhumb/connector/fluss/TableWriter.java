package rhumb.connector.fluss;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.client.table.writer.UpsertWriter;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.row.GenericRow;
import org.apache.fluss.row.InternalRow;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.RowException;
import rhumb.spi.letters.LetterWriter;

/** Writes rows of one input schema to one schema of a Fluss table, which have passed the check. */
final class TableWriter {

    private final TableInfo table;
    private final PendingWrites pending;
    private final String target;
    private final String action;
    private final Cell[] cells;
    private final Cell[] keyCells;
    /** The client copies a row before it returns, so these are used again. */
    private final GenericRow values;

    private final GenericRow key;
    private final Function<InternalRow, CompletableFuture<?>> put;
    private final Function<InternalRow, CompletableFuture<?>> delete;

    TableWriter(CatalogTable input, Table table, PendingWrites pending, String target) {
        this.table = table.getTableInfo();
        this.pending = pending;
        this.target = target;
        this.action = "write " + input.id() + " to " + target;
        this.cells = Cell.of(input, this.table.toTableDescriptor()).toArray(Cell[]::new);
        this.keyCells = Arrays.stream(cells)
                .filter(cell -> table.getTableInfo().getPrimaryKeys().contains(cell.name()))
                .toArray(Cell[]::new);
        this.values = new GenericRow(this.table.getRowType().getFieldCount());
        this.key = new GenericRow(values.getFieldCount());
        if (this.table.hasPrimaryKey()) {
            UpsertWriter writer = table.newUpsert().createWriter();
            put = writer::upsert;
            delete = writer::delete;
        } else {
            put = table.newAppend().createWriter()::append;
            delete = row -> {
                throw new IllegalArgumentException("a log table takes no delete");
            };
        }
    }

    void write(Row row, LetterWriter letters) {
        if (!letters.keeps()) {
            write(row);
        } else if (row.changesKey()) {
            // Each half by itself, so that the old key goes although the new row is refused, and the other way.
            setAsideIfRefused(
                    Row.delete(
                            row.table(),
                            row.schemaVersion(),
                            row.before().values().toArray()),
                    row,
                    letters);
            setAsideIfRefused(
                    Row.insert(row.table(), row.schemaVersion(), row.values().toArray()), row, letters);
        } else {
            setAsideIfRefused(row, row, letters);
        }
    }

    private void setAsideIfRefused(Row part, Row whole, LetterWriter letters) {
        try {
            write(part);
        } catch (RowException e) {
            // A key that does not fit was never written, so there is nothing to delete.
            if (part.kind() != RowKind.DELETE) {
                letters.refuse(whole, e);
            }
        }
    }

    private void write(Row row) {
        if (row.kind() == RowKind.DELETE) {
            send(delete, fill(key, keyCells, row), row);
            return;
        }
        fill(values, cells, row);
        if (row.changesKey()) {
            send(delete, fill(key, keyCells, row.before()), row);
        }
        send(put, values, row);
    }

    boolean isOutdatedBy(TableInfo current) {
        return table.getTablePath().equals(current.getTablePath()) && table.getSchemaId() != current.getSchemaId();
    }

    private GenericRow fill(GenericRow into, Cell[] wanted, Row row) {
        for (Cell cell : wanted) {
            try {
                into.setField(cell.to(), cell.valueOf(row));
            } catch (RefusedValueException e) {
                throw refusal(
                        row,
                        e.getMessage()
                                + "\n  Mend the value or convert it in a transform, or write to a table that holds it.");
            }
        }
        return into;
    }

    private void send(Function<InternalRow, CompletableFuture<?>> operation, InternalRow converted, Row row) {
        CompletableFuture<?> answer;
        try {
            answer = operation.apply(converted);
        } catch (RuntimeException e) {
            if (Failures.isRowTooLarge(e)) {
                throw refusal(
                        row,
                        "The row is larger than the client's buffer. Raise client.writer.buffer.memory-size in client.config.");
            }
            throw Failures.explain("write " + row.describe() + " to " + target, e);
        }
        pending.add(answer, action, keyCells.length > 0 ? PendingWrites.MOST_UPSERTS : PendingWrites.MOST_APPENDS);
    }

    private RowException refusal(Row row, String reason) {
        return new RowException("cannot write " + row.describe() + " to " + target + "\n  " + reason);
    }
}
