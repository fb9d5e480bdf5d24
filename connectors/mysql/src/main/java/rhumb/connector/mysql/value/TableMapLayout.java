package rhumb.connector.mysql.value;

import com.mysql.cj.MysqlType;
import java.util.ArrayList;
import java.util.List;
import rhumb.connector.mysql.schema.Collations;
import rhumb.connector.mysql.schema.ColumnType;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.spi.error.JobException;

/**
 * How each column lies in a row image. It is worked out from the schema and then compared with the TABLE_MAP event,
 * so that no row is ever read with the schema of another time.
 */
final class TableMapLayout {
    static final String DRIFT_REMEDY = "The table was changed by a statement that this job did not see, such as one"
            + " before its start position or under sql_log_bin = 0. Run with --from-scratch.";

    // The forms since 5.6.4. Only the binlog has these codes, so the driver lacks them.
    private static final int NEW_TIMESTAMP = 17;
    private static final int NEW_DATETIME = 18;
    private static final int NEW_TIME = 19;

    /**
     * One column.
     *
     * @param metadata its bytes in the event, as a big-endian number
     * @param size the bytes of a value, or the negated bytes of its length prefix
     */
    record Field(int type, int metadataBytes, int metadata, int size) {
        boolean isOldTemporal() {
            return type == MysqlType.FIELD_TYPE_TIME
                    || type == MysqlType.FIELD_TYPE_DATETIME
                    || type == MysqlType.FIELD_TYPE_TIMESTAMP;
        }
    }

    private TableMapLayout() {}

    static List<Field> match(MySqlTable table, byte[] types, byte[] metadata) {
        if (types.length != table.columns().size()) {
            throw drift(
                    table,
                    "its rows have " + types.length + " columns, and its schema has "
                            + table.columns().size());
        }
        List<Field> fields = new ArrayList<>();
        int at = 0;
        for (MySqlColumn column : table.columns()) {
            int type = types[fields.size()] & 0xFF;
            Field field = expected(column, type);
            if (field.type() != type
                    || at + field.metadataBytes() > metadata.length
                    || Bytes.bigEndian(metadata, at, field.metadataBytes()) != field.metadata()) {
                throw drift(
                        table,
                        "column \"" + column.name() + "\" is " + column.type()
                                + " in its schema, and of another type or size in its rows");
            }
            at += field.metadataBytes();
            fields.add(field);
        }
        return fields;
    }

    private static Field expected(MySqlColumn column, int logged) {
        ColumnType type = column.type();
        int maxBytes = type.length() * Collations.maxBytes(column.charset());
        int prefix = maxBytes > 255 ? 2 : 1;
        int labels = type.labels().size();
        return switch (type.kind()) {
            case TINYINT -> plain(MysqlType.FIELD_TYPE_TINY, 1);
            case SMALLINT -> plain(MysqlType.FIELD_TYPE_SHORT, 2);
            case MEDIUMINT -> plain(MysqlType.FIELD_TYPE_INT24, 3);
            case INT -> plain(MysqlType.FIELD_TYPE_LONG, 4);
            case BIGINT -> plain(MysqlType.FIELD_TYPE_LONGLONG, 8);
            case YEAR -> plain(MysqlType.FIELD_TYPE_YEAR, 1);
            case DATE -> plain(MysqlType.FIELD_TYPE_DATE, 3);
            case FLOAT -> new Field(MysqlType.FIELD_TYPE_FLOAT, 1, 4, 4);
            case DOUBLE -> new Field(MysqlType.FIELD_TYPE_DOUBLE, 1, 8, 8);
            case DECIMAL ->
                pair(
                        MysqlType.FIELD_TYPE_NEWDECIMAL,
                        type.length(),
                        type.scale(),
                        DecimalConverter.storedSize(type.length(), type.scale()));
            case BIT -> pair(MysqlType.FIELD_TYPE_BIT, type.length() % 8, type.length() / 8, (type.length() + 7) / 8);
            case TIME -> logged == MysqlType.FIELD_TYPE_TIME ? plain(logged, 3) : fractional(NEW_TIME, 3, type);
            case DATETIME ->
                logged == MysqlType.FIELD_TYPE_DATETIME ? plain(logged, 8) : fractional(NEW_DATETIME, 5, type);
            case TIMESTAMP ->
                logged == MysqlType.FIELD_TYPE_TIMESTAMP ? plain(logged, 4) : fractional(NEW_TIMESTAMP, 4, type);
            case VARCHAR, VARBINARY -> pair(MysqlType.FIELD_TYPE_VARCHAR, maxBytes & 0xFF, maxBytes >> 8, -prefix);
            // The two high bits of the length are folded into the first byte.
            case CHAR, BINARY ->
                pair(
                        MysqlType.FIELD_TYPE_STRING,
                        MysqlType.FIELD_TYPE_STRING ^ ((maxBytes & 0x300) >> 4),
                        maxBytes & 0xFF,
                        -prefix);
            case ENUM -> labelled(MysqlType.FIELD_TYPE_ENUM, labels > 255 ? 2 : 1);
            case SET -> labelled(MysqlType.FIELD_TYPE_SET, labels > 32 ? 8 : (labels + 7) / 8);
            case TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB ->
                prefixed(MysqlType.FIELD_TYPE_BLOB, type.kind().width());
            case JSON -> prefixed(MysqlType.FIELD_TYPE_JSON, 4);
            case VECTOR -> prefixed(MysqlType.FIELD_TYPE_VECTOR, 4);
            case GEOMETRY, POINT, LINESTRING, POLYGON, MULTIPOINT, MULTILINESTRING, MULTIPOLYGON, GEOMETRYCOLLECTION ->
                prefixed(MysqlType.FIELD_TYPE_GEOMETRY, 4);
            case UNKNOWN -> plain(-1, 0);
        };
    }

    private static Field plain(int type, int size) {
        return new Field(type, 0, 0, size);
    }

    private static Field pair(int type, int first, int second, int size) {
        return new Field(type, 2, (first << 8) | second, size);
    }

    private static Field fractional(int code, int wholeBytes, ColumnType type) {
        return new Field(code, 1, type.scale(), wholeBytes + (type.scale() + 1) / 2);
    }

    private static Field labelled(int realType, int size) {
        return pair(MysqlType.FIELD_TYPE_STRING, realType, size, size);
    }

    private static Field prefixed(int type, int prefix) {
        return new Field(type, 1, prefix, -prefix);
    }

    private static JobException drift(MySqlTable table, String detail) {
        return new JobException("cannot read the binlog of " + table.id() + ": " + detail + ".\n  " + DRIFT_REMEDY);
    }
}
