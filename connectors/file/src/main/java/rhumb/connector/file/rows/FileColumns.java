package rhumb.connector.file.rows;

import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.spi.schema.Conversion;
import rhumb.spi.schema.Fit;

/** What files add to the rules for columns. */
public final class FileColumns {
    private FileColumns() {}

    /** The rule of all targets, and BYTES that a schema declares to be shapes. */
    public static Conversion reading(Column stored, Column wanted) {
        if (stored.type() == BasicType.BYTES
                && wanted.type().sqlType().isSpatial()
                && wanted.srid().isPresent()) {
            return Conversion.of(Fit.NARROWER, wkb -> new Geometry(wanted.srid().getAsLong(), (byte[]) wkb));
        }
        return Conversion.between(stored, wanted);
    }

    /** What a file keeps of the column, with or without nulls. */
    public static Column stored(Column column, boolean nullable) {
        return new Column(column.name(), column.type(), nullable, null, column.scale(), null, null, column.options());
    }

    /** The column's type, and its CRS where that has no SRID. */
    public static String spell(Column column) {
        Object crs = column.options().get(Column.CRS);
        return crs == null ? column.sqlSpelling() : column.type().sqlType() + " in the CRS " + Values.describe(crs);
    }
}
