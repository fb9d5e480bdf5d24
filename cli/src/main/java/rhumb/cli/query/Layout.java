package rhumb.cli.query;

import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.WellKnownText;
import rhumb.core.json.JsonValues;
import rhumb.core.table.Column;

/** Writes one result. Nothing is written before its first row, or its end. */
interface Layout {
    void row(@Nullable Object[] row) throws IOException;

    default void end() throws IOException {}

    /** A value as one cell of text, a shape as WKT. */
    static Function<Object, String> textOf(Column column) {
        return column.type().sqlType().isSpatial()
                ? shape -> WellKnownText.write((Geometry) shape)
                : JsonValues.textOf(column.type());
    }
}
