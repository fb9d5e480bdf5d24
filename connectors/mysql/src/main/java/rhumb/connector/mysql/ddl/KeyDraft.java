package rhumb.connector.mysql.ddl;

import static io.debezium.ddl.parser.mysql.generated.MySqlParser.DESC_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.FOREIGN_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.PRIMARY_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_direction;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_fieldLength;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_identifier;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_indexName;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_keyListWithExpression;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_keyPart;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_keyPartOrExpression;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.UNIQUE_SYMBOL;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlIndex;

/** A table's primary and unique keys while one statement changes them. */
final class KeyDraft {
    /** A key as declared. It has no name yet if the statement gave none, and an expression's column is empty. */
    private record Declared(Optional<String> name, boolean unique, List<Part> parts) {}

    private record Part(String column, long prefix, boolean descending) {}

    private final List<MySqlIndex> kept;
    private final List<Declared> added = new ArrayList<>();
    private final Map<String, String> newNames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    KeyDraft(List<MySqlIndex> existing) {
        kept = new ArrayList<>(existing);
    }

    /** A name that no kept key has is that of a plain index or of another constraint. */
    void drop(String name) {
        kept.removeIf(index -> index.name().equalsIgnoreCase(name));
    }

    void rename(String from, String to) {
        newNames.put(from, to);
    }

    void addInline(ColumnDefinition definition) {
        List<Part> parts = List.of(new Part(definition.column().name(), 0, false));
        if (definition.primary()) {
            added.add(new Declared(Optional.of(MySqlIndex.PRIMARY), true, parts));
        }
        if (definition.unique()) {
            added.add(new Declared(Optional.empty(), true, parts));
        }
    }

    /** Takes a table's constraint or a CREATE INDEX. */
    void add(Syntax key) {
        Optional<Syntax> list = key.find(RULE_keyListWithExpression);
        if (list.isEmpty() || key.has(FOREIGN_SYMBOL)) {
            return;
        }
        Optional<String> name = key.has(PRIMARY_SYMBOL)
                ? Optional.of(MySqlIndex.PRIMARY)
                : key.find(RULE_indexName).map(Syntax::name).or(key::constraintName);
        List<Part> parts = list.get().all(RULE_keyPartOrExpression).stream()
                .map(part -> part.child(RULE_keyPart).map(KeyDraft::part).orElse(new Part("", 0, false)))
                .toList();
        added.add(new Declared(name, key.has(PRIMARY_SYMBOL) || key.has(UNIQUE_SYMBOL), parts));
    }

    private static Part part(Syntax part) {
        long prefix = part.child(RULE_fieldLength)
                .map(length -> length.numbers().get(0))
                .orElse(0L);
        return new Part(part.get(RULE_identifier).name(), prefix, part.has(RULE_direction, DESC_SYMBOL));
    }

    /**
     * The keys once the columns are settled.
     *
     * @param byOldName what became of each earlier column; one that was dropped leaves its keys
     */
    List<MySqlIndex> finish(Map<String, MySqlColumn> byOldName, Function<String, MySqlColumn> byNewName) {
        List<MySqlIndex> keys = new ArrayList<>();
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        taken.add(MySqlIndex.PRIMARY);
        for (MySqlIndex index : kept) {
            List<MySqlIndex.Part> parts = new ArrayList<>();
            for (MySqlIndex.Part part : index.parts()) {
                MySqlColumn column = byOldName.get(part.column());
                if (column != null) {
                    boolean prefix = part.prefix() && column.type().kind().isString();
                    parts.add(new MySqlIndex.Part(column.name(), prefix, part.descending()));
                }
            }
            if (!parts.isEmpty()) {
                keys.add(new MySqlIndex(newNames.getOrDefault(index.name(), index.name()), parts));
            }
        }
        keys.forEach(key -> taken.add(key.name()));
        for (Declared key : added) {
            if (key.parts().stream().noneMatch(part -> part.column().isEmpty())) {
                List<MySqlIndex.Part> parts = key.parts().stream()
                        .map(part -> resolve(part, byNewName.apply(part.column())))
                        .toList();
                String name = key.name().orElseGet(() -> freeName(parts.get(0).column(), taken));
                taken.add(name);
                if (key.unique()) {
                    keys.add(new MySqlIndex(name, parts));
                }
            }
        }
        if (keys.stream().map(MySqlIndex::name).distinct().count() < keys.size()) {
            throw new NotUnderstoodException("it adds a key that the table already has");
        }
        return keys;
    }

    private static MySqlIndex.Part resolve(Part part, MySqlColumn column) {
        return new MySqlIndex.Part(
                column.name(),
                part.prefix() > 0 && part.prefix() != column.type().length(),
                part.descending());
    }

    private static String freeName(String column, Set<String> taken) {
        String name = column;
        for (int suffix = 2; taken.contains(name); suffix++) {
            name = column + "_" + suffix;
        }
        return name;
    }
}
