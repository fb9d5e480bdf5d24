package rhumb.connector.iceberg.commit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.testing.Tables;

/** A seeded stream of changes to a table, and the rows that it leaves. */
final class Updates {
    static final CatalogTable PLACES = Tables.table("world.places", "id* STRING", "n BIGINT");
    static final int KEYS = 200;

    private final Map<String, Long> rows = new HashMap<>();
    private final Random random = new Random(18);

    /** The first call gives a row for every key. */
    Event[] next() {
        List<Event> events = new ArrayList<>();
        boolean first = rows.isEmpty();
        for (int i = 0; i < (first ? KEYS : 8); i++) {
            String id = "k" + (first ? i : random.nextInt(KEYS));
            Object[] values = {id, random.nextLong()};
            if (!first && random.nextInt(5) == 0) {
                rows.remove(id);
                events.add(Row.delete(PLACES, 0, values));
            } else {
                rows.put(id, (Long) values[1]);
                events.add(Row.insert(PLACES, 0, values));
            }
        }
        return events.toArray(Event[]::new);
    }

    List<List<Object>> rows() {
        return rows.entrySet().stream()
                .map(row -> List.<Object>of(row.getKey(), row.getValue()))
                .toList();
    }
}
