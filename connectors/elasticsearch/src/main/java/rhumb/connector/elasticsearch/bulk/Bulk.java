package rhumb.connector.elasticsearch.bulk;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import rhumb.connector.elasticsearch.client.ElasticsearchClient;
import rhumb.connector.elasticsearch.client.Json;
import rhumb.connector.elasticsearch.client.Reply;
import rhumb.connector.elasticsearch.document.DocumentVersions;
import rhumb.core.event.Row;

/** The body of one bulk request. It keeps rows only for dead letters: what a message needs is read back from the bytes. */
final class Bulk {
    private static final byte[] END_OF_ACTION = "\"}}\n".getBytes(US_ASCII);
    private static final int MOST_BYTES_OF_A_CHAR = 6;

    private byte[] bytes = new byte[0];
    private int[] ends = new int[64];
    private ActionLine[] actions = new ActionLine[64];
    private @Nullable Row[] rows = new Row[64];
    private long rowBytes;
    private int count;
    private int size;

    /** A document of no length is a delete. */
    void add(ActionLine action, String id, byte[] document, int length, @Nullable Row row) {
        byte[] start = action.start(length);
        reserve(start.length + MOST_BYTES_OF_A_CHAR * id.length() + END_OF_ACTION.length + length + 1);
        put(start, 0, start.length);
        putId(id);
        put(END_OF_ACTION, 0, END_OF_ACTION.length);
        if (length > 0) {
            put(document, 0, length);
            bytes[size++] = '\n';
        }
        rowBytes += row == null ? 0 : row.estimatedBytes();
        endItem(action, row);
    }

    int count() {
        return count;
    }

    int size() {
        return size;
    }

    int capacity() {
        return bytes.length;
    }

    ActionLine action(int item) {
        return actions[item];
    }

    @Nullable
    Row row(int item) {
        return rows[item];
    }

    long rowBytes() {
        return rowBytes;
    }

    void clear() {
        Arrays.fill(rows, 0, count, null);
        rowBytes = 0;
        count = 0;
        size = 0;
    }

    /** Gives the last item a version of its own. */
    void pin(long version) {
        setVersion(count - 1, digits(version));
    }

    /** Gives the items the version of the tick, or the least one if that is higher. */
    void stamp(long tick, long least) {
        ActionLine last = null;
        byte[] digits = {};
        for (int item = 0; item < count; item++) {
            if (actions[item].isStamped()) {
                if (last == null || last.tag() != actions[item].tag()) {
                    last = actions[item];
                    digits = digits(Math.max(least, DocumentVersions.of(tick, last.tag())));
                }
                setVersion(item, digits);
            }
        }
    }

    Reply sendTo(ElasticsearchClient client) {
        // Each item keeps its status, and with it its position.
        return client.postLines("/_bulk?filter_path=error,items.*.status,items.*.error", bytes, size);
    }

    /** A copy with only the chosen items. */
    Bulk select(IntPredicate chosen) {
        Bulk copy = new Bulk();
        for (int item = 0; item < count; item++) {
            if (chosen.test(item)) {
                copy.reserve(ends[item] - start(item));
                copy.put(bytes, start(item), ends[item] - start(item));
                copy.endItem(actions[item], rows[item]);
            }
        }
        return copy;
    }

    /** The failed items and every later change to their documents, which would otherwise be overtaken. */
    Bulk toRetry(BitSet failed) {
        Set<ByteBuffer> failedDocuments = new HashSet<>();
        return select(item -> {
            // What follows the version in the action line names the index and the id.
            int from = start(item) + ActionLine.VERSION_OFFSET + ActionLine.VERSION_WIDTH;
            int to = from;
            while (bytes[to] != '\n') {
                to++;
            }
            ByteBuffer document = ByteBuffer.wrap(bytes, from, to - from);
            if (failed.get(item)) {
                failedDocuments.add(document);
            }
            return failedDocuments.contains(document);
        });
    }

    String cannotWrite(int item) {
        try (MappingIterator<JsonNode> lines =
                Json.MAPPER.readerFor(JsonNode.class).readValues(bytes, start(item), ends[item] - start(item))) {
            String id = lines.nextValue().findValue("_id").asText();
            return actions[item].cannotWrite(id, lines.hasNextValue() ? lines.nextValue() : Json.MAPPER.missingNode());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void setVersion(int item, byte[] digits) {
        System.arraycopy(digits, 0, bytes, start(item) + ActionLine.VERSION_OFFSET, digits.length);
    }

    private static byte[] digits(long version) {
        byte[] digits = new byte[ActionLine.VERSION_WIDTH];
        Arrays.fill(digits, (byte) ' ');
        byte[] text = Long.toString(version).getBytes(US_ASCII);
        System.arraycopy(text, 0, digits, 0, text.length);
        return digits;
    }

    private int start(int item) {
        return item == 0 ? 0 : ends[item - 1];
    }

    private void putId(String id) {
        for (int i = 0; i < id.length(); i++) {
            char c = id.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                byte[] rest = JsonStringEncoder.getInstance().quoteAsUTF8(id.substring(i));
                put(rest, 0, rest.length);
                return;
            }
            bytes[size++] = (byte) c;
        }
    }

    private void put(byte[] source, int offset, int length) {
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length + (bytes.length >> 1)));
        }
    }

    private void endItem(ActionLine action, @Nullable Row row) {
        if (count == ends.length) {
            ends = Arrays.copyOf(ends, 2 * count);
            actions = Arrays.copyOf(actions, 2 * count);
            rows = Arrays.copyOf(rows, 2 * count);
        }
        actions[count] = action;
        rows[count] = row;
        ends[count++] = size;
    }
}
