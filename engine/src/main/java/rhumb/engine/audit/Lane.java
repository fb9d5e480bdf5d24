package rhumb.engine.audit;

/** Targets are checked one after another in each of two lanes, so that no small one waits hours for a large one. */
enum Lane {
    SMALL,
    LARGE;

    private static final int MOST_SMALL_ROWS = 100_000;
    private static final int MOST_SMALL_BYTES = 100_000_000;

    /** By what a check has read, of both sides together. */
    static Lane of(long rows, long bytes) {
        return rows > MOST_SMALL_ROWS || bytes > MOST_SMALL_BYTES ? LARGE : SMALL;
    }
}
