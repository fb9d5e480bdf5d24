package rhumb.connector.mysql.schema;

import java.util.Arrays;

/** MySQL's column types, without their synonyms. */
public enum MySqlType {
    TINYINT(Family.INTEGER, 1),
    SMALLINT(Family.INTEGER, 2),
    MEDIUMINT(Family.INTEGER, 3),
    INT(Family.INTEGER, 4),
    BIGINT(Family.INTEGER, 8),
    DECIMAL(Family.OTHER, 0),
    FLOAT(Family.OTHER, 0),
    DOUBLE(Family.OTHER, 0),
    BIT(Family.OTHER, 0),
    YEAR(Family.OTHER, 0),
    DATE(Family.OTHER, 0),
    TIME(Family.OTHER, 0),
    DATETIME(Family.OTHER, 0),
    TIMESTAMP(Family.OTHER, 0),
    CHAR(Family.TEXT, 0),
    VARCHAR(Family.TEXT, 0),
    TINYTEXT(Family.TEXT, 1),
    TEXT(Family.TEXT, 2),
    MEDIUMTEXT(Family.TEXT, 3),
    LONGTEXT(Family.TEXT, 4),
    BINARY(Family.BYTES, 0),
    VARBINARY(Family.BYTES, 0),
    TINYBLOB(Family.BYTES, 1),
    BLOB(Family.BYTES, 2),
    MEDIUMBLOB(Family.BYTES, 3),
    LONGBLOB(Family.BYTES, 4),
    ENUM(Family.LABELS, 0),
    SET(Family.LABELS, 0),
    JSON(Family.OTHER, 0),
    VECTOR(Family.OTHER, 0),
    GEOMETRY(Family.SPATIAL, 0),
    POINT(Family.SPATIAL, 0),
    LINESTRING(Family.SPATIAL, 0),
    POLYGON(Family.SPATIAL, 0),
    MULTIPOINT(Family.SPATIAL, 0),
    MULTILINESTRING(Family.SPATIAL, 0),
    MULTIPOLYGON(Family.SPATIAL, 0),
    GEOMETRYCOLLECTION(Family.SPATIAL, 0),
    /** A type of a newer or another server. Its table cannot be read. */
    UNKNOWN(Family.OTHER, 0);

    public enum Family {
        INTEGER,
        TEXT,
        BYTES,
        LABELS,
        SPATIAL,
        OTHER
    }

    private final Family family;
    private final int width;

    MySqlType(Family family, int width) {
        this.family = family;
        this.width = width;
    }

    /** The type that {@code information_schema} calls so. */
    public static MySqlType named(String name) {
        if (name.equalsIgnoreCase("geomcollection")) {
            return GEOMETRYCOLLECTION;
        }
        return Arrays.stream(values())
                .filter(type -> type.name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(UNKNOWN);
    }

    public Family family() {
        return family;
    }

    /** The bytes of an integer, or of the length of a TEXT or BLOB; 0 for the rest. */
    public int width() {
        return width;
    }

    public boolean isString() {
        return family == Family.TEXT || family == Family.BYTES;
    }

    public boolean hasCollation() {
        return family == Family.TEXT || family == Family.LABELS;
    }
}
