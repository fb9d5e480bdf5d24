package rhumb.connector.mysql.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rhumb.cdc.document.DocumentOptions;
import rhumb.cdc.document.tree.Document;
import rhumb.connector.mysql.connection.ConnectionOptions;
import rhumb.connector.mysql.connection.ConnectionSettings;
import rhumb.connector.mysql.connection.Identifiers;
import rhumb.connector.mysql.range.SplitKey;
import rhumb.connector.mysql.range.TableScan;
import rhumb.connector.mysql.range.UserQuery;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.MySqlType;
import rhumb.connector.mysql.schema.TableMapping;
import rhumb.core.event.Values;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/** Turns the source's options into scans, and has the server try each without reading a row. */
final class ScanPlanner {
    private static final List<Option<?>> PER_TABLE = List.of(
            JdbcOptions.TABLE_PATH,
            JdbcOptions.QUERY,
            JdbcOptions.PARTITION_COLUMN,
            JdbcOptions.PARTITION_LOWER_BOUND,
            JdbcOptions.PARTITION_UPPER_BOUND);

    private final SourceTableFactoryContext context;
    private final Options options;
    private final ConnectionSettings settings;
    private final MySqlCatalog catalog;

    ScanPlanner(SourceTableFactoryContext context, ConnectionSettings settings, MySqlCatalog catalog) {
        this.context = context;
        this.options = context.options();
        this.settings = settings;
        this.catalog = catalog;
    }

    /** The options of each table: the entries of {@code table_list}, or else the source's own. */
    static List<Options> entries(Options options) {
        if (options.has(JdbcOptions.TABLE_LIST)) {
            PER_TABLE.stream().filter(options::has).findFirst().ifPresent(option -> {
                throw options.refusal(
                        option,
                        "\"" + option.name()
                                + "\" cannot stand beside table_list.\n  Move it into an entry of the list.");
            });
        }
        if (options.has(DocumentOptions.DOCUMENTS)
                && Stream.of(JdbcOptions.TABLE_LIST, JdbcOptions.TABLE_PATH, JdbcOptions.QUERY)
                        .noneMatch(options::has)) {
            Stream.concat(PER_TABLE.stream(), Stream.of(JdbcOptions.WHERE_CONDITION, JdbcOptions.PARTITION_NUM))
                    .filter(options::has)
                    .findFirst()
                    .ifPresent(option -> {
                        throw options.refusal(
                                option,
                                "\"" + option.name()
                                        + "\" does not apply to documents.\n  Remove it, or use the document's where.");
                    });
            return List.of();
        }
        List<Options> entries = options.find(JdbcOptions.TABLE_LIST).orElse(List.of(options));
        if (entries.isEmpty()) {
            throw options.refusal(JdbcOptions.TABLE_LIST, "table_list names no table.");
        }
        for (Options entry : entries) {
            if (!entry.has(JdbcOptions.TABLE_PATH) && !entry.has(JdbcOptions.QUERY)) {
                throw new JobException(
                        entry.location(),
                        "Jdbc has nothing to read.\n  Set \"table_path\", \"query\", \"table_list\" or \"documents\".");
            }
        }
        return entries;
    }

    /** Leaves out each entry that has a fault. */
    List<PlannedScan> plan(List<Options> entries, Faults faults) {
        List<TableId> paths =
                entries.stream().flatMap(entry -> path(entry).stream()).toList();
        Map<TableId, MySqlTable> tables = catalog.findAll(paths);
        Map<TableId, Long> estimates = catalog.estimatedRows(paths);
        Map<String, PlannedScan> scans = new LinkedHashMap<>();
        Connection connection = catalog.connection();
        try {
            settings.enterUserZone(connection);
            for (Options entry : entries) {
                faults.run(() -> {
                    Optional<TableId> path = path(entry);
                    Optional<MySqlTable> stored = path.map(tables::get);
                    PlannedScan planned;
                    if (entry.has(JdbcOptions.QUERY)) {
                        String suffix = entries.size() == 1 ? "" : "_" + (scans.size() + 1);
                        planned = query(
                                connection,
                                entry,
                                path.orElse(TableId.of(context.defaultTableName() + suffix)),
                                stored);
                    } else {
                        MySqlTable table = stored.orElseThrow(() -> entry.refusal(
                                JdbcOptions.TABLE_PATH,
                                catalog.missing(path.orElseThrow()).getMessage()));
                        planned = scan(
                                entry,
                                table,
                                Identifiers.quote(table.id()),
                                estimates.getOrDefault(path.orElseThrow(), 0L));
                    }
                    tryOut(connection, entry, planned);
                    if (scans.put(planned.name(), planned) != null) {
                        throw entry.refusal(JdbcOptions.TABLE_PATH, "table_list names " + planned.name() + " twice.");
                    }
                });
            }
        } catch (SQLException e) {
            throw settings.failure("plan the Jdbc source", e);
        }
        return List.copyOf(scans.values());
    }

    private PlannedScan query(Connection connection, Options entry, TableId id, Optional<MySqlTable> named) {
        UserQuery query = new UserQuery(entry.get(JdbcOptions.QUERY));
        try {
            return scan(entry, query.describe(connection, catalog, id, named), query.asTable(), 0);
        } catch (SQLException e) {
            throw placed(entry, JdbcOptions.QUERY, settings.failure("run the query", e));
        }
    }

    private PlannedScan scan(Options entry, MySqlTable table, String from, long estimate) {
        boolean query = entry.has(JdbcOptions.QUERY);
        List<String> filters = new ArrayList<>();
        // The line break ends any comment that the user's text ends with.
        options.find(JdbcOptions.WHERE_CONDITION)
                .map(text -> UserQuery.trimmed(text)
                        .replaceFirst("(?i)^where\\b", "")
                        .strip())
                .filter(text -> !text.isEmpty())
                .ifPresent(text -> filters.add(text + "\n"));
        Optional<MySqlColumn> column = entry.find(JdbcOptions.PARTITION_COLUMN).map(name -> column(entry, table, name));
        bound(entry, column, JdbcOptions.PARTITION_LOWER_BOUND, ">=").ifPresent(filters::add);
        bound(entry, column, JdbcOptions.PARTITION_UPPER_BOUND, "<=").ifPresent(filters::add);
        boolean hasUserSql = query || !filters.isEmpty();

        // Nothing says that a query keeps the key of the table that it is named after unique, or indexed.
        MySqlTable indexed = query ? MySqlTable.of(table.id(), table.columns(), List.of()) : table;
        SplitKey own = SplitKey.of(indexed);
        SplitKey key = column.map(chosen -> SplitKey.of(indexed, chosen)).orElse(own);
        key = hasUserSql ? key.forAnyZone() : key;
        if (column.isPresent() && key.columns().isEmpty()) {
            throw entry.refusal(
                    JdbcOptions.PARTITION_COLUMN,
                    "cannot cut ranges by \"" + column.get().name() + "\", which is "
                            + column.get().type() + ".\n  Name a number, a text, a DATE or a DATETIME.");
        }
        // Without an index each range reads the whole table, so there must be few.
        boolean few =
                column.isPresent() && !key.columns().equals(own.columns()) && !options.has(JdbcOptions.SPLIT_SIZE);
        int ranges = entry.find(JdbcOptions.PARTITION_NUM)
                .or(() -> options.find(JdbcOptions.PARTITION_NUM))
                .orElse(few ? JdbcOptions.DEFAULT_PARTITIONS : 0);
        CatalogTable mapped = new TableMapping(options.get(ConnectionOptions.INT_TYPE_NARROWING), List.of()).map(table);
        return new PlannedScan(
                new TableScan(table, mapped, from, filters, key),
                hasUserSql,
                ranges,
                options.get(JdbcOptions.SPLIT_SIZE),
                hasUserSql ? 0 : estimate,
                null);
    }

    /** Its ranges are those of the root's keys. */
    PlannedScan scanOf(Document document) {
        MySqlTable root = catalog.table(document.root().table());
        MySqlTable keys = MySqlTable.of(
                root.id(),
                document.rootKey().stream()
                        .map(name -> root.column(name).orElseThrow())
                        .toList(),
                List.of(root.identifyingIndex().orElseThrow()));
        return new PlannedScan(
                TableScan.of(keys, new TableMapping(options.get(ConnectionOptions.INT_TYPE_NARROWING), List.of())),
                false,
                0,
                options.get(JdbcOptions.SPLIT_SIZE),
                document.estimatedRoots(),
                document);
    }

    private static MySqlColumn column(Options entry, MySqlTable table, String name) {
        return table.column(Identifiers.unquote(name))
                .orElseThrow(() -> entry.refusal(
                        JdbcOptions.PARTITION_COLUMN,
                        table.id() + " has no column \"" + name + "\"."
                                + Spelling.didYouMean(name, table.columnNames())));
    }

    private static Optional<String> bound(
            Options entry, Optional<MySqlColumn> column, Option<String> option, String operator) {
        return entry.find(option).map(text -> {
            MySqlColumn bounded = column.orElseThrow(
                    () -> entry.refusal(option, "\"" + option.name() + "\" needs \"partition_column\"."));
            MySqlType kind = bounded.type().kind();
            String literal = "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
            if (kind.family() == MySqlType.Family.INTEGER
                    || EnumSet.of(MySqlType.DECIMAL, MySqlType.FLOAT, MySqlType.DOUBLE, MySqlType.BIT, MySqlType.YEAR)
                            .contains(kind)) {
                // MySQL would compare with a text as a double, and take one that is no number for 0.
                literal = text.strip();
                if (!literal.matches("[-+]?\\d+(\\.\\d+)?([eE][-+]?\\d+)?")) {
                    throw entry.refusal(
                            option,
                            "\"" + option.name() + "\" must be a number like \"" + bounded.name() + "\", not "
                                    + Values.describe(text) + ".");
                }
            }
            return Identifiers.quote(bounded.name()) + " " + operator + " " + literal;
        });
    }

    /** With {@code *}, since a grant on a few columns hides the others from the catalog. */
    private void tryOut(Connection connection, Options entry, PlannedScan planned) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(planned.scan().select(List.of("*"), List.of()) + " LIMIT 0");
        } catch (SQLException e) {
            RuntimeException failure = settings.failure("read " + planned.name(), e);
            throw options.has(JdbcOptions.WHERE_CONDITION)
                    ? placed(options, JdbcOptions.WHERE_CONDITION, failure)
                    : placed(entry, JdbcOptions.TABLE_PATH, failure);
        }
    }

    private static RuntimeException placed(Options options, Option<?> option, RuntimeException failure) {
        return failure instanceof JobException refusal ? options.refusal(option, refusal.getMessage()) : failure;
    }

    private Optional<TableId> path(Options entry) {
        return entry.find(JdbcOptions.TABLE_PATH)
                .map(
                        path -> Identifiers.table(path, settings.database())
                                .orElseThrow(
                                        () -> entry.refusal(
                                                JdbcOptions.TABLE_PATH,
                                                "table_path \"" + path
                                                        + "\" names no database, and neither does the URL.\n  Write it as database.table.")));
    }
}
