package rhumb.connector.mysql.ddl;

import static io.debezium.ddl.parser.mysql.generated.MySqlParser.CASCADE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.DELETE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_deleteOption;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_identifier;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_identifierListWithParentheses;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_keyList;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_nullLiteral;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_references;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_tableRef;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.UPDATE_SYMBOL;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.antlr.v4.runtime.tree.TerminalNode;
import rhumb.cdc.links.Link.Action;
import rhumb.connector.mysql.schema.ForeignKey;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlIndex;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.core.table.TableId;

/** A table's foreign keys while one statement changes them. */
final class ForeignKeyDraft {
    /** What stands between the table's name and a number in the names that MySQL makes up. */
    private static final String GENERATED = "_ibfk_";

    private record Declared(Optional<String> name, List<String> columns, Syntax references) {}

    private final MySqlSchemas schemas;
    private final String prefix;
    private final List<ForeignKey> kept;
    private final List<Declared> added = new ArrayList<>();
    private long lastNumber;

    ForeignKeyDraft(MySqlTable before, MySqlSchemas schemas) {
        this.schemas = schemas;
        prefix = before.id().table() + GENERATED;
        kept = new ArrayList<>(before.foreignKeys());
        // Keys that the statement drops count, and those that it names itself do not.
        lastNumber = kept.stream()
                .filter(key -> key.name().startsWith(prefix))
                .map(key -> key.name().substring(prefix.length()))
                .filter(suffix -> suffix.matches("[1-9]\\d{0,9}"))
                .mapToLong(Long::parseLong)
                .max()
                .orElse(0);
    }

    void drop(String name) {
        kept.removeIf(key -> key.name().equalsIgnoreCase(name));
    }

    /** Takes any constraint of a table. */
    void add(Syntax constraint) {
        constraint
                .child(RULE_references)
                .ifPresent(references -> added.add(
                        new Declared(constraint.constraintName(), names(constraint.get(RULE_keyList)), references)));
    }

    /** Takes a column's definition. Before 9.0 MySQL reads a REFERENCES there, and ignores it. */
    void addInline(String column, Syntax definition) {
        if (schemas.traits().version().atLeast(9, 0, 0)) {
            definition
                    .find(RULE_references)
                    .ifPresent(references -> added.add(new Declared(Optional.empty(), List.of(column), references)));
        }
    }

    /**
     * The keys once all else is settled.
     *
     * @param byOldName what became of each earlier column
     * @param database the one that the table is in after the statement, where MySQL looks for a parent
     */
    List<ForeignKey> finish(MySqlTable table, Map<String, MySqlColumn> byOldName, String database) {
        if (!table.engine().equals(MySqlTable.INNODB)) {
            return List.of();
        }
        Map<String, String> newNames = new HashMap<>();
        byOldName.forEach((name, column) -> newNames.put(name, column.name()));
        List<ForeignKey> keys = new ArrayList<>();
        for (ForeignKey key : kept) {
            ForeignKey moved = key.withColumnsRenamed(newNames);
            keys.add(schemas.same(key.parent(), table.id()) ? moved.withParentColumnsRenamed(newNames) : moved);
        }
        for (Declared declared : added) {
            ForeignKey key = resolve(declared, table, database);
            keys.removeIf(other -> other.name().equalsIgnoreCase(key.name()));
            keys.add(key);
        }
        return keys;
    }

    private ForeignKey resolve(Declared key, MySqlTable table, String database) {
        TableId named = key.references().get(RULE_tableRef).tableId(database);
        Optional<MySqlTable> parent = schemas.same(named, table.id()) ? Optional.of(table) : schemas.table(named);
        List<String> parentColumns = key.references()
                .child(RULE_identifierListWithParentheses)
                .map(ForeignKeyDraft::names)
                .or(() -> parent.flatMap(known -> known.indexes().stream()
                                .filter(MySqlIndex::isPrimary)
                                .findFirst())
                        .map(MySqlIndex::columns))
                .orElseThrow(() -> new NotUnderstoodException("the primary key of " + named + " is not known"));
        return new ForeignKey(
                key.name().orElseGet(() -> prefix + ++lastNumber),
                spelledAs(table, key.columns()),
                parent.map(MySqlTable::id).orElse(schemas.traits().fold(named)),
                parent.map(known -> spelledAs(known, parentColumns)).orElse(parentColumns),
                action(key.references(), DELETE_SYMBOL),
                action(key.references(), UPDATE_SYMBOL));
    }

    private static Action action(Syntax references, int event) {
        TerminalNode word = references.node().getToken(event, 0);
        return references.all(RULE_deleteOption).stream()
                .filter(option -> word != null
                        && option.node().getStart().getTokenIndex()
                                > word.getSymbol().getTokenIndex())
                .findFirst()
                .map(option -> option.has(CASCADE_SYMBOL)
                        ? Action.CASCADE
                        : option.child(RULE_nullLiteral).isPresent() ? Action.SET_NULL : Action.NONE)
                .orElse(Action.NONE);
    }

    private static List<String> names(Syntax list) {
        return list.all(RULE_identifier).stream().map(Syntax::name).toList();
    }

    private static List<String> spelledAs(MySqlTable table, List<String> columns) {
        return columns.stream()
                .map(name -> table.column(name).map(MySqlColumn::name).orElse(name))
                .toList();
    }

    /** A table under a new name. The names that MySQL made up for its keys follow. */
    static MySqlTable renamed(MySqlTable table, TableId to) {
        String old = table.id().table() + GENERATED;
        return table.withId(to)
                .withForeignKeys(table.foreignKeys().stream()
                        .map(key -> key.name().startsWith(old) && key.name().length() > old.length()
                                ? key.withName(
                                        to.table() + GENERATED + key.name().substring(old.length()))
                                : key)
                        .toList());
    }
}
