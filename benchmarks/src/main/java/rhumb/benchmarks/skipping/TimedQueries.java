package rhumb.benchmarks.skipping;

import java.util.List;
import java.util.concurrent.TimeUnit;
import rhumb.benchmarks.Meter;

/** Times queries in a warm process. It needs only the JDK. */
final class TimedQueries {
    /** How often each query is timed. */
    static final int PASSES = 5;

    /** Until then Java's compiler takes one of the cores. */
    private static final long WARM_UP_NANOS = TimeUnit.SECONDS.toNanos(12);

    /** Gives the sum of the numbers in the query's one row. */
    interface Engine {
        long run(String sql) throws Exception;
    }

    private TimedQueries() {}

    /** The meter counts one more than there are queries, since its clock starts at the first count. */
    static void measure(List<String> queries, Engine engine) throws Exception {
        long start = System.nanoTime();
        for (int i = 0; System.nanoTime() - start < WARM_UP_NANOS; i++) {
            engine.run(queries.get(i % queries.size()));
        }
        Meter meter = new Meter((long) PASSES * queries.size() + 1);
        meter.count(0);
        for (int i = 0; i < PASSES * queries.size(); i++) {
            meter.count(engine.run(queries.get(i % queries.size())));
        }
        meter.print();
    }
}
