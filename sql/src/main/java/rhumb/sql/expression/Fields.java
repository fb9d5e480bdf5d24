package rhumb.sql.expression;

import java.util.List;
import java.util.Map;
import rhumb.core.type.BasicType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;
import rhumb.core.type.SqlType;
import rhumb.spi.error.Spelling;
import rhumb.sql.syntax.Names;
import rhumb.sql.syntax.Span;
import rhumb.sql.type.ValueType;

/** The dot after a value: a field of a ROW, or the entry of a MAP whose keys are texts. */
public final class Fields {
    private Fields() {}

    public static Typed read(Typed value, String name, Span place) {
        return field(value.evaluator(), value.type(), name, place).foldedWith(value);
    }

    private static Typed field(Evaluator input, ValueType type, String name, Span place) {
        if (type.dataType() instanceof MapType map && map.key() == BasicType.STRING) {
            return Typed.of(
                    ValueType.of(map.value()),
                    true,
                    row -> input.evaluate(row) instanceof Map<?, ?> entries ? entries.get(name) : null);
        }
        if (!(type.dataType() instanceof RowType struct)) {
            throw place.fault("a value of type " + type + " has no field \"" + name + "\"."
                    + (type.is(SqlType.STRING) ? " To look into JSON, write ->>'$." + name + "'." : ""));
        }
        List<String> names = struct.fields().stream().map(RowType.Field::name).toList();
        int[] found = Names.find(name, names);
        if (found.length != 1) {
            throw place.fault("there is no field \"" + name + "\" in " + type + "." + Spelling.didYouMean(name, names));
        }
        int index = found[0];
        return Typed.of(
                ValueType.of(type.toColumn("", true).field(struct.fields().get(index))),
                true,
                row -> input.evaluate(row) instanceof List<?> fields ? fields.get(index) : null);
    }
}
