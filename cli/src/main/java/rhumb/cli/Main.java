package rhumb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;
import rhumb.engine.service.FailureException;
import rhumb.spi.error.Spelling;

/** The {@code rhumb} command. */
@Command(
        name = "rhumb",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        description = "Keeps a search index in step with MySQL or PostgreSQL, spatial columns included.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:done", "1:failed while running", "2:refused before any row was read"})
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            InitCommand.class,
            CheckCommand.class,
            PreviewCommand.class,
            RunCommand.class,
            PlanCommand.class,
            QueryCommand.class,
            VerifyCommand.class,
            ExplainCommand.class,
            StatusCommand.class,
            ConsoleCommand.class,
            ReplayCommand.class,
            ResyncCommand.class,
            RebuildCommand.class,
            RetireCommand.class,
            JarCommand.class,
            CompletionCommand.class);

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
        return commandLine(arguments)
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(terminal.out(), true, UTF_8))
                .setErr(new PrintWriter(terminal.err(), true, UTF_8))
                .setParameterExceptionHandler((fault, given) -> refuse(fault, terminal.err()))
                .setExecutionStrategy(
                        parsed -> CommandLine.printHelpIfRequested(parsed) ? ExitCode.DONE : execute(parsed, terminal))
                .execute(arguments);
    }

    /** Reading a command's flags takes time, so it has only the command that comes first, or else all. */
    static CommandLine commandLine(String... arguments) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> arguments.length > 0
                        && command.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        CommandLine line = new CommandLine(Main.class);
        (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
        return line;
    }

    private static int execute(ParseResult parsed, Terminal terminal) {
        if (!parsed.hasSubcommand()) {
            parsed.commandSpec().commandLine().usage(terminal.err());
            return ExitCode.REFUSED;
        }
        try (Messages messages = new Messages(terminal)) {
            try {
                return ((Subcommand) parsed.subcommand().commandSpec().userObject()).run(terminal, messages);
            } catch (RuntimeException e) {
                messages.error(e);
                return e instanceof FailureException ? ExitCode.FAILED : ExitCode.REFUSED;
            }
        }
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
                    + AbsentFlags.remedy(fault.getCommandLine().getCommandName(), word)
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
            return new String[] {
                "rhumb "
                        + IOUtils.resourceToString("/rhumb/cli/version.txt", UTF_8)
                                .strip()
            };
        }
    }
}
