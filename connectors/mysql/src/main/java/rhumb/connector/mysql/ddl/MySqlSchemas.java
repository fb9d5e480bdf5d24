package rhumb.connector.mysql.ddl;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import rhumb.cdc.state.CapturedTables;
import rhumb.cdc.state.Schemas;
import rhumb.cdc.state.StateVersion;
import rhumb.connector.mysql.connection.ServerVersion;
import rhumb.connector.mysql.schema.ForeignKey;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.MySqlTableJson;
import rhumb.connector.mysql.schema.ServerTraits;
import rhumb.core.table.TableId;

/** The schemas of all tables at one binlog position. It is immutable, and a table that it lacks is one whose schema is not known. */
public final class MySqlSchemas implements Schemas {
    private static final int VERSION = 2;

    private final ServerTraits traits;
    private final Map<String, String> databases;
    private final Map<TableId, MySqlTable> tables;
    private final boolean detailed;

    /** Both maps are by folded name, and become this value's own. */
    private MySqlSchemas(
            ServerTraits traits, Map<String, String> databases, Map<TableId, MySqlTable> tables, boolean detailed) {
        this.detailed = detailed;
        this.traits = traits;
        this.databases = databases;
        this.tables = tables;
    }

    /** Every table that the user may see, as it is now. */
    public static MySqlSchemas load(MySqlCatalog catalog) {
        return of(catalog.traits(), catalog.databaseCollations(), catalog.allTables());
    }

    public static MySqlSchemas of(
            ServerTraits traits, Map<String, String> databaseCollations, Collection<MySqlTable> tables) {
        MySqlSchemas schemas = new MySqlSchemas(traits, new HashMap<>(), new HashMap<>(), true);
        databaseCollations.forEach((name, collation) -> schemas.databases.put(traits.fold(name), collation));
        tables.forEach(table -> schemas.tables.put(traits.fold(table.id()), table));
        return schemas;
    }

    public static MySqlSchemas in(CapturedTables captured) {
        return (MySqlSchemas) captured.schemas().get();
    }

    @Override
    public Optional<MySqlTable> schemaOf(TableId id) {
        return table(id).map(table -> table.withId(id));
    }

    @Override
    public TableId fold(TableId id) {
        return traits.fold(id);
    }

    public ServerTraits traits() {
        return traits;
    }

    /** False for what descends from the first format, which has no foreign keys, expressions or engines. */
    public boolean knowsForeignKeys() {
        return detailed;
    }

    /** Takes what the first format lacks from the tables as they are now, where their names and columns still fit. */
    public MySqlSchemas withDetailsFrom(MySqlCatalog catalog) {
        Map<TableId, MySqlTable> changed = new HashMap<>(tables);
        catalog.findAll(List.copyOf(tables.keySet()))
                .forEach((id, now) -> changed.computeIfPresent(id, (same, table) -> table.withDetailsFrom(now)));
        return new MySqlSchemas(catalog.traits(), databases, changed, true);
    }

    /** The same tables, after an upgrade of the server. */
    public MySqlSchemas on(ServerVersion version) {
        return version.equals(traits.version())
                ? this
                : new MySqlSchemas(traits.on(version), databases, tables, detailed);
    }

    public Optional<MySqlTable> table(TableId id) {
        return Optional.ofNullable(tables.get(traits.fold(id)));
    }

    public Collection<MySqlTable> tables() {
        return Collections.unmodifiableCollection(tables.values());
    }

    public MySqlSchemas with(MySqlTable table) {
        Map<TableId, MySqlTable> changed = new HashMap<>(tables);
        changed.put(traits.fold(table.id()), table);
        return new MySqlSchemas(traits, databases, changed, detailed);
    }

    public MySqlSchemas without(TableId id) {
        Map<TableId, MySqlTable> changed = new HashMap<>(tables);
        return changed.remove(traits.fold(id)) == null ? this : new MySqlSchemas(traits, databases, changed, detailed);
    }

    /** Follows any statement of the binlog, and never throws. One that is about no table gives this value and no change. */
    public Applied apply(DdlStatement statement) {
        return DdlInterpreter.apply(this, statement);
    }

    boolean same(TableId one, TableId other) {
        return traits.fold(one).equals(traits.fold(other));
    }

    /** Changes each foreign key that has this parent. */
    MySqlSchemas withKeysTo(TableId parent, UnaryOperator<ForeignKey> change) {
        Map<TableId, MySqlTable> changed = new HashMap<>(tables);
        changed.replaceAll((id, table) -> table.foreignKeys().isEmpty()
                ? table
                : table.withForeignKeys(table.foreignKeys().stream()
                        .map(key -> same(key.parent(), parent) ? change.apply(key) : key)
                        .toList()));
        return new MySqlSchemas(traits, databases, changed, detailed);
    }

    Optional<String> databaseCollation(String database) {
        return Optional.ofNullable(databases.get(traits.fold(database)));
    }

    MySqlSchemas withDatabase(String database, String collation) {
        Map<String, String> changed = new HashMap<>(databases);
        changed.put(traits.fold(database), collation);
        return new MySqlSchemas(traits, changed, tables, detailed);
    }

    MySqlSchemas withoutDatabase(String database) {
        Map<String, String> changed = new HashMap<>(databases);
        changed.remove(traits.fold(database));
        return new MySqlSchemas(traits, changed, tables, detailed);
    }

    @Override
    public ObjectNode toTree() {
        ObjectNode node = JsonNodeFactory.instance
                .objectNode()
                .put("version", VERSION)
                .put("server", traits.version().toString())
                .put("foldsNames", traits.foldsNames())
                .put("explicitTimestampDefaults", traits.explicitTimestampDefaults())
                .put("detailed", detailed)
                .put("engine", traits.engine())
                .put("collation", traits.collation());
        new TreeMap<>(traits.defaultCollations()).forEach(node.putObject("defaultCollations")::put);
        new TreeMap<>(databases).forEach(node.putObject("databases")::put);
        tables.values().stream()
                .sorted(Comparator.comparing(table -> table.id().toString()))
                .map(MySqlTableJson::toTree)
                .forEach(node.putArray("tables")::add);
        return node;
    }

    public static MySqlSchemas fromTree(JsonNode node) {
        StateVersion.require("the tables' schemas", node.path("version").asInt(), 1, VERSION);
        MySqlSchemas read = of(
                new ServerTraits(
                        ServerVersion.parse(node.required("server").asText()),
                        node.required("foldsNames").asBoolean(),
                        node.required("explicitTimestampDefaults").asBoolean(),
                        node.path("engine").asText(MySqlTable.INNODB),
                        node.required("collation").asText(),
                        texts(node.required("defaultCollations"))),
                texts(node.required("databases")),
                node.required("tables")
                        .valueStream()
                        .map(MySqlTableJson::fromTree)
                        .toList());
        return new MySqlSchemas(
                read.traits, read.databases, read.tables, node.path("detailed").asBoolean());
    }

    private static Map<String, String> texts(JsonNode node) {
        Map<String, String> texts = new HashMap<>();
        node.forEachEntry((name, value) -> texts.put(name, value.asText()));
        return texts;
    }
}
