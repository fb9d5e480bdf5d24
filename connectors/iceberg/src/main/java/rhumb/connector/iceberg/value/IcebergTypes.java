package rhumb.connector.iceberg.value;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;
import rhumb.core.type.SqlType;

/** The Iceberg type that stands for each of Rhumb's. */
public final class IcebergTypes {
    public static final int MOST_DECIMAL_DIGITS = 38;

    static final int MICROSECOND_DIGITS = 6;

    private IcebergTypes() {}

    /** For a column that has no {@link #fault}. Nested fields are numbered from 1. */
    public static Type typeFor(Column column) {
        return typeFor(column, new AtomicInteger()::incrementAndGet);
    }

    /** Why no Iceberg table can hold the column. */
    public static Optional<String> fault(Column column) {
        String name = column.name();
        if (!column.type().sqlType().isSpatial()) {
            return column.shapes().anyMatch(shape -> CrsNames.of(shape).isEmpty())
                    ? Optional.of(
                            "column \"" + name + "\" holds shapes inside " + column.type()
                                    + ", where no SRID is declared. Declare it in the source's table, or make each a column of its own.")
                    : Optional.empty();
        } else if (CrsNames.of(column).isEmpty()) {
            return Optional.of(
                    "column \"" + name + "\" is " + column.sqlSpelling()
                            + ", and a stored column has one SRID. Cast it to the SRID that its values have, as in "
                            + (column.type().sqlType() == SqlType.GEOMETRY
                                    ? "CAST(" + name + " AS GEOMETRY(0)) for shapes that were stored without one, or "
                                    : "")
                            + "CAST(" + name + " AS " + column.type().sqlType() + "(4326)). ST_SetSRID(" + name
                            + ", 4326) labels them all as longitude and latitude. With spatial_encoding = wkb, a sink keeps the SRID of each.");
        }
        return CrsNames.fault(column).map(reason -> "column \"" + name + "\" " + reason);
    }

    public static Type typeFor(Column column, TypeUtil.NextID ids) {
        DataType type = column.type();
        Function<DataType, Type> part = inner -> typeFor(column.withType(inner), ids);
        boolean nanos = column.scale() != null && column.scale() > MICROSECOND_DIGITS;
        return switch (type.sqlType()) {
            // Iceberg's time is a time of day, and MySQL's is not.
            case STRING, NULL, TIME -> Types.StringType.get();
            case BOOLEAN -> Types.BooleanType.get();
            case TINYINT, SMALLINT, INT -> Types.IntegerType.get();
            case BIGINT -> Types.LongType.get();
            case FLOAT -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            case DECIMAL ->
                type instanceof DecimalType decimal && decimal.precision() <= MOST_DECIMAL_DIGITS
                        ? Types.DecimalType.of(decimal.precision(), decimal.scale())
                        : Types.StringType.get();
            case BYTES -> Types.BinaryType.get();
            case DATE -> Types.DateType.get();
            case TIMESTAMP -> nanos ? Types.TimestampNanoType.withoutZone() : Types.TimestampType.withoutZone();
            case TIMESTAMP_TZ -> nanos ? Types.TimestampNanoType.withZone() : Types.TimestampType.withZone();
            case GEOMETRY -> Types.GeometryType.of(CrsNames.of(column).orElseThrow());
            case GEOGRAPHY -> Types.GeographyType.of(CrsNames.of(column).orElseThrow());
            case ARRAY -> Types.ListType.ofOptional(ids.get(), part.apply(((ArrayType) type).element()));
            case MAP ->
                Types.MapType.ofOptional(
                        ids.get(), ids.get(), part.apply(((MapType) type).key()), part.apply(((MapType) type).value()));
            case ROW ->
                Types.StructType.of(((RowType) type)
                        .fields().stream()
                                .map(field -> NestedField.optional(
                                        ids.get(), field.name(), typeFor(column.field(field), ids)))
                                .toList());
        };
    }
}
