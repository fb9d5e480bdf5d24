package rhumb.core.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.stream.LongStream;

/**
 * Writes a double as Jackson does, with the fewest digits that give it back, and by hand where its text has no exponent.
 * There the arithmetic is exact in two longs.
 */
final class DoubleText {
    private static final double SMALLEST = 1e-3;
    private static final double BEYOND = 1e7;
    private static final int MOST_DECIMALS = 19;
    private static final int LONGEST = "-9999999.".length() + MOST_DECIMALS;
    private static final int FRACTION_BITS = 52;
    private static final int GROUP = 10_000;
    private static final char[] FOUR_DIGITS = fourDigits();
    private static final long[] POWERS_OF_FIVE =
            LongStream.iterate(1, power -> power * 5).limit(MOST_DECIMALS + 1).toArray();

    private DoubleText() {}

    static void write(double value, JsonGenerator json) throws IOException {
        double size = Math.abs(value);
        if (!(size >= SMALLEST && size < BEYOND)) {
            json.writeNumber(value);
            return;
        }
        int binaryPlaces = FRACTION_BITS - Math.getExponent(size);
        // Times log10(2), rounded up: neighbouring doubles then lie 1 to 10 units of the last decimal apart.
        int decimals = ((binaryPlaces * 1233) >> 12) + 1;
        int whole = (int) size;
        long fraction = shortest(size, binaryPlaces, decimals) - ((whole * POWERS_OF_FIVE[decimals]) << decimals);

        char[] text = new char[LONGEST];
        for (; decimals > 4 && fraction % GROUP == 0; decimals -= 4) {
            fraction /= GROUP;
        }
        int start = LONGEST - decimals;
        // The last group may reach to the left of the decimals, where it is written over.
        for (int at = LONGEST; at > start; at -= 4, fraction /= GROUP) {
            System.arraycopy(FOUR_DIGITS, 4 * (int) (fraction % GROUP), text, at - 4, 4);
        }
        int end = LONGEST;
        while (end > start + 1 && text[end - 1] == '0') {
            end--;
        }
        text[--start] = '.';
        do {
            text[--start] = (char) ('0' + whole % 10);
            whole /= 10;
        } while (whole > 0);
        if (value < 0) {
            text[--start] = '-';
        }
        json.writeNumber(text, start, end - start);
    }

    /** In units of the last decimal: the one multiple of ten that reads back as the double, or else the nearest number. */
    private static long shortest(double size, int binaryPlaces, int decimals) {
        long significand = (Double.doubleToRawLongBits(size) & ((1L << FRACTION_BITS) - 1)) | (1L << FRACTION_BITS);
        // A unit is 2 to the power of shift, and the next double is a step away.
        int shift = binaryPlaces - decimals;
        long step = POWERS_OF_FIVE[decimals];
        long low = significand * step;
        long units = (Math.multiplyHigh(significand, step) << (Long.SIZE - shift)) | (low >>> shift);
        long rest = low & ((1L << shift) - 1);
        long lastDigit = units % 10;
        long aboveTen = (lastDigit << shift) + rest;
        if (2 * aboveTen < step) {
            return units - lastDigit;
        } else if (2 * ((10L << shift) - aboveTen) < step) {
            return units - lastDigit + 10;
        }
        // A tie goes to the even digit.
        return 2 * rest + (units & 1) > (1L << shift) ? units + 1 : units;
    }

    private static char[] fourDigits() {
        char[] digits = new char[4 * GROUP];
        for (int number = 0; number < GROUP; number++) {
            for (int place = 3, rest = number; place >= 0; place--, rest /= 10) {
                digits[4 * number + place] = (char) ('0' + rest % 10);
            }
        }
        return digits;
    }
}
