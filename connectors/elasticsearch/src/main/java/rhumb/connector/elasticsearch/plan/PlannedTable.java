package rhumb.connector.elasticsearch.plan;

import java.io.Serializable;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.schema.SchemaValidationMode;

/**
 * A table as the job was planned with it. Rows may come with an older or a newer schema.
 *
 * @param changes whether the job follows the table's schema changes
 */
public record PlannedTable(CatalogTable table, boolean changes) implements Serializable {
    /** Whether a column that the index lacks comes from a schema change, and is added whatever the mode. */
    public boolean isFollowed(Column column, IndexState index, SchemaValidationMode mode) {
        // The plan may be ahead of a resumed stream, which has yet to bring the new column.
        boolean firstStartHadAll = index.isMadeByRhumb()
                || !mode.judgesEachRow()
                || (mode == SchemaValidationMode.EVERY_COLUMN && !index.keepsUnmappedFields())
                || column.shapes().findAny().isPresent();
        return (changes && firstStartHadAll) || table.column(column.name()).isEmpty();
    }
}
