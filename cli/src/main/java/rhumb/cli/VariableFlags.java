package rhumb.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;
import rhumb.engine.jobfile.Variables;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/** The variables that a command is given for job files. */
final class VariableFlags {
    /** As in {@code -i a=1,b=2}, which sets two in SeaTunnel. */
    private static final Pattern SECOND_VARIABLE = Pattern.compile(",\\s*[A-Za-z_][\\w.]*=");

    @Option(
            names = {"-i", "--variable"},
            paramLabel = "NAME=VALUE",
            description = "Fills $${NAME} in the job file, as environment variables do.")
    private List<String> variables = new ArrayList<>();

    Variables over(Map<String, String> environment) {
        Map<String, String> given = new HashMap<>();
        for (String variable : variables) {
            String[] parts = variable.split("=", 2);
            if (parts.length != 2 || parts[0].isEmpty()) {
                throw new JobException("-i takes NAME=VALUE, and one of them lacks its name or its =.");
            }
            if (SECOND_VARIABLE.matcher(parts[1]).find()) {
                UserLog.warn("-i sets one variable, so " + parts[0]
                        + " gets all that follows its =, commas too.\n  To set several, give -i for each.");
            }
            given.put(parts[0], parts[1]);
        }
        return new Variables(given, environment);
    }
}
