package rhumb.engine.plan;

import java.util.List;
import java.util.stream.Stream;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.TableSource;

/** A planned step that gives tables to later steps. */
public sealed interface Producer permits PlannedSource, PlannedTransform, PlannedLookup {
    Step step();

    List<CatalogTable> tables();

    /** The events that its stream may carry. */
    Changes changes();

    /** The streams that it reads. */
    List<Edge> edges();

    /** The source whose rows it passes on, through transforms and as the facts of lookups; the first, of several. */
    default Producer origin() {
        return edges().isEmpty() ? this : edges().get(0).from().origin();
    }

    /** This step and, if it is a transform, all before it as far back as the sources and lookups. */
    default Stream<Producer> chain() {
        List<Producer> inputs = this instanceof PlannedTransform transform ? transform.inputs() : List.of();
        return Stream.concat(Stream.of(this), inputs.stream().flatMap(Producer::chain));
    }

    /** The sources and lookups at the start of its {@link #chain}. */
    default Stream<Producer> origins() {
        return chain().filter(step -> !(step instanceof PlannedTransform));
    }

    /** Whether it is a source with that ability. */
    default boolean can(TableSource.Ability ability) {
        return this instanceof PlannedSource source && source.source().can(ability);
    }

    /** Its tables as a later step gets them. */
    default List<InputTable> output() {
        return tables().stream().map(table -> new InputTable(table, changes())).toList();
    }
}
