package rhumb.cli;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rhumb.engine.jobfile.Variables;
import rhumb.engine.service.JobService;
import rhumb.engine.status.RunStatus;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.storage.Storage;

/** A command that takes a job, with the arguments that say which. */
abstract class JobCommand {
    /** As in {@code -i a=1,b=2}, which sets two in SeaTunnel. */
    private static final Pattern SECOND_VARIABLE = Pattern.compile(",\\s*[A-Za-z_][\\w.]*=");

    @Parameters(paramLabel = "JOB", arity = "0..1", description = "The job file, in HOCON or JSON.")
    private @Nullable Path file;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "JOB",
            description = "Another way to give the job file.")
    private @Nullable Path config;

    @Option(
            names = {"-i", "--variable"},
            paramLabel = "NAME=VALUE",
            description = "Fills $${NAME} in the job file, as environment variables do.")
    private List<String> variables = new ArrayList<>();

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description =
                    "Where the job keeps its checkpoints: a folder, or s3://BUCKET/PATH. Default: .rhumb/<job name>")
    private @Nullable String state;

    JobService job(Map<String, String> environment) {
        if ((file == null) == (config == null)) {
            throw new JobException("give one job file, as in: rhumb run cities.conf");
        }
        return new JobService(
                file != null ? file : requireNonNull(config),
                variables(environment),
                Optional.ofNullable(state).map(Storage::path));
    }

    /** A state folder alone will do. */
    RunStatus status(Map<String, String> environment) {
        return state != null
                ? JobService.statusIn(Storage.path(state))
                : job(environment).status();
    }

    private Variables variables(Map<String, String> environment) {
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
