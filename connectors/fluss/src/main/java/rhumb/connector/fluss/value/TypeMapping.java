package rhumb.connector.fluss.value;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.fluss.metadata.Schema;
import org.apache.fluss.metadata.TableDescriptor;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.types.DataField;
import org.apache.fluss.types.DataType;
import org.apache.fluss.types.DataTypeChecks;
import org.apache.fluss.types.DataTypeRoot;
import org.apache.fluss.types.DataTypes;
import rhumb.connector.fluss.client.FlussOptions;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;

/** The Fluss type that stands for each of Rhumb's, and the other way. */
public final class TypeMapping {
    private static final int MOST_DECIMAL_DIGITS = 38;

    /** With more digits of a second, Fluss's logs hold only the years 1677 to 2262. */
    static final int MOST_DIGITS_FOR_ANY_YEAR = 6;

    private TypeMapping() {}

    /** A nullable type for the column. */
    public static DataType typeFor(Column column) {
        rhumb.core.type.DataType type = column.type();
        return switch (type.sqlType()) {
            // Fluss's TIME is a time of day in milliseconds.
            case STRING, NULL, TIME -> DataTypes.STRING();
            case BOOLEAN -> DataTypes.BOOLEAN();
            case TINYINT -> DataTypes.TINYINT();
            case SMALLINT -> DataTypes.SMALLINT();
            case INT -> DataTypes.INT();
            case BIGINT -> DataTypes.BIGINT();
            case FLOAT -> DataTypes.FLOAT();
            case DOUBLE -> DataTypes.DOUBLE();
            case DECIMAL ->
                type instanceof DecimalType decimal && decimal.precision() <= MOST_DECIMAL_DIGITS
                        ? DataTypes.DECIMAL(decimal.precision(), decimal.scale())
                        : DataTypes.STRING();
            case BYTES, GEOMETRY, GEOGRAPHY -> DataTypes.BYTES();
            case DATE -> DataTypes.DATE();
            case TIMESTAMP -> DataTypes.TIMESTAMP(fractionDigits(column));
            case TIMESTAMP_TZ -> DataTypes.TIMESTAMP_LTZ(fractionDigits(column));
            case ARRAY -> DataTypes.ARRAY(typeFor(column.withType(((ArrayType) type).element())));
            case MAP ->
                DataTypes.MAP(
                        typeFor(column.withType(((MapType) type).key())),
                        typeFor(column.withType(((MapType) type).value())));
            case ROW ->
                DataTypes.ROW(((RowType) type)
                        .fields().stream()
                                .map(field -> new DataField(field.name(), typeFor(column.field(field))))
                                .toArray(DataField[]::new));
        };
    }

    static int fractionDigits(Column column) {
        return Math.min(9, Objects.requireNonNullElse(column.scale(), MOST_DIGITS_FOR_ANY_YEAR));
    }

    public static CatalogTable tableOf(TablePath path, TableDescriptor table) {
        List<String> key = table.getSchema().getPrimaryKeyColumnNames();
        return new CatalogTable(
                FlussOptions.CONNECTOR,
                TableId.of(path.getDatabaseName(), path.getTableName()),
                table.getSchema().getColumns().stream()
                        .map(column -> columnOf(column, table.getCustomProperties()))
                        .toList(),
                key.isEmpty() ? List.of() : List.of(Key.primary(key)),
                table.getComment().orElse(null));
    }

    static Column columnOf(Schema.Column column, Map<String, String> customProperties) {
        DataType type = column.getDataType();
        boolean sized = type.isAnyOf(DataTypeRoot.CHAR, DataTypeRoot.BINARY);
        boolean timed = type.isAnyOf(
                DataTypeRoot.TIME_WITHOUT_TIME_ZONE,
                DataTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE,
                DataTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
        return SpatialProperties.restore(
                new Column(
                        column.getName(),
                        typeOf(type),
                        type.isNullable(),
                        sized ? Long.valueOf(DataTypeChecks.getLength(type)) : null,
                        timed ? Integer.valueOf(DataTypeChecks.getPrecision(type)) : null,
                        null,
                        column.getComment().orElse(null),
                        Map.of()),
                customProperties);
    }

    static rhumb.core.type.DataType typeOf(DataType type) {
        List<DataType> parts = type.getChildren();
        return switch (type.getTypeRoot()) {
            case CHAR, STRING -> BasicType.STRING;
            case BOOLEAN -> BasicType.BOOLEAN;
            case BINARY, BYTES -> BasicType.BYTES;
            case DECIMAL -> new DecimalType(DataTypeChecks.getPrecision(type), DataTypeChecks.getScale(type));
            case TINYINT -> BasicType.TINYINT;
            case SMALLINT -> BasicType.SMALLINT;
            case INTEGER -> BasicType.INT;
            case BIGINT -> BasicType.BIGINT;
            case FLOAT -> BasicType.FLOAT;
            case DOUBLE -> BasicType.DOUBLE;
            case DATE -> BasicType.DATE;
            case TIME_WITHOUT_TIME_ZONE -> BasicType.TIME;
            case TIMESTAMP_WITHOUT_TIME_ZONE -> BasicType.TIMESTAMP;
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> BasicType.TIMESTAMP_TZ;
            case ARRAY -> new ArrayType(typeOf(parts.get(0)));
            case MAP -> new MapType(typeOf(parts.get(0)), typeOf(parts.get(1)));
            case ROW ->
                new RowType(((org.apache.fluss.types.RowType) type)
                        .getFields().stream()
                                .map(field -> new RowType.Field(field.getName(), typeOf(field.getType())))
                                .toList());
        };
    }
}
