package rhumb.connector.elasticsearch.verify;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import rhumb.connector.elasticsearch.client.Json;
import rhumb.spi.verify.ColumnDifference;

/**
 * Compares two documents by what they say. The order of fields and the spelling of a number are free, and a column
 * that is absent equals one that is null. No digit of a number is free.
 */
public final class DocumentComparison {
    private static final int LONGEST_SHOWN = 120;
    private static final Comparator<JsonNode> SAME_VALUE = (left, right) -> left.isNumber() && right.isNumber()
            ? left.decimalValue().compareTo(right.decimalValue())
            : left.equals(right) ? 0 : 1;

    private DocumentComparison() {}

    public static List<ColumnDifference> differences(byte[] expected, byte[] found) {
        JsonNode wanted = Json.parse(expected);
        JsonNode held = Json.parse(found);
        List<ColumnDifference> differences = new ArrayList<>();
        for (String column : names(wanted, held)) {
            boolean bothEmpty = !wanted.hasNonNull(column) && !held.hasNonNull(column);
            if (!bothEmpty && !wanted.path(column).equals(SAME_VALUE, held.path(column))) {
                differences.add(narrowed(column, "", wanted.path(column), held.path(column)));
            }
        }
        return differences;
    }

    /** Of two values that are too long to show, shows the first part in which they differ. */
    private static ColumnDifference narrowed(String column, String path, JsonNode wanted, JsonNode held) {
        String expected = show(wanted);
        String found = show(held);
        if (Math.max(expected.length(), found.length()) > LONGEST_SHOWN && wanted.getNodeType() == held.getNodeType()) {
            for (String name : names(wanted, held)) {
                if (!wanted.path(name).equals(SAME_VALUE, held.path(name))) {
                    return narrowed(column, path + "/" + name, wanted.path(name), held.path(name));
                }
            }
            for (int i = 0; wanted.isArray() && i < Math.max(wanted.size(), held.size()); i++) {
                if (!wanted.path(i).equals(SAME_VALUE, held.path(i))) {
                    return narrowed(column, path + "/" + i, wanted.path(i), held.path(i));
                }
            }
        }
        String place = path.isEmpty() ? "" : " at " + path;
        return new ColumnDifference(column, shortened(expected) + place, shortened(found));
    }

    private static Set<String> names(JsonNode one, JsonNode other) {
        Set<String> names = new LinkedHashSet<>();
        one.fieldNames().forEachRemaining(names::add);
        other.fieldNames().forEachRemaining(names::add);
        return names;
    }

    private static String show(JsonNode value) {
        return value.isMissingNode() ? "nothing" : value.toString();
    }

    private static String shortened(String text) {
        return text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
    }
}
