package rhumb.engine.plan;

import java.util.List;
import rhumb.core.table.CatalogTable;
import rhumb.engine.lookup.Join;
import rhumb.spi.Changes;

/** A {@code dynamic_lookup} step, and its two inputs. */
public record PlannedLookup(Step step, Join join, Producer facts, Producer dimension) implements Producer {
    @Override
    public List<CatalogTable> tables() {
        return List.of(join.result());
    }

    @Override
    public Changes changes() {
        return Changes.INSERTS;
    }

    @Override
    public List<Edge> edges() {
        return List.of(
                new Edge(facts, step, 0, Exchange.HASH_BY_LOOKUP_KEY),
                new Edge(dimension, step, 1, Exchange.HASH_BY_LOOKUP_KEY));
    }
}
