package rhumb.connector.file.parquet;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import rhumb.connector.file.rows.FileColumns;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.connector.file.rows.FileRows;
import rhumb.connector.file.rows.FileVersion;
import rhumb.core.number.ExactNumbers;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.GeometryType;
import rhumb.spi.scan.Scan;
import rhumb.spi.schema.Conversion;
import rhumb.spi.schema.Fit;

/** Reads Parquet files. Several make one table by their columns' names. */
public final class ParquetRows implements FileRows {
    /** How many column chunks the kept footers may describe, at about a kilobyte each. */
    private static final int MOST_CHUNKS = 10_000;

    /** A footer is needed twice: for the columns, and for the scan. The latest is kept, however large. */
    private final Map<FileVersion, ParquetFile> footers = new HashMap<>();

    private long chunks;

    @Override
    public List<Column> findColumns(List<Path> files) {
        Map<String, Column> columns = new LinkedHashMap<>();
        Map<String, Path> firstSeenIn = new HashMap<>();
        for (Path path : files) {
            Map<String, Column> own = open(path).schema().columns();
            columns.replaceAll((name, column) -> own.containsKey(name) ? column : FileColumns.stored(column, true));
            own.forEach((name, column) -> {
                Path other = firstSeenIn.computeIfAbsent(name, unused -> path);
                Column known = columns.get(name);
                Optional<Column> merged = known != null
                        ? common(known, column)
                        : Optional.of(path.equals(files.get(0)) ? column : FileColumns.stored(column, true));
                if (merged.isEmpty()) {
                    throw FileExceptions.unreadable(
                            path,
                            "column \"" + name + "\"",
                            "It is " + FileColumns.spell(column) + " here and "
                                    + FileColumns.spell(requireNonNull(known)) + " in " + other
                                    + ". Read these files apart.");
                }
                columns.put(name, merged.get());
            });
        }
        return List.copyOf(columns.values());
    }

    public boolean holdsRows(Path file) {
        return open(file).footer().num_rows > 0;
    }

    @Override
    public Scan scan(Request request) {
        return new ParquetScan(open(request.file()), request);
    }

    private synchronized ParquetFile open(Path path) {
        FileVersion version = FileVersion.of(path);
        ParquetFile file = footers.get(version);
        if (file == null) {
            file = ParquetFile.open(path);
            long own = (file.footer().row_groups.size() + 1L)
                    * file.schema().leaves().size();
            if (chunks + own > MOST_CHUNKS) {
                footers.clear();
                chunks = 0;
            }
            footers.put(version, file);
            chunks += own;
        }
        return file;
    }

    private static Optional<Column> common(Column one, Column other) {
        if (one.equals(other)) {
            return Optional.of(one);
        }
        Column wider = holds(one, other) ? one : other;
        if (!holds(wider, one) || !holds(wider, other)) {
            return Optional.empty();
        }
        boolean shapesDiffer = one.type().sqlType().isSpatial()
                && other.type().sqlType().isSpatial()
                && !one.type().equals(other.type());
        Map<String, Object> options = new HashMap<>(wider.options());
        if (one.isJson() != other.isJson()) {
            options.remove(Column.JSON);
        }
        Integer scale = Stream.of(one, other)
                .map(Column::scale)
                .filter(Objects::nonNull)
                .max(Integer::compare)
                .orElse(null);
        return Optional.of(new Column(
                one.name(),
                shapesDiffer ? GeometryType.of(one.type()).or(GeometryType.of(other.type())) : wider.type(),
                one.nullable() || other.nullable(),
                null,
                scale,
                null,
                null,
                options));
    }

    /** Files of other types are more likely a mistake than one table, so only numbers and systems widen. */
    private static boolean holds(Column wider, Column column) {
        DataType type = column.type();
        boolean akin = type.equals(wider.type())
                || type == BasicType.NULL
                || type.sqlType().isSpatial()
                || (ExactNumbers.isNumber(type) && ExactNumbers.isNumber(wider.type()));
        return akin && Conversion.between(column, wider).fit().compareTo(Fit.WIDER) <= 0;
    }
}
