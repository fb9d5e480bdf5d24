package rhumb.engine.plan;

import java.util.List;
import java.util.stream.Stream;
import rhumb.core.table.CatalogTable;
import rhumb.spi.TableSink;

/** A sink step, and the steps that it reads. */
public record PlannedSink(Step step, TableSink sink, List<Producer> inputs) {
    public List<CatalogTable> tables() {
        return inputs.stream().flatMap(input -> input.tables().stream()).toList();
    }

    public List<Edge> edges() {
        return Edge.merging(inputs, step);
    }

    /** The sources and lookups whose rows it gets. */
    public Stream<Producer> origins() {
        return inputs.stream().flatMap(Producer::origins);
    }
}
