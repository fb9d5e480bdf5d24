package rhumb.core.json;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rhumb.core.event.Values;
import rhumb.core.number.ExactNumbers;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.RefusedValueException;

/** Reads the values that have a plain text form, exactly or not at all. The forms are those of {@link JsonValues}. */
public final class TextValues {
    private static final Pattern TIME = Pattern.compile("(-?)(\\d{1,6}):([0-5]\\d)(?::([0-5]\\d)(?:\\.(\\d{1,9}))?)?");
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    private static final int LONGEST_NUMBER = 1000;

    private TextValues() {}

    /** Whether the type is neither nested nor spatial. */
    public static boolean hasTextForm(DataType type) {
        return type instanceof DecimalType || (type instanceof BasicType && type != BasicType.GEOGRAPHY);
    }

    /** Refuses a text with a {@link RefusedValueException} whose message gives the user the reason. */
    public static Object read(String text, DataType type) {
        try {
            return switch (type.sqlType()) {
                case STRING -> text;
                case BOOLEAN -> flag(text);
                case TINYINT -> number(text).byteValueExact();
                case SMALLINT -> number(text).shortValueExact();
                case INT -> number(text).intValueExact();
                case BIGINT -> number(text).longValueExact();
                case FLOAT -> NOT_FINITE.contains(text) ? Float.valueOf(text) : inRange(Float.valueOf(text), text);
                case DOUBLE -> NOT_FINITE.contains(text) ? Double.valueOf(text) : inRange(Double.valueOf(text), text);
                case DECIMAL -> ExactNumbers.toDecimal(number(text), (DecimalType) type);
                case BYTES -> Base64.getDecoder().decode(text);
                case DATE -> text.length() == 10 ? date(text) : LocalDate.parse(text);
                case TIME -> duration(text);
                case TIMESTAMP -> wallClock(text, text.length());
                case TIMESTAMP_TZ -> instant(text);
                case NULL, ARRAY, MAP, ROW, GEOMETRY, GEOGRAPHY -> throw new IllegalArgumentException();
            };
        } catch (ArithmeticException | RefusedValueException e) {
            String shown = Values.describe(text);
            throw new RefusedValueException(shown.substring(1, shown.length() - 1) + " does not fit " + type);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw wrongType(Values.describe(text), type);
        }
    }

    static boolean isNotFinite(String text) {
        return NOT_FINITE.contains(text);
    }

    static RefusedValueException wrongType(String found, DataType type) {
        String example = switch (type.sqlType()) {
            case BYTES -> ", which is written in base64";
            case DATE -> ", such as \"2024-12-31\"";
            case TIME -> ", such as \"23:59:59.5\"";
            case TIMESTAMP -> ", such as \"2024-12-31T23:59:59.5\"";
            case TIMESTAMP_TZ -> ", such as \"2024-12-31T23:59:59.5+01:00\"";
            default -> "";
        };
        return new RefusedValueException(found + " is not a value of type " + type + example);
    }

    private static boolean flag(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException();
        }
        return text.length() == "true".length();
    }

    private static BigDecimal number(String text) {
        if (text.length() > LONGEST_NUMBER) {
            throw new IllegalArgumentException();
        }
        return new BigDecimal(text);
    }

    private static Number inRange(Number nearest, String text) {
        boolean zero = number(text).signum() == 0;
        if (Double.isInfinite(nearest.doubleValue()) || (nearest.doubleValue() == 0 && !zero)) {
            throw new ArithmeticException();
        }
        return nearest;
    }

    private static Duration duration(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.matches()) {
            throw new IllegalArgumentException();
        }
        Duration length = Duration.ofHours(Long.parseLong(time.group(2)))
                .plusMinutes(Long.parseLong(time.group(3)))
                .plusSeconds(time.group(4) == null ? 0 : Long.parseLong(time.group(4)))
                .plusNanos(time.group(5) == null ? 0 : nanos(text, time.start(5), text.length()));
        return time.group(1).isEmpty() ? length : length.negated();
    }

    private static Instant instant(String text) {
        return text.endsWith("Z")
                ? wallClock(text, text.length() - 1).toInstant(ZoneOffset.UTC)
                : OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
    }

    /** The usual form is read by position, which spares the formatter's map of fields for each value. */
    private static LocalDateTime wallClock(String text, int end) {
        boolean usual = (end == 19 || (end > 20 && end <= 29 && text.charAt(19) == '.'))
                && (text.charAt(10) == 'T' || text.charAt(10) == ' ')
                && text.charAt(13) == ':'
                && text.charAt(16) == ':';
        if (!usual) {
            return LocalDateTime.parse(text.substring(0, end).replace(' ', 'T'));
        }
        return date(text)
                .atTime(
                        digits(text, 11, 13),
                        digits(text, 14, 16),
                        digits(text, 17, 19),
                        end == 19 ? 0 : nanos(text, 20, end));
    }

    private static LocalDate date(String text) {
        if (text.charAt(4) != '-' || text.charAt(7) != '-') {
            throw new IllegalArgumentException();
        }
        return LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10));
    }

    private static int nanos(String text, int start, int end) {
        int nanos = digits(text, start, end);
        for (int length = end - start; length < 9; length++) {
            nanos *= 10;
        }
        return nanos;
    }

    private static int digits(String text, int start, int end) {
        int value = 0;
        for (int i = start; i < end; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                throw new IllegalArgumentException();
            }
            value = 10 * value + digit;
        }
        return value;
    }
}
