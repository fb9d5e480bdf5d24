package rhumb.cdc.plan;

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
import rhumb.cdc.state.TableSchema;
import rhumb.core.table.TableId;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/** Finds the tables that the options name. */
public final class TableSelection<T extends TableSchema> {
    private final String connector;
    private final Options options;
    private final SourceTables<T> catalog;
    private final List<String> databases;
    private final String defaultDatabase;
    private final Set<TableId> leftOut;
    private final Faults faults;
    /** The tables that the options name, also those that are refused. */
    private final List<TableId> asked = new ArrayList<>();

    public TableSelection(
            SourceTableFactoryContext context, SourceTables<T> catalog, String urlDatabase, Faults faults) {
        this.faults = faults;
        connector = context.connector();
        options = context.options();
        leftOut = context.leftOut();
        this.catalog = catalog;
        databases = options.find(TableOptions.DATABASE_NAMES).orElse(List.of()).stream()
                .map(name -> catalog.fold(TableId.of(name, "")).database())
                .toList();
        defaultDatabase = databases.size() == 1 ? databases.get(0) : urlDatabase;
    }

    /** Whether a table that is made later may be among the {@link #tables}. */
    public static boolean isByPattern(Options options) {
        return !options.has(TableOptions.TABLE_NAMES)
                && (options.has(TableOptions.TABLE_PATTERN) || !options.has(DocumentOptions.DOCUMENTS));
    }

    /** With documents, only an option that names tables adds any. */
    public Map<TableId, CdcPlan.PlannedTable> tables() {
        if (!options.has(TableOptions.TABLE_NAMES) && !isByPattern(options)) {
            return Map.of();
        }
        List<T> tables = faults.attempt(() -> options.has(TableOptions.TABLE_NAMES)
                        ? named()
                        : all(matching().stream()
                                .filter(id -> !leftOut.contains(id))
                                .toList()))
                .orElse(List.of());
        tables.forEach(table -> asked.add(table.id()));
        Map<TableId, List<String>> keys = new HashMap<>();
        for (Options config : options.find(TableOptions.TABLE_CONFIGS).orElse(List.of())) {
            faults.run(() -> addKey(config, keys));
        }
        Map<TableId, CdcPlan.PlannedTable> planned = new LinkedHashMap<>();
        for (T table : tables) {
            faults.run(() -> catalog.checkReadable(table.id()));
            faults.run(() -> catalog.checkColumns(table));
            List<String> key = keys.getOrDefault(catalog.fold(table.id()), List.of());
            faults.run(() -> planned.put(table.id(), catalog.plan(table, key)));
        }
        return planned;
    }

    public Map<TableId, CdcPlan.PlannedTable> watched(List<TableId> ids) {
        Map<TableId, CdcPlan.PlannedTable> planned = new LinkedHashMap<>();
        all(ids).forEach(table -> planned.put(table.id(), catalog.plan(table, List.of())));
        return planned;
    }

    private List<T> all(List<TableId> ids) {
        Map<TableId, T> found = catalog.findAll(ids);
        return ids.stream()
                .map(id -> Optional.ofNullable(found.get(id)).orElseThrow(() -> new JobException(catalog.missing(id))))
                .toList();
    }

    private List<T> named() {
        if (options.has(TableOptions.TABLE_PATTERN)) {
            throw options.refusal(
                    TableOptions.TABLE_PATTERN,
                    connector + " takes table-names or table-pattern, not both.\n  Remove one.");
        }
        List<String> names = options.get(TableOptions.TABLE_NAMES);
        if (names.isEmpty()) {
            throw options.refusal(
                    TableOptions.TABLE_NAMES, "table-names is empty.\n  Name a table as " + catalog.nameForm() + ".");
        }
        names.forEach(name -> faults.run(() -> asked.add(parse(name, TableOptions.TABLE_NAMES))));
        Map<TableId, T> found = catalog.findAll(asked);
        Set<TableId> baseTables = catalog.followable(found.values());
        return asked.stream()
                .flatMap(id -> faults.attempt(() -> followable(id, found, baseTables)).stream())
                .toList();
    }

    private T followable(TableId id, Map<TableId, T> found, Set<TableId> baseTables) {
        T table = found.get(id);
        if (table == null) {
            throw options.refusal(TableOptions.TABLE_NAMES, catalog.missing(id));
        }
        if (!baseTables.contains(table.id())) {
            throw options.refusal(
                    TableOptions.TABLE_NAMES,
                    "cannot follow " + table.id() + ": it is a view or a system table.\n"
                            + "  Name the tables behind it, or read it with the Jdbc source.");
        }
        if (!inDatabases(table.id())) {
            throw options.refusal(
                    TableOptions.TABLE_NAMES,
                    "table " + table.id() + " is not in a database that database-names or database-pattern takes.\n"
                            + "  Add its database, or remove that option: table-names is enough.");
        }
        return table;
    }

    public List<TableId> matching() {
        Option<?> given = Stream.concat(
                        Stream.<Option<?>>of(
                                TableOptions.TABLE_PATTERN, TableOptions.DATABASE_PATTERN, TableOptions.DATABASE_NAMES),
                        catalog.narrowingOptions().stream())
                .filter(options::has)
                .findFirst()
                .orElseThrow(() -> options.refusal(
                        TableOptions.TABLE_NAMES,
                        connector + " does not know which tables to read.\n" + "  Set table-names = [\""
                                + catalog.nameForm() + "\"], table-pattern, database-names or documents."));
        List<TableId> all = catalog.list();
        Set<String> known = all.stream().map(id -> catalog.fold(id).database()).collect(Collectors.toSet());
        for (String database : databases) {
            if (!known.contains(database)) {
                faults.add(options.refusal(TableOptions.DATABASE_NAMES, catalog.missingDatabase(database, known)));
            }
        }
        Pattern pattern = options.find(TableOptions.TABLE_PATTERN).orElse(Pattern.compile("(?s).*"));
        List<TableId> ids = all.stream()
                .filter(id -> inDatabases(id) && pattern.matcher(id.toString()).matches())
                .toList();
        if (ids.isEmpty() && known.containsAll(databases)) {
            throw options.refusal(
                    given,
                    "no table that this user may see matches " + given.name() + ".\n"
                            + "  A pattern must match the whole name, which for a table is " + catalog.nameForm()
                            + ".");
        }
        return ids;
    }

    private boolean inDatabases(TableId id) {
        Optional<Pattern> pattern = options.find(TableOptions.DATABASE_PATTERN);
        return (databases.isEmpty() && pattern.isEmpty())
                || databases.contains(catalog.fold(id).database())
                || pattern.filter(given -> given.matcher(id.database()).matches())
                        .isPresent();
    }

    private void addKey(Options config, Map<TableId, List<String>> keys) {
        List<TableId> ids = asked.stream().map(catalog::fold).toList();
        TableId id = catalog.fold(parse(config.get(TableOptions.CONFIG_TABLE), TableOptions.TABLE_CONFIGS));
        if (!ids.isEmpty() && !ids.contains(id)) {
            throw config.refusal(
                    TableOptions.CONFIG_TABLE,
                    "table-names-config names " + id + ", which this source does not read."
                            + Spelling.didYouMean(
                                    id.toString(),
                                    ids.stream().map(TableId::toString).toList()));
        }
        if (keys.put(id, config.find(TableOptions.CONFIG_KEY).orElse(List.of())) != null) {
            throw config.refusal(TableOptions.CONFIG_TABLE, "table-names-config names " + id + " twice.");
        }
    }

    private TableId parse(String name, Option<?> option) {
        return catalog.parse(name, defaultDatabase)
                .orElseThrow(() -> options.refusal(
                        option, "the table \"" + name + "\" has no database.\n  Write it as database." + name + "."));
    }
}
