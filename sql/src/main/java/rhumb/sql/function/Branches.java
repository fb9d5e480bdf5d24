package rhumb.sql.function;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.Coercion;
import rhumb.sql.expression.Evaluator;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.ValueType;

/** The forms that choose among values. Each has the least common type of its choices, and computes only the chosen. */
final class Branches {
    private Branches() {}

    static void addTo(FunctionTable table) {
        table.addOperator("CASE", "condition, value, ..., otherwise", Branches::firstTrue);
        table.addOperator("CASE OF", "sought, candidate, value, ..., otherwise", Branches::firstEqual);
        table.add("COALESCE(value, ...)", Branches::coalesce);
        table.add("IFNULL|NVL(value, otherwise)", Branches::coalesce);
        table.add("NVL2(test, value, otherwise)", call -> {
            Evaluator test = call.argument(0).evaluator();
            return choose(call, call.arguments().subList(1, 3), row -> test.evaluate(row) == null ? 1 : 0);
        });
        table.add("IF(condition, value, otherwise)", Branches::firstTrue);
        table.add("MULTI_IF(condition, value, ..., otherwise)", Branches::firstTrue);
        table.add("NULLIF(value, other)", Branches::nullIf);
        table.add("GREATEST(value, ...)", call -> extreme(call, 1));
        table.add("LEAST(value, ...)", call -> extreme(call, -1));
    }

    private static Typed choose(Call call, List<Typed> choices, ToIntFunction<@Nullable Object[]> chooser) {
        List<Typed> unified = Coercion.unify(choices, call.span());
        Evaluator[] branches = Call.evaluators(unified);
        return Typed.of(
                unified.get(0).type(),
                unified.stream().anyMatch(Typed::nullable),
                row -> branches[chooser.applyAsInt(row)].evaluate(row));
    }

    private static Typed firstTrue(Call call) {
        if (call.size() % 2 == 0) {
            throw call.refusal(call.name() + " takes pairs of a condition and a value, and then one more value.");
        }
        Typed[] conditions = IntStream.range(0, call.size() / 2)
                .mapToObj(i -> call.argument(2 * i, ValueType.BOOLEAN))
                .toArray(Typed[]::new);
        return choose(call, results(call, 1), row -> {
            int branch = 0;
            while (branch < conditions.length && !conditions[branch].holdsFor(row)) {
                branch++;
            }
            return branch;
        });
    }

    private static Typed firstEqual(Call call) {
        List<Typed> compared = IntStream.range(0, call.size() / 2)
                .mapToObj(i -> call.argument(Math.max(0, 2 * i - 1)))
                .toList();
        Relations.Operands operands = Relations.Operands.of(call, compared);
        BiPredicate<Object, Object> equality = operands.equality();
        Evaluator[] values = Call.evaluators(operands.values());
        return choose(call, results(call, 2), row -> {
            Object sought = values[0].evaluate(row);
            for (int i = 1; i < values.length && sought != null; i++) {
                Object candidate = values[i].evaluate(row);
                if (candidate != null && equality.test(sought, candidate)) {
                    return i - 1;
                }
            }
            return values.length - 1;
        });
    }

    /** Every second argument from the given one, and the last. */
    private static List<Typed> results(Call call, int first) {
        return IntStream.range(first, call.size())
                .filter(i -> (i - first) % 2 == 0 || i == call.size() - 1)
                .mapToObj(call::argument)
                .toList();
    }

    private static Typed coalesce(Call call) {
        List<Typed> unified = Coercion.unify(call.arguments(), call.span());
        Evaluator[] values = Call.evaluators(unified);
        return Typed.of(unified.get(0).type(), unified.stream().allMatch(Typed::nullable), row -> {
            for (Evaluator candidate : values) {
                Object value = candidate.evaluate(row);
                if (value != null) {
                    return value;
                }
            }
            return null;
        });
    }

    private static Typed nullIf(Call call) {
        Evaluator input = call.argument(0).evaluator();
        Relations.Relation equal = Relations.against(call, 1, Relations.Operands::equality);
        return Typed.of(call.argument(0).type(), true, row -> {
            Object value = input.evaluate(row);
            return Boolean.TRUE.equals(equal.test(value, row)) ? null : value;
        });
    }

    private static Typed extreme(Call call, int sign) {
        List<Typed> unified = Coercion.unify(call.arguments(), call.span());
        ValueType type = unified.get(0).type();
        Comparator<Object> order = Coercion.order(type, call.span());
        return call.strict(
                type, unified, values -> Collections.max(Arrays.asList(values), sign > 0 ? order : order.reversed()));
    }
}
