package rhumb.sql.function;

import static rhumb.sql.type.ValueType.BIGINT;
import static rhumb.sql.type.ValueType.INT;
import static rhumb.sql.type.ValueType.STRING;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import rhumb.core.type.SqlType;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.Moments;
import rhumb.sql.type.ValueType;

/** Reading the clock, and computing with dates and times. */
final class TimeFunctions {
    private static final Map<String, TemporalUnit> UNITS = new TreeMap<>(Map.of(
            "YEAR", ChronoUnit.YEARS,
            "QUARTER", IsoFields.QUARTER_YEARS,
            "MONTH", ChronoUnit.MONTHS,
            "WEEK", ChronoUnit.WEEKS,
            "DAY", ChronoUnit.DAYS,
            "HOUR", ChronoUnit.HOURS,
            "MINUTE", ChronoUnit.MINUTES,
            "SECOND", ChronoUnit.SECONDS,
            "MILLISECOND", ChronoUnit.MILLIS,
            "MICROSECOND", ChronoUnit.MICROS));

    private static final Map<String, ToIntFunction<LocalDateTime>> DATE_FIELDS = new TreeMap<>(Map.ofEntries(
            Map.entry("MILLENNIUM", time -> Math.floorDiv(time.getYear() + 999, 1000)),
            Map.entry("CENTURY", time -> Math.floorDiv(time.getYear() + 99, 100)),
            Map.entry("DECADE", time -> Math.floorDiv(time.getYear(), 10)),
            Map.entry("YEAR", LocalDateTime::getYear),
            Map.entry("ISOYEAR", time -> time.get(IsoFields.WEEK_BASED_YEAR)),
            Map.entry("QUARTER", time -> time.get(IsoFields.QUARTER_OF_YEAR)),
            Map.entry("MONTH", LocalDateTime::getMonthValue),
            Map.entry("WEEK", time -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)),
            Map.entry("DAY", LocalDateTime::getDayOfMonth),
            Map.entry("DOY", LocalDateTime::getDayOfYear),
            Map.entry("DAYOFYEAR", LocalDateTime::getDayOfYear),
            Map.entry("DOW", time -> time.getDayOfWeek().getValue() % 7),
            Map.entry("DAYOFWEEK", time -> time.getDayOfWeek().getValue() % 7),
            Map.entry("ISODOW", time -> time.getDayOfWeek().getValue())));

    private static final Map<String, ToIntFunction<Duration>> TIME_FIELDS = new TreeMap<>(Map.ofEntries(
            Map.entry("HOUR", time -> Math.toIntExact(time.toHours())),
            Map.entry("MINUTE", Duration::toMinutesPart),
            Map.entry("SECOND", Duration::toSecondsPart),
            Map.entry("MILLISECOND", Duration::toMillisPart),
            Map.entry("MILLISECONDS", time -> time.toSecondsPart() * 1000 + time.toMillisPart()),
            Map.entry("MICROSECONDS", time -> time.toSecondsPart() * 1_000_000 + time.toNanosPart() / 1000)));

    private TimeFunctions() {}

    static void addTo(FunctionTable table) {
        table.addOperator("AT TIME ZONE", "time, zone", TimeFunctions::atZone);
        table.addUnrepeatable("NOW|CURRENT_TIMESTAMP()", call -> clock(ValueType.TIMESTAMP_TZ));
        table.addUnrepeatable("CURRENT_DATE()", call -> clock(ValueType.DATE));
        table.addUnrepeatable("CURRENT_TIME()", call -> clock(ValueType.TIME));
        table.add("DATEADD|TIMESTAMPADD(time, count[, unit])", TimeFunctions::add);
        table.add("DATEDIFF(from, to[, unit])", TimeFunctions::difference);
        table.add("DATE_TRUNC(time[, unit])", TimeFunctions::truncated);
        table.add(
                "EXTRACT(field, time)",
                call -> extract(call, 1, call.constantText(0).toUpperCase(Locale.ROOT)));
        table.add("YEAR(time)", call -> extract(call, 0, "YEAR"));
        table.add("QUARTER(time)", call -> extract(call, 0, "QUARTER"));
        table.add("MONTH(time)", call -> extract(call, 0, "MONTH"));
        table.add("WEEK(time)", call -> extract(call, 0, "WEEK"));
        table.add("DAY_OF_MONTH|DAY(time)", call -> extract(call, 0, "DAY"));
        table.add("DAY_OF_WEEK(time)", call -> extract(call, 0, "ISODOW"));
        table.add("DAY_OF_YEAR(time)", call -> extract(call, 0, "DOY"));
        table.add("HOUR(time)", call -> extract(call, 0, "HOUR"));
        table.add("MINUTE(time)", call -> extract(call, 0, "MINUTE"));
        table.add("SECOND(time)", call -> extract(call, 0, "SECOND"));
        table.add("DAYNAME(time)", call -> nameOf(call, "EEEE"));
        table.add("MONTHNAME(time)", call -> nameOf(call, "MMMM"));
    }

    /** An argument of a date or time type. A constant text stands for a DATE or a TIMESTAMP. */
    static Typed temporal(Call call, int index) {
        Typed value = call.argument(index);
        if (value.isConstant() && value.value() instanceof String text) {
            return call.argument(index, text.contains(":") ? ValueType.TIMESTAMP : ValueType.DATE);
        }
        return value.type().is(SqlType.NULL)
                ? value.retyped(ValueType.TIMESTAMP)
                : call.argument(index, ValueType::isTemporal, "a date or a time");
    }

    private static Typed dated(Call call, int index) {
        Typed value = temporal(call, index);
        if (!value.type().hasDate()) {
            throw call.refusal(index, "a date is needed here, and a TIME has none.");
        }
        return value;
    }

    private static Typed clock(ValueType type) {
        return Typed.of(
                type, false, row -> Moments.as(LocalDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MICROS), type));
    }

    private static Typed nameOf(Call call, String pattern) {
        DateTimeFormatter name = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
        return call.strict(STRING, dated(call, 0), time -> name.format(Moments.wallClock(time)));
    }

    private static Typed extract(Call call, int index, String field) {
        ToIntFunction<LocalDateTime> ofDate = DATE_FIELDS.get(field);
        ToIntFunction<Duration> ofTime = TIME_FIELDS.get(field);
        if (ofDate != null) {
            return call.strict(INT, dated(call, index), time -> ofDate.applyAsInt(Moments.wallClock(time)));
        } else if (ofTime != null) {
            return call.strict(INT, temporal(call, index), time -> ofTime.applyAsInt(sinceMidnight(time)));
        } else if (field.equals("EPOCH")) {
            return call.strict(
                    BIGINT,
                    temporal(call, index),
                    time -> time instanceof Duration length
                            ? length.toSeconds()
                            : Moments.wallClock(time).toEpochSecond(ZoneOffset.UTC));
        }
        throw call.refusal("there is no field " + field + ". The fields are " + String.join(", ", DATE_FIELDS.keySet())
                + ", " + String.join(", ", TIME_FIELDS.keySet()) + " and EPOCH.");
    }

    private static Duration sinceMidnight(Object time) {
        return time instanceof Duration length
                ? length.abs()
                : (Duration) Moments.as(Moments.wallClock(time), ValueType.TIME);
    }

    private static TemporalUnit unit(Call call, int index) {
        String name = index < call.size() ? call.constantText(index).toUpperCase(Locale.ROOT) : "DAY";
        TemporalUnit unit = UNITS.get(name.replaceAll("S$", ""));
        if (unit == null) {
            throw call.refusal(
                    index, "there is no unit " + name + ". The units are " + String.join(", ", UNITS.keySet()) + ".");
        }
        return unit;
    }

    private static Typed add(Call call) {
        TemporalUnit unit = unit(call, 2);
        Typed time = unit.isDateBased() ? dated(call, 0) : temporal(call, 0);
        ValueType type = time.type().is(SqlType.DATE) && unit.isTimeBased() ? ValueType.TIMESTAMP : time.type();
        return call.strict(
                type,
                time,
                call.whole(1),
                (Object start, Long count) -> start instanceof Duration length
                        ? length.plus(count, unit)
                        : Moments.as(Moments.wallClock(start).plus(count, unit), type));
    }

    private static Typed difference(Call call) {
        boolean elapsedDays = call.size() > 2 && call.constantText(2).equalsIgnoreCase("DAYTIME");
        TemporalUnit unit = elapsedDays ? ChronoUnit.DAYS : unit(call, 2);
        if (unit.isTimeBased() && temporal(call, 0).type().is(SqlType.TIME)) {
            return call.strict(
                    BIGINT,
                    call.argument(0),
                    call.argument(1, ValueType.TIME),
                    (Duration from, Duration to) -> to.minus(from).dividedBy(unit.getDuration()));
        }
        ChronoUnit grain = unit.isDateBased() && !elapsedDays ? ChronoUnit.DAYS : ChronoUnit.NANOS;
        Function<Object, LocalDateTime> read = time -> Moments.wallClock(time).truncatedTo(grain);
        return call.strict(
                BIGINT, dated(call, 0), dated(call, 1), (from, to) -> unit.between(read.apply(from), read.apply(to)));
    }

    private static Typed truncated(Call call) {
        TemporalUnit unit = unit(call, 1);
        Typed time = dated(call, 0);
        return call.strict(
                time.type(), time, value -> Moments.as(startOf(unit, Moments.wallClock(value)), time.type()));
    }

    private static LocalDateTime startOf(TemporalUnit unit, LocalDateTime time) {
        LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
        if (unit.equals(ChronoUnit.YEARS)) {
            return day.with(ChronoField.DAY_OF_YEAR, 1);
        } else if (unit.equals(IsoFields.QUARTER_YEARS)) {
            return day.with(IsoFields.DAY_OF_QUARTER, 1);
        } else if (unit.equals(ChronoUnit.MONTHS)) {
            return day.withDayOfMonth(1);
        }
        return unit.equals(ChronoUnit.WEEKS) ? day.with(DayOfWeek.MONDAY) : time.truncatedTo(unit);
    }

    private static Typed atZone(Call call) {
        Typed time = dated(call, 0);
        Typed zone = TimeFormats.zone(call, 1);
        if (time.type().is(SqlType.TIMESTAMP_TZ)) {
            return call.strict(ValueType.TIMESTAMP, time, zone, LocalDateTime::ofInstant);
        }
        return call.strict(
                ValueType.TIMESTAMP_TZ,
                time,
                zone,
                (Object local, ZoneId id) -> Moments.wallClock(local).atZone(id).toInstant());
    }
}
