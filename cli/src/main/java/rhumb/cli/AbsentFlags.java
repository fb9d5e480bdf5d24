package rhumb.cli;

import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What to say of a flag that another command takes, or SeaTunnel's launcher. */
final class AbsentFlags {
    private static final Set<String> OF_A_RUN = Set.of("--until-caught-up", "--from-scratch", "--cluster");

    private AbsentFlags() {}

    static Optional<String> remedy(String command, String flag) {

        return Optional.ofNullable(OF_A_RUN.contains(flag) ? ofARun(command) : ofSeaTunnel(flag));
    }

    private static @Nullable String ofARun(String command) {
        return switch (command) {
            case "check" -> "check takes no --until-caught-up: where a run ends changes nothing that is checked.";
            case "rebuild" ->
                "rebuild runs in this process, and takes no --cluster. Rebuild with --until-caught-up, and then go on with rhumb run --cluster.";
            case "verify", "status", "replay", "resync", "preview", "console" ->
                command + " starts no job, so it takes none of --until-caught-up, --from-scratch and --cluster.";
            default -> null;
        };
    }

    private static @Nullable String ofSeaTunnel(String flag) {
        return switch (flag) {
            case "-m", "--master", "-e", "--deploy-mode" ->
                "Remove it: a job runs in this process, unless --cluster HOST:PORT is given.";
            case "-r", "--restore" -> "Remove it: a job resumes from its state folder by itself.";
            case "-s", "--savepoint" -> "Stop the job with Ctrl-C or SIGTERM, which takes a last checkpoint.";
            case "-n", "--name" -> "Set job.name in the job's env.";
            case "--check" -> "Use rhumb check JOB.";
            default -> null;
        };
    }
}
