package rhumb.cdc.links;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.value.Unreadable;
import rhumb.core.json.JsonValues;
import rhumb.core.json.TextValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;

/**
 * Carries kept rows into another layout. Until the table has been read again, a cascade then still finds them, with
 * the values that were last known: converted where the type has changed, and the default in a new column.
 */
public final class Reshaping {
    private final KeptRows from;
    private final KeptRows to;
    private final Map<String, String> renamed;
    private boolean lossless = true;

    private Reshaping(KeptRows from, KeptRows to, Map<String, String> renamed) {
        this.from = from;
        this.to = to;
        this.renamed = renamed;
    }

    /**
     * Copies all rows, and says whether each value came through as it was.
     *
     * @param renamed each renamed column's old name, and its new one
     * @param described the new table with its defaults
     */
    public static boolean copy(KeptRows from, KeptRows to, Map<String, String> renamed, CatalogTable described)
            throws IOException {
        return new Reshaping(from, to, renamed).copy(described);
    }

    private boolean copy(CatalogTable described) throws IOException {
        CatalogTable old = from.kept().layout().table();
        List<String> kept = to.kept().layout().kept();
        int[] targets = described.indexesOf(kept);
        int[] sources = kept.stream()
                .mapToInt(name -> from.readable().stream()
                        .filter(before -> renamed.getOrDefault(before, before).equals(name))
                        .mapToInt(old.columnNames()::indexOf)
                        .findFirst()
                        .orElse(-1))
                .toArray();
        @Nullable Object[] defaults = new Object[described.columns().size()];
        for (int i = 0; i < targets.length; i++) {
            defaults[targets[i]] = defaultOf(described.columns().get(targets[i]));
            lossless &= sources[i] >= 0;
        }
        from.scan(0, row -> {
            @Nullable Object[] copy = defaults.clone();
            for (int i = 0; i < targets.length; i++) {
                if (sources[i] >= 0) {
                    copy[targets[i]] = converted(
                            row[sources[i]],
                            old.columns().get(sources[i]),
                            described.columns().get(targets[i]));
                }
            }
            to.add(copy);
        });
        return lossless;
    }

    private @Nullable Object converted(@Nullable Object value, Column old, Column now) {
        if (value == null || old.type().equals(now.type())) {
            return value;
        }
        Object converted = value instanceof Unreadable || !TextValues.hasTextForm(old.type())
                ? null
                : parsed(
                        value instanceof Boolean flag
                                ? (flag ? "1" : "0")
                                : JsonValues.textOf(old.type()).apply(value),
                        now);
        lossless &= converted != null;
        return converted == null ? defaultOf(now) : converted;
    }

    private static @Nullable Object defaultOf(Column column) {
        Object declared = column.defaultValue() == null ? null : parsed(column.defaultValue(), column);
        if (declared != null || column.nullable()) {
            return declared;
        }
        Object empty = parsed("", column);
        return empty == null ? parsed("0", column) : empty;
    }

    private static @Nullable Object parsed(String text, Column column) {
        try {
            return TextValues.read(text, column.type());
        } catch (RefusedValueException e) {
            return null;
        }
    }
}
