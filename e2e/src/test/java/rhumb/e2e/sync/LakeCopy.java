package rhumb.e2e.sync;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import rhumb.core.table.TableId;
import rhumb.e2e.iceberg.Lake;

/** A table of depots in Iceberg. */
record LakeCopy(Depots depots, Lake lake) implements Mirror {
    static final String NAMESPACE = "copy";

    @Override
    public List<String> differences() throws SQLException {
        TableId id = TableId.of(NAMESPACE, depots.table());
        List<String> columns = lake.columns(id);
        Map<String, Map<String, String>> stored = new HashMap<>();
        for (List<Object> values : lake.rows(id)) {
            Map<String, String> row = new TreeMap<>();
            for (int i = 0; i < Math.min(columns.size(), values.size()); i++) {
                if (values.get(i) != null) {
                    String text = values.get(i).toString();
                    row.put(columns.get(i), columns.get(i).equals("location") ? point(text) : text);
                }
            }
            stored.merge(row.get("id"), row, (first, second) -> Map.of("two rows", first + " and " + second));
        }
        return Mirror.differences("the lake's " + depots.table(), depots.rows(), stored);
    }

    private static String point(String wkb) {
        ByteBuffer bytes = ByteBuffer.wrap(HexFormat.of().parseHex(wkb)).order(ByteOrder.LITTLE_ENDIAN);
        return bytes.getDouble(5) + " " + bytes.getDouble(13);
    }
}
