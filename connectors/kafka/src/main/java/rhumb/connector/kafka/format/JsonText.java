package rhumb.connector.kafka.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.IOException;
import java.util.Arrays;
import rhumb.core.json.JsonReaders;
import rhumb.core.type.RefusedValueException;

/** Reads bytes that must hold one JSON value and no more. */
final class JsonText {
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    interface Reading<T> {
        /** Starts at the value's first token, and ends at its last. */
        T from(JsonParser json) throws IOException;
    }

    private JsonText() {}

    /** Where the text starts: after the mark that a file piped into a topic may have. */
    static int start(byte[] bytes) {
        return bytes.length >= 3 && bytes[0] == BYTE_ORDER_MARK[0] && Arrays.equals(bytes, 0, 3, BYTE_ORDER_MARK, 0, 3)
                ? 3
                : 0;
    }

    static <T> T read(byte[] bytes, Reading<T> reading) {
        try (JsonParser json = JsonReaders.parser(bytes, start(bytes))) {
            if (json.nextToken() == null) {
                throw new RefusedValueException("it is empty, which is not JSON");
            }
            T result = reading.from(json);
            if (json.nextToken() != null) {
                throw new RefusedValueException("it holds more than one JSON value");
            }
            return result;
        } catch (IOException e) {
            throw new RefusedValueException("it is not JSON: " + reason(e, bytes), e);
        }
    }

    private static String reason(IOException fault, byte[] bytes) {
        if (bytes[0] == 0) {
            return "it starts with a zero byte, as Avro and Protobuf from a schema registry do";
        } else if (fault instanceof JsonEOFException) {
            return "it ends too early";
        }
        String words = fault instanceof JsonProcessingException syntax ? syntax.getOriginalMessage() : fault.toString();
        // What follows these speaks of the parser's own settings.
        return words.replaceFirst(
                "(?s)( \\((start marker|for \\w+ starting|consider enabling|not recognized)|: enable `|, from `).*",
                "");
    }
}
