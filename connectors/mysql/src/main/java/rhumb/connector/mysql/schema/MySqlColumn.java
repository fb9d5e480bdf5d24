package rhumb.connector.mysql.schema;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One column as MySQL defines it.
 *
 * @param collation null for a type that holds no text
 * @param srid the declared {@code SRS_ID}, if any
 * @param generation null unless the column is a generated one
 */
public record MySqlColumn(
        String name,
        ColumnType type,
        @Nullable String collation,
        boolean nullable,
        @Nullable Long srid,
        @Nullable Generation generation,
        boolean autoIncrement,
        boolean invisible,
        @Nullable String defaultValue,
        String comment)
        implements Serializable {
    public MySqlColumn {
        collation = collation == null ? null : Collations.normalize(collation);
    }

    /** A column of a query's result. */
    public static MySqlColumn of(
            String name, ColumnType type, @Nullable String collation, boolean nullable, @Nullable Long srid) {
        return new MySqlColumn(name, type, collation, nullable, srid, null, false, false, null, "");
    }

    /** The character set; {@code binary} for a type that holds no text. */
    public String charset() {
        return collation == null ? Collations.BINARY : Collations.charsetOf(collation);
    }

    public boolean generated() {
        return generation != null;
    }

    /** Whether MySQL computes the value each time that it is read. */
    public boolean virtual() {
        return generation != null && !generation.stored();
    }

    /** Column names never depend on letter case. */
    public boolean isNamed(String other) {
        return name.equalsIgnoreCase(other);
    }

    public MySqlColumn withName(String newName) {
        return new MySqlColumn(
                newName, type, collation, nullable, srid, generation, autoIncrement, invisible, defaultValue, comment);
    }

    public MySqlColumn withType(ColumnType newType, @Nullable String newCollation) {
        return new MySqlColumn(
                name,
                newType,
                newCollation,
                nullable,
                srid,
                generation,
                autoIncrement,
                invisible,
                defaultValue,
                comment);
    }

    public MySqlColumn withDefault(@Nullable String newDefault) {
        return new MySqlColumn(
                name, type, collation, nullable, srid, generation, autoIncrement, invisible, newDefault, comment);
    }

    /** This column, with values that MySQL makes as it does the other's. */
    public MySqlColumn filledLike(MySqlColumn other) {
        return new MySqlColumn(
                name,
                type,
                collation,
                nullable,
                srid,
                other.generation,
                other.autoIncrement,
                invisible,
                defaultValue,
                comment);
    }

    public MySqlColumn notNull() {
        return new MySqlColumn(
                name, type, collation, false, srid, generation, autoIncrement, invisible, defaultValue, comment);
    }

    public MySqlColumn withInvisible(boolean hidden) {
        return new MySqlColumn(
                name, type, collation, nullable, srid, generation, autoIncrement, hidden, defaultValue, comment);
    }
}
