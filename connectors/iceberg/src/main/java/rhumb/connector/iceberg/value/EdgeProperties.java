package rhumb.connector.iceberg.value;

import java.util.HashMap;
import java.util.Map;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.StatedShapes;
import rhumb.core.type.GeometryKind;

/** The table properties that keep the edges which an input states. They hold no kind, since a later writer may add any. */
public final class EdgeProperties {
    /** Before a shape's path. It holds {@code PLANAR} or {@code SPHERICAL}, for all rows of the column. */
    private static final String PREFIX = "rhumb.edges.v1.";

    private EdgeProperties() {}

    public static Map<String, String> of(CatalogTable input) {
        Map<String, String> properties = new HashMap<>();
        StatedShapes.of(input.columns())
                .forEach((path, type) ->
                        properties.put(PREFIX + path, type.edges().name()));
        return properties;
    }

    static Column restore(Column column, Map<String, String> properties) {
        return StatedShapes.restore(column, path -> {
            String edges = properties.get(PREFIX + path);
            return edges == null ? null : edges + " " + GeometryKind.GEOMETRY;
        });
    }
}
