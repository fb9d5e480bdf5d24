package rhumb.cli.init;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Location;
import rhumb.spi.option.Setting;

/** Hands what flags say to code that reads a job file's options. */
final class FlagOptions {
    private static final Location NOWHERE = new Location("rhumb init", 1);

    private FlagOptions() {}

    /** Each value is a text or a list of texts. */
    static Setting.Block of(Map<String, ?> values) {
        List<Setting.Entry> entries = new ArrayList<>();
        values.forEach((key, value) -> entries.add(new Setting.Entry(key, setting(value))));
        return new Setting.Block(entries, NOWHERE);
    }

    private static Setting setting(Object value) {
        return value instanceof List<?> items
                ? new Setting.Items(items.stream().map(FlagOptions::setting).toList(), NOWHERE)
                : Setting.Scalar.of((String) value, NOWHERE);
    }

    /** The message, less the line of a file that there is not. */
    static String messageOf(JobException fault) {
        return fault.getMessage().replace(NOWHERE + ": ", "");
    }
}
