package rhumb.sql.transform;

import java.io.Serializable;
import java.util.List;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Option;

/** What one block of a transform says, apart from the tables that it is for. It can be applied to any schema. */
interface Recipe extends Serializable {
    /** A column that is only named to be left out must exist when planning, and may be gone later. */
    enum Stage {
        PLANNING,
        RUNNING
    }

    /** One that changes nothing but the table's name. */
    interface OfName extends Recipe {
        @Override
        default Selection select(CatalogTable table, Stage stage) {
            return Selection.adding(table, List.of());
        }
    }

    /** Throws a {@link JobException} where the schema does not suit. */
    Selection select(CatalogTable table, Stage stage);

    default boolean appliesTo(TableId table) {
        return true;
    }

    /** The name of a column that passes without being listed. */
    default String nameFor(String column) {
        return column;
    }

    /** The output, under the name that later steps get. */
    default CatalogTable named(CatalogTable output) {
        return output;
    }

    /** The option that faults are placed at. */
    Option<?> option();

    /** What the job's state calls it. */
    default String label() {
        return option().name();
    }

    /** Equal for two recipes that do the same. */
    String identity();
}
