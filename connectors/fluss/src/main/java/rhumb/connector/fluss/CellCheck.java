package rhumb.connector.fluss;

import java.util.List;
import java.util.Optional;
import org.apache.fluss.metadata.TableDescriptor;
import rhumb.core.event.Row;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.sink.RowCheck;

/** Converts a row's values as the writer does, and sends none. */
record CellCheck(List<Cell> cells) implements RowCheck {
    static RowCheck of(Route route, TableDescriptor table) {
        new TableCheck(route, table).atResume();
        return new CellCheck(Cell.of(route.planned(), table));
    }

    @Override
    public Optional<String> refusal(Row row) {
        for (Cell cell : cells) {
            try {
                cell.valueOf(row);
            } catch (RefusedValueException e) {
                return Optional.of(String.valueOf(e.getMessage()));
            }
        }
        return Optional.empty();
    }
}
