package rhumb.spi.schema;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/**
 * An input table laid against a target by column name, under one mode. A sink makes one when it checks a target, and
 * again for each new schema that its rows arrive with. Making one changes nothing.
 */
public final class SchemaMatch {
    private final SchemaValidationMode mode;
    private final CatalogTable input;
    private final TargetSchema target;
    private final Map<String, TargetSchema.Field> fields = new LinkedHashMap<>();
    private final List<Column> dropped = new ArrayList<>();
    private final List<Column> toAdd = new ArrayList<>();
    private final SchemaComparison comparison = new SchemaComparison();

    private SchemaMatch(SchemaValidationMode mode, CatalogTable input, TargetSchema target) {
        this.mode = mode;
        this.input = input;
        this.target = target;
        target.fields().forEach(field -> fields.put(field.name(), field));
    }

    /**
     * Warns of the columns that will be dropped.
     *
     * @throws JobException with both schemas side by side and every mismatch
     */
    public static SchemaMatch check(SchemaValidationMode mode, CatalogTable input, TargetSchema target) {
        SchemaMatch match = new SchemaMatch(mode, input, target);
        match.compare();
        if (match.comparison.hasMismatch()) {
            throw new JobException("cannot write " + input.id() + " to " + target.describe()
                    + " (schema-validation-mode = " + mode + ")\n" + match.comparison
                    + target.wayToNewOne().map(way -> "\n  " + way).orElse(""));
        }
        if (!match.dropped.isEmpty()) {
            UserLog.warn(target.describe() + " lacks these columns of " + input.id() + ", so they are dropped: "
                    + match.dropped.stream().map(Column::name).collect(Collectors.joining(", "))
                    + ". Add them to the target, or leave them out with a transform.");
        }
        return match;
    }

    /** The input columns to leave out. */
    public List<Column> dropped() {
        return List.copyOf(dropped);
    }

    /** The input columns that the target lacks and will take. */
    public List<Column> toAdd() {
        return List.copyOf(toAdd);
    }

    private void compare() {
        for (Column column : input.columns()) {
            TargetSchema.Field field = fields.get(column.name());
            if (field == null) {
                compareAbsent(column);
            } else {
                comparison.add(column, field, mismatch(column, field));
            }
        }
        Set<String> names = Set.copyOf(input.columnNames());
        fields.values().stream()
                .filter(field -> !names.contains(field.name()))
                .forEach(field -> comparison.add(null, field, mismatchOfExtra(field)));
        compareWholes(names);
    }

    private void compareAbsent(Column column) {
        TargetSchema.Absence absence = target.absence(column);
        boolean allowed = switch (absence) {
            case ADDED -> true;
            case ACCEPTED -> mode.judgesEachRow();
            case DROPPED -> mode == SchemaValidationMode.PERMISSIVE;
            case REFUSED -> false;
        };
        if (allowed) {
            (absence == TargetSchema.Absence.DROPPED ? dropped : toAdd).add(column);
            comparison.add(column, null, "");
            return;
        }
        String twin = fields.keySet().stream()
                .filter(column.name()::equalsIgnoreCase)
                .map(name -> "; \"" + name + "\" differs in letter case")
                .findFirst()
                .orElse("");
        comparison.add(column, null, "expected " + target.typeFor(column) + twin);
        if (absence == TargetSchema.Absence.DROPPED && mode == SchemaValidationMode.EVERY_COLUMN) {
            comparison.offerToDrop();
        }
    }

    private String mismatch(Column column, TargetSchema.Field field) {
        Fit fit = target.fit(column, field);
        String reason = switch (fit) {
            case SAME -> "";
            case WIDER -> mode == SchemaValidationMode.STRICT ? "the types differ" : "";
            case NARROWER -> mode.judgesEachRow() ? "" : "not every value fits";
            case NONE -> "cannot convert";
        };
        List<String> reasons = new ArrayList<>();
        if (!reason.isEmpty()) {
            reasons.add(reason + ": expected " + target.typeFor(column));
        }
        boolean mayBeNull = column.nullable() && !input.primaryKeyColumns().contains(column.name());
        if (!mode.judgesEachRow() && mayBeNull && !field.nullable()) {
            reasons.add("the input may be null");
        }
        return String.join("; ", reasons);
    }

    private String mismatchOfExtra(TargetSchema.Field field) {
        if (!field.nullable()) {
            return "cannot be padded with null";
        }
        return mode == SchemaValidationMode.STRICT ? "not in the input" : "";
    }

    private void compareWholes(Set<String> names) {
        if (dropped.size() == names.size()) {
            comparison.addMismatch("The target takes none of the input's columns.");
        }
        target.primaryKey()
                .filter(key -> !Set.copyOf(key).equals(Set.copyOf(input.primaryKeyColumns())))
                .ifPresent(key -> comparison.addMismatch("The primary keys differ: the input has "
                        + spell(input.primaryKeyColumns()) + " and the target " + spell(key) + "."));
        List<String> inputOrder =
                input.columnNames().stream().filter(fields::containsKey).toList();
        List<String> targetOrder =
                fields.keySet().stream().filter(names::contains).toList();
        if (mode == SchemaValidationMode.STRICT && target.ordered() && !inputOrder.equals(targetOrder)) {
            comparison.addMismatch("The order differs: the input has " + spell(inputOrder) + " and the target "
                    + spell(targetOrder) + ".");
        }
    }

    private static String spell(List<String> names) {
        return names.isEmpty() ? "none" : "(" + String.join(", ", names) + ")";
    }
}
