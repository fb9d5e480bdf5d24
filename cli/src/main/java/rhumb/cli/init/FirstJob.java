package rhumb.cli.init;

import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Setting;
import rhumb.spi.profile.DatabaseProfile;
import rhumb.spi.profile.DatabaseProfiler;

/**
 * A job for a database, not yet saved.
 *
 * @param fileName a name for its file, after the database
 * @param decisions the lines that say what was decided
 */
public record FirstJob(String fileName, String text, int tables, List<String> decisions) {
    /** Looks at the database, and changes nothing. */
    public static FirstJob of(InitRequest request, Map<String, String> environment) {
        String password = environment.get(InitRequest.MYSQL_PASSWORD);
        SinkRules sink;
        DatabaseProfile database;
        try {
            sink = new SinkRules(request);
            Setting.Block login = FlagOptions.of(Map.of(
                    "url",
                    request.url(),
                    "username",
                    request.username(),
                    "password",
                    password == null ? "" : password));
            database = ServiceLoader.load(DatabaseProfiler.class)
                    .findFirst()
                    .orElseThrow()
                    .profile(login, request.tables());
        } catch (JobException e) {
            throw new JobException(
                    FlagOptions.messageOf(e)
                            .replace(
                                    "the options \"username\" and \"password\"",
                                    "--username and the environment variable " + InitRequest.MYSQL_PASSWORD
                                            + (password == null ? ", which is not set" : "")),
                    e);
        }
        Choices choices = new Choices(database, sink, request.indexPrefix());
        List<String> decisions = choices.all();
        if (choices.tables.isEmpty()) {
            throw new JobException(
                    "no table of " + database.name() + " can be followed.\n  " + String.join("\n  ", decisions));
        }
        // A user with no password needs no variable.
        String reference = "${" + (password == null ? "?" : "") + InitRequest.MYSQL_PASSWORD + "}";
        return new FirstJob(
                database.name().replaceAll("[^\\p{L}\\p{N}_]", "_") + ".conf",
                new JobWriting(request, choices).text(database.name(), reference),
                choices.tables.size(),
                decisions);
    }
}
