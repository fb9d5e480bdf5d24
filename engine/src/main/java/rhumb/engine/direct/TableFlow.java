package rhumb.engine.direct;

import java.util.List;
import java.util.Optional;
import rhumb.core.table.CatalogTable;
import rhumb.engine.plan.PlannedSink;
import rhumb.engine.plan.PlannedSource;
import rhumb.engine.plan.PlannedTransform;
import rhumb.spi.EventMapper;
import rhumb.spi.TableTransform;

/**
 * One source table's way to one sink.
 *
 * @param transforms in the order that a row meets them
 * @param table the table as the sink gets it
 */
public record TableFlow(
        PlannedSource source,
        CatalogTable sourceTable,
        List<PlannedTransform> transforms,
        CatalogTable table,
        PlannedSink sink) {

    public TableFlow {
        transforms = List.copyOf(transforms);
    }

    /** The source's column that a column of {@link #table()} copies unchanged, if there is one. */
    public Optional<String> origin(String column) {
        return origin(column, 0);
    }

    /** The same among the columns of a row that has passed the first few transforms. */
    public Optional<String> origin(String column, int passed) {
        Optional<String> name = Optional.of(column);
        for (int i = transforms.size() - 1; i >= passed; i--) {
            TableTransform transform = transforms.get(i).transform();
            name = name.flatMap(output -> transform.origin(table.id(), output));
        }
        return name;
    }

    /** One for each transform, for one thread. */
    public List<EventMapper> createMappers() {
        return transforms.stream().map(step -> step.transform().createMapper()).toList();
    }

    /** The caller closes the result. */
    public FlowReader open() {
        return new FlowReader(this, source.step().call(() -> source.source().openRows(sourceTable.id())));
    }
}
