package rhumb.servers;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How to launch a JVM that shares nothing with this one but the JDK. */
public record Jvm(Path home, List<String> flags) {
    public Jvm {
        flags = List.copyOf(flags);
    }

    /** Starts quickly and leaves the cores to others, at the cost of peak speed. For tests and the demo. */
    public static Jvm frugal(int heapMegabytes) {
        return heap(heapMegabytes)
                .with("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=128m")
                // Or each step of the classes' growth takes a full collection.
                .with("-XX:+UseSerialGC", "-XX:MetaspaceSize=256m")
                // Verifying classes takes a fifth of a start. Java warns that a later release may drop this flag.
                .with("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote")
                .with("-XX:-PrintWarnings", "-XX:+IgnoreUnrecognizedVMOptions");
    }

    /** With the full JIT and G1, as in production. For benchmarks. */
    public static Jvm fullSpeed(int heapMegabytes) {
        return heap(heapMegabytes).with("-XX:+UseG1GC");
    }

    public Jvm with(String... moreFlags) {
        return new Jvm(home, Stream.concat(flags.stream(), Stream.of(moreFlags)).toList());
    }

    /** On the class path, {@code folder.resolve("*")} stands for all of that folder's jars. */
    public ProcessBuilder command(List<Path> classPath, String mainClass, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(home.resolve("bin/java").toString());
        command.addAll(flags);
        command.add("-cp");
        command.add(classPath.stream().map(Path::toString).collect(joining(File.pathSeparator)));
        command.add(mainClass);
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }

    private static Jvm heap(int megabytes) {
        // A killed JVM would leave its performance data in the system's temporary folder.
        return new Jvm(
                Path.of(System.getProperty("java.home")),
                List.of("-Xms" + megabytes + "m", "-Xmx" + megabytes + "m", "-XX:-UsePerfData"));
    }
}
