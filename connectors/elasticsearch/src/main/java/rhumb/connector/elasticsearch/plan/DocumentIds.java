package rhumb.connector.elasticsearch.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rhumb.core.event.Row;
import rhumb.core.json.JsonValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Options;

/** Makes the ids of one table's documents. Two different keys never give one id. For one thread at a time. */
public final class DocumentIds {
    private static final int MOST_BYTES = 512;
    static final char ESCAPE = '\\';

    /** What the writers make for rows with no key, and what earlier releases made. */
    private static final Pattern GENERATED = Pattern.compile("[0-9a-f]{32}(-\\d{1,18}-)?[0-9a-z]+");

    private final List<String> columns;
    private final int[] positions;
    private final List<Function<Object, String>> texts;
    private final String prefix;
    private final String delimiter;
    private final boolean partsMayMeet;
    private final List<Pattern> alphabets;

    /** The options are those for the table. */
    DocumentIds(Options options, CatalogTable table) {
        columns = options.find(SinkOptions.PRIMARY_KEYS)
                .filter(keys -> !keys.isEmpty())
                .orElse(table.primaryKeyColumns());
        List<DataType> types =
                columns.stream().map(name -> keyType(options, table, name)).toList();
        positions = table.indexesOf(columns);
        texts = types.stream().map(JsonValues::textOf).toList();
        prefix = options.find(SinkOptions.ID_PREFIX).orElse("");
        delimiter = options.get(SinkOptions.KEY_DELIMITER);
        if (columns.size() > 1 && (delimiter.isEmpty() || delimiter.indexOf(ESCAPE) >= 0)) {
            throw options.refusal(
                    SinkOptions.KEY_DELIMITER,
                    "key_delimiter cannot be empty or hold a backslash: two keys of " + table.id()
                            + " could give one id.");
        }
        // With one part that can hold the delimiter, an id still reads in one way only: from both ends.
        partsMayMeet = types.stream()
                        .filter(type -> alphabet(type).matcher(delimiter).find())
                        .count()
                > 1;
        alphabets = types.isEmpty()
                ? List.of(alphabet(BasicType.STRING))
                : types.stream().map(DocumentIds::alphabet).toList();
    }

    public List<String> columns() {
        return columns;
    }

    public boolean areGenerated() {
        return columns.isEmpty();
    }

    public String prefix() {
        return prefix;
    }

    /** Whether some id of this table could start with the other table's prefix. */
    boolean mayStartWith(String otherPrefix) {
        if (!otherPrefix.startsWith(prefix)) {
            return prefix.startsWith(otherPrefix);
        }
        String rest = otherPrefix.substring(prefix.length());
        return columns.size() > 1 || fits(rest, 0);
    }

    /** Every way to read an id as a key of this table, with a text for each column. */
    public List<List<String>> readingsOf(String id) {
        return id.startsWith(prefix)
                ? IdParser.of(id.substring(prefix.length()), columns.size(), delimiter)
                : List.of();
    }

    /** Whether the id has the prefix and the form of this table's. */
    public boolean couldMake(String id) {
        return areGenerated()
                ? id.startsWith(prefix)
                        && GENERATED.matcher(id.substring(prefix.length())).matches()
                : readingsOf(id).stream()
                        .anyMatch(parts -> IntStream.range(0, parts.size()).allMatch(i -> fits(parts.get(i), i)));
    }

    /** Throws a {@link RefusedValueException} where the row's key makes no id. */
    public String of(Row row) {
        return of(row, () -> UUID.randomUUID().toString());
    }

    /** The supplier is asked where the table has no key. */
    public String of(Row row, Supplier<String> generated) {
        String key = positions.length == 1 ? part(row, 0) : areGenerated() ? generated.get() : joined(row);
        String id = prefix.isEmpty() ? key : prefix + key;
        if (id.isEmpty()) {
            throw new RefusedValueException(
                    "key column \"" + columns.get(0) + "\" is empty, and an id cannot be. Set id_prefix");
        }
        if (id.length() > MOST_BYTES / 3 && id.getBytes(UTF_8).length > MOST_BYTES) {
            throw new RefusedValueException("the id made of " + columns + " has " + id.getBytes(UTF_8).length
                    + " bytes, and the limit is " + MOST_BYTES + ". Name shorter columns in primary_keys");
        }
        return id;
    }

    private boolean fits(String text, int part) {
        return alphabets.get(part).matcher(text).replaceAll("").isEmpty();
    }

    private String joined(Row row) {
        String[] parts = new String[positions.length];
        boolean escape = false;
        for (int i = 0; i < parts.length; i++) {
            parts[i] = part(row, i);
            escape |= partsMayMeet && parts[i].chars().anyMatch(c -> delimiter.indexOf(c) >= 0);
        }
        // An escaped id has more of the delimiter's characters than any plain one, so the two kinds never meet.
        return escape
                ? Stream.of(parts).map(this::escaped).collect(Collectors.joining(delimiter))
                : String.join(delimiter, parts);
    }

    private String escaped(String part) {
        StringBuilder text = new StringBuilder();
        part.codePoints()
                .forEach(c ->
                        (c == ESCAPE || delimiter.indexOf(c) >= 0 ? text.append(ESCAPE) : text).appendCodePoint(c));
        return text.toString();
    }

    private String part(Row row, int part) {
        Object value = row.get(positions[part]);
        if (value == null) {
            throw new RefusedValueException("column \"" + columns.get(part) + "\" is null, and the id needs it");
        }
        return texts.get(part).apply(value);
    }

    /** Matches each character that a value of the type may have in an id. */
    private static Pattern alphabet(DataType type) {
        return Pattern.compile(
                switch (type.sqlType()) {
                    case TINYINT, SMALLINT, INT, BIGINT -> "[-0-9]";
                    case DECIMAL -> "[-.0-9]";
                    case DATE, TIME, TIMESTAMP, TIMESTAMP_TZ -> "[-+.:0-9TZ]";
                    case BOOLEAN, FLOAT, DOUBLE, BYTES -> "[-+./=0-9A-Za-z]";
                    default -> "(?s).";
                });
    }

    private static DataType keyType(Options options, CatalogTable table, String name) {
        DataType type = table.column(name)
                .orElseThrow(() -> options.refusal(
                        SinkOptions.PRIMARY_KEYS,
                        "primary_keys names \"" + name + "\", which is not a column of " + table.id() + "."
                                + Spelling.didYouMean(name, table.columnNames())))
                .type();
        if (type.sqlType().isSpatial()
                || Set.of(SqlType.ARRAY, SqlType.MAP, SqlType.ROW).contains(type.sqlType())) {
            throw options.refusal(
                    SinkOptions.PRIMARY_KEYS,
                    "column \"" + name + "\" of " + table.id() + " is " + type
                            + ", which cannot be part of an id.\n  Name other columns in primary_keys.");
        }
        return type;
    }
}
