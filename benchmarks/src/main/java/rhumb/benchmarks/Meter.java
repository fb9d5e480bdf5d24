package rhumb.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Counts rows inside a contestant's process. It needs only the JDK, so that it runs on any peer's class path. */
public final class Meter {
    private final long expectedRows;
    private final ProcessHandle process;
    private long rows;
    private long checksum;
    private long firstNanos;
    private long firstCpu;
    private long lastNanos;
    private long lastCpu;

    /** The clock runs from the first row to the expected last one. */
    public Meter(long expectedRows) {
        this(expectedRows, ProcessHandle.current());
    }

    /** For a contestant that is watched from outside. */
    public Meter(long expectedRows, ProcessHandle process) {
        this.expectedRows = expectedRows;
        this.process = process;
    }

    /** Counts a row, and says whether it was the last. */
    public synchronized boolean count(long checksumPart) {
        if (rows++ == 0) {
            startClock();
        }
        checksum += checksumPart;
        if (rows == expectedRows) {
            stopClock();
        }
        return rows == expectedRows;
    }

    /** For a contestant that adds up its own result, and starts and stops the clock itself. */
    public synchronized void countUntimed(long moreRows, long checksumPart) {
        rows += moreRows;
        checksum += checksumPart;
    }

    /** Moves the start to now, unless the clock runs, for work that comes before the first row. */
    public synchronized void startClock() {
        if (firstNanos == 0) {
            firstCpu = cpuNanos();
            firstNanos = System.nanoTime();
        }
    }

    /** For a peer that would run on for ever. */
    public void countAndHaltAtTheLast(long checksumPart) {
        if (count(checksumPart)) {
            print();
            Runtime.getRuntime().halt(0);
        }
    }

    synchronized boolean hasCountedAll() {
        return rows == expectedRows;
    }

    /** Moves the end to now, for work that goes on after the last row was counted. */
    public synchronized void stopClock() {
        lastNanos = System.nanoTime();
        lastCpu = cpuNanos();
    }

    public synchronized Measurement measurement() {
        return new Measurement(rows, checksum, lastNanos - firstNanos, lastCpu - firstCpu, cpuNanos(), peakKilobytes());
    }

    /** Hands the measurement to the {@link Bench} that started this process. */
    public void print() {
        System.out.println("\n" + measurement().line());
    }

    private long cpuNanos() {
        return process.info().totalCpuDuration().orElseThrow().toNanos();
    }

    private long peakKilobytes() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/" + process.pid() + "/status"))) {
            return lines.filter(line -> line.startsWith("VmHWM:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException e) {
            return 0;
        }
    }
}
