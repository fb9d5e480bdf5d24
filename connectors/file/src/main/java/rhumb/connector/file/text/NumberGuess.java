package rhumb.connector.file.text;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.util.Set;
import java.util.regex.Pattern;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;

/** Finds the type that holds every one of some numbers exactly. */
public final class NumberGuess {
    private static final int MOST_DIGITS = 38;
    private static final int DOUBLE_DIGITS = 15;
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    /** No leading zero or plus, and no bare exponent: 007, +47 and 12E3 are more often codes than numbers. */
    private static final Pattern NUMBER =
            Pattern.compile("-?(0|[1-9]\\d{0,99}|(?=\\.))(\\.\\d{1,400}([eE][-+]?\\d{1,3})?|[eE][-+]\\d{1,3})?");

    private boolean allLong = true;
    private boolean allDouble = true;
    private boolean allFinite = true;
    private boolean anyFinite;
    private long wholeDigits = 1;
    private long scale;

    /** Adds a text if it is plainly a number. Says whether it was, and some type still holds them all. */
    public boolean addIfNumber(String text) {
        if (!addIfShort(text)) {
            if (!NOT_FINITE.contains(text) && !NUMBER.matcher(text).matches()) {
                return false;
            }
            addLong(text);
        }
        return isExact();
    }

    public boolean isExact() {
        return allLong || allDouble || (allFinite && wholeDigits + scale <= MOST_DIGITS);
    }

    /** Adds a JSON number. */
    public void add(String text) {
        if (!addIfShort(text)) {
            addLong(text);
        }
    }

    /** STRING where no numeric type is exact. */
    public DataType type() {
        if (!anyFinite) {
            return BasicType.STRING;
        } else if (allLong || allDouble) {
            return allLong ? BasicType.BIGINT : BasicType.DOUBLE;
        }
        return isExact() ? new DecimalType((int) (wholeDigits + scale), (int) scale) : BasicType.STRING;
    }

    /** Most numbers are a few digits with perhaps a point, which a double always gives back. */
    private boolean addIfShort(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        int end = text.length();
        int point = end;
        for (int i = start; i < end; i++) {
            char c = text.charAt(i);
            if (c == '.' && point == end && i < end - 1) {
                point = i;
            } else if (c < '0' || c > '9') {
                return false;
            }
        }
        if (point == start || end - start > DOUBLE_DIGITS || (text.charAt(start) == '0' && point > start + 1)) {
            return false;
        }
        anyFinite = true;
        allLong &= point == end;
        wholeDigits = Math.max(wholeDigits, point - start);
        scale = Math.max(scale, end - point - 1);
        return true;
    }

    private void addLong(String text) {
        if (NOT_FINITE.contains(text)) {
            allFinite = false;
            allLong = false;
            return;
        }
        BigDecimal number = new BigDecimal(text);
        boolean whole = text.indexOf('.') < 0 && number.scale() == 0;
        anyFinite = true;
        allLong = allLong && whole && number.toBigInteger().bitLength() < Long.SIZE;
        // A long whole number is likely an id, which should not come out as 1.0E20.
        allDouble = allDouble && !whole && isDouble(text, number);
        wholeDigits = Math.max(wholeDigits, (long) number.precision() - number.scale());
        scale = Math.max(scale, number.scale());
    }

    private static boolean isDouble(String text, BigDecimal number) {
        double nearest = NumberInput.parseDouble(text, true);
        return Double.isFinite(nearest) && new BigDecimal(NumberOutput.toString(nearest, true)).compareTo(number) == 0;
    }
}
