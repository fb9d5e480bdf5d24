package rhumb.spi.scan;

import org.jspecify.annotations.Nullable;

/** One pass over a table. */
public interface Scan extends AutoCloseable {
    /** What a scan met, and how much of it was not skipped. The row groups of a skipped file count where they are known. */
    record Counts(long files, long filesRead, long rowGroups, long rowGroupsRead) {}

    /** The next row, which the caller may keep, or null after the last. */
    @Nullable
    Object @Nullable [] next();

    /** Complete once {@link #next} has given null. By default those of one file that has no row groups. */
    default Counts counts() {
        return new Counts(1, 1, 0, 0);
    }

    @Override
    void close();
}
