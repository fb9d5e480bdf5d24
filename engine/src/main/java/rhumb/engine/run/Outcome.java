package rhumb.engine.run;

/**
 * How a run ended, when it did not fail.
 *
 * @param rows how many the sources emitted
 */
public record Outcome(Ending ending, long rows) {
    public enum Ending {
        /** Every source ended. */
        FINISHED,
        CAUGHT_UP,
        /** It was asked to stop, and the next run resumes. */
        STOPPED
    }
}
