package rhumb.sql.function;

import static rhumb.sql.type.ValueType.STRING;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import rhumb.core.event.Values;
import rhumb.core.type.RefusedValueException;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.Evaluator;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.Moments;
import rhumb.sql.type.ValueType;

/** Dates and times to and from text, by the patterns of {@link DateTimeFormatter}. */
final class TimeFormats {
    private TimeFormats() {}

    static void addTo(FunctionTable table) {
        table.add("FORMATDATETIME(time, pattern)", TimeFormats::format);
        table.add("TO_CHAR(value[, pattern])", call -> call.size() == 1 ? call.asText(0) : format(call));
        table.add(
                "FROM_UNIXTIME(seconds, pattern[, zone])",
                call -> call.strict(
                        STRING,
                        call.whole(0),
                        formatter(call),
                        zone(call, 2),
                        (Long seconds, DateTimeFormatter format, ZoneId zone) ->
                                format.format(Instant.ofEpochSecond(seconds).atZone(zone))));
        table.add("PARSEDATETIME|TO_DATE(text, pattern)", call -> {
            Reader reader = Reader.of(call.constantText(1));
            return call.strict(reader.type(), call.text(0), reader::read);
        });
        table.add("IS_DATE(text, pattern)", call -> {
            Reader reader = Reader.of(call.constantText(1));
            Evaluator input = call.text(0).evaluator();
            return Typed.of(
                    ValueType.BOOLEAN,
                    false,
                    row -> input.evaluate(row) instanceof String text
                            && reader.tryToRead(text).isPresent());
        });
    }

    /** An optional argument whose values are ZoneIds. */
    static Typed zone(Call call, int index) {
        return call.prepared(call.argument(index, STRING, "UTC"), (String name) -> {
            try {
                return ZoneId.of(name);
            } catch (DateTimeException e) {
                throw new RefusedValueException(
                        Values.describe(name) + " is not a time zone, such as Europe/Berlin, +08:00 or UTC+8.", e);
            }
        });
    }

    private static Typed formatter(Call call) {
        return call.prepared(call.text(1), (String pattern) -> builder(pattern).toFormatter(Locale.ENGLISH));
    }

    private static DateTimeFormatterBuilder builder(String pattern) {
        try {
            return new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
        } catch (IllegalArgumentException e) {
            throw new RefusedValueException(
                    Values.describe(pattern) + " is not a pattern such as 'yyyy-MM-dd HH:mm:ss'. " + e.getMessage(), e);
        }
    }

    private static Typed format(Call call) {
        return call.strict(
                STRING,
                TimeFunctions.temporal(call, 0),
                formatter(call),
                (Object time, DateTimeFormatter format) -> format.format(
                        time instanceof Duration length
                                ? LocalTime.ofNanoOfDay(length.toNanos())
                                : Moments.wallClock(time).atZone(ZoneOffset.UTC)));
    }

    /** Strict, so that the 30th of February is an error and not the 28th. */
    private record Reader(String pattern, DateTimeFormatter format, ValueType type) {
        static Reader of(String pattern) {
            String letters = pattern.replaceAll("'[^']*'", "");
            Predicate<String> has = any -> letters.chars().anyMatch(letter -> any.indexOf(letter) >= 0);
            DateTimeFormatterBuilder builder = builder(pattern);
            if (!has.test("yuHhkK")) {
                throw new RefusedValueException("the pattern has neither a year (yyyy) nor an hour (HH).");
            } else if (!has.test("yu") && has.test("YMLdD")) {
                throw new RefusedValueException(
                        "the pattern has part of a date, but no year. Write the year as yyyy, the month as MM and the minute as mm.");
            } else if (has.test("hK") && !has.test("aBHk")) {
                throw new RefusedValueException("the pattern has an hour of 12 without AM or PM. Write HH, or add a.");
            }
            if (has.test("y")) {
                builder.parseDefaulting(ChronoField.ERA, 1);
            }
            if (has.test("yu") && !has.test("dD")) {
                builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
            }
            if (has.test("yu") && !has.test("MLdDQqw")) {
                builder.parseDefaulting(ChronoField.MONTH_OF_YEAR, 1);
            }
            ValueType type = !has.test("yu")
                    ? ValueType.TIME
                    : !has.test("HhkK")
                            ? ValueType.DATE
                            : has.test("XxZzVO") ? ValueType.TIMESTAMP_TZ : ValueType.TIMESTAMP;
            return new Reader(
                    pattern, builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT), type);
        }

        Object read(String text) {
            return tryToRead(text)
                    .orElseThrow(() -> new RefusedValueException(
                            Values.describe(text) + " is not a " + type + " of the pattern '" + pattern + "'."));
        }

        Optional<Object> tryToRead(String text) {
            try {
                TemporalAccessor fields = format.parse(text);
                return Optional.of(
                        switch (type.sqlType()) {
                            case DATE -> LocalDate.from(fields);
                            case TIME -> Duration.ofNanos(LocalTime.from(fields).toNanoOfDay());
                            case TIMESTAMP -> LocalDateTime.from(fields);
                            default -> Instant.from(fields);
                        });
            } catch (DateTimeException e) {
                return Optional.empty();
            }
        }
    }
}
