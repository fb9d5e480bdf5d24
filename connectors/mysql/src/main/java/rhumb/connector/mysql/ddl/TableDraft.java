package rhumb.connector.mysql.ddl;

import static io.debezium.ddl.parser.mysql.generated.MySqlParser.ADD_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.ALTER_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.CHANGE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.CHECK_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.COMMENT_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.CONVERT_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.DISABLE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.DROP_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.ENABLE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.FORCE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.FOREIGN_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.INVISIBLE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.MODIFY_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.ORDER_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.PRIMARY_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RENAME_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_alterListItem;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_columnDefinition;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_columnInternalRef;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_columnName;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_createTableOption;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_engineRef;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_fieldDefinition;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_identifier;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_indexName;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_indexRef;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_place;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_tableConstraintDef;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_tableElement;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_tableName;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_visibility;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rhumb.connector.mysql.schema.Collations;
import rhumb.connector.mysql.schema.ColumnType;
import rhumb.connector.mysql.schema.Generation;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlIndex;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.ServerTraits;
import rhumb.core.table.TableId;

/**
 * A table while one CREATE or ALTER changes it. As in MySQL, the clauses do not act one after another: DROP, CHANGE
 * and RENAME name the columns as they were, and AFTER and new keys name them as they will be.
 */
final class TableDraft {
    /** A column, and what it was before the statement. */
    private static final class Slot {
        private final @Nullable MySqlColumn origin;
        private MySqlColumn column;
        private boolean redefined;

        Slot(@Nullable MySqlColumn origin, MySqlColumn column) {
            this.origin = origin;
            this.column = column;
        }

        /** Whether a column may now compute or compare differently, even in ways that a schema does not keep. */
        boolean isRetyped() {
            return origin != null
                    && (redefined
                            || !Objects.equals(origin.collation(), column.collation())
                            || !origin.type().equals(column.type()));
        }
    }

    private record Placement(Slot slot, Optional<Syntax> place) {}

    private final MySqlTable before;
    private final ServerTraits traits;
    private final Syntax statement;
    private final List<Slot> slots = new ArrayList<>();
    private final List<Placement> placements = new ArrayList<>();
    private final List<Syntax> attributeChanges = new ArrayList<>();
    private final KeyDraft keys;
    private final ForeignKeyDraft foreignKeys;
    private final Optional<String> conversion;
    private final String collation;

    TableDraft(MySqlTable before, Syntax statement, MySqlSchemas schemas) {
        this.before = before;
        this.traits = schemas.traits();
        this.foreignKeys = new ForeignKeyDraft(before, schemas);
        this.statement = statement;
        this.keys = new KeyDraft(before.indexes());
        before.columns().forEach(column -> slots.add(new Slot(column, column)));
        String database = before.id().database();
        Supplier<String> databaseCollation = () -> schemas.databaseCollation(database)
                .orElseThrow(() ->
                        new NotUnderstoodException("the character set of the database " + database + " is not known"));
        CollationClauses clauses = new CollationClauses(traits);
        this.conversion = statement.all(RULE_alterListItem).stream()
                .filter(item -> item.has(CONVERT_SYMBOL))
                .findFirst()
                .map(item -> clauses.of(List.of(item), databaseCollation).orElseGet(databaseCollation));
        this.collation = clauses.of(statement.all(RULE_createTableOption), databaseCollation)
                .or(() -> conversion)
                .orElseGet(() -> before.columns().isEmpty() ? databaseCollation.get() : before.collation());
    }

    KeyDraft keys() {
        return keys;
    }

    void addElement(Syntax element) {
        element.child(RULE_columnDefinition)
                .ifPresentOrElse(
                        column -> add(column.get(RULE_columnName).lastName(), column),
                        () -> addConstraint(element.get(RULE_tableConstraintDef)));
    }

    private void addConstraint(Syntax constraint) {
        keys.add(constraint);
        foreignKeys.add(constraint);
    }

    /** Takes one clause of an ALTER TABLE. */
    void alter(Syntax item) {
        Optional<String> column = item.child(RULE_columnInternalRef).map(Syntax::lastName);
        Optional<String> name = item.child(RULE_identifier).map(Syntax::name);
        Optional<String> index = item.child(RULE_indexRef).map(Syntax::lastName);
        switch (item.firstToken()) {
            case ADD_SYMBOL -> {
                name.ifPresent(added -> add(added, item));
                item.child(RULE_tableConstraintDef).ifPresent(this::addConstraint);
                item.all(RULE_tableElement).forEach(this::addElement);
            }
            case CHANGE_SYMBOL, MODIFY_SYMBOL -> {
                Slot slot = original(column.orElseThrow(item::unknown));
                slot.column = define(name.or(() -> column).orElseThrow(), item);
                slot.redefined = true;
                item.child(RULE_place).ifPresent(place -> placements.add(new Placement(slot, Optional.of(place))));
            }
            case DROP_SYMBOL -> {
                if (item.has(PRIMARY_SYMBOL)) {
                    keys.drop(MySqlIndex.PRIMARY);
                } else if (item.has(FOREIGN_SYMBOL)) {
                    foreignKeys.drop(column.orElseThrow(item::unknown));
                } else if (!item.has(CHECK_SYMBOL)) {
                    name.ifPresent(foreignKeys::drop);
                    column.ifPresent(dropped -> slots.remove(original(dropped)));
                    index.or(() -> name).ifPresent(keys::drop);
                }
            }
            case RENAME_SYMBOL -> {
                column.map(this::original).ifPresent(slot -> slot.column = slot.column.withName(name.orElseThrow()));
                index.ifPresent(old -> keys.rename(old, item.get(RULE_indexName).name()));
            }
            case ALTER_SYMBOL -> column.ifPresent(changed -> attributeChanges.add(item));
            case CONVERT_SYMBOL, ENABLE_SYMBOL, DISABLE_SYMBOL, FORCE_SYMBOL, ORDER_SYMBOL -> {}
            default -> throw item.unknown();
        }
    }

    private void add(String name, Syntax parent) {
        placements.add(new Placement(new Slot(null, define(name, parent)), parent.child(RULE_place)));
        foreignKeys.addInline(name, parent);
    }

    private MySqlColumn define(String name, Syntax parent) {
        ColumnDefinition definition = ColumnDefinition.read(name, parent.get(RULE_fieldDefinition), collation, traits);
        keys.addInline(definition);
        return definition.column();
    }

    MySqlTable finish() {
        placements.forEach(this::place);
        attributeChanges.forEach(this::changeAttribute);
        conversion.ifPresent(target -> slots.forEach(slot -> convert(slot, target)));
        if (slots.stream().anyMatch(slot -> current(slot.column.name()) != slot)) {
            throw new NotUnderstoodException("it adds a column that the table already has");
        }
        List<MySqlIndex> indexes = keys.finish(byOldName(), name -> current(name).column);
        indexes.stream()
                .filter(MySqlIndex::isPrimary)
                .flatMap(primary -> primary.columns().stream())
                .map(this::current)
                .forEach(slot -> slot.column = slot.column.notNull());
        String comment = statement.all(RULE_createTableOption).stream()
                .filter(option -> option.has(COMMENT_SYMBOL))
                .map(Syntax::string)
                .reduce(before.comment(), (earlier, later) -> later);
        String engine = statement.last(RULE_engineRef).map(Syntax::name).orElse(before.engine());
        MySqlTable table = new MySqlTable(
                before.id(),
                slots.stream().map(slot -> slot.column).toList(),
                indexes,
                List.of(),
                engine.equalsIgnoreCase("innobase") ? MySqlTable.INNODB : engine,
                collation,
                comment);
        TableId destination =
                statement.last(RULE_tableName).map(Syntax::tableId).orElse(before.id());
        return table.withForeignKeys(foreignKeys.finish(table, byOldName(), destination.database()));
    }

    /** Finishes an ALTER. */
    TableChange.Altered altered() {
        MySqlTable after = finish();
        Map<String, MySqlColumn> survivors = byOldName();
        Map<String, String> renamed = new HashMap<>();
        Rewrites rules = new Rewrites(statement.statement(), after);
        List<String> rewrites = new ArrayList<>(HarmlessClauses.others(statement, before, after));
        before.columnNames().stream()
                .filter(name -> !survivors.containsKey(name))
                .forEach(name -> rewrites.add("column \"" + name + "\" was dropped"));
        for (Slot slot : slots) {
            MySqlColumn origin = slot.origin;
            if (origin == null) {
                Rewrites.ofAdding(slot.column).ifPresent(rewrites::add);
                continue;
            }
            if (!origin.name().equals(slot.column.name())) {
                renamed.put(origin.name(), slot.column.name());
                rewrites.add("column \"" + origin.name() + "\" was renamed to \"" + slot.column.name() + "\"");
            }
            ofGenerating(slot, origin)
                    .or(() -> rules.ofChanging(origin, slot.column))
                    .ifPresent(rewrites::add);
        }
        if (rewrites.isEmpty() && !HarmlessClauses.copiesNoRow(statement, before)) {
            rules.ofCopying(after).ifPresent(rewrites::add);
        }
        return new TableChange.Altered(before, after, renamed, rewrites);
    }

    private Optional<String> ofGenerating(Slot slot, MySqlColumn origin) {
        String column = "the generated column \"" + slot.column.name() + "\" ";
        Generation generation = slot.column.generation();
        if ((origin.generated() || generation != null) && slot.isRetyped()) {
            return Optional.of(column + "was defined anew");
        }
        if (generation != null && !collation.equals(before.collation())) {
            return Optional.of(column + "turns numbers into text in the table's collation, which was changed");
        }
        return slots.stream()
                .filter(base -> generation != null && base.isRetyped() && generation.reads(base.column))
                .findFirst()
                .map(base -> column + "reads \"" + base.column.name() + "\", which was defined anew");
    }

    private void place(Placement placement) {
        slots.remove(placement.slot());
        int index = placement
                .place()
                .map(place -> place.child(RULE_identifier)
                        .map(neighbour -> slots.indexOf(current(neighbour.name())) + 1)
                        .orElse(0))
                .orElse(slots.size());
        slots.add(index, placement.slot());
    }

    private void changeAttribute(Syntax item) {
        Slot slot = current(item.get(RULE_columnInternalRef).lastName());
        List<Syntax> children = item.children();
        Syntax value = children.get(children.size() - 1);
        if (value.rule() == RULE_visibility) {
            slot.column = slot.column.withInvisible(value.has(INVISIBLE_SYMBOL));
        } else {
            slot.column = slot.column.withDefault(
                    item.has(DROP_SYMBOL) ? null : ColumnDefinition.defaultValue(value, slot.column.type()));
        }
    }

    private static void convert(Slot slot, String target) {
        MySqlColumn column = slot.column;
        if (!column.charset().equals(Collations.BINARY)) {
            String charset = Collations.charsetOf(target);
            if (garblesLabels(column, charset)) {
                throw new NotUnderstoodException("it garbles the labels of column \"" + column.name() + "\"");
            }
            ColumnType type = slot.origin == null || slot.redefined
                    ? DataTypes.inCharset(column.type(), charset)
                    : DataTypes.converted(column.type(), column.charset(), charset);
            slot.column = column.withType(type, type.kind().hasCollation() ? target : null);
        }
    }

    /** CONVERT TO keeps the bytes of each label, and reads them in the new character set. */
    private static boolean garblesLabels(MySqlColumn column, String charset) {
        List<String> both = List.of(column.charset(), charset);
        if (column.charset().equals(charset) || both.stream().allMatch(name -> name.startsWith("utf8"))) {
            return false;
        }
        boolean wide = both.stream().anyMatch(name -> name.matches("ucs2|utf16.*|utf32"));
        return column.type().labels().stream()
                .anyMatch(label -> wide || label.chars().anyMatch(code -> code > 127));
    }

    private Map<String, MySqlColumn> byOldName() {
        Map<String, MySqlColumn> columns = new HashMap<>();
        for (Slot slot : slots) {
            if (slot.origin != null) {
                columns.put(slot.origin.name(), slot.column);
            }
        }
        return columns;
    }

    private Slot original(String name) {
        return find(name, slot -> slot.origin != null && slot.origin.isNamed(name));
    }

    private Slot current(String name) {
        return find(name, slot -> slot.column.isNamed(name));
    }

    private Slot find(String name, Predicate<Slot> test) {
        return slots.stream()
                .filter(test)
                .findFirst()
                .orElseThrow(
                        () -> new NotUnderstoodException("it names a column, \"" + name + "\", that the table lacks"));
    }
}
