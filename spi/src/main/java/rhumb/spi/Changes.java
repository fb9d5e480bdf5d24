package rhumb.spi;

import java.util.HashSet;
import java.util.Set;
import rhumb.core.event.RowKind;

/** The events that a source may emit, or that a sink takes. */
public record Changes(Set<RowKind> rowKinds, Set<Control> controls) {
    public enum Control {
        SCHEMA_CHANGE,
        TRUNCATION
    }

    public static final Changes INSERTS = new Changes(Set.of(RowKind.INSERT), Set.of());
    /** Rows of every kind, and no control event. */
    public static final Changes CHANGELOG = new Changes(Set.of(RowKind.values()), Set.of());

    public static final Changes ALL = CHANGELOG.with(Control.SCHEMA_CHANGE).with(Control.TRUNCATION);

    public Changes {
        rowKinds = Set.copyOf(rowKinds);
        controls = Set.copyOf(controls);
    }

    public Changes with(Control control) {
        Set<Control> more = new HashSet<>(controls);
        more.add(control);
        return new Changes(rowKinds, more);
    }

    /** Whether a row may be anything but an insert. */
    public boolean hasUpdatesOrDeletes() {
        return !INSERTS.rowKinds.containsAll(rowKinds);
    }

    public boolean insertsOnly() {
        return equals(INSERTS);
    }
}
