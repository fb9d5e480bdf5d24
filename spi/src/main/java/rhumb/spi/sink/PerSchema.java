package rhumb.spi.sink;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;

/** Something that is made for each table, and made again when its schema changes. Cheap to ask for each row. For one thread. */
public final class PerSchema<T> {
    private record Made<T>(CatalogTable table, T value) {}

    private final Function<CatalogTable, T> maker;
    private final Map<TableId, Made<T>> latest = new HashMap<>();

    public PerSchema(Function<CatalogTable, T> maker) {
        this.maker = maker;
    }

    @SuppressWarnings("ReferenceEquality") // Comparing two tables by value walks every column.
    public T get(CatalogTable table) {
        Made<T> made = latest.get(table.id());
        if (made == null || made.table() != table) {
            made = new Made<>(table, made != null && made.table().equals(table) ? made.value() : maker.apply(table));
            latest.put(table.id(), made);
        }
        return made.value();
    }
}
