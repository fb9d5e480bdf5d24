package rhumb.core.type;

import java.io.Serializable;
import java.util.stream.Stream;
import rhumb.core.Internal;

/** A column's type. {@code toString} gives its SQL spelling. */
public sealed interface DataType extends Serializable
        permits BasicType, DecimalType, ArrayType, MapType, RowType, GeometryType {
    SqlType sqlType();

    /** The families of all that is nested in this type at any depth, or its own. */
    @Internal
    default Stream<SqlType> leaves() {
        if (this instanceof ArrayType array) {
            return array.element().leaves();
        } else if (this instanceof MapType map) {
            return Stream.concat(map.key().leaves(), map.value().leaves());
        } else if (this instanceof RowType row) {
            return row.fields().stream().flatMap(field -> field.type().leaves());
        }
        return Stream.of(sqlType());
    }
}
