package rhumb.spi.schema;

import java.util.List;
import java.util.Optional;
import rhumb.core.table.Column;

/** An existing target's schema, as its sink sees it. The sink judges types; {@link SchemaMatch} applies the mode. */
public interface TargetSchema {
    /** One of the target's columns, with its type as the target spells it. */
    record Field(String name, String type, boolean nullable) {}

    /** What becomes of an input column that the target lacks. */
    enum Absence {
        /** The sink is following a schema change, and will add the column. No mode objects. */
        ADDED,
        /** The target takes columns that it does not know. That counts where the mode judges each row. */
        ACCEPTED,
        /** In permissive mode it is left out, with a warning. Every other mode refuses. */
        DROPPED,
        /** No mode goes on without it. */
        REFUSED
    }

    /** The target in a message: {@code index "cities"}. */
    String describe();

    List<Field> fields();

    /** Whether the order of the fields means anything. */
    default boolean ordered() {
        return true;
    }

    /** The key that the input's must equal, or none where the target takes any. */
    Optional<List<String>> primaryKey();

    Fit fit(Column input, Field field);

    /** The type that the sink would make for the column, as the target spells it. */
    String typeFor(Column input);

    /** A sentence on how to replace a target that does not fit. */
    default Optional<String> wayToNewOne() {
        return Optional.empty();
    }

    default Absence absence(Column input) {
        return Absence.DROPPED;
    }
}
