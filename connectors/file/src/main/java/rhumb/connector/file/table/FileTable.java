package rhumb.connector.file.table;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.Format;
import rhumb.connector.file.csv.CsvRows;
import rhumb.connector.file.json.JsonRows;
import rhumb.connector.file.parquet.ParquetRows;
import rhumb.connector.file.rows.Bounds;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.connector.file.rows.FileRows;
import rhumb.connector.file.text.TimeFormats;
import rhumb.connector.file.text.TypeGuess;
import rhumb.core.json.RowJsonReader;
import rhumb.core.json.TextValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.DeclaredSchema;
import rhumb.spi.option.Options;
import rhumb.spi.scan.Condition;
import rhumb.spi.scan.Scan;
import rhumb.spi.scan.ScanChain;
import rhumb.spi.scan.ScannableTable;

/** Files as one table: their own columns, and those that their folders name. */
public record FileTable(FileSet files, FileRows rows, CatalogTable table, Options options) implements ScannableTable {
    /** With the columns that the files show. For a text format that takes a pass over them. */
    public static FileTable found(String path, FileSet files, Options options, String name) {
        if (files.files().isEmpty()) {
            throw FileSet.empty(path);
        }
        FileRows rows = rowsOf(files.format(), options, List.of());
        List<Column> columns = new ArrayList<>(rows.findColumns(files.files()));
        if (columns.isEmpty()) {
            throw new JobException("cannot read " + path
                    + ": it is empty, so its columns are not known.\n  Declare them in a job's schema.");
        }
        Map<String, TypeGuess> inPaths = new LinkedHashMap<>();
        for (Path file : files.files()) {
            partitionsOf(files, options, file).forEach((column, value) -> {
                TypeGuess guess = inPaths.computeIfAbsent(
                        column, unused -> new TypeGuess(new TimeFormats(LocalFileTables.DEFAULTS)));
                if (value != null) {
                    guess.add(value, value, file::toString);
                }
            });
        }
        columns.forEach(column -> inPaths.remove(column.name()));
        inPaths.forEach((column, guess) -> columns.add(
                TextValues.hasTextForm(guess.column(column).type())
                        ? guess.column(column)
                        : Column.of(column, BasicType.STRING)));
        return new FileTable(
                files, rows, new CatalogTable(FileOptions.NAME, TableId.of(name), columns, List.of(), null), options);
    }

    /** With the columns of the job's schema, and as text those of the folders if the job asks for them. */
    public static FileTable declared(FileSet files, Options options, CatalogTable schema) {
        List<Column> columns = new ArrayList<>(schema.columns());
        if (options.has(FileOptions.PARTITIONS_IN_PATH)) {
            files.files().stream()
                    .flatMap(file -> partitionsOf(files, options, file).keySet().stream())
                    .distinct()
                    .filter(name -> schema.column(name).isEmpty())
                    .forEach(name -> columns.add(Column.of(name, BasicType.STRING)));
        }
        return known(
                files,
                options,
                new CatalogTable(schema.catalog(), schema.id(), columns, schema.keys(), schema.comment()));
    }

    private static Map<String, @Nullable String> partitionsOf(FileSet files, Options options, Path file) {
        return options.find(FileOptions.PARTITIONS_IN_PATH).orElse(true)
                ? Partitions.valuesOf(files.root(), file)
                : Collections.emptyMap();
    }

    /** With columns that are known already: those of the job's schema, or those found earlier. */
    public static FileTable known(FileSet files, Options options, CatalogTable table) {
        return new FileTable(
                files,
                rowsOf(files.format(), options, options.has(DeclaredSchema.OPTION) ? table.columnNames() : List.of()),
                table,
                options);
    }

    private static FileRows rowsOf(Format format, Options options, List<String> declared) {
        return switch (format) {
            case PARQUET -> new ParquetRows();
            case CSV, TEXT -> new CsvRows(format, options, declared);
            case JSON, GEOJSON -> new JsonRows(format, options);
        };
    }

    /** Refuses a file that is known, without reading its rows, not to give these columns. */
    public void check(List<String> columns) {
        Set<String> missing = new LinkedHashSet<>(
                files.format() == Format.PARQUET && !files.files().isEmpty() ? columns : List.of());
        Set<String> present = new LinkedHashSet<>();
        for (Path file : files.files()) {
            FileRows.Request request = request(file, columns, List.of());
            rows.check(request);
            if (!missing.isEmpty()) {
                rows.findColumns(List.of(file)).forEach(column -> present.add(column.name()));
                present.addAll(request.inPath());
                missing.removeAll(present);
            }
        }
        missing.stream().findFirst().ifPresent(name -> {
            throw new JobException("cannot read " + files.root() + ": no file has the column \"" + name + "\"."
                    + Spelling.didYouMean(name, present) + "\n  They have " + present + ".");
        });
    }

    @Override
    public Scan scan(List<String> columns, List<Condition> conditions) {
        return new ScanChain<>(files.files().size(), files.files(), file -> scan(file, columns, conditions));
    }

    /** Empty where the file's folders rule out every row. */
    public Optional<Scan> scan(Path file, List<String> columns, List<Condition> conditions) {
        Map<String, @Nullable Object> inPath = valuesInPath(file);
        if (!Bounds.mayMeet(
                conditions,
                column -> inPath.containsKey(column) ? Bounds.constant(inPath.get(column)) : Bounds.UNKNOWN)) {
            return Optional.empty();
        }
        Scan scan = rows.scan(request(file, columns, conditions));
        Set<String> required = Arrays.stream(RowJsonReader.requiredColumns(table))
                .mapToObj(table.columnNames()::get)
                .collect(Collectors.toSet());
        int[] checked = IntStream.range(0, columns.size())
                .filter(i -> required.contains(columns.get(i)) || inPath.get(columns.get(i)) != null)
                .toArray();
        return Optional.of(checked.length == 0 ? scan : completed(file, scan, columns, inPath, checked));
    }

    private FileRows.Request request(Path file, List<String> columns, List<Condition> conditions) {
        return new FileRows.Request(
                file,
                table.columns(),
                partitionsOf(files, options, file).keySet(),
                columns.stream().map(name -> table.column(name).orElseThrow()).toList(),
                conditions);
    }

    private Map<String, @Nullable Object> valuesInPath(Path file) {
        Map<String, @Nullable Object> values = new HashMap<>();
        partitionsOf(files, options, file)
                .forEach((name, text) -> table.column(name).ifPresent(column -> {
                    try {
                        values.put(name, text == null ? null : TextValues.read(text, column.type()));
                    } catch (RefusedValueException e) {
                        // A type that was found fits every folder, unless it is the files' own, whose values then
                        // count.
                        if (options.has(DeclaredSchema.OPTION)) {
                            throw FileExceptions.unreadable(
                                    file, "its folder for column \"" + name + "\"", e.getMessage() + ".", e);
                        }
                    }
                }));
        return values;
    }

    /** Fills in what the path gives, and refuses a null where the column takes none. */
    private static Scan completed(
            Path file, Scan scan, List<String> columns, Map<String, @Nullable Object> inPath, int[] checked) {
        return new Scan() {
            private long number;

            @Override
            public @Nullable Object @Nullable [] next() {
                @Nullable Object[] row = scan.next();
                if (row == null) {
                    return null;
                }
                number++;
                for (int index : checked) {
                    if (row[index] == null) {
                        row[index] = inPath.get(columns.get(index));
                    }
                    if (row[index] == null) {
                        throw FileExceptions.unreadable(
                                file,
                                "row " + number,
                                "column \"" + columns.get(index) + "\": it is null or missing, and takes no null.");
                    }
                }
                return row;
            }

            @Override
            public Counts counts() {
                return scan.counts();
            }

            @Override
            public void close() {
                scan.close();
            }
        };
    }
}
