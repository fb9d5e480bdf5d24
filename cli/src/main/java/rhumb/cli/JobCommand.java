package rhumb.cli;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rhumb.engine.service.JobService;
import rhumb.engine.status.RunStatus;
import rhumb.spi.error.JobException;
import rhumb.spi.storage.Storage;

/** A command that takes a job, with the arguments that say which. */
abstract class JobCommand {
    @Parameters(paramLabel = "JOB", arity = "0..1", description = "The job file, in HOCON or JSON.")
    private @Nullable Path file;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "JOB",
            description = "Another way to give the job file.")
    private @Nullable Path config;

    @Mixin
    private VariableFlags variables = new VariableFlags();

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
                variables.over(environment),
                Optional.ofNullable(state).map(Storage::path));
    }

    /** A state folder alone will do. */
    RunStatus status(Map<String, String> environment) {
        return state != null
                ? JobService.statusIn(Storage.path(state))
                : job(environment).status();
    }
}
