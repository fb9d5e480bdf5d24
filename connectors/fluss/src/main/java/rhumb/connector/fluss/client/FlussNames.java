package rhumb.connector.fluss.client;

import org.apache.fluss.metadata.TablePath;

/** The names of databases, tables and partitions. */
public final class FlussNames {
    /** What {@link #isValid} asks for, in a message. */
    public static final String RULE = "1 to 200 ASCII letters, digits, _ and -, with no __ at the start";

    private FlussNames() {}

    public static String describe(TablePath path) {
        return "Fluss table \"" + path + "\"";
    }

    public static boolean isValid(String name) {
        return TablePath.detectInvalidName(name) == null && TablePath.validatePrefix(name) == null;
    }
}
