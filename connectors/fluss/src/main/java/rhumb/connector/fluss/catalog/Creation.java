package rhumb.connector.fluss.catalog;

import java.util.function.BooleanSupplier;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/**
 * Makes a table again if Fluss overlooks it. The coordinator of 0.9.1 takes a change of the table's node in ZooKeeper
 * for its creation, so a busy one that first sees the finished node never gives the table leaders.
 */
final class Creation {
    private static final int MOST_ATTEMPTS = 3;

    private Creation() {}

    /** @param getsLeaders false only if no bucket has one, so that the table cannot hold a row */
    static void untilLed(String table, Runnable create, BooleanSupplier getsLeaders, Runnable drop) {
        create.run();
        for (int attempt = 1; !getsLeaders.getAsBoolean(); attempt++) {
            if (attempt == MOST_ATTEMPTS) {
                throw new JobException(
                        "Fluss made " + table + " " + MOST_ATTEMPTS
                                + " times, and never gave it a leader.\n"
                                + "  Look for the cause in the coordinator's log, restart the coordinator, and run the job again.");
            }
            UserLog.warn("Fluss gave no leader to " + table + ", which is new and empty, so it is made again.");
            drop.run();
            create.run();
        }
    }
}
