package rhumb.sql.function;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Values;
import rhumb.core.type.ArrayType;
import rhumb.core.type.MapType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.RowType;
import rhumb.core.type.SqlType;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.Coercion;
import rhumb.sql.expression.Evaluator;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.CastRule;
import rhumb.sql.type.Comparisons;
import rhumb.sql.type.TypeSpelling;
import rhumb.sql.type.ValueType;

/** Arrays, maps, rows, and the functions that take any type. */
final class ValueFunctions {
    private ValueFunctions() {}

    static void addTo(FunctionTable table) {
        table.addOperator("[]", "container, key", ValueFunctions::element);
        table.add("ARRAY([value, ...])", ValueFunctions::array);
        table.add("ARRAY_MAX(array)", call -> greatest(call, UnaryOperator.identity()));
        table.add("ARRAY_MIN(array)", call -> greatest(call, Comparator::reversed));
        table.add(
                "CARDINALITY(array)",
                call -> call.strict(
                        ValueType.INT,
                        container(call),
                        value -> value instanceof Map<?, ?> map ? map.size() : ((List<?>) value).size()));
        table.add("MAP(key, value, ...)", ValueFunctions::map);
        table.add("NAMED_STRUCT(name, value, ...)", ValueFunctions::row);
        table.add(
                "TYPEOF(value)",
                call -> Typed.constant(ValueType.STRING, call.argument(0).type().toString()));
        table.addUnrepeatable(
                "UUID()",
                call -> Typed.of(
                        ValueType.STRING, false, row -> UUID.randomUUID().toString()));
    }

    private static Typed container(Call call) {
        return call.argument(0, type -> type.is(SqlType.ARRAY) || type.is(SqlType.MAP), "an ARRAY or a MAP");
    }

    private static ValueType elementType(Typed array) {
        return array.type().dataType() instanceof ArrayType type ? ValueType.of(type.element()) : ValueType.NULL;
    }

    private static Typed element(Call call) {
        Typed container = container(call);
        if (container.type().dataType() instanceof MapType type) {
            Typed key = Coercion.to(ValueType.of(type.key()), call.argument(1), CastRule.ASSIGNMENT, call.spanOf(1));
            return call.strict(ValueType.of(type.value()), container, key, ValueFunctions::entry)
                    .orNull();
        }
        Typed position = call.prepared(call.whole(1), (Long number) -> {
            if (number < 1) {
                throw new RefusedValueException(
                        "an array's elements count from 1, so there is none at " + number + ".");
            }
            return number;
        });
        Call.Binary<List<?>, Long> body =
                (elements, at) -> at > elements.size() ? null : elements.get(at.intValue() - 1);
        return call.strict(elementType(container), container, position, body).orNull();
    }

    private static @Nullable Object entry(Map<?, ?> map, Object key) {
        if (key instanceof byte[]) {
            return map.keySet().stream()
                    .filter(own -> Comparisons.equal(own, key))
                    .findFirst()
                    .map(map::get)
                    .orElse(null);
        }
        return map.get(key);
    }

    private static Typed array(Call call) {
        List<Typed> elements = Coercion.unify(call.arguments(), call.span());
        return listOf(TypeSpelling.arrayOf(Coercion.commonType(call.arguments(), call.span())), elements);
    }

    private static Typed listOf(ValueType type, List<Typed> values) {
        Evaluator[] elements = Call.evaluators(values);
        return Typed.of(
                type,
                false,
                row -> Arrays.stream(elements)
                        .map(element -> element.evaluate(row))
                        .toList());
    }

    private static Typed greatest(Call call, UnaryOperator<Comparator<Object>> direction) {
        Typed array = call.argument(0, type -> type.is(SqlType.ARRAY), "an ARRAY");
        ValueType type = elementType(array);
        Comparator<Object> order = direction.apply(Coercion.order(type, call.spanOf(0)));
        Call.Unary<List<?>> body = elements ->
                elements.stream().filter(Objects::nonNull).max(order).orElse(null);
        return call.strict(type, array, body).orNull();
    }

    private static Typed map(Call call) {
        if (call.size() % 2 != 0) {
            throw call.refusal("MAP takes pairs of a key and a value.");
        }
        List<Typed> keys = Coercion.unify(call.each(0, 2, call::argument), call.span());
        List<Typed> values = Coercion.unify(call.each(1, 2, call::argument), call.span());
        return call.result(TypeSpelling.mapOf(keys.get(0).type(), values.get(0).type()), false, row -> {
            Map<Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int i = 0; i < keys.size(); i++) {
                Object key = keys.get(i).evaluator().evaluate(row);
                if (key == null || map.containsKey(key)) {
                    throw new RefusedValueException(
                            key == null
                                    ? "a map's key cannot be null."
                                    : "the key " + Values.describe(key) + " comes twice.");
                }
                map.put(key, values.get(i).evaluator().evaluate(row));
            }
            return map;
        });
    }

    private static Typed row(Call call) {
        if (call.size() % 2 != 0) {
            throw call.refusal("NAMED_STRUCT takes pairs of a name and a value.");
        }
        List<RowType.Field> fields = new ArrayList<>();

        for (int i = 0; i < call.size(); i += 2) {
            String name = call.constantText(i);
            if (name.isEmpty() || fields.stream().anyMatch(field -> field.name().equals(name))) {
                throw call.refusal(i, "each field needs a name of its own.");
            }

            fields.add(new RowType.Field(
                    name, TypeSpelling.nestable(call.argument(i + 1).type())));
        }
        return listOf(ValueType.of(new RowType(fields)), call.each(1, 2, call::argument));
    }
}
