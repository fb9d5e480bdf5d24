package rhumb.spark.catalyst;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Spark cannot compare spatial values, so it is given their keys: the SRID and the WKB as one BINARY, in place, also
 * inside structs, arrays and maps. A value's text takes its place in the same way.
 */
final class Keys {
    private Keys() {}

    static boolean isNeeded(Expression value) {
        return !typeFor(value.dataType()).equals(value.dataType());
    }

    /** The value's key, or the value itself if Spark can compare it. */
    static Expression of(Expression value) {
        return isNeeded(value) ? SpatialCall.of(Operation.KEY, typeFor(value.dataType()), value) : value;
    }

    /** The value with the EWKT of each shape in it. */
    static Expression asText(Expression value) {
        return SpatialCall.of(Operation.TEXT, replacing(value.dataType(), DataTypes.StringType), value);
    }

    static Expression restore(Expression key, DataType type) {
        return key.dataType().equals(type) ? key : SpatialCall.of(Operation.FROM_KEY, type, key);
    }

    /** Turns a value into its key or its text, or a key into its value. */
    static @Nullable Object convert(@Nullable Object value, DataType from, DataType to) {
        if (value == null) {
            return null;
        }
        if (SpatialTypes.isSpatial(from)) {
            return to instanceof StringType ? SpatialValues.text(value) : SparkLine.bytes(value);
        }
        if (SpatialTypes.isSpatial(to)) {
            return SparkLine.value((byte[]) value, to);
        }
        if (from instanceof StructType struct) {
            @Nullable Object[] fields = new Object[struct.size()];
            for (int i = 0; i < fields.length; i++) {
                DataType field = struct.fields()[i].dataType();
                fields[i] = convert(
                        element((InternalRow) value, i, field), field, ((StructType) to).fields()[i].dataType());
            }
            return new GenericInternalRow(fields);
        }
        if (from instanceof ArrayType array) {
            return convertAll((ArrayData) value, array.elementType(), ((ArrayType) to).elementType());
        }
        if (from instanceof MapType map) {
            return new ArrayBasedMapData(
                    convertAll(((MapData) value).keyArray(), map.keyType(), ((MapType) to).keyType()),
                    convertAll(((MapData) value).valueArray(), map.valueType(), ((MapType) to).valueType()));
        }
        return value;
    }

    private static ArrayData convertAll(ArrayData values, DataType from, DataType to) {
        @Nullable Object[] elements = new Object[values.numElements()];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = convert(element(values, i, from), from, to);
        }
        return new GenericArrayData(elements);
    }

    private static @Nullable Object element(SpecializedGetters values, int index, DataType type) {
        return values.isNullAt(index) ? null : values.get(index, type);
    }

    static DataType typeFor(DataType type) {
        return replacing(type, DataTypes.BinaryType);
    }

    private static DataType replacing(DataType type, DataType forShapes) {
        if (type instanceof StructType struct) {
            return new StructType(Arrays.stream(struct.fields())
                    .map(field -> new StructField(
                            field.name(), replacing(field.dataType(), forShapes), field.nullable(), field.metadata()))
                    .toArray(StructField[]::new));
        }
        if (type instanceof ArrayType array) {
            return new ArrayType(replacing(array.elementType(), forShapes), array.containsNull());
        }
        if (type instanceof MapType map) {
            return new MapType(
                    replacing(map.keyType(), forShapes),
                    replacing(map.valueType(), forShapes),
                    map.valueContainsNull());
        }
        return SpatialTypes.isSpatial(type) ? forShapes : type;
    }
}
