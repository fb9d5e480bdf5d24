package rhumb.sql.expression;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * A function or an operator.
 *
 * @param names its name and its other names; a query may use any letter case
 * @param parameters as the manual shows them, such as {@code text, start[, length]} or {@code value, ...}; the numbers
 *     of arguments that it takes are read from this
 * @param repeatable whether the same arguments always give the same result
 * @param binder checks a call's types and makes its evaluator, once for each call in a query
 */
public record SqlFunction(List<String> names, String parameters, boolean repeatable, Function<Call, Typed> binder) {

    public boolean takes(int arguments) {
        int optional = parameters.indexOf('[');
        return arguments >= count(optional < 0 ? parameters : parameters.substring(0, optional))
                && (parameters.contains("...") || arguments <= count(parameters));
    }

    private static long count(String parameters) {
        return Arrays.stream(parameters.split(",", -1))
                .filter(parameter -> parameter.chars().anyMatch(Character::isLetter))
                .count();
    }
}
