package rhumb.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import rhumb.servers.ChildProcess;

/** Rhumb as its users start it, with this module's sources and sinks as a plugin. {@code benchmarks/run} says where it is. */
public final class Launcher {
    private Launcher() {}

    public static ProcessBuilder command(String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(System.getProperty("rhumb.launcher"));
        builder.command().addAll(List.of(arguments));
        builder.environment().put("RHUMB_PLUGINS", System.getProperty("rhumb.plugins"));
        return builder;
    }

    /** This build, and beside it the one whose launcher {@code RHUMB_BENCH_BASELINE} names, which gets no plugin. */
    public static Map<String, UnaryOperator<ProcessBuilder>> builds() {
        Map<String, UnaryOperator<ProcessBuilder>> builds = new LinkedHashMap<>();
        builds.put("Rhumb", command -> command);
        Optional.ofNullable(System.getenv("RHUMB_BENCH_BASELINE"))
                .ifPresent(launcher -> builds.put("The baseline", command -> {
                    command.command().set(0, launcher);
                    command.environment().remove("RHUMB_PLUGINS");
                    return command;
                }));
        return builds;
    }

    /** From the launch to a good end. */
    public static double seconds(ProcessBuilder command, Path home) {
        long launched = System.nanoTime();
        try (ChildProcess process = ChildProcess.start("Rhumb", command, home.resolve("log"))) {
            if (process.awaitExit(Duration.ofMinutes(10)) != 0) {
                throw process.failure("failed");
            }
            return (System.nanoTime() - launched) / 1e9;
        }
    }

    /** Runs the job with the folder {@code state} in the given one. */
    public static ProcessBuilder run(String job, Path home, String... flags) throws IOException {
        Path file = Files.writeString(home.resolve("job.conf"), job);
        ProcessBuilder builder =
                command("run", file.toString(), "--state", home.resolve("state").toString());
        builder.command().addAll(List.of(flags));
        return builder;
    }
}
