package rhumb.cdc.sql;

import java.io.Serializable;

/**
 * One item of a SELECT.
 *
 * @param source the name of a column, or else the user's SQL
 */
public record Field(String name, String source, boolean isColumn) implements Serializable {
    public static Field of(String column) {
        return new Field(column, column, true);
    }
}
