package rhumb.connector.file.parquet;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;

/** Rhumb's columns as a footer's schema. Each annotation is given in its older form too, where it has one. */
final class SchemaElements {
    private final List<SchemaElement> elements = new ArrayList<>();

    private SchemaElements() {}

    static List<SchemaElement> of(List<Column> columns) {
        SchemaElements schema = new SchemaElements();
        schema.elements.add(new SchemaElement("schema").setNum_children(columns.size()));
        for (Column column : columns) {
            boolean optional = column.nullable() || column.type() == BasicType.NULL;
            schema.add(
                    column.name(),
                    column.type(),
                    optional ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED,
                    column);
        }
        return schema.elements;
    }

    private SchemaElement start(String name, FieldRepetitionType repetition) {
        SchemaElement element = new SchemaElement(name).setRepetition_type(repetition);
        elements.add(element);
        return element;
    }

    private void add(String name, DataType type, FieldRepetitionType repetition, Column column) {
        SchemaElement element = start(name, repetition);
        if (type instanceof ArrayType array) {
            element.setNum_children(1)
                    .setConverted_type(ConvertedType.LIST)
                    .setLogicalType(LogicalType.LIST(new ListType()));
            start("list", FieldRepetitionType.REPEATED).setNum_children(1);
            add("element", array.element(), FieldRepetitionType.OPTIONAL, column);
        } else if (type instanceof MapType map) {
            element.setNum_children(1)
                    .setConverted_type(ConvertedType.MAP)
                    .setLogicalType(LogicalType.MAP(new org.apache.parquet.format.MapType()));
            start("key_value", FieldRepetitionType.REPEATED).setNum_children(2);
            add("key", map.key(), FieldRepetitionType.REQUIRED, column);
            add("value", map.value(), FieldRepetitionType.OPTIONAL, column);
        } else if (type instanceof RowType row) {
            element.setNum_children(row.fields().size());
            row.fields()
                    .forEach(field ->
                            add(field.name(), field.type(), FieldRepetitionType.OPTIONAL, column.field(field)));
        } else {
            describe(element, type, column.withType(type));
        }
    }

    private static void describe(SchemaElement element, DataType type, Column column) {
        boolean nanos = column.scale() != null && column.scale() > 6;
        TimeUnit unit = nanos ? TimeUnit.NANOS(new NanoSeconds()) : TimeUnit.MICROS(new MicroSeconds());
        switch (type.sqlType()) {
            case BOOLEAN -> element.setType(Type.BOOLEAN);
            case INT -> element.setType(Type.INT32);
            case BIGINT -> element.setType(Type.INT64);
            case FLOAT -> element.setType(Type.FLOAT);
            case DOUBLE -> element.setType(Type.DOUBLE);
            case BYTES -> element.setType(Type.BYTE_ARRAY);
            case TINYINT ->
                element.setType(Type.INT32)
                        .setConverted_type(ConvertedType.INT_8)
                        .setLogicalType(LogicalType.INTEGER(new IntType((byte) 8, true)));
            case SMALLINT ->
                element.setType(Type.INT32)
                        .setConverted_type(ConvertedType.INT_16)
                        .setLogicalType(LogicalType.INTEGER(new IntType((byte) 16, true)));
            case STRING ->
                element.setType(Type.BYTE_ARRAY)
                        .setConverted_type(column.isJson() ? ConvertedType.JSON : ConvertedType.UTF8)
                        .setLogicalType(
                                column.isJson()
                                        ? LogicalType.JSON(new JsonType())
                                        : LogicalType.STRING(new StringType()));
            case DECIMAL -> decimal(element, (DecimalType) type);
            case NULL -> element.setType(Type.INT32).setLogicalType(LogicalType.UNKNOWN(new NullType()));
            case DATE ->
                element.setType(Type.INT32)
                        .setConverted_type(ConvertedType.DATE)
                        .setLogicalType(LogicalType.DATE(new DateType()));
            case TIME -> element.setType(Type.INT64).setLogicalType(LogicalType.TIME(new TimeType(false, unit)));
            case TIMESTAMP ->
                element.setType(Type.INT64).setLogicalType(LogicalType.TIMESTAMP(new TimestampType(false, unit)));
            case TIMESTAMP_TZ ->
                element.setType(Type.INT64)
                        .setConverted_type(nanos ? null : ConvertedType.TIMESTAMP_MICROS)
                        .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(true, unit)));
            case GEOMETRY ->
                element.setType(Type.BYTE_ARRAY)
                        .setLogicalType(LogicalType.GEOMETRY(new org.apache.parquet.format.GeometryType()
                                .setCrs(Crs.spell(column).orElse(null))));
            // No algorithm means spherical edges, the only kind that Spark reads.
            case GEOGRAPHY ->
                element.setType(Type.BYTE_ARRAY)
                        .setLogicalType(LogicalType.GEOGRAPHY(
                                new GeographyType().setCrs(Crs.spell(column).orElse(null))));
            case ARRAY, MAP, ROW -> throw new IllegalStateException(type + " is no leaf");
        }
    }

    private static void decimal(SchemaElement element, DecimalType type) {
        int precision = type.precision();
        element.setPrecision(precision)
                .setScale(type.scale())
                .setConverted_type(ConvertedType.DECIMAL)
                .setLogicalType(
                        LogicalType.DECIMAL(new org.apache.parquet.format.DecimalType(type.scale(), precision)));
        if (precision <= 18) {
            element.setType(precision <= 9 ? Type.INT32 : Type.INT64);
        } else {
            element.setType(Type.FIXED_LEN_BYTE_ARRAY)
                    .setType_length(BigInteger.TEN.pow(precision).bitLength() / Byte.SIZE + 1);
        }
    }
}
