package rhumb.connector.mysql.cdc.plan;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import rhumb.cdc.links.Link;
import rhumb.connector.mysql.connection.ConnectionSettings;
import rhumb.connector.mysql.connection.Identifiers;
import rhumb.connector.mysql.schema.ForeignKey;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.ServerTraits;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;

/** The foreign keys by which any table's changes can reach some wanted tables, however many others lie between. */
public final class CascadingKeys {
    private static final Set<Integer> NO_SUCH_TABLE = Set.of(1049, 1146);
    private static final Set<Integer> ACCESS_DENIED = Set.of(1044, 1142, 1143);

    /** One key, with the table that has it. */
    public record Reference(MySqlTable child, ForeignKey key) {}

    private final ServerTraits traits;
    private final Function<TableId, Optional<MySqlTable>> schemas;
    private final Map<TableId, MySqlTable> children = new LinkedHashMap<>();
    private final Map<TableId, List<Reference>> byParent = new LinkedHashMap<>();

    public CascadingKeys(
            ServerTraits traits, Collection<TableId> wanted, Function<TableId, Optional<MySqlTable>> schemas) {
        this.traits = traits;
        this.schemas = schemas;
        wanted.forEach(id -> schemas.apply(id).ifPresent(this::addChild));
    }

    /** The tables whose rows must be known, by their folded names. */
    public Map<TableId, MySqlTable> children() {
        return children;
    }

    /** By their folded names. Their schemas may be unknown. */
    public Set<TableId> parents() {
        return byParent.keySet();
    }

    public List<Reference> referencesTo(TableId parent) {
        return byParent.getOrDefault(parent, List.of());
    }

    /** The tables that a cascade can reach from these, and these. */
    public Set<TableId> descendantsOf(Collection<TableId> tables) {
        Set<TableId> found = new HashSet<>();
        Deque<TableId> waiting = new ArrayDeque<>(tables);
        while (!waiting.isEmpty()) {
            TableId next = waiting.remove();
            if (found.add(next)) {
                referencesTo(next)
                        .forEach(reference ->
                                waiting.add(traits.fold(reference.child().id())));
            }
        }
        return found;
    }

    /** Refuses a parent that the user may not read. One that does not exist changes nothing. */
    public void requireReadable(TableId parent, MySqlCatalog catalog, ConnectionSettings settings) {
        try {
            catalog.checkReadable(parent);
        } catch (JobException e) {
            int code = e.getCause() instanceof SQLException cause ? cause.getErrorCode() : 0;
            if (ACCESS_DENIED.contains(code)) {
                Reference first = referencesTo(parent).get(0);
                throw new JobException(
                        "cannot follow the foreign key " + first.key().name() + " of "
                                + first.child().id()
                                + ": changes cascade from " + parent + ", which \"" + settings.username()
                                + "\" may not read."
                                + "\n  Have it granted: GRANT SELECT ON " + Identifiers.quote(parent) + " TO '"
                                + settings.username() + "'.",
                        e);
            } else if (!NO_SUCH_TABLE.contains(code)) {
                throw e;
            }
        }
    }

    private void addChild(MySqlTable table) {
        List<ForeignKey> keys =
                table.foreignKeys().stream().filter(ForeignKey::cascades).toList();
        if (keys.isEmpty() || children.putIfAbsent(traits.fold(table.id()), table) != null) {
            return;
        }
        for (ForeignKey key : keys) {
            byParent.computeIfAbsent(traits.fold(key.parent()), parent -> new ArrayList<>())
                    .add(new Reference(table, key));
            schemas.apply(key.parent())
                    .filter(parent -> parent.foreignKeys().stream().anyMatch(above -> passesOn(above, key)))
                    .ifPresent(this::addChild);
        }
    }

    /** Whether what one key does to a table's rows can set off another that refers to them. */
    private static boolean passesOn(ForeignKey above, ForeignKey below) {
        boolean deletes = above.onDelete() == Link.Action.CASCADE;
        boolean updates = above.onDelete() == Link.Action.SET_NULL || above.onUpdate() != Link.Action.NONE;
        return (deletes && below.onDelete() != Link.Action.NONE)
                || (updates
                        && below.onUpdate() != Link.Action.NONE
                        && above.columns().stream()
                                .anyMatch(
                                        column -> below.parentColumns().stream().anyMatch(column::equalsIgnoreCase)));
    }
}
