package rhumb.connector.kafka.format;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.function.LongFunction;
import rhumb.core.json.JsonReaders;
import rhumb.core.json.TextValues;
import rhumb.core.json.ValueReader;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.spi.error.JobException;

/** Reads Debezium's dates and times, which are ISO 8601 or counts of a unit that only the schema names. */
final class DebeziumTimes {
    private record Count(SqlType meaning, ChronoUnit unit) {}

    private static final Map<String, Count> BY_NAME = Map.of(
            "Date", new Count(SqlType.DATE, ChronoUnit.DAYS),
            "Time", new Count(SqlType.TIME, ChronoUnit.MILLIS),
            "MicroTime", new Count(SqlType.TIME, ChronoUnit.MICROS),
            "NanoTime", new Count(SqlType.TIME, ChronoUnit.NANOS),
            "Timestamp", new Count(SqlType.TIMESTAMP, ChronoUnit.MILLIS),
            "MicroTimestamp", new Count(SqlType.TIMESTAMP, ChronoUnit.MICROS),
            "NanoTimestamp", new Count(SqlType.TIMESTAMP, ChronoUnit.NANOS));
    private static final ValueReader LONG = JsonReaders.readerOf(BasicType.BIGINT);

    private DebeziumTimes() {}

    static ValueReader reader(Column column, JsonNode schema) {
        DataType type = column.type();
        ValueReader plain = JsonReaders.readerOf(type);
        LongFunction<Object> counted = schema.isMissingNode() ? byColumn(column) : bySchema(type, schema);
        return json -> {
            if (json.currentToken() == JsonToken.VALUE_NUMBER_INT) {
                try {
                    return counted.apply((Long) LONG.read(json));
                } catch (DateTimeException | ArithmeticException e) {
                    throw new RefusedValueException(json.getText() + " does not fit " + type, e);
                }
            }
            // Debezium's ISO forms end in Z also where the column has no zone.
            String text = json.getText();
            return json.currentToken() == JsonToken.VALUE_STRING && type != BasicType.TIMESTAMP_TZ && text.endsWith("Z")
                    ? TextValues.read(text.substring(0, text.length() - 1), type)
                    : plain.read(json);
        };
    }

    private static LongFunction<Object> bySchema(DataType type, JsonNode schema) {
        String name = schema.path("name").asText(schema.path("type").asText());
        Count count = BY_NAME.get(name.substring(name.lastIndexOf('.') + 1));
        return count != null && count.meaning() == type.sqlType()
                ? value -> of(value, count)
                : value -> {
                    throw new RefusedValueException(
                            "Debezium sends it as " + name + ", and the schema declares " + type);
                };
    }

    /** Debezium's defaults for MySQL: a DATETIME's unit follows its digits, and a TIME is in microseconds. */
    private static LongFunction<Object> byColumn(Column column) {
        SqlType type = column.type().sqlType();
        Integer digits = column.scale();
        if (type == SqlType.TIMESTAMP_TZ) {
            return value -> {
                throw new RefusedValueException(value
                        + " is a number, which is how Debezium sends a time with no zone. Declare it as timestamp");
            };
        } else if (type == SqlType.TIMESTAMP && digits == null) {
            return value -> {
                // No bad record, which skip would pass over: every record of the topic is like it.
                throw new JobException("cannot read Debezium's column \"" + column.name()
                        + "\": it is a count, and neither the record nor the schema gives its unit."
                        + "\n  Give the column its columnScale: 3 for milliseconds, 6 for microseconds or 9 for nanoseconds,"
                        + " as in columns = [{ name = " + column.name() + ", type = timestamp, columnScale = 3 }].");
            };
        }
        ChronoUnit unit = type == SqlType.DATE
                ? ChronoUnit.DAYS
                : type == SqlType.TIMESTAMP && digits != null ? unitOf(digits) : ChronoUnit.MICROS;
        Count count = new Count(type, unit);
        return value -> of(value, count);
    }

    static ChronoUnit unitOf(int digits) {
        return digits <= 3 ? ChronoUnit.MILLIS : digits <= 6 ? ChronoUnit.MICROS : ChronoUnit.NANOS;
    }

    private static Object of(long value, Count count) {
        return switch (count.meaning()) {
            case DATE -> LocalDate.ofEpochDay(value);
            case TIME -> Duration.of(value, count.unit());
            default -> LocalDateTime.ofInstant(Instant.EPOCH.plus(value, count.unit()), ZoneOffset.UTC);
        };
    }
}
