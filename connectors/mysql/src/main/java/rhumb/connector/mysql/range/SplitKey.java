package rhumb.connector.mysql.range;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.state.KeyRange;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlIndex;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.MySqlType;

/** The columns by which a table is cut into ranges. With none, the whole table is one range. */
public final class SplitKey implements Serializable {
    public static final SplitKey NONE = new SplitKey(List.of(), false);

    private static final long serialVersionUID = 1;

    private final List<KeyPart> parts;
    private final boolean unique;

    private SplitKey(List<KeyPart> parts, boolean unique) {
        this.parts = List.copyOf(parts);
        this.unique = unique;
    }

    /** The table's identifying key, as far as its index can serve ranges. */
    public static SplitKey of(MySqlTable table) {
        List<KeyPart> parts = new ArrayList<>();
        for (MySqlIndex.Part indexed :
                table.identifyingIndex().map(MySqlIndex::parts).orElse(List.of())) {
            MySqlColumn column = table.column(indexed.column()).orElseThrow();
            KeyPart part = new KeyPart(column, table.columns().indexOf(column), indexed.descending());
            if (indexed.prefix() || part.form() == KeyPart.Form.NONE) {
                return new SplitKey(parts, false);
            }
            parts.add(part);
        }
        return new SplitKey(parts, !parts.isEmpty());
    }

    /** Any one column, which may hold nulls and equal values; {@link #NONE} if its type has no ranges. */
    public static SplitKey of(MySqlTable table, MySqlColumn column) {
        SplitKey own = of(table);
        if (own.columns().equals(List.of(column.name()))) {
            return own;
        }
        KeyPart part = new KeyPart(column, table.columns().indexOf(column), false);
        return part.form() == KeyPart.Form.NONE ? NONE : new SplitKey(List.of(part), false);
    }

    /** This key up to its first TIMESTAMP, whose literals are ambiguous in a zone whose clocks go back. */
    public SplitKey forAnyZone() {
        List<KeyPart> safe = parts.stream()
                .takeWhile(part -> part.kind() != MySqlType.TIMESTAMP)
                .toList();
        return safe.size() == parts.size() ? this : new SplitKey(safe, false);
    }

    public List<String> columns() {
        return parts.stream().map(part -> part.column().name()).toList();
    }

    /** Whether no two rows share a key, so that a range can be cut after any row. */
    public boolean isUnique() {
        return unique;
    }

    /** The key of a converted row, as a bound. */
    public List<String> literals(@Nullable Object[] row) {
        return parts.stream()
                .map(part -> part.literalOfValue(row[part.position()]))
                .toList();
    }

    List<KeyPart> parts() {
        return parts;
    }

    List<String> selectList() {
        return parts.stream().map(KeyPart::select).toList();
    }

    List<String> literalsOfTexts(List<String> texts) {
        return IntStream.range(0, parts.size())
                .mapToObj(i -> parts.get(i).literalOfText(texts.get(i)))
                .toList();
    }

    String orderBy() {
        return " ORDER BY " + order("");
    }

    /** The items of an ORDER BY, each after the qualifier. */
    public String order(String qualifier) {
        return parts.stream()
                .map(part -> qualifier + part.name() + (part.descending() ? " DESC" : ""))
                .collect(Collectors.joining(", "));
    }

    /** A converted value, as SQL that compares with its column. */
    public static String literal(MySqlColumn column, Object value) {
        return new KeyPart(column, 0, false).literalOfValue(value);
    }

    /** The conditions that hold for just the rows of a range. Nulls belong to the first range. */
    public List<String> conditions(KeyRange range) {
        List<String> conditions = new ArrayList<>();
        if (!range.after().isEmpty()) {
            conditions.add(compare(0, ">", ">", range.after()));
        }
        if (!range.isLast()) {
            String upTo = compare(0, "<", "<=", range.upTo());
            boolean takesNulls =
                    range.after().isEmpty() && parts.get(0).column().nullable();
            conditions.add(takesNulls ? upTo + " OR " + parts.get(0).name() + " IS NULL" : upTo);
        }
        return conditions;
    }

    /** Spelled out part by part, since MySQL uses no index for {@code (a, b) > (x, y)}. */
    private String compare(int index, String operator, String lastOperator, List<String> bound) {
        KeyPart part = parts.get(index);
        if (index == parts.size() - 1) {
            return part.compare(lastOperator, bound.get(index));
        }
        return part.compare(operator, bound.get(index)) + " OR (" + part.compare("=", bound.get(index)) + " AND ("
                + compare(index + 1, operator, lastOperator, bound) + "))";
    }

    /** All that stored bounds depend on: they mean the same for two keys only if this is equal. */
    @Override
    public String toString() {
        return parts.stream()
                .map(part -> part.column().name() + " "
                        + (part.isInteger() ? "integer" : part.column().type())
                        + (part.column().collation() == null
                                ? ""
                                : " " + part.column().collation())
                        + (part.descending() ? " desc" : ""))
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
