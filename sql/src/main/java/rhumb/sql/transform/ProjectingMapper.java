package rhumb.sql.transform;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.event.SchemaChange;
import rhumb.core.event.Truncation;
import rhumb.core.table.CatalogTable;
import rhumb.spi.EventMapper;

/** Gives each event to the projection for its own schema, which is compiled when that schema is first seen. */
final class ProjectingMapper implements EventMapper {
    private static final long serialVersionUID = 1;
    private static final int MAX_SCHEMAS_KEPT = 10_000;

    private final Rules rules;
    private transient @Nullable Map<CatalogTable, Optional<Projection>> byValue;
    private transient @Nullable IdentityHashMap<CatalogTable, Optional<Projection>> byIdentity;

    ProjectingMapper(Rules rules) {
        this.rules = rules;
    }

    @Override
    public void map(Event event, Consumer<Event> output) {
        Projection projection = projectionOf(event.table()).orElse(null);
        if (projection == null) {
            output.accept(event);
        } else if (event instanceof Row row) {
            projection.map(row, output);
        } else if (event instanceof SchemaChange change) {
            output.accept(project(change, projectionOf(change.previous()).orElse(projection), projection));
        } else {
            output.accept(new Truncation(projection.output()));
        }
    }

    private Optional<Projection> projectionOf(CatalogTable table) {
        if (byIdentity == null || byValue == null || byIdentity.size() > MAX_SCHEMAS_KEPT) {
            byIdentity = new IdentityHashMap<>();
            byValue = new HashMap<>();
        }
        Optional<Projection> known = byIdentity.get(table);
        if (known != null) {
            return known;
        }
        Optional<Projection> projection =
                byValue.computeIfAbsent(table, schema -> rules.project(schema, Recipe.Stage.RUNNING));
        byIdentity.put(table, projection);
        return projection;
    }

    private SchemaChange project(SchemaChange change, Projection before, Projection after) {
        Map<String, String> renamed = new HashMap<>();
        Rule rule = rules.ruleFor(change.table().name()).orElseThrow();
        new LeftOutColumns(rule, change, before, after).requireKeptOut();
        change.renamedColumns().forEach((from, to) -> {
            String oldName = rule.recipe().nameFor(from);
            String newName = rule.recipe().nameFor(to);
            if (after.origin(newName).filter(to::equals).isPresent()
                    && !oldName.equals(newName)
                    && before.origin(oldName).filter(from::equals).isPresent()) {
                renamed.put(oldName, newName);
            }
        });
        return new SchemaChange(before.output(), after.output(), change.schemaVersion(), renamed);
    }
}
