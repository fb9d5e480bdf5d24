package rhumb.connector.file.json;

import rhumb.connector.file.text.ShapeText;
import rhumb.core.geometry.Geometry;
import rhumb.core.json.SpatialColumns;
import rhumb.core.table.Column;
import rhumb.spi.error.UserLog;

/** Makes the values of one spatial column from a JSON file's shapes. */
final class ShapeColumn {
    private final Column column;
    private boolean warned;

    ShapeColumn(Column column) {
        this.column = column;
    }

    /** The SRID is for a shape that names none. */
    Geometry valueOf(JsonShape shape, long srid) {
        if (!warned && shape.object().hasLongerPositions()) {
            warned = true;
            UserLog.warn("column \"" + column.name() + "\": some positions have more than three numbers."
                    + " GeoJSON gives those after the height no meaning, and they are left out.");
        }
        String text = shape.text();
        return SpatialColumns.requireSrid(
                text == null ? shape.object().geometry(srid) : ShapeText.read(text, srid), column);
    }
}
