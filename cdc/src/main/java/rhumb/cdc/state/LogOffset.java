package rhumb.cdc.state;

import java.io.Serializable;

/** A place in one server's log. Its text is what users see and what is stored. */
public interface LogOffset extends Comparable<LogOffset>, Serializable {
    default boolean isBefore(LogOffset other) {
        return compareTo(other) < 0;
    }

    default LogOffset max(LogOffset other) {
        return isBefore(other) ? other : this;
    }
}
