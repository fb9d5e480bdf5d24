package rhumb.engine.run;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A job's lag over time. Its tasks measure it while they all run. While they restart, or cannot be heard, nothing is known
 * to be acknowledged, so it grows from the last that they said. Times are epoch milliseconds.
 */
final class LagWatch {
    /** A task's reports end a little before its failure is known, and what the others say meanwhile is too low. */
    private static final long DOUBTED_MILLIS = 2000;

    private record Sample(long taken, long oldestChange) {}

    private final Deque<Sample> samples = new ArrayDeque<>();
    private boolean hasLog;

    /** @param behindSince since when changes may have been waiting, as the run starts */
    LagWatch(long behindSince) {
        samples.add(new Sample(0, behindSince));
    }

    /**
     * Takes a reading that every task had part in, and gives the lag.
     *
     * @param taken when the tasks gave it
     */
    long measured(long lagMillis, long taken) {
        hasLog = true;
        if (taken > samples.getLast().taken()) {
            samples.removeIf(sample -> taken - sample.taken() > DOUBTED_MILLIS);
            samples.addLast(new Sample(taken, taken - lagMillis));
        }
        return lagMillis;
    }

    /** The same for a reading that may lack some tasks. Both are negative while no source has shown a log. */
    long atLeast(long lagMillis, long now) {
        hasLog |= lagMillis >= 0;
        long oldest = samples.stream().mapToLong(Sample::oldestChange).reduce(now - Math.max(0, lagMillis), Math::min);
        long taken = samples.getLast().taken();
        samples.clear();
        samples.add(new Sample(taken, oldest));
        return hasLog ? now - oldest : -1;
    }
}
