package rhumb.sql.function;

import static rhumb.sql.type.ValueType.BOOLEAN;
import static rhumb.sql.type.ValueType.STRING;

import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Values;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.TypeSpelling;
import rhumb.sql.type.ValueType;

/** LIKE, and the functions that take one of Java's regular expressions. A constant pattern is compiled once. */
final class PatternFunctions {
    private PatternFunctions() {}

    static void addTo(FunctionTable table) {
        table.addOperator("LIKE", "text, pattern[, escape]", call -> like(call, UnaryOperator.identity()));
        table.addOperator(
                "ILIKE", "text, pattern[, escape]", call -> like(call, text -> text.toLowerCase(Locale.ROOT)));
        table.add(
                "REGEXP_LIKE(text, regex[, flags])",
                call -> search(call, BOOLEAN, 2, (matcher, values) -> matcher.find()));
        table.add(
                "REGEXP_REPLACE(text, regex, replacement[, flags])",
                call -> search(
                        call, STRING, 3, (matcher, values) -> matcher.replaceAll((String) values[2]), call.text(2)));
        table.add("REGEXP_SUBSTR(text, regex[, start[, occurrence[, flags[, group]]]])", call -> {
            Typed[] more = {setting(call, 2, 1), setting(call, 3, 1), setting(call, 5, 0)};
            return search(call, STRING, 4, PatternFunctions::match, more).orNull();
        });
        table.add(
                "SPLIT(text, regex)",
                call -> search(call, TypeSpelling.arrayOf(STRING), 2, PatternFunctions::split)
                        .orNull());
    }

    private static Typed like(Call call, UnaryOperator<String> fold) {
        String escape = call.size() > 2 ? call.constantText(2) : "\\";
        if (CodePoints.length(escape) > 1) {
            throw call.refusal(2, "ESCAPE takes one character.");
        }
        Typed pattern =
                call.prepared(call.text(1), (String text) -> new LikePattern(fold.apply(text), fold.apply(escape)));
        return call.strict(
                BOOLEAN, call.text(0), pattern, (String text, LikePattern like) -> like.matches(fold.apply(text)));
    }

    private static boolean isGiven(Call call, int index) {
        return index < call.size() && !call.argument(index).type().is(SqlType.NULL);
    }

    /** A bare NULL stands for the default, so that a later argument can be given. */
    private static Typed setting(Call call, int index, long otherwise) {
        return call.whole(isGiven(call, index) ? index : call.size(), otherwise);
    }

    private static Typed regex(Call call, int flagsIndex) {
        int flags = flags(isGiven(call, flagsIndex) ? call.constantText(flagsIndex) : "");
        return call.prepared(call.text(1), (String regex) -> {
            try {
                return Pattern.compile(regex, flags);
            } catch (PatternSyntaxException e) {
                throw new RefusedValueException(
                        Values.describe(regex) + " is not a regular expression: " + e.getDescription() + ".", e);
            }
        });
    }

    private static int flags(String letters) {
        int flags = Pattern.UNICODE_CASE;
        for (int i = 0; i < letters.length(); i++) {
            flags = switch (letters.charAt(i)) {
                case 'i' -> flags | Pattern.CASE_INSENSITIVE;
                case 'c' -> flags & ~Pattern.CASE_INSENSITIVE;
                case 'n' -> flags | Pattern.DOTALL;
                case 'm' -> flags | Pattern.MULTILINE;
                default ->
                    throw new RefusedValueException("the flags are i, c, n and m, not " + letters.charAt(i) + ".");
            };
        }
        return flags;
    }

    /** The body gets a matcher, and the values of the text, the pattern and the further arguments. */
    private static Typed search(
            Call call, ValueType type, int flagsIndex, Call.Binary<Matcher, Object[]> body, Typed... more) {
        List<Typed> inputs = Stream.concat(Stream.of(call.text(0), regex(call, flagsIndex)), Stream.of(more))
                .toList();
        return call.strict(type, inputs, values -> {
            return MeteredText.search(
                    (String) values[0], text -> body.apply(((Pattern) values[1]).matcher(text), values));
        });
    }

    private static @Nullable List<String> split(Matcher matcher, Object[] values) {
        String text = (String) values[0];
        return text.isEmpty() ? null : List.of(matcher.pattern().split(new MeteredText(text)));
    }

    /** The further values are the start, the occurrence and the group. */
    private static @Nullable String match(Matcher matcher, Object[] values) {
        boolean found = matcher.find(CodePoints.offset((String) values[0], (Long) values[2] - 1));
        for (long seen = 1; found && seen < (Long) values[3]; seen++) {
            found = matcher.find();
        }
        return found ? matcher.group(Math.toIntExact((Long) values[4])) : null;
    }
}
