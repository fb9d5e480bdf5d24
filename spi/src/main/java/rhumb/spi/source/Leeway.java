package rhumb.spi.source;

import rhumb.core.Internal;

/** A way in which a source's options ask for less than targets that stay equal to its tables. */
@Internal
public enum Leeway {
    /** It follows no log, or only up to some position. */
    ENDS,
    /** It never sends the rows that were there at its start. */
    SKIPS_EARLIER_ROWS,
    /** The targets keep the rows that a truncation removes. */
    KEEPS_TRUNCATED_ROWS
}
