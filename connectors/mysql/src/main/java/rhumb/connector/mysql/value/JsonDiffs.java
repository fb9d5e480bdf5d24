package rhumb.connector.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import rhumb.core.event.Values;

/**
 * Applies a partial update to a document's text. MySQL's text has one spelling for each document, so splicing it
 * gives what SELECT would, and keeps the values that have no JSON type of their own.
 */
record JsonDiffs(int operation, JsonPath path, String value) {
    private static final int REPLACE = 0;
    private static final int INSERT = 1;
    private static final int REMOVE = 2;

    /** Each change is an operation, a path and, unless it removes, a binary value. */
    static String apply(String before, byte[] bytes, int offset, int end, BinaryJson binary) {
        String document = before;
        int at = offset;
        while (at < end) {
            int operation = bytes[at++];
            if (operation < REPLACE || operation > REMOVE) {
                throw BinaryJson.damaged("a partial update with the unknown operation " + operation);
            }
            int length = lengthAt(bytes, at, end);
            at += Bytes.packedSize(bytes[at]);
            JsonPath path = JsonPath.parse(new String(bytes, at, length, UTF_8));
            at += length;
            String value = "";
            if (operation != REMOVE) {
                length = lengthAt(bytes, at, end);
                at += Bytes.packedSize(bytes[at]);
                value = binary.fromBinlog(bytes, at, length);
                at += length;
            }
            document = new JsonDiffs(operation, path, value).change(document, 0);
        }
        return document;
    }

    private static int lengthAt(byte[] bytes, int at, int end) {
        long room = at < end ? (long) end - at - Bytes.packedSize(bytes[at]) : -1;
        if (room < 0 || Long.compareUnsigned(Bytes.packed(bytes, at), room) > 0) {
            throw BinaryJson.damaged("a partial update that is cut short");
        }
        return (int) Bytes.packed(bytes, at);
    }

    /** The text of one value, changed at the path's legs from {@code first} on. */
    private String change(String text, int first) {
        List<JsonPath.Leg> legs = path.legs();
        char opening = text.charAt(0);
        int at = first;
        // MySQL lets [0] and [last] name a value that is no array.
        while (opening != '['
                && at < legs.size()
                && legs.get(at) instanceof JsonPath.Element self
                && self.distance() == 0) {
            at++;
        }
        if (at == legs.size() && operation != REMOVE) {
            return value;
        } else if (at == legs.size() || opening != (legs.get(at) instanceof JsonPath.Element ? '[' : '{')) {
            throw misfit();
        }
        JsonPath.Leg leg = legs.get(at);
        List<String> children = children(text);
        int index = leg instanceof JsonPath.Element element
                ? element.indexAmong(children.size())
                : indexOf(children, (JsonPath.Member) leg);
        String label = leg instanceof JsonPath.Member member ? quoted(member.key()) + ": " : "";
        boolean last = at == legs.size() - 1;
        if (last && operation == INSERT && opening == '[') {
            children.add(Math.max(0, Math.min(index, children.size())), value);
        } else if (last && operation == INSERT && index < 0) {
            children.add(-index - 1, label + value);
        } else if (index < 0 || index >= children.size()) {
            throw misfit();
        } else if (last && operation == REMOVE) {
            children.remove(index);
        } else {
            children.set(index, label + change(children.get(index).substring(label.length()), at + 1));
        }
        return opening + String.join(", ", children) + text.charAt(text.length() - 1);
    }

    /** As a binary search answers. Keys are in the order of their length in bytes, and then of their bytes. */
    private static int indexOf(List<String> members, JsonPath.Member wanted) {
        return Collections.binarySearch(
                members.stream()
                        .map(member -> member.substring(0, endOfString(member, 0)))
                        .map(key -> JsonPath.unquote(key).getBytes(UTF_8))
                        .toList(),
                wanted.key().getBytes(UTF_8),
                Comparator.<byte[]>comparingInt(key -> key.length).thenComparing(Arrays::compareUnsigned));
    }

    /** An array's elements, or an object's members with their keys. */
    private static List<String> children(String parent) {
        List<String> children = new ArrayList<>();
        int depth = 0;
        int start = 1;
        int at = start;
        while (start < parent.length() - 1) {
            char next = parent.charAt(at);
            if (depth == 0 && (next == ',' || next == '}' || next == ']')) {
                children.add(parent.substring(start, at));
                start = at + 2;
            }
            depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
            at = next == '"' ? endOfString(parent, at) : at + 1;
        }
        return children;
    }

    /** The index after the string that opens at {@code start}. */
    private static int endOfString(String text, int start) {
        int at = start + 1;
        while (text.charAt(at) != '"') {
            at += text.charAt(at) == '\\' ? 2 : 1;
        }
        return at + 1;
    }

    private static String quoted(String key) {
        byte[] bytes = key.getBytes(UTF_8);
        JsonText text = new JsonText();
        text.putQuoted(bytes, 0, bytes.length);
        return text.take();
    }

    private BadValueException misfit() {
        return BinaryJson.damaged("a partial update of " + Values.describe(path.text()) + ", which the document lacks");
    }
}
