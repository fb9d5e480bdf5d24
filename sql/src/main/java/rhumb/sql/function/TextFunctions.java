package rhumb.sql.function;

import static rhumb.sql.type.ValueType.BIGINT;
import static rhumb.sql.type.ValueType.INT;
import static rhumb.sql.type.ValueType.STRING;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BinaryOperator;
import org.apache.commons.codec.language.Soundex;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.Evaluator;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.Conversions;
import rhumb.sql.type.ValueType;

/** The functions on texts. */
final class TextFunctions {
    private TextFunctions() {}

    static void addTo(FunctionTable table) {
        table.addOperator("||", "a, ...", TextFunctions::concatenated);
        table.add(
                "CONCAT(value, ...)", call -> joined(call, Typed.constant(STRING, ""), call.each(0, 1, call::asText)));
        table.add(
                "CONCAT_WS(separator, value, ...)",
                call -> joined(call, call.text(0), call.each(1, 1, i -> textOrTexts(call, i))));
        table.add("LOWER|LCASE(text)", Call.ofText(STRING, text -> text.toLowerCase(Locale.ROOT)));
        table.add("UPPER|UCASE(text)", Call.ofText(STRING, text -> text.toUpperCase(Locale.ROOT)));
        table.add("CHAR_LENGTH|LENGTH(text)", call -> call.strict(BIGINT, call.textOrBytes(0), TextFunctions::length));
        table.add("ASCII(text)", Call.ofText(INT, text -> text.isEmpty() ? 0 : text.codePointAt(0)));
        table.add("CHAR|CHR(code)", call -> call.strict(STRING, call.whole(0), TextFunctions::character));
        table.add("LEFT(text, count)", call -> call.strict(STRING, call.text(0), call.whole(1), CodePoints::left));
        table.add("RIGHT(text, count)", call -> call.strict(STRING, call.text(0), call.whole(1), CodePoints::right));
        table.add(
                "SUBSTRING|SUBSTR(text, start[, count])",
                call -> call.strict(
                        STRING, call.text(0), call.whole(1), call.whole(2, Long.MAX_VALUE), CodePoints::substring));
        table.add(
                "INSERT(text, start, count, other)",
                call -> call.strict(
                        STRING,
                        List.of(call.text(0), call.whole(1), call.whole(2), call.text(3)),
                        values -> CodePoints.insert(
                                (String) values[0], (Long) values[1], (Long) values[2], (String) values[3])));
        table.add("LOCATE|POSITION(sought, text[, start])", call -> position(call, 0, 1));
        table.add("INSTR(text, sought[, start])", call -> position(call, 1, 0));
        table.add("LPAD(value, length[, padding])", call -> padded(call, (text, filler) -> filler + text));
        table.add("RPAD(value, length[, padding])", call -> padded(call, (text, filler) -> text + filler));
        table.add("LTRIM(text[, characters])", call -> trimmed(call, CodePoints::trimStart));
        table.add("RTRIM(text[, characters])", call -> trimmed(call, CodePoints::trimEnd));
        table.add("TRIM(text[, characters])", call -> trimmed(call, CodePoints::trim));
        table.add(
                "REPLACE(text, sought[, other])",
                call -> call.strict(
                        STRING, call.text(0), call.text(1), call.argument(2, STRING, ""), CodePoints::replace));
        table.add(
                "TRANSLATE(text, from, to)",
                call -> call.strict(STRING, call.text(0), call.text(1), call.text(2), CodePoints::translate));
        table.add("REPEAT(text, times)", call -> call.strict(STRING, call.text(0), call.whole(1), CodePoints::repeat));
        table.add(
                "SPACE(count)",
                call -> call.strict(STRING, call.whole(0), (Long count) -> CodePoints.repeat(" ", count)));
        table.add(
                "SOUNDEX(text)",
                Call.ofText(STRING, text -> Soundex.US_ENGLISH.soundex(text.replaceAll("[^A-Za-z]", ""))));
    }

    private static Typed concatenated(Call call) {
        return call.strict(
                STRING,
                call.each(0, 1, call::asText),
                texts -> String.join("", Arrays.copyOf(texts, texts.length, String[].class)));
    }

    private static Typed textOrTexts(Call call, int index) {
        Typed value = call.argument(index);
        if (!value.type().is(SqlType.ARRAY)) {
            return call.asText(index);
        }
        ValueType texts = ValueType.of(new ArrayType(BasicType.STRING));
        return call.strict(texts, value, Conversions.between(value.type(), texts)::apply);
    }

    private static Typed joined(Call call, Typed separator, List<Typed> parts) {
        Evaluator between = separator.evaluator();
        Evaluator[] values = Call.evaluators(parts);
        return call.result(STRING, false, row -> {
            StringJoiner joined = new StringJoiner(between.evaluate(row) instanceof String text ? text : "");
            for (Evaluator part : values) {
                Object value = part.evaluate(row);
                if (value instanceof String text) {
                    joined.add(text);
                } else if (value instanceof List<?> texts) {
                    texts.stream().filter(Objects::nonNull).forEach(text -> joined.add((String) text));
                }
            }
            return joined.toString();
        });
    }

    private static long length(Object value) {
        return value instanceof String text ? CodePoints.length(text) : ((byte[]) value).length;
    }

    private static String character(Long code) {
        if (code < 0 || code > Character.MAX_CODE_POINT || Character.getType(code.intValue()) == Character.SURROGATE) {
            throw new RefusedValueException(code + " is not the code point of a character.");
        }
        return Character.toString(code.intValue());
    }

    private static Typed position(Call call, int sought, int text) {
        return call.strict(INT, call.text(sought), call.text(text), call.whole(2, 1), CodePoints::locate);
    }

    private static Typed padded(Call call, BinaryOperator<String> join) {
        return call.strict(
                STRING,
                call.asText(0),
                call.whole(1),
                call.argument(2, STRING, " "),
                (String text, Long length, String padding) ->
                        join.apply(CodePoints.left(text, length), CodePoints.filler(text, length, padding)));
    }

    private static Typed trimmed(Call call, Call.Binary<String, String> trim) {
        return call.strict(STRING, call.text(0), call.argument(1, STRING, " "), trim);
    }
}
