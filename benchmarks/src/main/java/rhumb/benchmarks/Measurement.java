package rhumb.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * One run. Its time and CPU start at its first row, so that start-up is not in them.
 *
 * @param checksum a sum over the rows, by which the result is checked
 * @param processCpuNanos the CPU of the whole process, start-up included
 * @param peakKilobytes the process's peak resident memory, or zero where the system does not tell
 */
public record Measurement(
        long rows, long checksum, long nanos, long cpuNanos, long processCpuNanos, long peakKilobytes) {
    private static final String MARK = "measurement:";

    /** Finds the lines that a {@link Meter} printed. */
    public static List<Measurement> in(Path log) throws IOException {
        return new String(Files.readAllBytes(log), UTF_8)
                .lines()
                .filter(line -> line.startsWith(MARK))
                .map(line -> {
                    long[] numbers = Arrays.stream(line.split(" ", -1))
                            .skip(1)
                            .mapToLong(Long::parseLong)
                            .toArray();
                    return new Measurement(numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]);
                })
                .toList();
    }

    String line() {
        return MARK + " " + rows + " " + checksum + " " + nanos + " " + cpuNanos + " " + processCpuNanos + " "
                + peakKilobytes;
    }

    public Measurement checked(long expectedRows, long expectedChecksum) {
        if (rows != expectedRows || checksum != expectedChecksum) {
            throw new IllegalStateException("a wrong result: " + rows + " rows with checksum " + checksum + ", not "
                    + expectedRows + " with " + expectedChecksum);
        }
        return this;
    }

    /** With the result as it was found afterwards. */
    public Measurement of(long foundRows, long foundChecksum) {
        return new Measurement(foundRows, foundChecksum, nanos, cpuNanos, processCpuNanos, peakKilobytes);
    }

    public double rowsPerSecond() {
        return rows * 1e9 / nanos;
    }
}
