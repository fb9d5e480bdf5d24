package rhumb.connector.file.sink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.Format;
import rhumb.connector.file.parquet.ParquetRows;
import rhumb.connector.file.rows.FileColumns;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.connector.file.rows.FileVersion;
import rhumb.connector.file.table.Listing;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.spi.SaveModes;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Options;
import rhumb.spi.schema.Conversion;
import rhumb.spi.schema.Fit;
import rhumb.spi.schema.SchemaMatch;
import rhumb.spi.schema.SchemaValidationMode;
import rhumb.spi.schema.TargetSchema;
import rhumb.spi.storage.Storage;

/** The folder that some tables' files go to. Its data is the files of the sink's format, in it and in its partitions. */
record Folder(Path path, List<Output> outputs, @Nullable PublishedFiles export) implements Target {
    private static final int DEEPEST = 16;

    @Override
    public String describe() {
        return "folder " + path;
    }

    @Override
    public List<TableId> tables() {
        return outputs.stream().map(output -> output.input().id()).toList();
    }

    /** An object store has no empty folders, so there any folder is taken to exist. */
    @Override
    public boolean exists() {
        return Files.isDirectory(path) || !Storage.isLocal(path);
    }

    @Override
    public boolean holdsRows() {
        return files().stream()
                .anyMatch(file -> format() == Format.PARQUET
                        ? new ParquetRows().holdsRows(file)
                        : FileVersion.of(file).size() > 0);
    }

    @Override
    public void checkSchema() {
        // A file has no key, so rows that are written again do not replace themselves.
        if (!outputs.get(0).options().has(SaveModes.DATA) && holdsRows()) {
            throw new JobException(describe() + " already holds rows, and this run would add its own to them."
                    + "\n  Set data_save_mode = APPEND_DATA to keep them, or DROP_DATA to delete its " + format()
                    + " files first.");
        }
        checkFit();
    }

    @Override
    public void checkSchemaToResume() {
        Optional<Path> missing = export == null ? Optional.empty() : export.anyMissingFrom(path);
        if (missing.isPresent()) {
            throw new JobException(
                    "cannot resume: " + missing.get()
                            + " is gone, and with it rows that an earlier run wrote."
                            + "\n  Put it back, or run with --from-scratch; and with data_save_mode = DROP_DATA if other files are left.");
        }
        checkFit();
    }

    private void checkFit() {
        checkCreatable();
        outputs.forEach(this::fitted);
    }

    @Override
    public void checkCreatable() {
        Path nearest = path;
        while (!Files.exists(nearest)) {
            nearest = requireNonNull(nearest.getParent());
        }
        if (!Files.isDirectory(nearest) || !Files.isWritable(nearest)) {
            throw new JobException("cannot write to " + describe() + ": " + nearest
                    + (Files.isDirectory(nearest) ? " may not be written to." : " is a file.")
                    + "\n  Give path a folder that you may write to.");
        }
    }

    @Override
    public void create() {
        try {
            Files.createDirectories(path);
        } catch (IOException e) {
            throw FileExceptions.unwritable(path, e);
        }
    }

    /** The folder stays, since it may hold other things. */
    @Override
    public void drop() {
        clear();
    }

    @Override
    public void clear() {
        try {
            for (Path file : files()) {
                Files.delete(file);
                for (Path inner = file.getParent();
                        inner != null
                                && Storage.isLocal(inner)
                                && !inner.equals(path)
                                && PathUtils.isEmptyDirectory(inner);
                        inner = inner.getParent()) {
                    Files.delete(inner);
                }
            }
        } catch (IOException e) {
            throw FileExceptions.unwritable(path, e);
        }
    }

    /** The output with the columns of the Parquet files that are there and will stay. */
    Output fitted(Output output) {
        Options options = output.options();
        boolean replaced = options.get(SaveModes.DATA) == SaveModes.Data.DROP_DATA
                || options.get(SaveModes.SCHEMA) == SaveModes.Schema.RECREATE_SCHEMA;
        List<Path> files = format() != Format.PARQUET || replaced ? List.of() : files();
        if (files.isEmpty()) {
            return output;
        }
        CatalogTable input = output.stored();
        Map<String, Column> present = new LinkedHashMap<>();
        new ParquetRows().findColumns(files).forEach(column -> present.put(column.name(), column));
        SchemaMatch.check(options.get(SchemaValidationMode.OPTION), input, new PresentSchema(describe(), present));
        // Where the types are the same, the input knows best its own kind of shape and its fractions of a second.
        return output.withColumns(present.values().stream()
                .map(column -> input.column(column.name())
                        .filter(own -> Conversion.between(own, column).fit() == Fit.SAME)
                        .map(own -> FileColumns.stored(own, column.nullable()))
                        .orElse(column))
                .toList());
    }

    private Format format() {
        return outputs.get(0).format();
    }

    private List<Path> files() {
        return !Files.isDirectory(path)
                ? List.of()
                : Listing.under(path, DEEPEST).stream()
                        .filter(file ->
                                Format.of(file).equals(Optional.of(format())) && isInPartition(path.relativize(file)))
                        .toList();
    }

    private static boolean isInPartition(Path file) {
        return IntStream.range(0, file.getNameCount() - 1)
                .allMatch(i -> file.getName(i).toString().contains("="));
    }

    private record PresentSchema(String describe, Map<String, Column> columns) implements TargetSchema {
        @Override
        public List<TargetSchema.Field> fields() {
            return columns.values().stream()
                    .map(column -> new TargetSchema.Field(column.name(), FileColumns.spell(column), column.nullable()))
                    .toList();
        }

        @Override
        public Optional<List<String>> primaryKey() {
            return Optional.empty();
        }

        @Override
        public Fit fit(Column input, TargetSchema.Field field) {
            return Conversion.between(input, requireNonNull(columns.get(field.name())))
                    .fit();
        }

        @Override
        public String typeFor(Column input) {
            return FileColumns.spell(input);
        }
    }
}
