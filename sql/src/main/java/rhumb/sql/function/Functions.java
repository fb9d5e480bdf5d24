package rhumb.sql.function;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import rhumb.spi.error.Spelling;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.SqlFunction;
import rhumb.sql.spatial.SpatialFunctions;

/** Every function and operator, by name. */
public final class Functions {
    /** The functions over many rows, which only {@code rhumb query} has. */
    public static final Set<String> AGGREGATES = Set.of("COUNT", "SUM", "AVG", "MIN", "MAX", "ST_EXTENT");

    static final FunctionTable TABLE = new FunctionTable();

    static {
        Logic.addTo(TABLE);
        Relations.addTo(TABLE);
        Arithmetic.addTo(TABLE);
        Branches.addTo(TABLE);
        TextFunctions.addTo(TABLE);
        PatternFunctions.addTo(TABLE);
        ByteFunctions.addTo(TABLE);
        NumberFunctions.addTo(TABLE);
        TimeFunctions.addTo(TABLE);
        TimeFormats.addTo(TABLE);
        JsonFunctions.addTo(TABLE);
        ValueFunctions.addTo(TABLE);
        SpatialFunctions.addTo(TABLE);
    }

    private Functions() {}

    /** Takes a name in upper case. */
    public static Optional<SqlFunction> named(String name) {
        return TABLE.named(name);
    }

    /** What to tell of a name that no function has. */
    public static String missing(String name) {
        if (AGGREGATES.contains(name)) {
            return name + " is an aggregate, and only one row is at hand here.";
        }
        List<String> names = TABLE.functions().stream()
                .flatMap(function -> function.names().stream())
                .sorted()
                .toList();
        return "there is no function " + name + "." + Spelling.didYouMean(name, names);
    }
}
