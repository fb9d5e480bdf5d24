package rhumb.connector.mysql.value;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import rhumb.connector.mysql.schema.ColumnType;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.core.type.SqlType;

/**
 * Turns one column's bytes into its Java value. It keeps no reference to the buffer, serves one thread, and throws
 * {@link BadValueException} for a value that cannot travel.
 */
interface Converter {
    /** The expression whose text {@link #fromText} reads. */
    default String select(String quotedColumn) {
        return quotedColumn;
    }

    /** Reads a value of the text protocol, in a session whose results are in UTF-8. */
    @Nullable
    Object fromText(byte[] bytes, int offset, int length);

    /** Reads a value of a row image, without its length prefix. */
    default @Nullable Object fromBinlog(byte[] bytes, int offset, int length) {
        return fromText(bytes, offset, length);
    }

    /** One converter for each column. Only the binlog needs {@code charsets}. */
    static Converter[] allOf(MySqlTable table, CatalogTable mapped, @Nullable CharacterSets charsets) {
        Converter[] converters = new Converter[table.columns().size()];
        Arrays.setAll(
                converters,
                i -> of(
                        table.id(),
                        table.columns().get(i),
                        mapped.columns().get(i).type().sqlType(),
                        charsets));
        KeyConverters.guard(converters, table, mapped, charsets);
        return converters;
    }

    private static Converter of(TableId table, MySqlColumn column, SqlType target, @Nullable CharacterSets charsets) {
        ColumnType type = column.type();
        return switch (type.kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, BIT, YEAR -> new IntegerConverter(type, target);
            case DECIMAL -> new DecimalConverter(type.length(), type.scale());
            case FLOAT -> FloatingConverter.FLOAT;
            case DOUBLE -> FloatingConverter.DOUBLE;
            case DATE -> new DateConverter(new ZeroDates(table, column.name()));
            case DATETIME -> new DateTimeConverter(new ZeroDates(table, column.name()));
            case TIMESTAMP -> new TimestampConverter(new ZeroDates(table, column.name()));
            case TIME -> new TimeConverter();
            case CHAR, VARCHAR, TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT ->
                new TextConverter(charsets == null ? CharacterSets.UTF8 : charsets.decoder(column.charset()));
            case ENUM, SET ->
                new LabelConverter(type, charsets == null ? type.labels()::get : charsets.labels(table, column));
            case JSON -> new JsonConverter();
            case BINARY -> new BytesConverter(type.length());
            case VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB -> new BytesConverter(0);
            case VECTOR -> new VectorConverter();
            case GEOMETRY, POINT, LINESTRING, POLYGON, MULTIPOINT, MULTILINESTRING, MULTIPOLYGON, GEOMETRYCOLLECTION ->
                new GeometryConverter();
            case UNKNOWN -> throw new IllegalArgumentException("column " + column.name() + " has no converter");
        };
    }
}
