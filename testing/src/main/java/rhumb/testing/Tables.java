package rhumb.testing;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.spi.error.Location;
import rhumb.spi.option.Literals;
import rhumb.spi.option.Setting;
import rhumb.spi.option.TypeNames;

/** Tables and rows, written short. */
public final class Tables {
    private static final Location HERE = new Location("job.conf", 1);

    private Tables() {}

    /** Each column is a name and a type; a name that ends in * belongs to the primary key. */
    public static CatalogTable table(String name, String... columns) {
        List<Column> parsed = new ArrayList<>();
        List<String> key = new ArrayList<>();
        for (String column : columns) {
            String[] parts = column.split(" ", 2);
            parsed.add(TypeNames.column(parts[0].replace("*", ""), Setting.Scalar.of(parts[1], HERE)));
            if (parts[0].endsWith("*")) {
                key.add(parts[0].replace("*", ""));
            }
        }
        return new CatalogTable(
                "test", TableId.parse(name), parsed, key.isEmpty() ? List.of() : List.of(Key.primary(key)), null);
    }

    /** An insert. A text stands for the value that a job file would mean by it. */
    public static Row row(CatalogTable table, @Nullable Object... values) {
        @Nullable Object[] read = new Object[values.length];
        for (int i = 0; i < read.length; i++) {
            read[i] = values[i] instanceof String text
                    ? Literals.read(
                            Setting.Scalar.of(text, HERE), table.columns().get(i))
                    : values[i];
        }
        return Row.insert(table, 0, read);
    }
}
