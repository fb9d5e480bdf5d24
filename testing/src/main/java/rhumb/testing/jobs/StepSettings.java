package rhumb.testing.jobs;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rhumb.spi.Factory;
import rhumb.spi.error.Location;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;

/** A step's options, as the first line of a job file would give them. */
public final class StepSettings {
    private static final Location PLACE = new Location("job.conf", 1);
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(\\w+)");

    private StepSettings() {}

    /** Each option's value is a list, a map, or anything else as its text. */
    public static Options of(Factory factory, Map<String, ?> options) {
        return Options.of(factory.name(), block(options), factory.options());
    }

    private static Setting.Block block(Map<?, ?> entries) {
        return new Setting.Block(
                entries.entrySet().stream()
                        .map(entry -> new Setting.Entry(entry.getKey().toString(), setting(entry.getValue())))
                        .toList(),
                PLACE);
    }

    private static Setting setting(Object value) {
        if (value instanceof Map<?, ?> entries) {
            return block(entries);
        } else if (value instanceof List<?> items) {
            return new Setting.Items(items.stream().map(StepSettings::setting).toList(), PLACE);
        }
        String text = value.toString();
        return new Setting.Scalar(
                text,
                Setting.Scalar.Form.STRING,
                PLACEHOLDER.matcher(text).results().map(match -> match.group(1)).collect(Collectors.toSet()),
                PLACE);
    }
}
