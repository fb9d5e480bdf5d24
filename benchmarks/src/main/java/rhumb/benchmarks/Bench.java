package rhumb.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import rhumb.servers.ChildProcess;
import rhumb.servers.Jvm;

/** What a scenario runs its contestants with. */
public record Bench(int rounds, Path folder) {
    /** A peer's JVM, with the heap and the collector that the {@code rhumb} command uses. */
    public static final Jvm JVM = new Jvm(
            Path.of(System.getProperty("java.home")),
            List.of("-Xmx512m", "-XX:+UseParallelGC", "--add-opens=java.base/java.nio=ALL-UNNAMED"));

    /** Whether Debezium, Flink CDC and SeaTunnel run. Two builds of Rhumb are compared sooner without them. */
    public static final boolean WITH_CDC_PEERS = !"off".equals(System.getenv("RHUMB_BENCH_CDC_PEERS"));

    /** Prints the contestants' figures, set against the first one's, and gives their rates. */
    public Map<String, Spread> race(String title, Contestant... contestants) throws Exception {
        return report(title, runAll(title, contestants));
    }

    /** A race whose figures are printed later. */
    public Map<String, List<Measurement>> runAll(String title, Contestant... contestants) throws Exception {
        Map<String, Callable<Measurement>> runs = new LinkedHashMap<>();
        for (Contestant contestant : contestants) {
            runs.put(contestant.name(), () -> {
                Measurement measurement = contestant.run().call();
                System.err.println(title + ": " + contestant.name() + ", "
                        + Report.count(Math.round(measurement.rowsPerSecond())) + " rows/s");
                return measurement;
            });
        }
        return takeTurns(runs);
    }

    public static Map<String, Spread> report(String title, Map<String, List<Measurement>> results) {
        Map<String, Spread> rates = new LinkedHashMap<>();
        Report.heading(title, "Rows/s", "Times slower than the first", "CPU ns/row", "Process CPU s", "Peak MiB");
        results.forEach((name, own) -> {
            Spread rate = Spread.of(own, Measurement::rowsPerSecond);
            rates.put(name, rate);
            String slower = Report.ratio(rates.values().iterator().next().median(), rate.median());
            if (own.get(0).processCpuNanos() == 0) {
                // Timed from outside.
                Report.row(name, rate.text(0), slower, "", "", "");
                return;
            }
            Report.row(
                    name,
                    rate.text(0),
                    slower,
                    Spread.of(own, run -> (double) run.cpuNanos() / run.rows()).text(0),
                    Spread.of(own, run -> run.processCpuNanos() / 1e9).text(1),
                    Spread.of(own, run -> run.peakKilobytes() / 1024.0).text(0));
        });
        return rates;
    }

    /** Runs each once in every round, so that a slow spell of the machine falls on all of them. */
    public <T> Map<String, List<T>> takeTurns(Map<String, Callable<T>> runs) throws Exception {
        Map<String, List<T>> results = new LinkedHashMap<>();
        for (int round = 0; round < rounds; round++) {
            for (Map.Entry<String, Callable<T>> run : runs.entrySet()) {
                results.computeIfAbsent(run.getKey(), name -> new ArrayList<>())
                        .add(run.getValue().call());
            }
        }
        return results;
    }

    /** Runs a job whose sinks include {@code Count}, from a first start until it has ended or caught up. */
    public Measurement rhumb(String job) throws IOException {
        return rhumb(job, newFolder());
    }

    /** The same, but from the state that an earlier run left in the folder. */
    public Measurement rhumb(String job, Path home) throws IOException {
        return measure(Launcher.run(job, home, "--until-caught-up"));
    }

    public Path newFolder() throws IOException {
        return Files.createTempDirectory(folder, "run");
    }

    /** Runs a main class that prints a {@link Meter}, with Rhumb's own libraries. */
    public Measurement java(Class<?> main, String... arguments) throws IOException {
        return measure(JVM.command(ownClassPath(), main.getName(), arguments));
    }

    /** Runs a process to its end, and gives what its {@link Meter} printed. */
    public Measurement measure(ProcessBuilder command) throws IOException {
        Path log = Files.createTempFile(folder, "run", ".log");
        try (ChildProcess process = ChildProcess.start("a contestant", command, log)) {
            if (process.awaitExit(Duration.ofMinutes(10)) != 0) {
                throw process.failure("failed");
            }
            return Measurement.in(log).stream().findFirst().orElseThrow(() -> process.failure("measured nothing"));
        }
    }

    public static List<Path> ownClassPath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(Path::of)
                .toList();
    }
}
