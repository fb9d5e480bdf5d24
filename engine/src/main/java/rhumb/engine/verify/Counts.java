package rhumb.engine.verify;

/**
 * What a comparison found, in rows.
 *
 * @param checked the source's rows that reach the sink
 * @param foreign the extra rows that were left, and that the job is not known to have written
 * @param refused the differences that the job or a repair cannot write
 * @param repaired the differences that are gone now
 * @param inFlight rows that differed at first, and that a running job has delivered since or is sure to
 * @param undecided rows that differ while the running job is behind and gets no further
 */
public record Counts(
        long missing,
        long extra,
        long different,
        long checked,
        long foreign,
        long refused,
        long repaired,
        long inFlight,
        long undecided) {

    static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0, 0, 0, 0);

    public long differences() {
        return missing + extra + different;
    }

    /** Whether the target is known to hold just the source's rows now. */
    public boolean isClean() {
        return differences() == repaired && undecided == 0;
    }

    Counts plus(Counts other) {
        return new Counts(
                missing + other.missing,
                extra + other.extra,
                different + other.different,
                checked + other.checked,
                foreign + other.foreign,
                refused + other.refused,
                repaired + other.repaired,
                inFlight + other.inFlight,
                undecided + other.undecided);
    }
}
