package rhumb.connector.file.text;

import static java.util.Objects.requireNonNull;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import rhumb.connector.file.FileOptions;
import rhumb.core.event.Values;
import rhumb.core.json.JsonValues;
import rhumb.core.json.TextValues;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/** The job's own spellings of dates and times. A value that a pattern would cut short is refused. */
public final class TimeFormats {
    private static final Map<DataType, Option<DateTimeFormatter>> OPTIONS = Map.of(
            BasicType.DATE,
            FileOptions.DATE_FORMAT,
            BasicType.TIMESTAMP,
            FileOptions.DATETIME_FORMAT,
            BasicType.TIME,
            FileOptions.TIME_FORMAT);

    private final Map<DataType, DateTimeFormatter> patterns = new HashMap<>();

    public TimeFormats(Options options) {
        OPTIONS.forEach((type, option) -> options.find(option).ifPresent(pattern -> patterns.put(type, pattern)));
    }

    public boolean hasPattern(DataType type) {
        return patterns.containsKey(type);
    }

    /** Reads a value of any type that has a text form. */
    public Function<String, Object> reader(DataType type) {
        DateTimeFormatter pattern = patterns.get(type);
        if (pattern == null) {
            return text -> TextValues.read(text, type);
        }
        return text -> {
            try {
                return parse(text, type, pattern);
            } catch (DateTimeException e) {
                throw new RefusedValueException(
                        Values.describe(text) + " is not a " + type + " as " + optionOf(type) + " spells it", e);
            }
        };
    }

    /** For one thread at a time. */
    public Function<Object, String> writer(DataType type) {
        DateTimeFormatter pattern = patterns.get(type);
        Function<Object, String> standard = JsonValues.textOf(type);
        if (pattern == null) {
            return standard;
        }
        return value -> {
            try {
                String text = pattern.format(
                        value instanceof Duration time
                                ? LocalTime.ofNanoOfDay(time.toNanos())
                                : (TemporalAccessor) value);
                if (parse(text, type, pattern).equals(value)) {
                    return text;
                }
                throw new DateTimeException("it reads back as another");
            } catch (DateTimeException e) {
                throw new RefusedValueException(
                        optionOf(type) + " cannot spell all of " + standard.apply(value)
                                + ". Extend the pattern, or round the value in a Sql transform",
                        e);
            }
        };
    }

    private static Object parse(String text, DataType type, DateTimeFormatter pattern) {
        if (type == BasicType.TIME) {
            return Duration.ofNanos(LocalTime.parse(text, pattern).toNanoOfDay());
        }
        return type == BasicType.DATE ? LocalDate.parse(text, pattern) : LocalDateTime.parse(text, pattern);
    }

    private static String optionOf(DataType type) {
        return requireNonNull(OPTIONS.get(type)).name();
    }
}
