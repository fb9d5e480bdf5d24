package rhumb.spi;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import rhumb.core.Internal;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;

/** A planned transform. It keeps no state: each event is mapped by itself, in a job or outside one. */
public interface TableTransform {
    /** One table for each input table, in their order and with their ids. To rename one, give it an alias. */
    List<CatalogTable> tables();

    /** The events that its output may carry. */
    Changes changes();

    /** The column of an input table that a column of its output copies unchanged, if there is one. */
    Optional<String> origin(TableId table, String column);

    /** The input column whose value can be told from a column of the output: its origin, or the operand of a cast. */
    @Internal
    default Optional<String> reveals(TableId table, String column) {
        return origin(table, column);
    }

    /**
     * False only where no result, filter or key depends on that column, for rows of this schema. It may be older or
     * newer than the planned one.
     */
    @Internal
    default boolean reads(CatalogTable input, String column) {
        return true;
    }

    /** Why a mapper gives nothing for this insert, where the transform can tell. It quotes no value. */
    @Internal
    default Optional<String> whyLeftOut(Row row) {
        return Optional.empty();
    }

    /**
     * What can be told of the result of a row that is known only in part, whether or not it would be left out. In both
     * rows null stands for a value that is not known.
     *
     * @param output the row's table as this transform gives it
     */
    @Internal
    default Row outline(Row partial, CatalogTable output) {
        List<String> inputs = partial.table().columnNames();
        return Row.delete(
                output,
                0,
                output.columnNames().stream()
                        .map(column -> origin(output.id(), column)
                                .map(inputs::indexOf)
                                .map(partial::get)
                                .orElse(null))
                        .toArray());
    }

    /** Whether a row always gives the same result. A comparison with the target needs that. */
    default boolean isRepeatable() {
        return true;
    }

    /** The settings that rows written by earlier runs depend on. A resume is refused when one differs. */
    Map<String, String> stateIdentity();

    /** As {@link #stateIdentity()}, for the rows of one table. Empty where they pass unchanged. */
    @Internal
    default Optional<String> identityFor(TableId table) {
        return Optional.of(new TreeMap<>(stateIdentity()).toString());
    }

    /** A new mapper, for one thread. */
    EventMapper createMapper();
}
