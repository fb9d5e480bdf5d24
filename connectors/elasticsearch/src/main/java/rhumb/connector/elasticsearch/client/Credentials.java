package rhumb.connector.elasticsearch.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/** The way of signing in that the options ask for. */
final class Credentials {
    private Credentials() {}

    static Authorization of(Options options) {
        ClientOptions.AuthType type = options.get(ClientOptions.AUTH_TYPE);
        Map<ClientOptions.AuthType, List<Option<String>>> owned = Map.of(
                ClientOptions.AuthType.BASIC,
                List.of(ClientOptions.USERNAME, ClientOptions.PASSWORD),
                ClientOptions.AuthType.API_KEY,
                List.of(ClientOptions.API_KEY_ID, ClientOptions.API_KEY),
                ClientOptions.AuthType.API_KEY_ENCODED,
                List.of(ClientOptions.API_KEY_ENCODED),
                ClientOptions.AuthType.AWS_SIGV4,
                List.of(
                        ClientOptions.AWS_REGION,
                        ClientOptions.AWS_KEY_ID,
                        ClientOptions.AWS_SECRET_KEY,
                        ClientOptions.AWS_SESSION_TOKEN));
        new TreeMap<>(owned).forEach((owner, itsOptions) -> {
            for (Option<String> option : itsOptions) {
                if (owner != type && isGiven(options, option)) {
                    throw options.refusal(
                            option,
                            "option \"" + option.name() + "\" has no effect with auth_type = " + type
                                    + ".\n  Remove it, or set auth_type = " + owner + ".");
                }
            }
        });
        return switch (type) {
            case BASIC ->
                isGiven(options, ClientOptions.USERNAME) || isGiven(options, ClientOptions.PASSWORD)
                        ? header("Basic " + pair(options, ClientOptions.USERNAME, ClientOptions.PASSWORD))
                        : (request, body, length) -> {};
            case API_KEY -> header("ApiKey " + pair(options, ClientOptions.API_KEY_ID, ClientOptions.API_KEY));
            case API_KEY_ENCODED -> header("ApiKey " + encodedKey(options));
            case AWS_SIGV4 -> new AwsSignature(options);
        };
    }

    private static Authorization header(String value) {
        return (request, body, length) -> request.setHeader("Authorization", value);
    }

    static boolean isGiven(Options options, Option<String> option) {
        return !options.find(option).orElse("").isEmpty();
    }

    private static String pair(Options options, Option<String> name, Option<String> secret) {
        return Base64.getEncoder().encodeToString((options.get(name) + ":" + options.get(secret)).getBytes(UTF_8));
    }

    private static String encodedKey(Options options) {
        String key = options.get(ClientOptions.API_KEY_ENCODED).strip();
        if (!key.matches("[\\w+/=-]+")) {
            throw options.refusal(ClientOptions.API_KEY_ENCODED, "option \"auth.api_key_encoded\" must be base64.");
        }
        return key;
    }
}
