package rhumb.connector.mysql.ddl;

import static io.debezium.ddl.parser.mysql.generated.MySqlParser.ALL_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.DROP_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.EXCHANGE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.IDENTIFIER;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.LIKE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.OPTIMIZE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_allOrPartitionNameList;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_alterDatabase;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_alterListItem;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_alterStatement;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_alterTable;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_createDatabase;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_createIndex;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_createStatement;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_createTable;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_createTableOption;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_dropDatabase;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_dropIndex;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_dropStatement;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_dropTable;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_ifNotExists;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_indexRef;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_queryExpression;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_renamePair;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_renameTableStatement;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_schemaName;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_schemaRef;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_simpleStatement;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_standaloneAlterCommands;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_tableAdministrationStatement;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_tableElement;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_tableName;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_tableRef;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_truncateTableStatement;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.TRUNCATE_SYMBOL;

import com.mysql.cj.CharsetMapping;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import rhumb.connector.mysql.schema.Collations;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.core.table.TableId;

/** Does to the schemas what one statement did to the server's. */
final class DdlInterpreter {
    private static final Logger LOG = LoggerFactory.getLogger(DdlInterpreter.class);

    private final List<TableChange> changes = new ArrayList<>();
    private MySqlSchemas schemas;

    private DdlInterpreter(MySqlSchemas schemas) {
        this.schemas = schemas;
    }

    static Applied apply(MySqlSchemas schemas, DdlStatement statement) {
        Outline outline = new Outline(statement);
        DdlInterpreter interpreter = new DdlInterpreter(schemas);
        if (!outline.isAboutTables()) {
            return interpreter.result();
        }
        try {
            Syntax parsed = Grammar.parse(
                    outline.completeSql(), statement, schemas.traits().version());
            // The grammar takes any word for a table option, and a statement's tail for a second statement.
            if (parsed.all(RULE_simpleStatement).size() > 1
                    || parsed.all(RULE_createTableOption).stream()
                            .anyMatch(option -> option.firstToken() == IDENTIFIER)) {
                throw parsed.get(RULE_simpleStatement).unknown();
            }
            interpreter.follow(parsed.get(RULE_simpleStatement).children().get(0));
            return interpreter.result();
        } catch (NotUnderstoodException e) {
            return new DdlInterpreter(schemas).forget(outline, String.valueOf(e.getMessage()));
        } catch (RuntimeException | StackOverflowError e) {
            // No statement about a table that is not captured may stop a job, not even through a fault of ours.
            LOG.warn("a DDL statement could not be followed", e);
            return new DdlInterpreter(schemas).forget(outline, "it could not be followed");
        }
    }

    private Applied result() {
        return new Applied(schemas, changes);
    }

    private Applied forget(Outline outline, String reason) {
        if (outline.isAboutDatabase()) {
            schemas = schemas.withoutDatabase(outline.database());
        }
        List<TableId> tables = outline.tables().stream().map(this::stored).toList();
        tables.forEach(id -> schemas = schemas.without(id));
        changes.add(new TableChange.NotUnderstood(tables, reason));
        return result();
    }

    private void follow(Syntax statement) {
        switch (statement.rule()) {
            case RULE_createStatement, RULE_alterStatement, RULE_dropStatement ->
                follow(statement.children().get(0));
            case RULE_createTable -> create(statement);
            case RULE_alterTable, RULE_createIndex, RULE_dropIndex -> alter(statement);
            case RULE_dropTable -> statement.all(RULE_tableRef).forEach(table -> drop(id(table)));
            case RULE_truncateTableStatement ->
                changes.add(new TableChange.Truncated(id(statement.get(RULE_tableRef))));
            case RULE_renameTableStatement ->
                rename(statement.all(RULE_renamePair).stream()
                        .map(pair -> new TableChange.Renamed(id(pair.get(RULE_tableRef)), id(pair.get(RULE_tableName))))
                        .toList());
            case RULE_tableAdministrationStatement -> maintain(statement);
            case RULE_createDatabase -> createDatabase(statement);
            case RULE_alterDatabase ->
                databaseCollation(statement)
                        .ifPresent(collation -> schemas = schemas.withDatabase(
                                statement.get(RULE_schemaRef).name(), collation));
            case RULE_dropDatabase ->
                dropDatabase(schemas.traits().fold(statement.get(RULE_schemaRef).name()));
            default -> throw statement.unknown();
        }
    }

    private void create(Syntax statement) {
        TableId id = id(statement.get(RULE_tableName));
        if (statement.child(RULE_ifNotExists).isPresent() && schemas.table(id).isPresent()) {
            return;
        }
        MySqlTable table;
        if (statement.has(LIKE_SYMBOL)) {
            table = known(id(statement.get(RULE_tableRef))).withId(id).withForeignKeys(List.of());
        } else if (statement.find(RULE_queryExpression).isPresent()) {
            // A session that logs rows writes the columns out instead.
            throw new NotUnderstoodException("its columns come from a SELECT");
        } else {
            String engine = schemas.traits().engine();
            MySqlTable empty = new MySqlTable(id, List.of(), List.of(), List.of(), engine, Collations.BINARY, "");
            TableDraft draft = new TableDraft(empty, statement, schemas);
            statement.all(RULE_tableElement).forEach(draft::addElement);
            table = draft.finish();
        }
        schemas = schemas.with(table);
        changes.add(new TableChange.Created(table.id()));
    }

    private void alter(Syntax statement) {
        TableId id = id(statement.get(RULE_tableRef));
        Optional<Syntax> command = statement.find(RULE_standaloneAlterCommands);
        if (command.isPresent() && movesRows(id, command.get())) {
            return;
        }
        TableDraft draft = new TableDraft(known(id), statement, schemas);
        switch (statement.rule()) {
            case RULE_createIndex -> draft.keys().add(statement);
            case RULE_dropIndex ->
                draft.keys().drop(statement.get(RULE_indexRef).lastName());
            default -> statement.all(RULE_alterListItem).forEach(draft::alter);
        }
        TableChange.Altered altered = draft.altered();
        schemas = altered.after().equals(altered.before()) ? schemas : schemas.with(altered.after());
        if (!altered.renamedColumns().isEmpty() && canBeParent(altered.after())) {
            // The table's keys to itself are its draft's business.
            schemas = schemas.withKeysTo(id, key -> key.withParentColumnsRenamed(altered.renamedColumns()))
                    .with(altered.after());
        }
        changes.add(altered);
        statement.last(RULE_tableName).ifPresent(name -> rename(List.of(new TableChange.Renamed(id, id(name)))));
    }

    /** Keys whose parent was dropped keep its name, and pay no heed to a table of another engine that takes it. */
    private static boolean canBeParent(MySqlTable table) {
        return table.engine().equals(MySqlTable.INNODB);
    }

    private boolean movesRows(TableId id, Syntax command) {
        if (!Set.of(DROP_SYMBOL, TRUNCATE_SYMBOL, EXCHANGE_SYMBOL).contains(command.firstToken())) {
            return false;
        }
        String operation = command.firstWord() + " PARTITION";
        boolean emptied = command.firstToken() == TRUNCATE_SYMBOL
                && command.all(RULE_allOrPartitionNameList).stream().anyMatch(list -> list.has(ALL_SYMBOL));
        changes.add(emptied ? new TableChange.Truncated(id) : new TableChange.RowsMoved(id, operation));
        command.all(RULE_tableRef).forEach(other -> changes.add(new TableChange.RowsMoved(id(other), operation)));
        return true;
    }

    /** OPTIMIZE at most copies a table. What REPAIR finds damaged is lost. */
    private void maintain(Syntax statement) {
        for (Syntax name : statement.all(RULE_tableRef)) {
            schemas.table(id(name)).ifPresent(table -> {
                Optional<String> reason = statement.firstToken() == OPTIMIZE_SYMBOL
                        ? new Rewrites(statement.statement(), table).ofCopying(table)
                        : Optional.of(statement.firstWord() + " TABLE may change rows without logging them");
                reason.ifPresent(why -> changes.add(new TableChange.Altered(table, table, Map.of(), List.of(why))));
            });
        }
    }

    private void drop(TableId id) {
        schemas = schemas.without(id);
        changes.add(new TableChange.Dropped(id));
    }

    private void rename(List<TableChange.Renamed> steps) {
        Map<TableId, TableChange.Renamed> byCurrentName = new LinkedHashMap<>();
        for (TableChange.Renamed step : steps) {
            Optional<MySqlTable> table = schemas.table(step.from());
            schemas = schemas.without(step.from()).without(step.to());
            table.ifPresent(moved -> schemas = schemas.with(ForeignKeyDraft.renamed(moved, step.to())));
            if (table.map(DdlInterpreter::canBeParent).orElse(true)) {
                schemas = schemas.withKeysTo(step.from(), key -> key.withParent(step.to()));
            }
            TableChange.Renamed earlier = byCurrentName.remove(schemas.traits().fold(step.from()));
            byCurrentName.put(
                    schemas.traits().fold(step.to()),
                    earlier == null ? step : new TableChange.Renamed(earlier.from(), step.to()));
        }
        for (TableChange.Renamed net : byCurrentName.values()) {
            if (!net.from().equals(net.to())) {
                changes.add(net);
            } else {
                schemas.table(net.to())
                        .ifPresent(same -> changes.add(new TableChange.Altered(same, same, Map.of(), List.of())));
            }
        }
    }

    private void createDatabase(Syntax statement) {
        String name = statement.get(RULE_schemaName).name();
        if (statement.child(RULE_ifNotExists).isEmpty()
                || schemas.databaseCollation(name).isEmpty()) {
            schemas = schemas.withDatabase(
                    name, databaseCollation(statement).orElseGet(() -> serverCollation(statement)));
        }
    }

    private void dropDatabase(String name) {
        schemas.tables().stream()
                .map(MySqlTable::id)
                .filter(id -> schemas.traits().fold(id.database()).equals(name))
                .sorted(Comparator.comparing(TableId::table))
                .forEach(this::drop);
        schemas = schemas.withoutDatabase(name);
        changes.add(new TableChange.DatabaseDropped(name));
    }

    private Optional<String> databaseCollation(Syntax statement) {
        return new CollationClauses(schemas.traits()).of(List.of(statement), () -> serverCollation(statement));
    }

    private String serverCollation(Syntax statement) {
        int id = statement.statement().serverCollationId();
        String name = id == 0 ? null : CharsetMapping.getStaticCollationNameForCollationIndex(id);
        return name == null ? schemas.traits().collation() : Collations.normalize(name);
    }

    private MySqlTable known(TableId id) {
        return schemas.table(id).orElseThrow(() -> new NotUnderstoodException("the schema of " + id + " is not known"));
    }

    private TableId id(Syntax name) {
        return stored(name.tableId());
    }

    private TableId stored(TableId id) {
        return schemas.table(id)
                .map(MySqlTable::id)
                .orElseGet(() -> schemas.traits().fold(id));
    }
}
