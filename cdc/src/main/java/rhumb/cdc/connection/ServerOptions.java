package rhumb.cdc.connection;

import java.net.URL;
import java.util.Map;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** The options that say how to reach a SQL database. */
public final class ServerOptions {
    public static final Option<String> URL = Option.of(
                    "url",
                    OptionType.TEXT,
                    "The server, as `jdbc:KIND://HOST:PORT/DATABASE`, where KIND is `mysql` for MySQL and `postgresql` for PostgreSQL,"
                            + " with any of the driver's properties after `?`.")
            .alsoSpelled("base-url")
            .required()
            .secret();
    public static final Option<String> USERNAME = Option.of(
                    "username", OptionType.TEXT, "The database user. It may be in the URL instead.")
            .alsoSpelled("user");
    public static final Option<String> PASSWORD =
            Option.of("password", OptionType.TEXT, "The user's password.").secret();
    public static final Option<Map<String, String>> PROPERTIES = Option.of(
                    "properties",
                    OptionType.PROPERTIES,
                    "The driver's properties, such as Connector/J's `sslMode` or pgjdbc's `sslmode`."
                            + " They win over those of the URL.")
            .secret();
    public static final Option<Integer> CONNECT_TIMEOUT = Option.of(
                    "connect.timeout.ms", OptionType.integerFrom(1), "How long one attempt to connect may take.")
            .withDefault(30_000);
    public static final Option<Integer> CONNECT_MAX_RETRIES = Option.of(
                    "connect.max-retries",
                    OptionType.integerFrom(0),
                    "How often a failed attempt to connect is repeated before it counts as an outage.")
            .withDefault(3);
    public static final Option<Integer> SOCKET_TIMEOUT = Option.of(
                    "socket.timeout.ms",
                    OptionType.integerFrom(1),
                    "How long the server may stay silent while Rhumb waits for it, before it counts as gone.")
            .withDefault(300_000);
    public static final Option<String> SERVER_TIME_ZONE = Option.of(
            "server-time-zone",
            OptionType.TEXT,
            "The zone in which SQL of your own, such as a `where_condition`, runs; otherwise MySQL's"
                    + " own, and UTC on PostgreSQL."
                    + " A stored value reads the same in any zone.");
    public static final OptionSet ALL = OptionSet.of(
            URL,
            USERNAME,
            PASSWORD,
            PROPERTIES,
            CONNECT_TIMEOUT,
            CONNECT_MAX_RETRIES,
            SOCKET_TIMEOUT,
            SERVER_TIME_ZONE);

    private ServerOptions() {}

    /** Puts the job's user and password over those of the URL, in a driver's properties. */
    public static void putLogin(Options options, String system, Map<String, String> properties) {
        options.find(USERNAME).ifPresent(user -> properties.put("user", user));
        options.find(PASSWORD).ifPresent(password -> properties.put("password", password));
        if (properties.getOrDefault("user", "").isEmpty()) {
            throw options.refusal(USERNAME, "no " + system + " user is named.\n  Set the option \"username\".");
        }
    }

    /** It does not repeat the URL, which may hold a password. */
    public static JobException malformedUrl(Options options, String scheme) {
        return options.refusal(
                URL,
                "the URL is not of the form " + scheme + "HOST:PORT/DATABASE?name=value.\n"
                        + "  If it holds a password, move that to the option \"password\", where it needs no escaping.");
    }
}
