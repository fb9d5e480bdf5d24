package rhumb.sql.spatial;

import rhumb.sql.expression.FunctionTable;

/** Every ST_ function but the aggregate. */
public final class SpatialFunctions {
    private SpatialFunctions() {}

    public static void addTo(FunctionTable table) {
        FormatFunctions.addTo(table);
        CoordinateFunctions.addTo(table);
        BoxFunctions.addTo(table);
        ShapeFunctions.addTo(table);
        RelationFunctions.addTo(table);
    }
}
