package rhumb.connector.fluss.client;

import java.io.Serializable;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.fluss.config.ConfigOptions;
import org.apache.fluss.config.Configuration;
import org.apache.fluss.config.FlussConfigUtils;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Options;

/** How to reach a cluster. The properties may hold a password. */
public record ClientSettings(List<String> servers, Map<String, String> properties) implements Serializable {
    private static final Pattern ADDRESS = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+]):(\\d{1,5})");

    /** Smaller and prompter than Fluss's own, since each subtask has a client and they share one heap. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "client.connect-timeout", "10s",
            "client.writer.batch-size", "1mb",
            "client.writer.batch-timeout", "20ms",
            "client.writer.buffer.memory-size", "32mb",
            "netty.client.num-network-threads", "1");

    /** Families of settings that plugins define. */
    private static final Pattern OPEN_ENDED = Pattern.compile("(client\\.fs|client\\.security|metrics)\\..+");

    public static ClientSettings of(Options options) {
        List<String> servers =
                options.get(FlussOptions.SERVERS).stream().map(String::strip).toList();
        if (servers.isEmpty() || !servers.stream().allMatch(ClientSettings::isAddress)) {
            throw options.refusal(
                    FlussOptions.SERVERS,
                    "bootstrap.servers must be host:port, or several with commas between them, as in \"127.0.0.1:9123\".");
        }
        Map<String, String> properties = new HashMap<>(DEFAULTS);
        options.find(FlussOptions.CLIENT_CONFIG).orElse(Map.of()).forEach((name, value) -> {
            if (!name.startsWith("table.")
                    && (OPEN_ENDED.matcher(name).matches()
                            || FlussProperties.check(options, FlussOptions.CLIENT_CONFIG, name, value))) {
                properties.put(name, value);
            } else {
                throw options.refusal(
                        FlussOptions.CLIENT_CONFIG,
                        "Fluss's client has no setting \"" + name + "\"."
                                + Spelling.didYouMean("client." + name, FlussConfigUtils.CLIENT_OPTIONS.keySet())
                                + "\n  Remove it. A table's settings go in table_properties.");
            }
        });
        ClientSettings settings = new ClientSettings(servers, Map.copyOf(properties));
        requireSafe(settings.configuration(), options);
        return settings;
    }

    Configuration configuration() {
        Configuration configuration = Configuration.fromMap(properties);
        configuration.set(ConfigOptions.BOOTSTRAP_SERVERS, servers);
        if (!configuration.contains(ConfigOptions.CLIENT_WRITER_BUFFER_WAIT_TIMEOUT)) {
            configuration.set(ConfigOptions.CLIENT_WRITER_BUFFER_WAIT_TIMEOUT, patience());
        }
        return configuration;
    }

    Duration connectTimeout() {
        return Configuration.fromMap(properties).get(ConfigOptions.CLIENT_CONNECT_TIMEOUT);
    }

    /** How long an answer may take before it counts as an outage. By itself the client would wait for ever. */
    Duration patience() {
        Configuration given = Configuration.fromMap(properties);
        return given.get(ConfigOptions.CLIENT_REQUEST_TIMEOUT)
                .plus(given.get(ConfigOptions.CLIENT_WRITER_BATCH_TIMEOUT));
    }

    @SuppressWarnings("AddressSelection") // Fluss's client, too, takes a host's first address.
    static InetSocketAddress resolve(String server) {
        int colon = server.lastIndexOf(':');
        return new InetSocketAddress(server.substring(0, colon), Integer.parseInt(server.substring(colon + 1)));
    }

    @Override
    public String toString() {
        return "Fluss at " + String.join(",", servers);
    }

    private static void requireSafe(Configuration given, Options options) {
        if (!given.get(ConfigOptions.CLIENT_WRITER_ENABLE_IDEMPOTENCE)
                || !Set.of("all", "-1").contains(given.get(ConfigOptions.CLIENT_WRITER_ACKS))
                || given.get(ConfigOptions.CLIENT_WRITER_RETRIES) < 1
                || given.get(ConfigOptions.CLIENT_WRITER_MAX_INFLIGHT_REQUESTS_PER_BUCKET) > 5) {
            throw options.refusal(
                    FlussOptions.CLIENT_CONFIG,
                    "with this client.config a retry could lose rows or change their order."
                            + "\n  Under client.writer, keep enable-idempotence = true, acks = all, retries at 1 or more, and"
                            + " max-inflight-requests-per-bucket at 5 or less.");
        }
        if (given.get(ConfigOptions.CLIENT_WRITER_BUFFER_MEMORY_SIZE).getBytes()
                < 2 * given.get(ConfigOptions.CLIENT_WRITER_BATCH_SIZE).getBytes()) {
            throw options.refusal(
                    FlussOptions.CLIENT_CONFIG,
                    "client.writer.buffer.memory-size must be at least twice client.writer.batch-size.");
        }
    }

    private static boolean isAddress(String server) {
        Matcher address = ADDRESS.matcher(server);
        return address.matches() && Integer.parseInt(address.group(2)) <= 65_535;
    }
}
