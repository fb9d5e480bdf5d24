package rhumb.connector.file.source;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Source;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.Format;
import rhumb.connector.file.table.FileSet;
import rhumb.connector.file.table.FileTable;
import rhumb.connector.file.table.Listing;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.spi.SourceDemands;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.TableSource;
import rhumb.spi.error.Spelling;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.DeclaredSchema;
import rhumb.spi.option.Options;
import rhumb.spi.scan.Scan;
import rhumb.spi.source.RowReceiver;
import rhumb.spi.source.SourceRows;

/** The files that were there when the job was planned, and the table that the source makes of them. */
record PlannedFiles(SourceTableFactoryContext context, FileSet files, FileTable stored, CatalogTable produced)
        implements TableSource {
    static PlannedFiles plan(SourceTableFactoryContext context) {
        Options options = context.options();
        String path = options.get(SourceOptions.PATH);
        Listing listing = Listing.of(path)
                .filtered(file -> options.find(SourceOptions.FILTER)
                        .map(pattern -> Stream.of(file.getFileName(), file, file.toAbsolutePath())
                                .anyMatch(
                                        name -> pattern.matcher(name.toString()).matches()))
                        .orElse(true));
        FileSet files = FileSet.of(
                path,
                options.get(SourceOptions.RECURSIVE) ? listing : topLevel(listing),
                options.find(SourceOptions.FORMAT),
                options);
        FileOptions.checkPointColumns(options, files.format());
        Set<Format> delimited = Set.of(Format.CSV, Format.TEXT);
        FileOptions.requireFormat(options, files.format(), delimited, FileOptions.DECIMAL_SEPARATOR);
        if (options.get(FileOptions.SKIPPED_LINES) > 0) {
            FileOptions.requireFormat(options, files.format(), delimited, FileOptions.SKIPPED_LINES);
        }
        if (options.find(FileOptions.HEADER_LINE).orElse(false)) {
            FileOptions.requireFormat(options, files.format(), delimited, FileOptions.HEADER_LINE);
        }
        FileTable stored = options.find(DeclaredSchema.OPTION)
                .map(schema -> FileTable.declared(
                        files, options, schema.toTable(FileOptions.NAME, context.defaultTableName())))
                .orElseGet(() -> FileTable.found(path, files, options, context.defaultTableName()));
        CatalogTable produced = chosen(stored.table(), options);
        if (options.has(DeclaredSchema.OPTION)) {
            stored.check(produced.columnNames());
        }
        if (files.files().isEmpty()) {
            UserLog.warn(path + " holds no file to read.");
        }
        return new PlannedFiles(context, files, stored, produced);
    }

    private static Listing topLevel(Listing listing) {
        return listing.filtered(file -> listing.root().relativize(file).getNameCount() == 1);
    }

    private static CatalogTable chosen(CatalogTable table, Options options) {
        List<String> names = options.find(SourceOptions.COLUMNS)
                .filter(list -> !list.isEmpty())
                .orElse(table.columnNames());
        List<Column> columns = names.stream()
                .distinct()
                .map(name -> table.column(name)
                        .orElseThrow(() -> options.refusal(
                                SourceOptions.COLUMNS,
                                "read_columns names \"" + name + "\", which is not a column."
                                        + Spelling.didYouMean(name, table.columnNames()) + "\n  The columns are "
                                        + table.columnNames() + ".")))
                .toList();
        return new CatalogTable(
                table.catalog(),
                table.id(),
                columns,
                table.keys().stream()
                        .filter(key -> names.containsAll(key.columns()))
                        .toList(),
                table.comment());
    }

    @Override
    public List<CatalogTable> getProducedCatalogTables() {
        return List.of(produced);
    }

    /** A position in a file is a count of rows, which these settings bear on. */
    @Override
    public Map<String, String> stateIdentity() {
        Options options = context.options();
        Map<String, String> identity = new HashMap<>(Map.of(
                SourceOptions.PATH.name(), options.get(SourceOptions.PATH),
                SourceOptions.FORMAT.name(), files.format().toString(),
                SourceOptions.FILTER.name(),
                        options.find(SourceOptions.FILTER).map(Pattern::pattern).orElse(""),
                FileOptions.SKIPPED_LINES.name(),
                        options.get(FileOptions.SKIPPED_LINES).toString()));
        options.find(FileOptions.HEADER_LINE)
                .ifPresent(has -> identity.put(FileOptions.HEADER_LINE.name(), has.toString()));
        return identity;
    }

    @Override
    public Source<Event, ?, ?> createFlinkSource(SourceDemands demands) {
        return new FileSource(
                files.format(),
                files.root().toAbsolutePath().toString(),
                context.options(),
                stored.table(),
                produced,
                files.files().stream().map(FileSplit::whole).toList());
    }

    @Override
    public Set<Ability> abilities() {
        return Set.of(Ability.READ_ROWS);
    }

    @Override
    public SourceRows openRows(TableId table) {
        return new SourceRows() {
            @Override
            public void read(long limit, RowReceiver receiver) {
                readWhere(limit, values -> true, receiver);
            }

            @Override
            public void readKeys(List<String> columns, List<List<Object>> keys, RowReceiver receiver) {
                int[] indexes = produced.indexesOf(columns);
                Set<String> wanted = keys.stream().map(Values::describe).collect(Collectors.toSet());
                readWhere(
                        ALL,
                        values -> wanted.contains(Values.describe(Arrays.stream(indexes)
                                .mapToObj(index -> values[index])
                                .toList())),
                        receiver);
            }

            @Override
            public void close() {}
        };
    }

    private void readWhere(long limit, Predicate<@Nullable Object[]> wanted, RowReceiver receiver) {
        try (Scan scan = stored.scan(produced.columnNames(), List.of())) {
            for (long left = limit; left > 0; left--) {
                @Nullable Object[] values = scan.next();
                if (values == null) {
                    return;
                } else if (wanted.test(values)) {
                    receiver.row(Row.insert(produced, 0, values));
                }
            }
        }
    }
}
