package rhumb.connector.fluss.client;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.fluss.config.ConfigOption;
import org.apache.fluss.config.ConfigOptions;
import org.apache.fluss.config.Configuration;
import org.apache.fluss.config.FlussConfigUtils;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/** Checks settings that a job passes through to Fluss against Fluss's own definitions. No message shows a value. */
public final class FlussProperties {
    private static final Map<String, ConfigOption<?>> KNOWN = known();

    private FlussProperties() {}

    /** Says whether Fluss knows the name, and refuses a near miss or a value that Fluss cannot read. */
    public static boolean check(Options options, Option<?> option, String name, String value) {
        ConfigOption<?> definition = KNOWN.get(name);
        if (definition == null) {
            String suggestion = Spelling.didYouMean(name, KNOWN.keySet());
            if (!suggestion.isEmpty()) {
                throw options.refusal(option, "Fluss has no setting \"" + name + "\"." + suggestion);
            }
            return false;
        }
        try {
            Configuration.fromMap(Map.of(name, value)).get(definition);
            return true;
        } catch (IllegalArgumentException e) {
            String example =
                    definition.hasDefaultValue() ? " Its default is " + show(definition.defaultValue()) + "." : "";
            throw options.refusal(
                    option, "Fluss cannot read the value of \"" + name + "\" in " + option.name() + "." + example);
        }
    }

    private static String show(Object value) {
        return value instanceof Duration duration ? duration.toMillis() + "ms" : value.toString();
    }

    private static Map<String, ConfigOption<?>> known() {
        Map<String, ConfigOption<?>> known = new HashMap<>(FlussConfigUtils.CLIENT_OPTIONS);
        known.putAll(FlussConfigUtils.TABLE_OPTIONS);
        Stream.of(
                        ConfigOptions.NETTY_CLIENT_NUM_NETWORK_THREADS,
                        ConfigOptions.NETTY_CONNECTION_MAX_IDLE_TIME,
                        ConfigOptions.METRICS_REPORTERS)
                .forEach(option -> known.put(option.key(), option));
        return known;
    }
}
