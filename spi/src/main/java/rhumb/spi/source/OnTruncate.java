package rhumb.spi.source;

import java.util.Locale;
import rhumb.core.Internal;

/** What a source's {@code on_truncate} says to do about a table that is emptied. */
@Internal
public enum OnTruncate {
    FAIL,
    APPLY,
    IGNORE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
