package rhumb.connector.elasticsearch.client;

import java.util.List;
import java.util.Locale;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;

/** The options that say how to reach a cluster. */
public final class ClientOptions {
    enum AuthType {
        BASIC,
        API_KEY,
        API_KEY_ENCODED,
        AWS_SIGV4;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static final Option<List<String>> HOSTS = Option.of(
                    "hosts",
                    OptionType.TEXTS,
                    "Nodes of one cluster, as `http://host:9200` or `https://host:9200`. Requests go to each in turn.")
            .required()
            .secret();
    static final Option<AuthType> AUTH_TYPE = Option.of(
                    "auth_type",
                    OptionType.oneOf(AuthType.class),
                    "How to sign in. `basic` without `username` does not.")
            .withDefault(AuthType.BASIC);
    static final Option<String> USERNAME =
            text("username", "The user for `basic`.").alsoSpelled("user");
    static final Option<String> PASSWORD =
            text("password", "That user's password.").secret();
    static final Option<String> API_KEY_ID = text("auth.api_key_id", "The key's id, for `api_key`.");
    static final Option<String> API_KEY =
            text("auth.api_key", "The key, for `api_key`.").secret();
    static final Option<String> API_KEY_ENCODED = text(
                    "auth.api_key_encoded", "The id and the key in base64, for `api_key_encoded`.")
            .secret();
    static final Option<String> AWS_REGION = text("auth.aws_region", "The domain's region, for `aws_sigv4`.");
    static final Option<String> AWS_KEY_ID =
            text("auth.aws_access_key_id", "An access key for `aws_sigv4`, in place of AWS's credential chain.");
    static final Option<String> AWS_SECRET_KEY =
            text("auth.aws_secret_access_key", "That key's secret.").secret();
    static final Option<String> AWS_SESSION_TOKEN = text(
                    "auth.aws_session_token", "Its token, if the key is temporary.")
            .secret();

    static final Option<Boolean> VERIFY_CERTIFICATE = Option.of(
                    "tls_verify_certificate", OptionType.BOOLEAN, "Whether the server's certificate must be trusted.")
            .withDefault(true);
    static final Option<Boolean> VERIFY_HOSTNAME = Option.of(
                    "tls_verify_hostname", OptionType.BOOLEAN, "Whether that certificate must name the host.")
            .withDefault(true);
    static final Option<String> KEYSTORE_PATH =
            text("tls_keystore_path", "A PKCS12 or JKS file with the client's key and certificate.");
    static final Option<String> KEYSTORE_PASSWORD =
            text("tls_keystore_password", "The key store's password.").secret();
    static final Option<String> TRUSTSTORE_PATH = text(
            "tls_truststore_path", "A PEM, PKCS12 or JKS file with the certificates to trust, in place of Java's own.");
    static final Option<String> TRUSTSTORE_PASSWORD =
            text("tls_truststore_password", "The trust store's password.").secret();
    static final Option<Integer> REQUEST_TIMEOUT = Option.of(
                    "request_timeout_ms",
                    OptionType.integerFrom(1),
                    "How long one request may take before it is sent again.")
            .withDefault(60_000);
    static final Option<Integer> MAX_RETRY_COUNT = Option.of(
                    "max_retry_count",
                    OptionType.integerFrom(0),
                    "Retries in a row of a request that meets an outage or overload, with pauses from 0.1 to 5 seconds."
                            + " After them the job restarts from its last checkpoint.")
            .withDefault(10);

    public static final OptionSet ALL = OptionSet.of(
            HOSTS,
            AUTH_TYPE,
            USERNAME,
            PASSWORD,
            API_KEY_ID,
            API_KEY,
            API_KEY_ENCODED,
            AWS_REGION,
            AWS_KEY_ID,
            AWS_SECRET_KEY,
            AWS_SESSION_TOKEN,
            VERIFY_CERTIFICATE,
            VERIFY_HOSTNAME,
            KEYSTORE_PATH,
            KEYSTORE_PASSWORD,
            TRUSTSTORE_PATH,
            TRUSTSTORE_PASSWORD,
            REQUEST_TIMEOUT,
            MAX_RETRY_COUNT);

    private ClientOptions() {}

    private static Option<String> text(String name, String description) {
        return Option.of(name, OptionType.TEXT, description);
    }
}
