package rhumb.connector.elasticsearch.bulk;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import rhumb.connector.elasticsearch.client.Json;
import rhumb.connector.elasticsearch.client.Reply;
import rhumb.spi.error.OutageException;

/** Reads the outcome of every item of a bulk, and builds nothing for those that passed. */
final class BulkReply {
    private BulkReply() {}

    /** A reply that does not account for every item is an {@link OutageException}, since the outcome is unknown. */
    static List<FailedItem> failures(Reply reply, int items, String doing) {
        if (reply.status() != 200) {
            throw reply.failure(doing);
        }
        List<FailedItem> failures = new ArrayList<>();
        int seen = 0;
        try (JsonParser json = Json.MAPPER.createParser(reply.body())) {
            json.nextToken();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                if (json.nextToken() == JsonToken.START_ARRAY && name.equals("items")) {
                    while (json.nextToken() == JsonToken.START_OBJECT) {
                        readItem(json, seen++, failures);
                    }
                } else {
                    json.skipChildren();
                }
            }
        } catch (IOException e) {
            throw new OutageException("cannot read the answer of " + reply.host() + " to a bulk request", e);
        }
        if (seen != items) {
            throw new OutageException(reply.host() + " answered for " + seen + " of a bulk's " + items + " items");
        }
        return failures;
    }

    private static void readItem(JsonParser json, int item, List<FailedItem> failures) throws IOException {
        String action = json.nextFieldName();
        json.nextToken();
        int status = 0;
        JsonNode error = Json.MAPPER.missingNode();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            switch (name) {
                case "status" -> status = json.getIntValue();
                case "error" -> error = Json.MAPPER.readTree(json);
                default -> json.skipChildren();
            }
        }
        json.nextToken();
        boolean alreadyGone = status == 404 && "delete".equals(action);
        if (!error.isMissingNode() || (status / 100 != 2 && !alreadyGone)) {
            failures.add(new FailedItem(item, status, error));
        }
    }
}
