package rhumb.cli.init;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.core.table.TableId;
import rhumb.spi.error.Figures;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Setting;
import rhumb.spi.profile.DatabaseLinks;
import rhumb.spi.profile.DatabaseProfile;
import rhumb.spi.profile.DatabaseProfiler;

/**
 * A job for a database, not yet saved.
 *
 * @param fileName a name for its file, after the database
 * @param contents such as "2 tables"
 * @param decisions the lines that say what was decided
 */
public record FirstJob(String fileName, String text, String contents, List<String> decisions) {
    /** Looks at the database, and changes nothing. */
    public static FirstJob of(InitRequest request, Map<String, String> environment) {
        String password = environment.get(InitRequest.MYSQL_PASSWORD);
        DatabaseProfile database;
        Choices choices;
        try {
            SinkRules sink = new SinkRules(request);
            Setting.Block login = FlagOptions.of(Map.of(
                    "url",
                    request.url(),
                    "username",
                    request.username(),
                    "password",
                    password == null ? "" : password));
            DatabaseProfiler profiler =
                    ServiceLoader.load(DatabaseProfiler.class).findFirst().orElseThrow();
            List<Part> documents =
                    request.documents().isEmpty() ? List.of() : documents(request, sink, profiler, login);
            database = documents.isEmpty() || !request.tables().isEmpty()
                    ? profiler.profile(login, request.tables())
                    : new DatabaseProfile(documents.get(0).table().id().database(), List.of(), Map.of());
            choices = new Choices(database, documents, sink, request.indexPrefix());
        } catch (JobException e) {
            throw new JobException(
                    FlagOptions.messageOf(e)
                            .replace(
                                    "the options \"username\" and \"password\"",
                                    "--username and the environment variable " + InitRequest.MYSQL_PASSWORD
                                            + (password == null ? ", which is not set" : "")),
                    e);
        }

        List<String> decisions = choices.all();
        if (choices.tables.isEmpty() && choices.documents.isEmpty()) {
            throw new JobException(
                    "no table of " + database.name() + " can be followed.\n  " + String.join("\n  ", decisions));
        }
        // A user with no password needs no variable.
        String reference = "${" + (password == null ? "?" : "") + InitRequest.MYSQL_PASSWORD + "}";
        return new FirstJob(
                database.name().replaceAll("[^\\p{L}\\p{N}_]", "_") + ".conf",
                new JobWriting(request, choices).text(database.name(), reference),
                contents(choices),
                decisions);
    }

    private static List<Part> documents(
            InitRequest request, SinkRules sink, DatabaseProfiler profiler, Setting.Block login) {
        DatabaseProfile database = profiler.profile(login, List.of());
        DatabaseLinks links = profiler.links(login, database);
        PartFields fields =
                new PartFields(new Relations(database, links.links()), sink, new ShapeSql.MySql(links.convertible()));
        List<String> taken = new ArrayList<>();
        return request.documents().stream()
                .map(name -> root(database, name))
                .distinct()
                .map(root -> DocumentDraft.of(
                        Names.take(Names.plain(root.table().id().table(), "table"), taken), root, fields))
                .toList();
    }

    /** The name may have its database before it, as in the job file. */
    private static DatabaseProfile.Table root(DatabaseProfile database, String name) {
        TableId id = TableId.of(database.name(), name.replaceFirst("^" + Pattern.quote(database.name() + "."), ""));
        List<String> names = database.tables().stream()
                .map(each -> each.table().id().table())
                .toList();
        return Relations.named(database, id)
                .orElseThrow(() -> new JobException(database.unreadable()
                        .getOrDefault(
                                id,
                                "--document names " + id + ", which is no table that this user may see."
                                        + Spelling.didYouMean(id.table(), names))));
    }

    private static String contents(Choices choices) {
        return Stream.concat(
                        choices.documents.stream()
                                .map(document -> "the document " + document.name + ", with "
                                        + Figures.count(document.all().count() - 1, "part")),
                        choices.tables.isEmpty()
                                ? Stream.empty()
                                : Stream.of(Figures.count(choices.tables.size(), "table")))
                .collect(Collectors.joining(", and "));
    }
}
