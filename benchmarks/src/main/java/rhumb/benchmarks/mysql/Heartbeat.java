package rhumb.benchmarks.mysql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import rhumb.testing.MySqlClient;

/** Steady writes to a new table {@code bench.beats}. Change n inserts the row whose {@link #FIELD} is n, and row 0 is there from the start. */
final class Heartbeat implements AutoCloseable {
    static final String FIELD = "beat";
    static final int PER_SECOND = 200;

    private final FutureTask<List<Long>> writing;
    private volatile boolean stopped;

    Heartbeat(MySqlClient mysql) {
        mysql.execute(
                "DROP TABLE IF EXISTS bench.beats", "CREATE TABLE bench.beats (beat INT PRIMARY KEY) SELECT 0 AS beat");
        writing = new FutureTask<>(() -> write(mysql));
    }

    void start() {
        new Thread(writing, "heartbeat").start();
    }

    /** Gives the time at which each change was sent, by {@link System#nanoTime}. */
    List<Long> stop() throws ExecutionException, InterruptedException {
        stopped = true;
        return writing.get();
    }

    private List<Long> write(MySqlClient mysql) throws SQLException {
        List<Long> sentAt = new ArrayList<>(List.of(System.nanoTime()));
        try (Connection connection = mysql.connect();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO bench.beats VALUES (?)")) {
            for (int beat = 1; !stopped; beat++) {
                LockSupport.parkNanos(sentAt.get(0) + beat * 1_000_000_000L / PER_SECOND - System.nanoTime());
                insert.setInt(1, beat);
                sentAt.add(System.nanoTime());
                insert.executeUpdate();
            }
        }
        return sentAt;
    }

    @Override
    public void close() {
        stopped = true;
    }
}
