package rhumb.engine.replay;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rhumb.core.event.Row;
import rhumb.engine.direct.FlowReader;
import rhumb.spi.source.RowReceiver;

/**
 * What the source has under a letter's key now, as the sink would get it.
 *
 * @param rows none where it is gone, filtered out or unreadable, and several where a transform makes them of one
 * @param fault why it cannot be read or transformed
 */
record CurrentRows(List<Row> rows, Optional<String> fault) {
    static CurrentRows read(DeadLetterKey key, FlowReader source) {
        List<Row> rows = new ArrayList<>();
        List<String> faults = new ArrayList<>();
        source.readKeys(key.columns(), List.of(key.values()), new RowReceiver() {
            @Override
            public void row(Row row) {
                if (key.names(row)) {
                    rows.add(row);
                }
            }

            @Override
            public void unreadable(Row partial, String reason) {
                if (key.mayName(partial)) {
                    faults.add(reason);
                }
            }
        });
        return new CurrentRows(rows, faults.stream().findFirst());
    }
}
