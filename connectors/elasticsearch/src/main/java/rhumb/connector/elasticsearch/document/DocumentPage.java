package rhumb.connector.elasticsearch.document;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import rhumb.connector.elasticsearch.client.Reply;
import rhumb.spi.error.OutageException;
import rhumb.spi.verify.StoredRow;

/** The answer to a search or a multi-get. Each source is cut out of it as the bytes that were written. */
final class DocumentPage {
    private final byte[] body;
    private final Set<String> aliasRoutings;
    private final List<StoredRow> documents = new ArrayList<>();
    private String scrollId = "";
    private String fault = "";

    /** A document that got its routing from an alias is keyed by its id alone. */
    DocumentPage(Reply reply, Set<String> aliasRoutings, String doing) {
        if (reply.status() != 200) {
            throw reply.failure(doing);
        }
        body = reply.body();
        this.aliasRoutings = aliasRoutings;
        try (JsonParser json = DocumentComparison.MAPPER.createParser(body)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw reply.failure(doing);
            }
            readObject(json);
        } catch (IOException e) {
            throw new OutageException("cannot " + doing + ": the answer of " + reply.host() + " is not JSON", e);
        }
        if (!fault.isEmpty()) {
            throw new OutageException("cannot " + doing + ": " + fault);
        }
    }

    List<StoredRow> documents() {
        return documents;
    }

    String scrollId() {
        return scrollId;
    }

    private void readObject(JsonParser json) throws IOException {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            JsonToken token = json.nextToken();
            boolean holdsDocuments = name.equals("hits") || name.equals("docs");
            if (holdsDocuments && token == JsonToken.START_OBJECT) {
                readObject(json);
            } else if (holdsDocuments) {
                while (json.nextToken() == JsonToken.START_OBJECT) {
                    readDocument(json);
                }
            } else if (name.equals("_scroll_id")) {
                scrollId = json.getText();
            } else if (name.equals("_shards") || name.equals("timed_out")) {
                JsonNode value = DocumentComparison.MAPPER.readTree(json);
                if (value.asBoolean()
                        || value.path("successful").asInt()
                                < value.path("total").asInt()) {
                    fault = "not all of its shards answered";
                }
            } else {
                json.skipChildren();
            }
        }
    }

    private void readDocument(JsonParser json) throws IOException {
        String id = "";
        String index = "";
        String routing = null;
        long version = 0;
        byte[] source = null;
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            switch (name) {
                case "_id" -> id = json.getText();
                case "_index" -> index = json.getText();
                case "_routing" -> routing = aliasRoutings.contains(json.getText()) ? null : json.getText();
                case "_version" -> version = json.getLongValue();
                case "_source" -> {
                    int start = (int) json.currentTokenLocation().getByteOffset();
                    json.skipChildren();
                    source = Arrays.copyOfRange(
                            body, start, (int) json.currentLocation().getByteOffset());
                }
                case "error" -> fault = Reply.words(DocumentComparison.MAPPER.readTree(json));
                default -> json.skipChildren();
            }
        }
        if (source != null) {
            documents.add(new StoredRow(new DocumentKey(id, routing).text(), source, version, index));
        }
    }
}
