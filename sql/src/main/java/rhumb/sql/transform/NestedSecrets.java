package rhumb.sql.transform;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rhumb.core.type.ArrayType;
import rhumb.core.type.DataType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;

/** Takes the fields that are named like secrets out of the rows in a value, at any depth. */
final class NestedSecrets {
    interface Stripper {
        Object strip(Object value);

        default @Nullable Object stripNullable(@Nullable Object value) {
            return value == null ? null : strip(value);
        }
    }

    /** What is left of a type, and how a value comes to it. */
    record Remainder(DataType type, Stripper stripper) {}

    private NestedSecrets() {}

    /** None where the type holds nothing but secrets. */
    static Optional<Remainder> without(DataType type) {
        Optional<Remainder> left = Optional.of(new Remainder(type, value -> value));
        Optional<Remainder> stripped = left;
        if (type instanceof RowType row && !row.fields().isEmpty()) {
            stripped = ofRow(row);
        } else if (type instanceof ArrayType array) {
            stripped = without(array.element())
                    .map(element -> new Remainder(
                            new ArrayType(element.type()),
                            value -> ((List<?>) value)
                                    .stream()
                                            .map(element.stripper()::stripNullable)
                                            .toList()));
        } else if (type instanceof MapType map) {
            stripped = without(map.value())
                    .map(entry -> new Remainder(new MapType(map.key(), entry.type()), value -> {
                        Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
                        ((Map<?, ?>) value)
                                .forEach((key, old) ->
                                        entries.put(key, entry.stripper().stripNullable(old)));
                        return entries;
                    }));
        }
        return stripped.filter(remainder -> remainder.type().equals(type)).isPresent() ? left : stripped;
    }

    private static Optional<Remainder> ofRow(RowType row) {
        record Kept(int position, Stripper stripper) {}
        List<RowType.Field> fields = new ArrayList<>();
        List<Kept> kept = new ArrayList<>();
        for (int position = 0; position < row.fields().size(); position++) {
            RowType.Field field = row.fields().get(position);
            Remainder left = SecretColumns.isSecret(field.name())
                    ? null
                    : without(field.type()).orElse(null);
            if (left != null) {
                fields.add(
                        new RowType.Field(field.name(), left.type(), field.length(), field.scale(), field.options()));
                kept.add(new Kept(position, left.stripper()));
            }
        }
        Stripper stripper = value -> kept.stream()
                .map(field -> field.stripper().stripNullable(((List<?>) value).get(field.position())))
                .toList();
        return fields.isEmpty() ? Optional.empty() : Optional.of(new Remainder(new RowType(fields), stripper));
    }
}
