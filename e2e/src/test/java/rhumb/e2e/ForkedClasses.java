package rhumb.e2e;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import rhumb.cli.Main;
import rhumb.servers.ChildProcess;
import rhumb.servers.Jvm;
import rhumb.servers.ScratchFolder;

/** Where a {@link Forked} command gets its classes: this JVM's class path, and an archive such as the launcher makes. */
final class ForkedClasses {
    /** Jars first, since an archive fits a class path that starts with the jars that it was made from. */
    private static final List<Path> CLASS_PATH = Stream.of(
                    System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .sorted(Comparator.comparing(entry -> !isJar(entry)))
            .map(Path::of)
            .toList();

    /** Java archives nothing from a folder, so there is none until the modules are packaged. */
    private static final CompletableFuture<Path> ARCHIVE =
            isJar(Main.class.getProtectionDomain().getCodeSource().getLocation().getPath())
                    ? CompletableFuture.supplyAsync(ForkedClasses::makeArchive)
                    : new CompletableFuture<>();

    private ForkedClasses() {}

    /** It does not wait for the archive. */
    static ProcessBuilder command(Jvm jvm, String... arguments) {
        return opened(ARCHIVE.isDone() ? jvm.with("-XX:SharedArchiveFile=" + ARCHIVE.join(), "-Xlog:cds*=off") : jvm)
                .command(CLASS_PATH, Main.class.getName(), arguments);
    }

    private static Path makeArchive() {
        ScratchFolder folder = ScratchFolder.create("classes");
        Path archive = folder.resolve("rhumb.jsa");
        List<Path> jars =
                CLASS_PATH.stream().filter(entry -> isJar(entry.toString())).toList();
        ChildProcess.run(
                "Rhumb, archiving its classes,",
                opened(Jvm.frugal(512))
                        .with("-XX:ArchiveClassesAtExit=" + archive)
                        .command(jars, "rhumb.cli.Rehearsal", folder.path().toString()),
                Duration.ofMinutes(10));
        return archive;
    }

    private static Jvm opened(Jvm jvm) {
        return jvm.with("--add-opens=java.base/java.nio=ALL-UNNAMED");
    }

    private static boolean isJar(String entry) {
        return entry.endsWith(".jar");
    }
}
