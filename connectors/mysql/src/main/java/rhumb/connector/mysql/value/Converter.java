package rhumb.connector.mysql.value;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import rhumb.connector.mysql.schema.ColumnType;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.MySqlType;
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

    /**
     * One converter for each column. Only the binlog needs {@code charsets}.
     *
     * <p>Two keys that MySQL tells apart must not become one. Of the stored values of a key's column that read alike, the
     * one that MySQL would store for what is read may travel, and the others may not.
     */
    static Converter[] allOf(MySqlTable table, CatalogTable mapped, @Nullable CharacterSets charsets) {
        int[] key = mapped.indexesOf(mapped.primaryKeyColumns());
        Converter[] converters = new Converter[table.columns().size()];
        Arrays.setAll(converters, i -> {
            SqlType target = mapped.columns().get(i).type().sqlType();
            boolean inKey = Arrays.stream(key).anyMatch(index -> index == i);
            return of(table.id(), table.columns().get(i), target, inKey, charsets);
        });
        return converters;
    }

    private static Converter of(
            TableId table, MySqlColumn column, SqlType target, boolean inKey, @Nullable CharacterSets charsets) {
        ColumnType type = column.type();
        return switch (type.kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, BIT, YEAR ->
                new IntegerConverter(type.kind(), type.unsigned(), target);
            case DECIMAL -> new DecimalConverter(type.length(), type.scale());
            case FLOAT -> FloatingConverter.FLOAT;
            case DOUBLE -> FloatingConverter.DOUBLE;
            case DATE -> new DateConverter(new ZeroDates(table, column.name(), inKey));
            case DATETIME -> new DateTimeConverter(new ZeroDates(table, column.name(), inKey));
            case TIMESTAMP -> new TimestampConverter(new ZeroDates(table, column.name(), inKey));
            case TIME -> new TimeConverter();
            case CHAR, VARCHAR, TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT -> {
                TextConverter text = charsets == null ? CharacterSets.UTF8 : charsets.decoder(column.charset());
                yield inKey && !KeyTextConverter.ONE_TO_ONE.contains(column.charset())
                        ? new KeyTextConverter(table, column, text)
                        : text;
            }
            case ENUM, SET ->
                new LabelConverter(
                        type.kind() == MySqlType.SET,
                        type.labels().size(),
                        charsets == null ? type.labels()::get : charsets.labels(table, column, inKey));
            case JSON -> new BinaryJson();
            case BINARY -> new BytesConverter(type.length());
            case VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB -> new BytesConverter(0);
            case VECTOR -> new VectorConverter();
            case GEOMETRY, POINT, LINESTRING, POLYGON, MULTIPOINT, MULTILINESTRING, MULTIPOLYGON, GEOMETRYCOLLECTION ->
                new GeometryConverter();
            case UNKNOWN -> throw new IllegalArgumentException("column " + column.name() + " has no converter");
        };
    }
}
