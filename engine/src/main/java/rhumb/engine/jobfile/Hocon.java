package rhumb.engine.jobfile;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Location;
import rhumb.spi.option.Setting;

/** Parses HOCON, and so JSON, into settings that keep the file's order, its lines and its repeated keys. */
record Hocon(String file, List<HoconScanner.Name> names) {

    static Setting.Block parse(String file, String text) {
        HoconScanner.Rewritten rewritten = HoconScanner.rewrite(file, text);
        try {
            return new Hocon(file, rewritten.names())
                    .block(ConfigFactory.parseString(rewritten.text()).root(), new Location(file, 1));
        } catch (ConfigException e) {
            int line = e.origin() == null ? 1 : Math.max(1, e.origin().lineNumber());
            throw new JobException(
                    new Location(file, line),
                    "this line is not valid HOCON."
                            + "\n  Look for a comma too many or too few, or a value that needs double quotes.");
        }
    }

    private Setting.Block block(ConfigObject object, Location location) {
        List<Setting.Entry> entries = new ArrayList<>();
        object.keySet().stream().mapToInt(Integer::parseInt).sorted().forEach(number -> {
            HoconScanner.Name name = names.get(number);
            ConfigValue value = requireNonNull(object.get(Integer.toString(number)));
            entries.add(new Setting.Entry(name.text(), setting(value, new Location(file, name.line()))));
        });
        return new Setting.Block(entries, location);
    }

    private Setting setting(ConfigValue value, Location location) {
        return switch (value.valueType()) {
            case OBJECT -> block((ConfigObject) value, location);
            case LIST ->
                new Setting.Items(
                        ((ConfigList) value)
                                .stream()
                                        .map(item -> setting(
                                                item,
                                                new Location(file, item.origin().lineNumber())))
                                        .toList(),
                        location);
            case NULL -> new Setting.Null(location);
            // getString gives a number as it was written, so 007 and 1.10 keep their digits
            case STRING, NUMBER, BOOLEAN ->
                new Setting.Scalar(
                        value.atKey("v").getString("v"),
                        Setting.Scalar.Form.valueOf(value.valueType().name()),
                        Set.of(),
                        location);
        };
    }
}
