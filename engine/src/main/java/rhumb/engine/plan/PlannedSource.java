package rhumb.engine.plan;

import java.util.List;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.spi.TableSource;

/** A source step, and the tables that it found. */
public record PlannedSource(Step step, TableSource source, List<CatalogTable> tables) implements Producer {
    public PlannedSource {
        step = source.needsOneSubtask() ? step.inOneSubtask() : step;
    }

    @Override
    public Changes changes() {
        return source.changes();
    }

    @Override
    public List<Edge> edges() {
        return List.of();
    }
}
