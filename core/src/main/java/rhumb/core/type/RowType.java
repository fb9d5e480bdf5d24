package rhumb.core.type;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;

/** Named fields in a fixed order. */
public record RowType(List<Field> fields) implements DataType {

    /** A field of a document's part keeps what was known of its column; any other has only a name and a type. */
    public record Field(
            String name,
            DataType type,
            @Internal @Nullable Long length,
            @Internal @Nullable Integer scale,
            @Internal Map<String, Object> options)
            implements Serializable {
        @Internal
        public Field {
            options = Map.copyOf(options);
        }

        public Field(String name, DataType type) {
            this(name, type, null, null, Map.of());
        }

        @Internal
        public boolean hasFacts() {
            return length != null || scale != null || !options.isEmpty();
        }
    }

    public RowType {
        fields = List.copyOf(fields);
    }

    @Override
    public SqlType sqlType() {
        return SqlType.ROW;
    }

    @Override
    public String toString() {
        return fields.stream()
                .map(field -> field.name() + " " + field.type())
                .collect(Collectors.joining(", ", "ROW<", ">"));
    }
}
