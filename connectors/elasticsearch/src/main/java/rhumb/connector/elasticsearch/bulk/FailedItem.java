package rhumb.connector.elasticsearch.bulk;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rhumb.connector.elasticsearch.client.Reply;

/** One item of a bulk that the server did not carry out. */
record FailedItem(int item, int status, JsonNode error) {
    private static final Set<String> PARSING = Set.of("mapper_parsing_exception", "document_parsing_exception");

    /** Under other types: a term that is too long, or embedded JSON that its field's mapping does not take. */
    private static final Pattern OF_A_VALUE = Pattern.compile("immense term|DocValuesField .* is too large"
            + "|mapper \\[.+] (cannot be changed|of different type)|can't merge a non object mapping"
            + "|dynamic introduction of \\[.+] within \\[(?!_doc])");

    /** The last one counts: the id comes first in the reason, and may hold any text. */
    private static final Pattern CURRENT_VERSION = Pattern.compile("(?s).*current version \\[(\\d{1,19})]");

    String words() {
        return Reply.words(error);
    }

    /** Whether it is known to have failed for its own document, and not for the state of the whole index. */
    boolean isOfTheDocument() {
        return status == 400
                && !words().contains("Limit of total fields [")
                && (PARSING.contains(error.path("type").asText())
                        || OF_A_VALUE.matcher(words()).find());
    }

    boolean mayPassLater() {
        return Reply.mayPassLater(status, error);
    }

    /** The version that a conflict says the document has, or -1. */
    long versionMet() {
        Matcher found = CURRENT_VERSION.matcher(error.path("reason").asText());
        return status == 409 && found.lookingAt() ? Long.parseLong(found.group(1)) : -1;
    }
}
