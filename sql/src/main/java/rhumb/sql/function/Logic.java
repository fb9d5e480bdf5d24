package rhumb.sql.function;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.Evaluator;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.ValueType;

/** SQL's logic of true, false and unknown. Operands are computed from the left, and only as far as needed. */
final class Logic {
    private Logic() {}

    static void addTo(FunctionTable table) {
        table.addOperator("AND", "a, ...", call -> decidedBy(false, call));
        table.addOperator("OR", "a, ...", call -> decidedBy(true, call));
        table.addOperator(
                "NOT",
                "a",
                call -> call.strict(ValueType.BOOLEAN, call.argument(0, ValueType.BOOLEAN), (Boolean value) -> !value));
        table.addOperator("IS NULL", "a", call -> is(call.argument(0), null));
        table.addOperator("IS TRUE", "a", call -> is(call.argument(0, ValueType.BOOLEAN), true));
        table.addOperator("IS FALSE", "a", call -> is(call.argument(0, ValueType.BOOLEAN), false));
    }

    /** AND is decided by a false operand, and OR by a true one. */
    private static Typed decidedBy(boolean decisive, Call call) {
        List<Typed> conditions = call.each(0, 1, i -> call.argument(i, ValueType.BOOLEAN));
        Evaluator[] operands = Call.evaluators(conditions);
        return Typed.of(ValueType.BOOLEAN, conditions.stream().anyMatch(Typed::nullable), row -> {
            boolean unknown = false;
            for (Evaluator operand : operands) {
                Object value = operand.evaluate(row);
                if (value == null) {
                    unknown = true;
                } else if ((Boolean) value == decisive) {
                    return value;
                }
            }
            return unknown ? null : !decisive;
        });
    }

    private static Typed is(Typed value, @Nullable Boolean expected) {
        Evaluator input = value.evaluator();
        return Typed.of(ValueType.BOOLEAN, false, row -> Objects.equals(expected, input.evaluate(row)));
    }
}
