package rhumb.cdc.state;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import rhumb.core.table.TableId;

/** The schemas of a database's tables at one position of its log. It is immutable. */
public interface Schemas {
    /** Under the very name that is asked for; none where it is not known. */
    Optional<? extends TableSchema> schemaOf(TableId id);

    /** The form in which two spellings of a name are equal. */
    TableId fold(TableId id);

    JsonNode toTree();
}
