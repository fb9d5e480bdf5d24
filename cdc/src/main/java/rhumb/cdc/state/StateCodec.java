package rhumb.cdc.state;

import com.fasterxml.jackson.databind.JsonNode;

/** Reads what a connector's own types have written into the state. */
public interface StateCodec {
    /** The source's name, for a message. */
    String name();

    LogOffset offset(String text);

    LogPosition position(JsonNode tree);

    Schemas schemas(JsonNode tree);

    TableSchema tableSchema(JsonNode tree);
}
