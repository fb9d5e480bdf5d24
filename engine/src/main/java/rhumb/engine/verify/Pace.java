package rhumb.engine.verify;

/** Slows a comparison down. Any of its methods may throw to end the comparison. */
public interface Pace extends Ticker {
    /** A scan has read one row, of either side. */
    void count(int bytes);
}
