package rhumb.connector.file.text;

import java.util.function.Supplier;
import rhumb.core.event.Values;
import rhumb.spi.error.Figures;

/** Counts the cells that differ from the rest of their column in one way, and remembers the first. */
public final class OddCells {
    private long count;
    private String first = "";

    /** The place is a file and a line. */
    public void add(Object value, Supplier<String> place) {
        if (count++ == 0) {
            first = place.get() + " holds " + Values.describe(value);
        }
    }

    public long count() {
        return count;
    }

    /** Whether there are some, and so few among all cells that they look like slips: one, or up to a tenth. */
    public boolean areSlipsAmong(long all) {
        return count > 0 && count < all && count <= Math.max(1, all / 10);
    }

    /** Such as {@code a.csv, line 3 holds "NA" (the first of 2)}. */
    public String describe() {
        return first + (count > 1 ? " (the first of " + Figures.number(count) + ")" : "");
    }
}
