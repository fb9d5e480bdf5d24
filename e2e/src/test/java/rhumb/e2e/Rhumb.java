package rhumb.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.servers.Jvm;
import rhumb.testing.Await;
import rhumb.testing.SqlClient;

/** A user's folder, with one job file and its state, and the commands that they would type there. */
public final class Rhumb {
    private static final Pattern STREAMING = Pattern.compile("job\\.mode = (STREAMING|\"STREAMING\")");
    private static final Pattern AUDIT = Pattern.compile("\\baudit( \\{|\\.mode)");

    private final Path folder;
    private final Map<String, String> environment = new HashMap<>();
    private @Nullable String elsewhere;

    private Rhumb(Path folder) {
        this.folder = folder;
    }

    /** Saves the text as {@code job.conf} in a new folder under the given one. */
    public static Rhumb job(Path parent, String text) {
        try {
            return new Rhumb(Files.createTempDirectory(parent, "job")).edit(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Any command, in this JVM. */
    public static Result command(String... arguments) {
        return new InProcess(Map.of(), arguments).awaitEnd();
    }

    /** A script that stands for {@code rhumb} in a shell. */
    public static void writeLauncher(Path file) throws IOException {
        Files.writeString(
                file,
                ForkedClasses.command(Jvm.frugal(512)).command().stream()
                        .map(word -> "'" + word.replace("'", "'\\''") + "'")
                        .collect(Collectors.joining(" ", "#!/bin/sh\nexec ", " \"$@\"\n")));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    /** The options by which a step reaches the server. */
    public static String connection(SqlClient database) {
        return "url = \"%s\", username = \"%s\", password = \"%s\""
                .formatted(database.url(), database.user(), database.password());
    }

    /** Replaces the job file, and keeps the state. An audit would mend what a test looks for, so it is off unless named. */
    public Rhumb edit(String text) {
        try {
            Files.writeString(
                    file(),
                    AUDIT.matcher(text).find() ? text : STREAMING.matcher(text).replaceFirst("$0, audit.mode = off"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    public Rhumb withEnvironment(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Gives every command this {@code --state}. A forked one then works in the job's folder, as on a machine of its own. */
    public Rhumb withState(String location) {
        elsewhere = location;
        return this;
    }

    public Path file() {
        return folder.resolve("job.conf");
    }

    public Path state() {
        return folder.resolve("state");
    }

    public Result plan(String... flags) {
        return new InProcess(environment, arguments("plan", flags)).awaitEnd();
    }

    public Result run(String... flags) {
        return start(flags).awaitEnd();
    }

    public Result runUntilCaughtUp() {
        return run("--until-caught-up");
    }

    /** {@code rhumb run} in the background, in this JVM. */
    public Running start(String... flags) {
        return new InProcess(environment, arguments("run", flags));
    }

    /** {@code rhumb run} in the background, in a JVM of its own with a heap of 512 MiB. */
    public Forked fork(String... flags) {
        return fork(Jvm.frugal(512), flags);
    }

    public Forked fork(Jvm jvm, String... flags) {
        ProcessBuilder command = elsewhere == null
                ? ForkedClasses.command(jvm, arguments("run", flags))
                : ForkedClasses.command(jvm.with("-Djava.io.tmpdir=" + folder), arguments("run", flags))
                        .directory(folder.toFile());
        return new Forked(command, environment, folder.resolve(UUID.randomUUID() + ".log"));
    }

    /** Another command on this job in the background, in this JVM. */
    public Running startCommand(String command, String... flags) {
        return new InProcess(environment, arguments(command, flags));
    }

    /** Another command on this job, in a JVM of its own. */
    public Forked forkCommand(String command, String... flags) {
        return new Forked(
                Jvm.frugal(512), environment, folder.resolve(UUID.randomUUID() + ".log"), arguments(command, flags));
    }

    /** Waits until a checkpoint that began after this call is complete. */
    public void awaitCheckpoint(Running running) {
        // The next one may have begun already.
        long wanted = lastCheckpoint() + 2;
        running.await("a checkpoint is complete", () -> lastCheckpoint() >= wanted);
    }

    private long lastCheckpoint() {
        AtomicLong last = new AtomicLong();
        Await.await("a first checkpoint is complete", () -> {
            try (Stream<Path> folders = Files.list(state().resolve("checkpoints"))) {
                last.set(folders.filter(checkpoint -> Files.exists(checkpoint.resolve("_metadata")))
                        .mapToLong(checkpoint -> Long.parseLong(
                                checkpoint.getFileName().toString().substring("chk-".length())))
                        .max()
                        .orElse(0));
            }
            return last.get() > 0;
        });
        return last.get();
    }

    private String[] arguments(String command, String... flags) {
        return Stream.concat(
                        Stream.of(
                                command,
                                file().toString(),
                                "--state",
                                elsewhere == null ? state().toString() : elsewhere),
                        Stream.of(flags))
                .toArray(String[]::new);
    }
}
