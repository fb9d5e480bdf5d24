package rhumb.connector.elasticsearch.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import rhumb.core.json.JsonValues;
import rhumb.core.json.ValueWriter;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.spi.schema.Fit;

/** How columns fit the fields for dates, whose {@code format} may be the index's own. A wall clock counts as UTC. */
final class DateFields {
    /** The resolution of a format that has no time of day. */
    private static final int DAYS = -1;

    private static final Set<String> ISO = Set.of("date_optional_time", "date_optional_time_nanos", "iso8601");
    private static final Map<String, String> NAMED = Map.of(
            "date", "uuuu-MM-dd",
            "year_month_day", "uuuu-MM-dd",
            "basic_date", "uuuuMMdd",
            "date_time", "uuuu-MM-dd'T'HH:mm:ss.SSSXXX",
            "date_time_no_millis", "uuuu-MM-dd'T'HH:mm:ssXXX",
            "date_hour_minute_second", "uuuu-MM-dd'T'HH:mm:ss",
            "date_hour_minute_second_millis", "uuuu-MM-dd'T'HH:mm:ss.SSS",
            "date_hour_minute_second_fraction", "uuuu-MM-dd'T'HH:mm:ss.SSS");

    /** A way to write instants, exact to so many digits of a second. */
    private record Format(String name, int digits, ValueWriter instants) {}

    private DateFields() {}

    static boolean isDate(String type) {
        return type.equals("date") || type.equals("date_nanos");
    }

    static FieldFit fit(Column column, JsonNode field) {
        SqlType family = column.type().sqlType();
        ValueWriter plain = JsonValues.writerOf(column.type());
        if (!Set.of(SqlType.DATE, SqlType.TIMESTAMP, SqlType.TIMESTAMP_TZ).contains(family)) {
            boolean parsed = Set.of(SqlType.STRING, SqlType.SMALLINT, SqlType.INT, SqlType.BIGINT)
                    .contains(family);
            return new FieldFit(parsed ? Fit.NARROWER : Fit.NONE, plain);
        }
        int digits = family == SqlType.DATE ? DAYS : NewFields.fractionDigits(column);
        boolean nanos = NewFields.typeOf(field).equals("date_nanos");
        boolean rounds = !nanos && digits > 3 && !FieldFit.hasExactTwin(field);
        Fit fit = rounds || (nanos && family != SqlType.TIMESTAMP_TZ) ? Fit.NARROWER : Fit.SAME;
        List<String> names = List.of(field.path("format").asText("iso8601").split("\\|\\|", -1));
        if (names.stream().anyMatch(name -> ISO.contains(lenient(name)))) {
            return new FieldFit(fit, plain, rounds);
        }
        // The server takes the first format that parses, so a number is read by the first of the two for numbers.
        Optional<String> epoch =
                names.stream().filter(name -> name.startsWith("epoch_")).findFirst();
        return names.stream()
                .filter(name -> !name.startsWith("epoch_") || epoch.equals(Optional.of(name)))
                .flatMap(name -> format(name).stream())
                .max(Comparator.comparingInt(format -> Math.min(format.digits(), digits)))
                .map(format -> new FieldFit(
                        format.digits() < digits ? Fit.NARROWER : fit, exactly(format), rounds && format.digits() > 3))
                .orElse(new FieldFit(Fit.NONE, plain));
    }

    private static String lenient(String name) {
        return name.strip().replaceFirst("^strict_", "");
    }

    private static Optional<Format> format(String name) {
        if (name.equals("epoch_millis")) {
            return Optional.of(
                    new Format(name, 3, (value, json) -> json.writeNumber(((Instant) value).toEpochMilli())));
        } else if (name.equals("epoch_second")) {
            return Optional.of(
                    new Format(name, 0, (value, json) -> json.writeNumber(((Instant) value).getEpochSecond())));
        }
        DateTimeFormatter pattern;
        try {
            pattern = DateTimeFormatter.ofPattern(NAMED.getOrDefault(lenient(name), name), Locale.ROOT)
                    .withZone(ZoneOffset.UTC);
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
        return IntStream.iterate(9, digits -> digits >= DAYS, digits -> digits - 1)
                .filter(digits -> keeps(pattern, digits))
                .mapToObj(digits ->
                        new Format(name, digits, (value, json) -> json.writeString(pattern.format((Instant) value))))
                .findFirst();
    }

    /** Tries the pattern on a moment that a two-digit year or a twelve-hour clock would change. */
    private static boolean keeps(DateTimeFormatter pattern, int digits) {
        Instant sample = cut(Instant.parse("1901-12-13T14:15:16.123456789Z"), digits);
        try {
            String text = pattern.format(sample);
            return digits == DAYS
                    ? text.equals(pattern.format(sample.plus(Duration.ofHours(14))))
                            && instant(pattern.parse(text, LocalDate::from)).equals(sample)
                    : pattern.parse(text, Instant::from).equals(sample);
        } catch (DateTimeException e) {
            return false;
        }
    }

    private static ValueWriter exactly(Format format) {
        return (value, json) -> {
            Instant instant = instant(value);
            if (!cut(instant, format.digits()).equals(instant)) {
                throw new RefusedValueException(value + " does not fit the field's format, " + format.name()
                        + ". Write to an index with a finer one, or round the column in a transform");
            }
            format.instants().write(instant, json);
        };
    }

    private static Instant cut(Instant instant, int digits) {
        return digits == DAYS
                ? instant.truncatedTo(ChronoUnit.DAYS)
                : Instant.ofEpochSecond(
                        instant.getEpochSecond(),
                        instant.getNano() - instant.getNano() % (long) Math.pow(10, 9 - digits));
    }

    private static Instant instant(Object value) {
        if (value instanceof LocalDate date) {
            return date.atStartOfDay().toInstant(ZoneOffset.UTC);
        }
        return value instanceof LocalDateTime time ? time.toInstant(ZoneOffset.UTC) : (Instant) value;
    }
}
