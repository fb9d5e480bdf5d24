package rhumb.sql.transform;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import rhumb.core.event.Values;
import rhumb.core.table.Column;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.sql.syntax.Names;
import rhumb.sql.type.Conversions;
import rhumb.sql.type.ValueType;

/** Finds the columns that an option lists. */
final class ColumnNames {
    private ColumnNames() {}

    static int indexOf(String name, List<String> columns) {
        int[] found = Names.find(name, columns);
        if (found.length != 1) {
            throw new JobException("there is no column \"" + name + "\"." + Spelling.didYouMean(name, columns)
                    + "\n  The columns are " + Values.describe(String.join(", ", columns)) + ".");
        }
        return found[0];
    }

    /** What gives the text of each value of the column, as a cast does. */
    static Function<Object, String> textOf(Column column) {
        ValueType type = ValueType.of(column);
        if (type.isSpatial()) {
            throw new JobException("column \"" + column.name() + "\" is " + type
                    + ", and has no text.\n  Give it one in a Sql transform, with ST_AsText.");
        }
        return Conversions.between(type, ValueType.STRING).andThen(String.class::cast);
    }

    /** The listed columns as the table spells them. */
    static Set<String> excluded(List<String> listed, List<String> columns, Recipe.Stage stage) {
        try {
            return listed.stream()
                    .filter(name -> stage == Recipe.Stage.PLANNING || Names.find(name, columns).length > 0)
                    .map(name -> columns.get(indexOf(name, columns)))
                    .collect(Collectors.toSet());
        } catch (JobException e) {
            throw new JobException(
                    e.getMessage() + "\n  If it was dropped or renamed since the job last ran, mend the list. "
                            + Rule.AFTER_AN_EDIT,
                    e);
        }
    }
}
