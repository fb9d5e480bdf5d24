package rhumb.cdc.links;

import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.value.Unreadable;

/** A foreign key along which a parent's changes cascade. */
public final class Link {
    /** What becomes of the children. */
    public enum Action {
        NONE,
        CASCADE,
        SET_NULL
    }

    /**
     * One column of the key, by its position in each table.
     *
     * @param adopt gives a parent's value as the child's column holds it, or an {@link Unreadable} where it cannot
     */
    public record Part(int childColumn, int parentColumn, UnaryOperator<Object> adopt) {}

    final LinkedTable parent;
    final LinkedTable child;
    final KeptRows rows;
    final int key;
    private final List<Part> parts;
    private final Action onDelete;
    private final Action onUpdate;

    Link(LinkedTable parent, LinkedTable child, List<Part> parts, Action onDelete, Action onUpdate) {
        this.parent = parent;
        this.child = child;
        this.parts = List.copyOf(parts);
        this.onDelete = onDelete;
        this.onUpdate = onUpdate;
        rows = Objects.requireNonNull(child.rows());
        List<String> names = rows.kept().layout().table().columnNames();
        key = rows.keyOf(parts.stream().map(part -> names.get(part.childColumn)).toList());
    }

    /** An update cascades when a referenced value changes at all, also only in letter case. */
    Action actionFor(@Nullable Object[] before, @Nullable Object @Nullable [] after) {
        if (after == null) {
            return onDelete;
        }
        for (Part part : parts) {
            if (!Objects.deepEquals(before[part.parentColumn], after[part.parentColumn])) {
                return onUpdate;
            }
        }
        return Action.NONE;
    }

    /** A row of the child's table with only the key filled, or null where no child can refer to this parent. */
    @Nullable
    Object @Nullable [] childOf(@Nullable Object[] parentRow) {
        @Nullable
        Object[] row = new Object[rows.kept().layout().table().columns().size()];
        for (Part part : parts) {
            Object value = adopted(part, parentRow);
            if (value == null || value instanceof Unreadable) {
                return null;
            }
            row[part.childColumn] = value;
        }
        return row;
    }

    /** What the action leaves of a child; null where it deletes it. */
    @Nullable
    Object @Nullable [] apply(
            Action action, @Nullable Object[] row, @Nullable Object[] before, @Nullable Object @Nullable [] after) {
        if (action == Action.CASCADE && after == null) {
            return null;
        }
        @Nullable Object[] changed = row.clone();
        for (Part part : parts) {
            if (action == Action.SET_NULL || after == null) {
                changed[part.childColumn] = null;
            } else if (!Objects.deepEquals(before[part.parentColumn], after[part.parentColumn])) {
                changed[part.childColumn] = adopted(part, after);
            }
        }
        return changed;
    }

    boolean sharesColumnWith(Link other) {
        return parts.stream()
                .anyMatch(part -> other.parts.stream().anyMatch(its -> its.childColumn == part.childColumn));
    }

    private static @Nullable Object adopted(Part part, @Nullable Object[] parentRow) {
        Object value = parentRow[part.parentColumn];
        return value == null || value instanceof Unreadable ? value : part.adopt.apply(value);
    }
}
