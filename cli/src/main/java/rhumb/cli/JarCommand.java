package rhumb.cli;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import rhumb.engine.run.JobJars;
import rhumb.servers.ScratchFolder;

@Command(
        name = "jar",
        description = "Writes Rhumb and its connectors as one jar for flink run.",
        footer =
                "%nExample:%n  rhumb jar rhumb-job.jar%n  flink run --detached rhumb-job.jar cities.conf --state /mnt/cities")
final class JarCommand implements Subcommand {
    @Parameters(paramLabel = "FILE", arity = "0..1", description = "Where to write it. Default: rhumb-job.jar")
    private Path file = Path.of("rhumb-job.jar");

    @Override
    public int run(Terminal terminal, Messages messages) {
        try (ScratchFolder scratch = ScratchFolder.create("jar")) {
            JobJars.write(file, FlinkMain.class.getName(), scratch.path());
        } catch (IOException e) {
            messages.print("cannot write " + file + ": " + e.getMessage()
                    + "\n  Choose a folder that exists and that you may write to.");
            return ExitCode.FAILED;
        }
        messages.print("Wrote " + file + ".");
        return ExitCode.DONE;
    }
}
