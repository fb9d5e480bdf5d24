package rhumb.connector.file.csv;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.connector.file.rows.FileRows;
import rhumb.connector.file.text.TimeFormats;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.geometry.WkbWriter;
import rhumb.core.json.SpatialColumns;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.Spelling;
import rhumb.spi.scan.Scan;

/** One pass over a delimited file, whose fields go to the columns by the header's names or else by position. */
final class CsvScan implements Scan {
    private interface Source {
        @Nullable
        Object read(List<@Nullable String> cells);
    }

    private final FileRows.Request request;
    private final CsvLayout layout;
    private final CsvRows format;
    private final List<String> names;
    private final Source[] sources;
    private final CsvRecords records;

    CsvScan(FileRows.Request request, CsvLayout layout, CsvRows format) {
        this.request = request;
        this.layout = layout;
        this.format = format;
        this.names = fieldNames();
        this.sources = request.wanted().stream().map(this::source).toArray(Source[]::new);
        this.records = layout.open();
    }

    private List<String> fieldNames() {
        if (!layout.names().isEmpty() || format.declared().isEmpty()) {
            return layout.columnNames();
        }
        List<String> fields = new ArrayList<>(format.declared());
        if (layout.width() < fields.size()) {
            fields.removeAll(request.inPath());
        }
        Optional<Column> point = pointColumn();
        if (format.options().has(FileOptions.LONGITUDE_COLUMN)
                && point.isPresent()
                && fields.contains(point.get().name())) {
            List<String> pair = List.of(
                    format.options().get(FileOptions.LONGITUDE_COLUMN),
                    format.options().get(FileOptions.LATITUDE_COLUMN));
            int at = fields.indexOf(point.get().name());
            fields.remove(at);
            fields.addAll(at, fields.containsAll(pair) ? List.of() : pair);
        }
        return fields;
    }

    private Optional<Column> pointColumn() {
        Optional<String> named = format.options().find(FileOptions.GEOMETRY_COLUMN);
        return request.table().stream()
                .filter(column -> column.type().sqlType().isSpatial()
                        && named.orElse(column.name()).equals(column.name()))
                .filter(column -> PointColumns.indexOf(layout.names(), column.name()) < 0)
                .findFirst();
    }

    private Source source(Column column) {
        int index =
                format.declared().isEmpty() ? names.indexOf(column.name()) : PointColumns.indexOf(names, column.name());
        if (index >= 0) {
            Function<String, @Nullable Object> reader =
                    FieldReaders.of(column, layout, new TimeFormats(format.options()));
            boolean takesMissing = format.declared().isEmpty() && column.type() != BasicType.STRING;
            return cells -> {
                String text = cells.get(index);
                return text == null || (takesMissing && FieldReaders.isMissing(text.strip()))
                        ? null
                        : reader.apply(text);
            };
        }
        Optional<PointColumns> point = PointColumns.among(names, format.options());
        if (point.isPresent() && pointColumn().equals(Optional.of(column))) {
            Source points = cells -> point(point.get().read(cells, layout), SpatialColumns.defaultSrid(column));
            return format.declared().isEmpty() ? nullIfRefused(points) : points;
        } else if (!format.declared().isEmpty() && !request.inPath().contains(column.name())) {
            throw FileExceptions.unreadable(
                    request.file(),
                    "the header",
                    "It lacks the column \"" + column.name() + "\"." + Spelling.didYouMean(column.name(), names)
                            + " It has " + names + ".");
        }
        return cells -> null;
    }

    /** For a point that the source adds. The survey has warned of such rows, whose coordinates stay in their own columns. */
    private static Source nullIfRefused(Source points) {
        return cells -> {
            try {
                return points.read(cells);
            } catch (RefusedValueException e) {
                return null;
            }
        };
    }

    private static @Nullable Geometry point(Shape.@Nullable Point point, long srid) {
        if (point != null && srid == SpatialReferences.WGS84 && !PointColumns.isOnGlobe(point)) {
            throw new RefusedValueException("longitude " + point.x() + " and latitude " + point.y()
                    + " are not on the globe. Are they swapped, or in another system?");
        }
        return point == null ? null : new Geometry(srid, WkbWriter.write(point));
    }

    @Override
    public @Nullable Object @Nullable [] next() {
        List<@Nullable String> cells = records.nextRow(names.size(), layout.names());
        if (cells == null) {
            return null;
        }
        @Nullable Object[] row = new Object[sources.length];
        for (int i = 0; i < row.length; i++) {
            try {
                row[i] = sources[i].read(cells);
            } catch (RefusedValueException e) {
                throw records.fault("column \"" + request.wanted().get(i).name() + "\": " + e.getMessage()
                        + (layout.names().isEmpty() && layout.skipped() == 0
                                ? "\n  The fields go to the columns by position. If the file has a header, set csv_use_header_line = true, or skip_header_row_number = 1 to keep to positions."
                                : ""));
            }
        }
        return row;
    }

    @Override
    public void close() {
        records.close();
    }
}
