package rhumb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;
import rhumb.spi.error.Spelling;

/** The {@code rhumb} command. */
@Command(
        name = "rhumb",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        description = "Keeps a search index in step with MySQL, spatial columns included.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:done", "1:failed while running", "2:refused before any row was read"})
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // Rows and names are UTF-8 whatever the locale; a plugin may print to System.out.
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        // Otherwise picocli opens every jar in search of Groovy.
        System.setProperty("picocli.disable.closures", "true");
        Terminal terminal = new Terminal(
                System.out, System.err, Boolean.getBoolean("rhumb.interactive"), System.getenv(), new Signals());
        System.exit(run(terminal, arguments));
    }

    /** Runs one command, and gives its exit code. */
    public static int run(Terminal terminal, String... arguments) {
        CommandLine commands = new CommandLine(new Main())
                .addSubcommand(new DemoCommand(terminal))
                .addSubcommand(new InitCommand(terminal))
                .addSubcommand(new CheckCommand(terminal))
                .addSubcommand(new PreviewCommand(terminal))
                .addSubcommand(new RunCommand(terminal))
                .addSubcommand(new PlanCommand(terminal))
                .addSubcommand(new QueryCommand(terminal))
                .addSubcommand(new VerifyCommand(terminal))
                .addSubcommand(new StatusCommand(terminal))
                .addSubcommand(new ReplayCommand(terminal))
                .addSubcommand(new RebuildCommand(terminal))
                .addSubcommand(new JarCommand(terminal))
                .addSubcommand(new CompletionCommand(terminal))
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(terminal.out(), true, UTF_8))
                .setErr(new PrintWriter(terminal.err(), true, UTF_8))
                .setParameterExceptionHandler((fault, given) -> refuse(fault, terminal.err()));
        if (arguments.length == 0) {
            commands.usage(commands.getErr());
            return ExitCode.REFUSED;
        }
        return commands.execute(arguments);
    }

    private static int refuse(ParameterException fault, PrintStream err) {
        String message = fault.getMessage();
        if (fault instanceof UnmatchedArgumentException unmatched) {
            // Only the first word, and not its value: what follows may be a password.
            String word = unmatched.getUnmatched().get(0).split("=", 2)[0];
            List<String> known =
                    new ArrayList<>(fault.getCommandLine().getSubcommands().keySet());
            known.addAll(fault.getCommandLine().getCommandSpec().optionsMap().keySet());
            message = "\"" + word + "\" is not a command or flag here."
                    + SeaTunnelFlags.remedy(word)
                            .map(remedy -> "\n  " + remedy)
                            .orElseGet(() -> Spelling.didYouMean(word, known));
        }
        err.println(
                message + "\n  See " + fault.getCommandLine().getCommandSpec().qualifiedName() + " --help");
        return ExitCode.REFUSED;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() throws IOException {
            try (InputStream in = requireNonNull(Main.class.getResourceAsStream("version.txt"))) {
                return new String[] {"rhumb " + new String(in.readAllBytes(), UTF_8).strip()};
            }
        }
    }
}
