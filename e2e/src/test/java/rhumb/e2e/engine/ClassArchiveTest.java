package rhumb.e2e.engine;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.testing.Await.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.servers.ChildProcess;
import rhumb.testing.Await;

class ClassArchiveTest {
    private static final String FROM_THE_ARCHIVE = "rhumb.cli.Main source: shared objects file";

    @TempDir
    static Path folder;

    private static String version;
    private static Path home;

    @BeforeAll
    static void unpack() throws IOException {
        version = Rhumb.command("--version").assertDone().out();
        String name = version.strip().replace(' ', '-');
        Path tarball = Path.of(System.getProperty("rhumb.checkout"), "cli", "target", name + ".tar.gz");
        assertThat(tarball).as("made by mvn package, without -Dquick").exists();
        // Java 17 archives no class from a path with a space in it.
        Path parent = Files.createDirectories(folder.resolve("tools"));
        run(Map.of(), "tar", "-xzf", tarball.toString(), "-C", parent.toString());
        home = parent.resolve(name);
    }

    @Test
    void theFirstLaunchLeavesAnArchiveThatLaterOnesUseUntilAJarChanges() throws IOException {
        Path cache = folder.resolve("my cache");
        assertThat(classesLoaded(cache)).doesNotContain(FROM_THE_ARCHIVE);
        await(
                "the archive",
                Duration.ofMinutes(4),
                () -> namesIn(cache).stream().allMatch(name -> name.endsWith(".jsa")));
        assertThat(classesLoaded(cache)).contains(FROM_THE_ARCHIVE);
        assertThat(namesIn(cache)).hasSize(1);

        Path jar = home.resolve("lib").resolve(namesIn(home.resolve("lib")).get(0));
        Files.setLastModifiedTime(jar, FileTime.from(Instant.parse("2001-02-03T04:05:06Z")));
        // A launcher that waits for its archive can be killed with the process that makes it.
        ProcessBuilder waiting = new ProcessBuilder(launcher(), "--version");
        waiting.environment().putAll(Map.of("RHUMB_CLASS_CACHE", cache.toString(), "RHUMB_CLASS_CACHE_WAIT", "1"));
        try (ChildProcess launcher = ChildProcess.start("rhumb", waiting, folder.resolve("waiting.log"))) {
            launcher.awaitUntil(
                    "begin a second archive",
                    Await.DEFAULT_TIMEOUT,
                    () -> namesIn(cache).stream()
                            .anyMatch(name -> Files.exists(cache.resolve(name).resolve("job.conf"))));
        }
        assertThat(classesLoaded(cache)).doesNotContain(FROM_THE_ARCHIVE);
        assertThat(namesIn(cache)).hasSize(2);
    }

    @Test
    void aCacheThatCannotBeWrittenChangesNoOutput() throws IOException {
        Path notAFolder = Files.createFile(folder.resolve("file"));
        assertThat(run(Map.of("RHUMB_CLASS_CACHE", notAFolder.toString()), launcher(), "--version"))
                .isEqualTo(version);
    }

    private static String classesLoaded(Path cache) throws IOException {
        return run(
                Map.of("RHUMB_CLASS_CACHE", cache.toString(), "RHUMB_JAVA_OPTS", "-Xlog:class+load"),
                launcher(),
                "--version");
    }

    private static String launcher() {
        return home.resolve("bin/rhumb").toString();
    }

    private static List<String> namesIn(Path parent) {
        return List.of(requireNonNull(parent.toFile().list()));
    }

    private static String run(Map<String, String> environment, String... command) throws IOException {
        Path log = Files.createTempFile(folder, "output", ".log");
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        try (ChildProcess process = ChildProcess.start(command[0], builder, log)) {
            assertThat(process.awaitExit(Await.DEFAULT_TIMEOUT))
                    .as(Files.readString(log))
                    .isZero();
        }
        return Files.readString(log);
    }
}
