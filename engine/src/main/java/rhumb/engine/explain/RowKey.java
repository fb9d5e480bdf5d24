package rhumb.engine.explain;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;

/**
 * The row that is asked about.
 *
 * @param values by the source's columns, in their order
 * @param made by the columns of a target's key that a transform makes, as EXPLODE does
 */
record RowKey(CatalogTable table, Map<String, Object> values, Map<String, Object> made) {
    /** A column of a target's key, and the source's column that it copies. */
    record TargetColumn(Column column, Optional<String> origin) {}

    /**
     * Takes the table's own key, a unique one, or a target's under either side's names.
     *
     * @param shown the columns that may be shown. To be asked by another would tell its values.
     */
    static RowKey parse(String text, CatalogTable table, List<String> shown, List<List<TargetColumn>> targetKeys) {
        List<List<String>> keys = Stream.of(
                        Stream.of(table.primaryKeyColumns()),
                        targetKeys.stream()
                                .map(key -> key.stream()
                                        .flatMap(part -> part.origin().stream())
                                        .toList()),
                        table.keys().stream()
                                .filter(key -> key.kind() == Key.Kind.UNIQUE_KEY)
                                .map(Key::columns))
                .flatMap(some -> some)
                .filter(key -> !key.isEmpty() && shown.containsAll(key))
                .distinct()
                .toList();
        if (keys.isEmpty()) {
            throw new JobException("cannot find a row of " + table.id() + ", since it has no key."
                    + "\n  Name the columns that tell its rows apart in the sink's primary_keys.");
        }
        Map<String, TargetColumn> others = new HashMap<>();
        targetKeys.forEach(
                key -> key.forEach(part -> others.putIfAbsent(part.column().name(), part)));
        List<String> names = Stream.concat(table.columnNames().stream(), others.keySet().stream())
                .toList();
        try {
            return of(KeyText.split(text, names, keys.get(0)), table, keys, others);
        } catch (RefusedValueException e) {
            throw new JobException(
                    "this is no key of " + table.id() + ": " + e.getMessage() + ".\n  Give it as "
                            + keys.stream().map(RowKey::pattern).collect(Collectors.joining(" or ")),
                    e);
        }
    }

    private static RowKey of(
            Map<String, KeyText.Part> parts,
            CatalogTable table,
            List<List<String>> keys,
            Map<String, TargetColumn> others) {
        Map<String, Object> given = new HashMap<>();
        Map<String, Object> made = new LinkedHashMap<>();
        parts.forEach((name, part) -> {
            boolean isOwn = keys.stream().anyMatch(key -> key.contains(name));
            TargetColumn other = isOwn ? null : others.get(name);
            if (other != null && other.origin().isEmpty()) {
                made.put(name, part.read(other.column()));
                return;
            }
            String own = other == null ? name : other.origin().orElseThrow();
            Column column = table.column(own)
                    .orElseThrow(() -> new RefusedValueException("it has no column \"" + name + "\""
                            + Spelling.closest(name, table.columnNames())
                                    .map(near -> ", but \"" + near + "\"")
                                    .orElse("")));
            given.put(own, part.read(column));
        });
        List<String> columns = keys.stream()
                .filter(key -> Set.copyOf(key).equals(given.keySet()))
                .findFirst()
                .orElseThrow(() -> new RefusedValueException("a row is not found by "
                        + String.join(" and ", parts.keySet()) + (parts.size() == 1 ? " alone" : "")));
        Map<String, Object> values = new LinkedHashMap<>();
        columns.forEach(column -> values.put(column, requireNonNull(given.get(column))));
        return new RowKey(table, values, made);
    }

    private static String pattern(List<String> key) {
        return key.stream().map(column -> column + "=VALUE").collect(Collectors.joining(", ", "'", "'"));
    }

    List<String> columns() {
        return List.copyOf(values.keySet());
    }

    List<Object> parts() {
        return List.copyOf(values.values());
    }

    /** The source's row, with null for all but the key. */
    Row outline() {
        return Row.delete(
                table, 0, table.columnNames().stream().map(values::get).toArray());
    }

    /** A source may give other rows too. */
    boolean names(Row row) {
        return matches(row, Values::equal);
    }

    /** Whether the row's key is this one but for letter case and spaces at the ends. */
    boolean resembles(Row row) {
        return matches(
                row,
                (ours, theirs) -> (ours instanceof String text && theirs instanceof String other)
                        ? text.strip().equalsIgnoreCase(other.strip())
                        : Values.equal(ours, theirs));
    }

    String describe() {
        return describe(outline());
    }

    /** Such as {@code id=7}. */
    String text() {
        return Values.describeColumns(columns(), partsOf(outline()));
    }

    /** The row by this key's columns. */
    String describe(Row row) {
        return Values.describeKey(columns(), partsOf(row));
    }

    private IntFunction<@Nullable Object> partsOf(Row row) {
        int[] indexes = row.table().indexesOf(columns());
        return part -> row.get(indexes[part]);
    }

    private boolean matches(Row row, BiPredicate<Object, @Nullable Object> same) {
        List<String> names = row.table().columnNames();
        return values.entrySet().stream()
                .allMatch(part -> same.test(part.getValue(), row.get(names.indexOf(part.getKey()))));
    }
}
