package rhumb.sql.type;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import rhumb.core.json.TextValues;
import rhumb.core.type.BasicType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;

/** Dates and timestamps as one wall clock. SQL's time zone is UTC, so no result depends on the machine. */
public final class Moments {
    private static final int LAST_YEAR = 9999;
    private static final int DATE_LENGTH = "2024-12-31".length();

    private Moments() {}

    /** Takes a DATE, TIMESTAMP or TIMESTAMP_TZ. */
    public static LocalDateTime wallClock(Object value) {
        if (value instanceof LocalDate date) {
            return date.atStartOfDay();
        }
        return value instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                : (LocalDateTime) value;
    }

    /** The part of the wall clock that the type holds. */
    public static Object as(LocalDateTime wallClock, ValueType type) {
        return switch (type.sqlType()) {
            case DATE -> wallClock.toLocalDate();
            case TIME -> Duration.ofNanos(wallClock.toLocalTime().toNanoOfDay());
            case TIMESTAMP_TZ -> wallClock.toInstant(ZoneOffset.UTC);
            default -> wallClock;
        };
    }

    static LocalDateTime ofEpochMilli(long millis) {
        LocalDateTime wallClock = wallClock(Instant.ofEpochMilli(millis));
        if (wallClock.getYear() < 0 || wallClock.getYear() > LAST_YEAR) {
            throw new RefusedValueException(millis + " milliseconds from 1970 are outside the years 0 to " + LAST_YEAR
                    + ". Divide a count of microseconds by 1000 first.");
        }
        return wallClock;
    }

    /** The text may say less than the type holds, but not more. */
    static Object parse(String text, ValueType type) {
        if (text.length() == DATE_LENGTH) {
            return as(wallClock(TextValues.read(text, BasicType.DATE)), type);
        }
        boolean hasOffset = text.endsWith("Z") || Math.max(text.lastIndexOf('+'), text.lastIndexOf('-')) > DATE_LENGTH;
        if (type.is(SqlType.TIMESTAMP_TZ) && !hasOffset) {
            return as(wallClock(TextValues.read(text, BasicType.TIMESTAMP)), type);
        }
        return TextValues.read(text, type.dataType());
    }
}
