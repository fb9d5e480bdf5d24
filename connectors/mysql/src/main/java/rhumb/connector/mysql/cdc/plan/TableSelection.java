package rhumb.connector.mysql.cdc.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.cdc.document.DocumentOptions;
import rhumb.cdc.plan.CdcPlan;
import rhumb.connector.mysql.connection.ConnectionOptions;
import rhumb.connector.mysql.connection.Identifiers;
import rhumb.connector.mysql.schema.ForeignKey;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.TableMapping;
import rhumb.core.table.TableId;
import rhumb.spi.error.Faults;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/** Finds the tables that the options name. */
final class TableSelection {
    private final Options options;
    private final MySqlCatalog catalog;
    private final List<String> databases;
    private final String defaultDatabase;
    private final Faults faults;
    /** The tables that the options name, also those that are refused. */
    private final List<TableId> asked = new ArrayList<>();

    TableSelection(Options options, MySqlCatalog catalog, String urlDatabase, Faults faults) {
        this.faults = faults;
        this.options = options;
        this.catalog = catalog;
        databases = options.find(MySqlCdcOptions.DATABASE_NAMES).orElse(List.of()).stream()
                .map(catalog.traits()::fold)
                .toList();
        defaultDatabase = databases.size() == 1 ? databases.get(0) : urlDatabase;
    }

    /** With documents, only an option that names tables adds any. */
    Map<TableId, CdcPlan.PlannedTable> tables() {
        if (options.has(DocumentOptions.DOCUMENTS)
                && !options.has(MySqlCdcOptions.TABLE_NAMES)
                && !options.has(MySqlCdcOptions.TABLE_PATTERN)) {
            return Map.of();
        }
        List<MySqlTable> tables = faults.attempt(
                        () -> options.has(MySqlCdcOptions.TABLE_NAMES) ? named() : catalog.tables(matching()))
                .orElse(List.of());
        tables.forEach(table -> asked.add(table.id()));
        Map<TableId, List<String>> keys = new HashMap<>();
        for (Options config : options.find(MySqlCdcOptions.TABLE_CONFIGS).orElse(List.of())) {
            faults.run(() -> addKey(config, keys));
        }
        Map<TableId, CdcPlan.PlannedTable> planned = new LinkedHashMap<>();
        for (MySqlTable table : tables) {
            faults.run(() -> catalog.checkReadable(table.id()));
            TableMapping mapping = new TableMapping(
                    options.get(ConnectionOptions.INT_TYPE_NARROWING),
                    keys.getOrDefault(catalog.traits().fold(table.id()), List.of()));
            faults.run(() -> planned.put(table.id(), plan(table, mapping)));
        }
        return planned;
    }

    Map<TableId, CdcPlan.PlannedTable> watched(List<TableId> ids, TableMapping mapping) {
        Map<TableId, CdcPlan.PlannedTable> planned = new LinkedHashMap<>();
        catalog.tables(ids).forEach(table -> planned.put(table.id(), plan(table, mapping)));
        return planned;
    }

    private static CdcPlan.PlannedTable plan(MySqlTable table, TableMapping mapping) {
        return new CdcPlan.PlannedTable(
                mapping.map(table), mapping, table.foreignKeys().stream().anyMatch(ForeignKey::cascades));
    }

    private List<MySqlTable> named() {
        if (options.has(MySqlCdcOptions.TABLE_PATTERN)) {
            throw options.refusal(
                    MySqlCdcOptions.TABLE_PATTERN,
                    "MySQL-CDC takes table-names or table-pattern, not both.\n  Remove one.");
        }
        List<String> names = options.get(MySqlCdcOptions.TABLE_NAMES);
        if (names.isEmpty()) {
            throw options.refusal(
                    MySqlCdcOptions.TABLE_NAMES, "table-names is empty.\n  Name a table as database.table.");
        }
        names.forEach(name -> faults.run(() -> asked.add(parse(name, MySqlCdcOptions.TABLE_NAMES))));
        Map<TableId, MySqlTable> found = catalog.findAll(asked);
        Set<TableId> baseTables = Set.copyOf(catalog.listTables());
        return asked.stream()
                .flatMap(id -> faults.attempt(() -> followable(id, found, baseTables)).stream())
                .toList();
    }

    private MySqlTable followable(TableId id, Map<TableId, MySqlTable> found, Set<TableId> baseTables) {
        MySqlTable table = found.get(id);
        if (table == null) {
            throw options.refusal(
                    MySqlCdcOptions.TABLE_NAMES, catalog.missing(id).getMessage());
        }
        if (!baseTables.contains(table.id())) {
            throw options.refusal(
                    MySqlCdcOptions.TABLE_NAMES,
                    "cannot follow " + table.id() + ": it is a view or a system table.\n"
                            + "  Name the tables behind it, or read it with the Jdbc source.");
        }
        if (!inDatabases(table.id())) {
            throw options.refusal(
                    MySqlCdcOptions.TABLE_NAMES,
                    "table " + table.id() + " is not in a database that database-names or database-pattern takes.\n"
                            + "  Add its database, or remove that option: table-names is enough.");
        }
        return table;
    }

    private List<TableId> matching() {
        Option<?> given = Stream.of(
                        MySqlCdcOptions.TABLE_PATTERN, MySqlCdcOptions.DATABASE_PATTERN, MySqlCdcOptions.DATABASE_NAMES)
                .filter(options::has)
                .findFirst()
                .orElseThrow(
                        () -> options.refusal(
                                MySqlCdcOptions.TABLE_NAMES,
                                "MySQL-CDC does not know which tables to read.\n"
                                        + "  Set table-names = [\"database.table\"], table-pattern, database-names or documents."));
        List<TableId> all = catalog.listTables();
        Set<String> known =
                all.stream().map(id -> catalog.traits().fold(id.database())).collect(Collectors.toSet());
        for (String database : databases) {
            if (!known.contains(database)) {
                faults.add(options.refusal(
                        MySqlCdcOptions.DATABASE_NAMES,
                        "MySQL has no database \"" + database + "\" with a table that this user may see."
                                + Spelling.didYouMean(database, known)
                                + "\n  Check the name, or have it granted: GRANT SELECT ON "
                                + Identifiers.quote(database) + ".* TO <user>."));
            }
        }
        Pattern pattern = options.find(MySqlCdcOptions.TABLE_PATTERN).orElse(Pattern.compile("(?s).*"));
        List<TableId> ids = all.stream()
                .filter(id -> inDatabases(id) && pattern.matcher(id.toString()).matches())
                .toList();
        if (ids.isEmpty() && known.containsAll(databases)) {
            throw options.refusal(
                    given,
                    "no table that this user may see matches " + given.name() + ".\n"
                            + "  A pattern must match the whole name, which for a table is database.table.");
        }
        return ids;
    }

    private boolean inDatabases(TableId id) {
        Optional<Pattern> pattern = options.find(MySqlCdcOptions.DATABASE_PATTERN);
        return (databases.isEmpty() && pattern.isEmpty())
                || databases.contains(catalog.traits().fold(id.database()))
                || pattern.filter(given -> given.matcher(id.database()).matches())
                        .isPresent();
    }

    private void addKey(Options config, Map<TableId, List<String>> keys) {
        List<TableId> ids = asked.stream().map(catalog.traits()::fold).toList();
        TableId id =
                catalog.traits().fold(parse(config.get(MySqlCdcOptions.CONFIG_TABLE), MySqlCdcOptions.TABLE_CONFIGS));
        if (!ids.isEmpty() && !ids.contains(id)) {
            throw config.refusal(
                    MySqlCdcOptions.CONFIG_TABLE,
                    "table-names-config names " + id + ", which this source does not read."
                            + Spelling.didYouMean(
                                    id.toString(),
                                    ids.stream().map(TableId::toString).toList()));
        }
        if (keys.put(id, config.find(MySqlCdcOptions.CONFIG_KEY).orElse(List.of())) != null) {
            throw config.refusal(MySqlCdcOptions.CONFIG_TABLE, "table-names-config names " + id + " twice.");
        }
    }

    private TableId parse(String name, Option<?> option) {
        return Identifiers.table(name, defaultDatabase)
                .orElseThrow(() -> options.refusal(
                        option, "the table \"" + name + "\" has no database.\n  Write it as database." + name + "."));
    }
}
