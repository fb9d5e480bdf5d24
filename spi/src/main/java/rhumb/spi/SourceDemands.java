package rhumb.spi;

import java.util.function.Function;
import rhumb.core.Internal;
import rhumb.core.table.CatalogTable;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.source.ColumnUse;
import rhumb.spi.source.Downstream;

/**
 * What the rest of the plan asks of a source.
 *
 * @param delivery APPEND when any sink that the source feeds appends, so that a row sent twice would show twice
 * @param positions whether to give each row its position, which a dead letter shows
 * @param columnUse tells of one of the planned tables, at some cost
 */
public record SourceDemands(
        Delivery delivery,
        boolean positions,
        @Internal Downstream downstream,
        @Internal Function<CatalogTable, ColumnUse> columnUse,
        @Internal DeadLetters deadLetters,
        @Internal StepFolder folder) {
    @Internal
    public SourceDemands {}
}
