package rhumb.cdc.state;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import rhumb.core.table.TableId;

/** One table as its database defines it. Only the connector looks inside. */
public interface TableSchema extends Serializable {
    TableId id();

    JsonNode toTree();
}
