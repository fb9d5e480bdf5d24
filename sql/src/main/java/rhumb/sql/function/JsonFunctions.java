package rhumb.sql.function;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.ValueType;

/** Values out of JSON texts. */
final class JsonFunctions {
    private static final Typed ROOT = Typed.constant(ValueType.STRING, JsonPath.ROOT);

    private JsonFunctions() {}

    static void addTo(FunctionTable table) {
        table.addOperator("->", "json, path", call -> extract(call, pathOrStep(call), JsonPath.Form.JSON));
        table.addOperator("->>", "json, path", call -> extract(call, pathOrStep(call), JsonPath.Form.TEXT));
        table.add("JSON_EXTRACT(json, path)", call -> extract(call, path(call), JsonPath.Form.JSON));
        table.add("JSON_UNQUOTE(json)", call -> extract(call, ROOT, JsonPath.Form.TEXT));
        table.add("JSON_VALUE(json, path)", call -> extract(call, path(call), JsonPath.Form.SCALAR));
        table.add("GET_JSON_OBJECT(json, path)", call -> {
            Call.Binary<String, JsonPath> read = (json, path) -> lenient(json, path, JsonPath.Form.TEXT);
            return call.strict(ValueType.STRING, call.text(0), path(call), read).orNull();
        });
        table.add(
                "JSON_VALID(text)",
                Call.ofText(ValueType.BOOLEAN, json -> lenient(json, JsonPath.ROOT, JsonPath.Form.JSON) != null));
    }

    private static Typed extract(Call call, Typed paths, JsonPath.Form form) {
        ValueType type = form == JsonPath.Form.JSON ? ValueType.JSON : ValueType.STRING;
        return call.strict(type, call.text(0), paths, (String json, JsonPath path) -> path.read(json, form))
                .orNull();
    }

    private static @Nullable String lenient(String json, JsonPath path, JsonPath.Form form) {
        try {
            return path.read(json, form);
        } catch (RefusedValueException e) {
            return null;
        }
    }

    private static Typed path(Call call) {
        return call.prepared(call.text(1), JsonPath::parse);
    }

    /** An arrow also takes one member's name, or one element's position. */
    private static Typed pathOrStep(Call call) {
        Typed step = call.argument(
                1, type -> type.is(SqlType.STRING) || type.is(SqlType.INT), "a path, a name or a position");
        return call.prepared(
                step,
                (Object value) -> value instanceof String path && path.startsWith("$")
                        ? JsonPath.parse(path)
                        : new JsonPath(List.of(value)));
    }
}
