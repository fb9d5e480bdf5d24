package rhumb.connector.fluss.write;

import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.row.GenericRow;
import rhumb.connector.fluss.resync.KeyText;
import rhumb.connector.fluss.value.RowLayout;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.resync.KeyRecorder;

/** Tells a recorder which keys the rows of one input schema are about to write and delete. */
public final class KeyNotes {
    private final KeyRecorder recorder;
    private final RowLayout layout;
    private final KeyText texts;
    private final GenericRow key;

    public KeyNotes(CatalogTable input, TableInfo table, KeyRecorder recorder) {
        this.recorder = recorder;
        layout = new RowLayout(input, table.toTableDescriptor());
        texts = new KeyText(table.getSchema());
        key = layout.newRow();
    }

    public void note(Row row) {
        if (row.kind() == RowKind.UPDATE_AFTER && row.changesKey()) {
            note(row.asDelete());
        }
        try {
            byte[] text = texts.of(layout.fillKey(key, row));
            if (row.kind() == RowKind.DELETE) {
                recorder.deleted(text);
            } else {
                recorder.written(text, row.kind() == RowKind.INSERT && !row.isReread());
            }
        } catch (RefusedValueException ignored) {
            // The writer refuses it too, and says why.
        }
    }

    boolean isFull() {
        return recorder.isFull();
    }
}
