package rhumb.core.type;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;

/**
 * A value does not fit its type, its format or its target. The fault is the row's own, so a step that catches this may
 * set the row aside; any other exception is a fault of the program. The message is the bare reason and names no row.
 */
public class RefusedValueException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private @Nullable String column;
    private String path = "";

    public RefusedValueException(@Nullable String reason) {
        super(reason);
    }

    public RefusedValueException(@Nullable String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }

    /** Notes that the value is that field of a ROW. */
    @Internal
    public RefusedValueException inField(String name) {
        path = "." + name + path;
        return this;
    }

    /** Notes that the value is that element of an ARRAY. */
    @Internal
    public RefusedValueException inElement(int index) {
        path = "[" + index + "]" + path;
        return this;
    }

    /** The same refusal, as {@code column "name": reason}, or with a path: {@code column "stock[3].store"}. */
    public RefusedValueException inColumn(String name) {
        RefusedValueException named =
                new RefusedValueException("column \"" + name + path + "\": " + getMessage(), this);
        named.column = name;
        return named;
    }

    /** The name that {@link #inColumn} was last given. */
    public Optional<String> column() {
        return Optional.ofNullable(column);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
