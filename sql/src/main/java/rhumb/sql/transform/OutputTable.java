package rhumb.sql.transform;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.error.UserLog;
import rhumb.sql.syntax.Names;

/** Works out a transform's table and its keys, and refuses a changelog that no target could follow. */
final class OutputTable {
    private OutputTable() {}

    static CatalogTable of(CatalogTable input, Selection selection, List<String> declaredKey, boolean changelog) {
        List<Column> columns = new ArrayList<>(
                selection.outputs().stream().map(Selection.Output::column).toList());
        checkNames(columns);
        List<Key> keys = new ArrayList<>();
        if (!declaredKey.isEmpty()) {
            keys.add(declare(declaredKey, columns));
        }
        for (Key key : input.keys()) {
            List<String> copies = key.columns().stream()
                    .flatMap(column -> copyOf(column, input, selection).stream())
                    .toList();
            boolean replaced = key.kind() == Key.Kind.PRIMARY_KEY && !declaredKey.isEmpty();
            if (copies.size() == key.columns().size() && selection.explosions().isEmpty() && !replaced) {
                keys.add(new Key(key.kind(), key.name(), copies));
            }
        }
        CatalogTable output = input.withColumns(columns, keys);
        if (changelog) {
            checkChangelog(input, output, selection);
        } else if (input.primaryKey().isPresent() && output.primaryKey().isEmpty()) {
            UserLog.warn("A transform leaves " + input.id() + " without its primary key " + input.primaryKeyColumns()
                    + ", so a target cannot tell a row that is sent again. Keep the key, or set primary_keys.");
        }
        return output;
    }

    /** The output where old rows hold only their key, so that any other column may be null in them. */
    static CatalogTable ofKeyOnly(CatalogTable input, CatalogTable output, Selection selection, String reason) {
        String lack = ", and an update or a delete holds only its key " + input.primaryKeyColumns() + ". " + reason;
        if (!selection.explosions().isEmpty()) {
            throw new JobException("EXPLODE needs the old array to take its rows back" + lack
                    + "\n  Read the elements' own table, or make that the root of a document.");
        }
        List<Column> columns = new ArrayList<>();
        for (Column column : output.columns()) {
            boolean inKey = output.primaryKeyColumns().contains(column.name());
            if (inKey && !selection.outputs().get(columns.size()).readsOnlyKeyOf(input)) {
                throw new JobException("primary_keys needs the old value of \"" + column.name() + "\"" + lack
                        + "\n  Keep that key, or compute the new one from it alone.");
            }
            columns.add(inKey ? column : column.orNull());
        }
        return output.withColumns(columns, output.keys());
    }

    private static void checkNames(List<Column> columns) {
        if (columns.isEmpty()) {
            throw new JobException("no column is left.");
        }
        Set<String> names = new HashSet<>();
        for (Column column : columns) {
            if (column.name().isEmpty()) {
                throw new JobException("a column's name cannot be empty.");
            } else if (!names.add(column.name())) {
                throw new JobException("two columns would be named \"" + column.name()
                        + "\".\n  Rename one. In Sql, * REPLACE (... AS " + column.name()
                        + ") puts a new value in a column's place.");
            }
        }
    }

    private static Key declare(List<String> wanted, List<Column> columns) {
        List<String> names = columns.stream().map(Column::name).toList();
        List<String> key = new ArrayList<>();
        for (String name : wanted) {
            int[] found = Names.find(name, names);
            if (found.length != 1) {
                throw new JobException("primary_keys names \"" + name + "\", which is not a column of the output."
                        + Spelling.didYouMean(name, names));
            }
            columns.set(found[0], columns.get(found[0]).notNull());
            key.add(names.get(found[0]));
        }
        return Key.primary(key.stream().distinct().toList());
    }

    /** Of several copies of a column, the one that kept its name is preferred. */
    private static Optional<String> copyOf(String column, CatalogTable input, Selection selection) {
        OptionalInt index = OptionalInt.of(input.columnNames().indexOf(column));
        List<String> copies = selection.outputs().stream()
                .filter(output -> output.value().column().equals(index))
                .map(output -> output.column().name())
                .toList();
        return copies.contains(column) ? Optional.of(column) : copies.stream().findFirst();
    }

    private static void checkChangelog(CatalogTable input, CatalogTable output, Selection selection) {
        if (output.primaryKey().isEmpty() && !selection.explosions().isEmpty()) {
            throw new JobException("EXPLODE makes several rows of one, and its updates and deletes need a key for each."
                    + "\n  Set primary_keys to the old key and the new column.");
        }
        if (output.primaryKey().isEmpty() && input.primaryKey().isPresent()) {
            String lost = input.primaryKeyColumns().stream()
                    .filter(column -> copyOf(column, input, selection).isEmpty())
                    .collect(Collectors.joining("\", \"", "\"", "\""));
            throw new JobException(
                    "its updates and deletes need its primary key, and the output has no unchanged copy of " + lost
                            + ".\n  Keep that under any name, or set primary_keys to the output columns that tell its rows apart.");
        }
        if (selection.unsteadyRows() != null) {
            throw selection
                    .unsteadyRows()
                    .fault(
                            "which rows pass cannot depend on a clock or on chance, since the update or delete of a row that passed could then be dropped."
                                    + "\n  Use a constant, or filter when reading the target.");
        }
        for (String name : output.primaryKeyColumns()) {
            if (Selection.isUnrepeatable(output.column(name).orElseThrow())) {
                throw new JobException("key column \"" + name
                        + "\" depends on a clock or on chance, so an update or a delete would never find its row."
                        + "\n  Compute the key from the row's own values.");
            }
        }
    }
}
