package rhumb.connector.mysql.value;

import rhumb.cdc.value.Unreadable;

/** A value that cannot travel. Whoever reads the row adds the table, the key and the column. */
final class BadValueException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The problem follows the column's name in a message, and ends with any remedy. */
    BadValueException(String problem) {
        super(problem);
    }

    Unreadable placeholder() {
        return new Unreadable(String.valueOf(getMessage()));
    }
}
