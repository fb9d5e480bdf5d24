package rhumb.sql.function;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import rhumb.core.number.ExactNumbers;
import rhumb.core.type.SqlType;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.Coercion;
import rhumb.sql.expression.Evaluator;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.Comparisons;
import rhumb.sql.type.ValueType;

/** Comparisons, IN and BETWEEN. */
final class Relations {
    /** Operands that are ready to be compared with each other. Numbers keep their types, so that none can fail to fit. */
    record Operands(Call call, List<Typed> values, ValueType type) {
        static Operands of(Call call, List<Typed> values) {
            ValueType common = Coercion.commonType(values, call.span());
            if (!common.isNumber()) {
                return new Operands(call, Coercion.unify(values, call.span()), common);
            }
            return new Operands(
                    call,
                    values.stream().map(value -> prepared(call, value, common)).toList(),
                    common);
        }

        private static Typed prepared(Call call, Typed number, ValueType common) {
            return number.isConstant() && common.is(SqlType.DECIMAL)
                    ? call.strict(common, number, ExactNumbers::printed).folded()
                    : number;
        }

        BiPredicate<Object, Object> ordered(IntPredicate sign) {
            Comparator<Object> order = Comparisons.order(type)
                    .orElseThrow(() ->
                            call.refusal("values of type " + type + " have no order, so only = and <> compare them."));
            return (a, b) -> sign.test(order.compare(a, b));
        }

        BiPredicate<Object, Object> equality() {
            if (type.isNumber()) {
                return ordered(sign -> sign == 0);
            }
            return type.isNested() || type.is(SqlType.BYTES) ? Comparisons::equal : Object::equals;
        }

        /** What makes a value into a key of a hash table. */
        Function<Object, @Nullable Object> keys() {
            if (type.isInteger()) {
                return value -> ((Number) value).longValue();
            } else if (type.isFloating()) {
                return value -> ((Number) value).doubleValue() + 0.0;
            }
            return type.isNumber()
                    ? value -> ExactNumbers.printed((Number) value).stripTrailingZeros()
                    : Comparisons::key;
        }
    }

    private Relations() {}

    static void addTo(FunctionTable table) {
        table.addOperator("=", "a, b", compared(Operands::equality));
        table.addOperator("<>", "a, b", compared(operands -> operands.equality().negate()));
        table.addOperator("<", "a, b", compared(operands -> operands.ordered(sign -> sign < 0)));
        table.addOperator("<=", "a, b", compared(operands -> operands.ordered(sign -> sign <= 0)));
        table.addOperator(">", "a, b", compared(operands -> operands.ordered(sign -> sign > 0)));
        table.addOperator(">=", "a, b", compared(operands -> operands.ordered(sign -> sign >= 0)));
        table.addOperator("<=>", "a, b", Relations::notDistinct);
        table.addOperator("BETWEEN", "a, low, high", Relations::between);
        table.addOperator("IN", "a, b, ...", Relations::in);
    }

    private static Function<Call, Typed> compared(Function<Operands, BiPredicate<Object, Object>> relation) {
        return call -> {
            Operands operands = Operands.of(call, call.arguments());
            List<Typed> sides = operands.values();
            return call.strict(ValueType.BOOLEAN, sides.get(0), sides.get(1), relation.apply(operands)::test);
        };
    }

    private static Typed between(Call call) {
        Evaluator input = call.argument(0).evaluator();
        Relation low = against(call, 1, operands -> operands.ordered(sign -> sign >= 0));
        Relation high = against(call, 2, operands -> operands.ordered(sign -> sign <= 0));
        return Typed.of(ValueType.BOOLEAN, call.arguments().stream().anyMatch(Typed::nullable), row -> {
            Object value = input.evaluate(row);
            Boolean above = low.test(value, row);
            if (Boolean.FALSE.equals(above)) {
                return false;
            }
            Boolean below = high.test(value, row);
            return (above == null && Boolean.TRUE.equals(below)) ? null : below;
        });
    }

    /** Compares the first argument's value, which the caller has computed once, with another argument. */
    interface Relation {
        @Nullable
        Boolean test(@Nullable Object first, @Nullable Object[] row);
    }

    static Relation against(Call call, int other, Function<Operands, BiPredicate<Object, Object>> relation) {
        Typed first = call.argument(0);
        // Any conversion reads the value as the only column of a row of its own.
        Typed held = first.isConstant() ? first : Typed.column(0, first.type(), true);
        Operands operands = Operands.of(call, List.of(held, call.argument(other)));
        BiPredicate<Object, Object> test = relation.apply(operands);
        Evaluator[] sides = Call.evaluators(operands.values());
        return (value, row) -> {
            Object left = sides[0].evaluate(new Object[] {value});
            Object right = sides[1].evaluate(row);
            return (left == null || right == null) ? null : test.test(left, right);
        };
    }

    private static Typed notDistinct(Call call) {
        Operands operands = Operands.of(call, call.arguments());
        BiPredicate<Object, Object> equality = operands.equality();
        Evaluator[] sides = Call.evaluators(operands.values());
        return Typed.of(ValueType.BOOLEAN, false, row -> {
            Object left = sides[0].evaluate(row);
            Object right = sides[1].evaluate(row);
            return (left == null || right == null) ? Objects.equals(left, right) : equality.test(left, right);
        });
    }

    private static Typed in(Call call) {
        Operands operands = Operands.of(call, call.arguments());
        List<Typed> candidates = operands.values().subList(1, call.size());
        Function<Object, @Nullable Object> keys = operands.keys();
        Set<@Nullable Object> constants = new HashSet<>();
        for (Typed candidate : candidates) {
            if (candidate.isConstant()) {
                Object value = candidate.value();
                constants.add(value == null ? null : keys.apply(value));
            }
        }
        boolean nullListed = constants.contains(null);
        Evaluator[] computed = Call.evaluators(
                candidates.stream().filter(candidate -> !candidate.isConstant()).toList());
        Evaluator sought = operands.values().get(0).evaluator();
        return Typed.of(ValueType.BOOLEAN, operands.values().stream().anyMatch(Typed::nullable), row -> {
            Object value = sought.evaluate(row);
            if (value == null) {
                return null;
            }
            Object key = keys.apply(value);
            boolean found = constants.contains(key);
            boolean unknown = nullListed;
            for (int i = 0; i < computed.length && !found; i++) {
                Object candidate = computed[i].evaluate(row);
                unknown |= candidate == null;
                found = candidate != null && Objects.equals(key, keys.apply(candidate));
            }
            return (found || !unknown) ? found : null;
        });
    }
}
