package rhumb.engine.plan;

import java.util.List;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.spi.TableTransform;

/** A transform step, the steps that it reads, and the tables that it gives. */
public record PlannedTransform(Step step, TableTransform transform, List<Producer> inputs, List<CatalogTable> tables)
        implements Producer {

    /** See {@link TableTransform#outline}. */
    public Row outline(Row partial) {
        return transform.outline(
                partial,
                tables.stream()
                        .filter(table -> table.id().equals(partial.table().id()))
                        .findFirst()
                        .orElseThrow());
    }

    @Override
    public Changes changes() {
        return transform.changes();
    }

    @Override
    public List<Edge> edges() {
        return Edge.merging(inputs, step);
    }
}
