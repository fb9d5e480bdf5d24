package rhumb.sql.syntax;

import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.HexValue;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import org.jspecify.annotations.Nullable;
import rhumb.core.json.TextValues;
import rhumb.core.type.BasicType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.RefusedValueException;
import rhumb.sql.type.TypeSpelling;
import rhumb.sql.type.ValueType;

/** Reads literals. A number gets the narrowest of INT, BIGINT and DECIMAL that holds it, or with an exponent DOUBLE. */
final class Constants {
    private Constants() {}

    static Syntax text(String value, Span span) {
        return new Syntax.Literal(value, ValueType.STRING, span);
    }

    /** Null for any other expression. */
    static @Nullable Syntax read(Expression expression, Span span) {
        if (expression instanceof NullValue) {
            return new Syntax.Literal(null, ValueType.NULL, span);
        } else if (expression instanceof BooleanValue flag) {
            return new Syntax.Literal(flag.getValue(), ValueType.BOOLEAN, span);
        } else if (isNumber(expression)) {
            return number(expression.toString(), span);
        } else if (expression instanceof SignedExpression signed
                && signed.getSign() == '-'
                && isNumber(signed.getExpression())) {
            return number("-" + signed.getExpression(), span);
        } else if (expression instanceof StringValue text) {
            if (text.getPrefix() != null && !text.getPrefix().matches("(?i)N|_utf8(mb4)?")) {
                throw span.fault("a text cannot have the prefix " + text.getPrefix() + ".");
            }
            return text(text.getQuoteStr().equals("'") ? text.getValue().replace("''", "'") : text.getValue(), span);
        } else if (expression instanceof HexValue hex) {
            return bytes(hex.getValue(), span);
        } else if (expression instanceof DateTimeLiteralExpression moment) {
            Syntax text = text(Names.unquote(moment.getValue()), span);
            return new Syntax.Cast(text, TypeSpelling.read(moment.getType().name()), false, span);
        }
        return null;
    }

    private static boolean isNumber(Expression expression) {
        return expression instanceof LongValue || expression instanceof DoubleValue;
    }

    static Syntax number(String text, Span span) {
        try {
            if (text.contains("e") || text.contains("E") || text.length() > DecimalType.MAX_PRECISION) {
                return new Syntax.Literal(approximate(text), ValueType.DOUBLE, span);
            }
            BigDecimal value = new BigDecimal(text);
            int bits = text.contains(".") ? Long.SIZE : value.toBigInteger().bitLength();
            if (bits < Integer.SIZE) {
                return new Syntax.Literal(value.intValue(), ValueType.INT, span);
            } else if (bits < Long.SIZE) {
                return new Syntax.Literal(value.longValue(), ValueType.BIGINT, span);
            }
            return new Syntax.Literal(
                    value, ValueType.decimal(Math.max(value.precision(), value.scale()), value.scale()), span);
        } catch (IllegalArgumentException | RefusedValueException e) {
            throw span.fault("this is not a number that a DECIMAL of " + DecimalType.MAX_PRECISION
                    + " digits or a DOUBLE holds.");
        }
    }

    private static Object approximate(String text) {
        if (!text.toUpperCase(Locale.ROOT).contains("E")) {
            throw new IllegalArgumentException();
        }
        return TextValues.read(text, BasicType.DOUBLE);
    }

    private static Syntax bytes(String spelling, Span span) {
        String digits = spelling.replaceAll("^0?[xX]|['\\s]", "");
        try {
            return new Syntax.Literal(HexFormat.of().parseHex(digits), ValueType.BYTES, span);
        } catch (IllegalArgumentException e) {
            throw span.fault("a binary literal needs two hexadecimal digits for each byte, and this has "
                    + digits.length() + ".");
        }
    }
}
