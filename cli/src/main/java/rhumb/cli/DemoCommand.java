package rhumb.cli;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rhumb.cli.demo.Demo;
import rhumb.servers.Jvm;

@Command(
        name = "demo",
        description =
                "Starts MySQL and OpenSearch, syncs the world's countries and cities, changes rows, and shows geo queries following them.",
        footer = "%nExample:%n  rhumb demo --keep")
final class DemoCommand implements Subcommand {
    @Option(names = "--keep", description = "Leave it all running to play with, until Ctrl-C.")
    private boolean keep;

    @Override
    public int run(Terminal terminal, Messages messages) {
        return new Demo(terminal.out(), terminal.err(), DemoCommand::rhumb)
                .run(keep ? Demo.Ending.KEEP_RUNNING : Demo.Ending.STOP);
    }

    private static ProcessBuilder rhumb(List<String> arguments) {
        List<Path> classPath = Arrays.stream(
                        System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath())
                .toList();
        return Jvm.frugal(512).command(classPath, Main.class.getName(), arguments.toArray(String[]::new));
    }
}
