package rhumb.benchmarks.mysql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Launcher;
import rhumb.benchmarks.Measurement;

/** A job's first run, until it has caught up, with a log of its collections. */
record WatchedRun(Measurement measurement, Path home) {
    private static final Pattern HEAP_AFTER_COLLECTION = Pattern.compile("M->(\\d+)M");

    static WatchedRun of(Bench bench, String job) throws IOException {
        Path home = bench.newFolder();
        ProcessBuilder command = Launcher.run(job, home, "--until-caught-up");
        command.environment().put("RHUMB_JAVA_OPTS", "-Xlog:gc:file=" + home.resolve("gc.log"));
        return new WatchedRun(bench.measure(command), home);
    }

    /** The most that a collection left. */
    int heapMebibytes() throws IOException {
        return HEAP_AFTER_COLLECTION
                .matcher(Files.readString(home.resolve("gc.log")))
                .results()
                .mapToInt(found -> Integer.parseInt(found.group(1)))
                .max()
                .orElseThrow();
    }

    long stateBytes() throws IOException {
        return bytesIn(home.resolve("state"));
    }

    static long bytesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> Files.isRegularFile(file) && !file.endsWith("flink.log"))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }
}
