package rhumb.spi;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import rhumb.core.event.RowKind;
import rhumb.core.table.TableId;

/**
 * The events that a source may emit, or that a sink takes.
 *
 * @param keyOnly the tables whose updates and deletes hold nothing but the key in their old row, each with a sentence that says why
 */
public record Changes(Set<RowKind> rowKinds, Set<Control> controls, Map<TableId, String> keyOnly) {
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
        keyOnly = Map.copyOf(keyOnly);
    }

    public Changes(Set<RowKind> rowKinds, Set<Control> controls) {
        this(rowKinds, controls, Map.of());
    }

    /** A step that needs more of the table's old rows than their key is then refused when planning, with the reason. */
    public Changes withKeyOnly(TableId table, String reason) {
        Map<TableId, String> more = new HashMap<>(keyOnly);
        more.put(table, reason);
        return new Changes(rowKinds, controls, more);
    }

    public Changes with(Control control) {
        Set<Control> more = new HashSet<>(controls);
        more.add(control);
        return new Changes(rowKinds, more, keyOnly);
    }

    /** Whether a row may be anything but an insert. */
    public boolean hasUpdatesOrDeletes() {
        return !INSERTS.rowKinds.containsAll(rowKinds);
    }

    public boolean insertsOnly() {
        return equals(INSERTS);
    }
}
