package rhumb.connector.mysql.value;

import java.time.Duration;
import java.util.Locale;

/** TIME, from -838:59:59 to 838:59:59. */
public final class TimeConverter implements TemporalConverter {
    @Override
    public Duration fromText(byte[] bytes, int offset, int length) {
        int sign = bytes[offset] == '-' ? -1 : 1;
        int start = sign < 0 ? offset + 1 : offset;
        int colon = bytes[start + 2] == ':' ? start + 2 : start + 3;
        return duration(
                sign,
                Bytes.digits(bytes, start, colon),
                Bytes.twoDigits(bytes, colon + 1),
                Bytes.twoDigits(bytes, colon + 4),
                Fractions.nanosOfText(bytes, colon + 6, offset + length));
    }

    /** One biased number, fraction included, so a negative time is negated as a whole before it is taken apart. */
    @Override
    public Duration fromBinlog(byte[] bytes, int offset, int length) {
        long signed = Bytes.bigEndian(bytes, offset, length) - (1L << (8 * length - 1));
        long magnitude = Math.abs(signed);
        int fractionBits = 8 * (length - 3);
        long clock = magnitude >> fractionBits;
        return duration(
                Long.signum(signed),
                clock >> 12,
                (clock >> 6) & 63,
                clock & 63,
                Fractions.nanosOfStored(magnitude & ((1L << fractionBits) - 1), length - 3));
    }

    /** The signed number hhhmmss. */
    @Override
    public Duration fromOldBinlog(byte[] bytes, int offset) {
        long signed = Bytes.signedLittleEndian(bytes, offset, 3);
        long number = Math.abs(signed);
        return duration(Long.signum(signed), number / 10_000, number / 100 % 100, number % 100, 0);
    }

    /** As MySQL reads it. */
    public static String text(Duration time) {
        Duration size = time.abs();
        return String.format(
                Locale.ROOT,
                "%s%02d:%02d:%02d.%06d",
                time.isNegative() ? "-" : "",
                size.toHours(),
                size.toMinutesPart(),
                size.toSecondsPart(),
                size.toNanosPart() / 1000);
    }

    private static Duration duration(int sign, long hours, long minutes, long seconds, long nanos) {
        return Duration.ofSeconds(sign * (hours * 3600 + minutes * 60 + seconds), sign * nanos);
    }
}
