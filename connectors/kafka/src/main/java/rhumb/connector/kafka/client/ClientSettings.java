package rhumb.connector.kafka.client;

import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** How to reach a cluster. It may hold secrets, so {@code toString} shows only the addresses. */
public record ClientSettings(List<String> servers, Map<String, String> config) implements Serializable {
    public static final Option<List<String>> SERVERS = Option.of(
                    "bootstrap.servers", OptionType.TEXTS, "One or more brokers, each as `host:port`.")
            .required();
    public static final Option<Map<String, String>> CONFIG = Option.of(
                    "kafka.config",
                    OptionType.PROPERTIES,
                    "Settings for Kafka's own client, such as those for SASL and TLS: see [Kafka](../kafka.md#client-settings).")
            .secret();

    static final Pattern ADDRESS = Pattern.compile("(?:\\w+://)?\\[?([\\w.:%-]+)]?:(\\d{1,5})");

    private static final String PATIENCE = "default.api.timeout.ms";

    /** Refuses each name of {@code reserved} in kafka.config, with the remedy that it maps to. */
    public static ClientSettings of(Options options, Map<String, String> reserved) {
        List<String> servers = options.get(SERVERS);
        if (servers.isEmpty() || !servers.stream().allMatch(ClientSettings::isAddress)) {
            throw options.refusal(
                    SERVERS, "bootstrap.servers must list brokers as host:port, such as \"127.0.0.1:9092\".");
        }
        Map<String, String> config = new HashMap<>(options.find(CONFIG).orElse(Map.of()));
        for (String name : config.keySet()) {
            String remedy = name.equals(SERVERS.name()) ? "Give it beside kafka.config." : reserved.get(name);
            if (remedy != null) {
                throw options.refusal(CONFIG, "kafka.config cannot set " + name + ".\n  " + remedy);
            }
        }
        config.putIfAbsent(PATIENCE, "20000");
        if (!config.getOrDefault(PATIENCE, "").matches("[1-9]\\d{0,8}")) {
            throw options.refusal(CONFIG, PATIENCE + " in kafka.config must be a whole number from 1.");
        }
        return new ClientSettings(servers, Map.copyOf(config));
    }

    /** A value of kafka.config. */
    public Optional<String> find(String name) {
        return Optional.ofNullable(config.get(name)).map(String::strip);
    }

    /** How long the brokers may take to answer before that counts as an outage. */
    public Duration patience() {
        return Duration.ofMillis(Long.parseLong(find(PATIENCE).orElseThrow()));
    }

    /** The user's settings, laid over the given defaults. */
    public Properties properties(Map<String, String> defaults) {
        Properties properties = new Properties();
        properties.setProperty("enable.metrics.push", "false");
        properties.putAll(defaults);
        properties.putAll(config);
        properties.setProperty(SERVERS.name(), String.join(",", servers));
        return properties;
    }

    /** The same for an admin client, which refuses to wait longer for one request than for the whole call. */
    public Properties adminProperties() {
        Properties properties = properties(Map.of());
        properties.setProperty("request.timeout.ms", Long.toString(patience().toMillis()));
        return properties;
    }

    @Override
    public String toString() {
        return "Kafka at " + String.join(",", servers);
    }

    private static boolean isAddress(String server) {
        Matcher address = ADDRESS.matcher(server);
        return address.matches() && Integer.parseInt(address.group(2)) <= 0xFFFF;
    }
}
