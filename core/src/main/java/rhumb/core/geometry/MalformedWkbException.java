package rhumb.core.geometry;

import rhumb.core.type.RefusedValueException;

/** Bytes that are not WKB of types 1 to 7, or that are past a limit. */
public final class MalformedWkbException extends RefusedValueException {
    private static final long serialVersionUID = 1;

    MalformedWkbException(String reason) {
        super("the WKB cannot be read: " + reason);
    }
}
