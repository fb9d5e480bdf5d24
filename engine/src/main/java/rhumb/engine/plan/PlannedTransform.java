package rhumb.engine.plan;

import java.util.List;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.spi.TableTransform;

/** A transform step, and the steps that it reads. */
public record PlannedTransform(Step step, TableTransform transform, List<Producer> inputs) implements Producer {
    @Override
    public List<CatalogTable> tables() {
        return transform.tables();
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
