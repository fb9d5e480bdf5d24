package rhumb.connector.file.csv;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.Format;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.connector.file.rows.FileRows;
import rhumb.connector.file.text.TimeFormats;
import rhumb.connector.file.text.TypeGuess;
import rhumb.core.event.Values;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.table.Column;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Options;
import rhumb.spi.scan.Scan;

/**
 * Reads CSV and delimited text.
 *
 * @param declared the names in the job's schema, or none where the columns are found from the files
 */
public record CsvRows(Format format, Options options, List<String> declared) implements FileRows {
    @Override
    public List<Column> findColumns(List<Path> files) {
        Survey survey = new Survey();
        files.forEach(file -> survey.add(CsvLayout.of(file, format, options, declared)));
        return survey.columns();
    }

    @Override
    public Scan scan(Request request) {
        return new CsvScan(request, CsvLayout.of(request.file(), format, options, declared), this);
    }

    /** What all fields of all files have in common. */
    private final class Survey {
        private final TimeFormats times = new TimeFormats(options);
        private final Map<String, TypeGuess> guesses = new LinkedHashMap<>();
        private final Set<String> unnamed = new HashSet<>();
        private boolean wholeLines;
        private boolean points;
        private boolean pointsSound = true;
        private boolean onGlobe = true;

        void add(CsvLayout layout) {
            List<String> names = layout.columnNames();
            wholeLines = layout.dialect().delimiter().isEmpty();
            if (layout.names().isEmpty() && layout.width() > 0) {
                UserLog.warn(
                        layout.input().file()
                                + " has no header, as its first line holds values. Its columns are named column1, column2 and so on.");
            } else if (!names.isEmpty() && names.get(names.size() - 1).equals("column" + names.size())) {
                unnamed.add(names.get(names.size() - 1));
            }
            if (!layout.names().isEmpty()
                    && IntStream.range(0, names.size())
                                    .filter(i -> names.get(i).equals("column" + (i + 1)))
                                    .count()
                            > 1) {
                UserLog.warn(
                        layout.input().file()
                                + ": its header leaves several columns unnamed. If the names are on a later line, set skip_header_row_number in a job.");
            }
            List<TypeGuess> own = names.stream()
                    .map(name -> guesses.computeIfAbsent(name, unused -> new TypeGuess(times)))
                    .toList();
            PointColumns point = PointColumns.among(names, options).orElse(null);
            if (point == null && options.has(FileOptions.LONGITUDE_COLUMN) && layout.width() > 0) {
                throw FileExceptions.unreadable(
                        layout.input().file(),
                        "the header",
                        "It lacks the longitude_column or the latitude_column. It has " + names + ".");
            }
            points |= point != null;
            try (CsvRecords records = layout.open()) {
                for (List<@Nullable String> cells = wholeLines ? null : records.nextRow(names.size(), layout.names());
                        cells != null;
                        cells = records.nextRow(names.size(), layout.names())) {
                    for (int i = 0; i < own.size(); i++) {
                        String text = Objects.toString(cells.get(i), "").strip();
                        if (!text.isEmpty()) {
                            own.get(i).add(text, layout.asNumber(text));
                        }
                    }
                    if (point != null && pointsSound) {
                        addPoint(point, cells, layout, records);
                    }
                }
            }
        }

        private void addPoint(
                PointColumns columns, List<@Nullable String> cells, CsvLayout layout, CsvRecords records) {
            try {
                Shape.Point point = columns.read(cells, layout);
                onGlobe &= point == null || PointColumns.isOnGlobe(point);
                if (!onGlobe && !options.has(FileOptions.LONGITUDE_COLUMN)) {
                    throw new RefusedValueException(
                            "the longitude is not from -180 to 180, or the latitude not from -90 to 90");
                }
            } catch (RefusedValueException e) {
                JobException fault = records.fault("No point can be made: " + e.getMessage() + ".");
                if (options.has(FileOptions.LONGITUDE_COLUMN)) {
                    throw fault;
                }
                UserLog.warn(fault.getMessage().replaceFirst("cannot read", "no geometry column is added for"));
                pointsSound = false;
            }
        }

        List<Column> columns() {
            List<Column> columns = new ArrayList<>();
            guesses.forEach((name, guess) -> {
                // A delimiter at the end of each line makes no column.
                if (!guess.isEmpty() || !unnamed.contains(name)) {
                    columns.add(guess.column(name));
                }
                guess.spoiler()
                        .ifPresent(
                                text -> UserLog.warn(
                                        "column \"" + name + "\" is read as STRING, since it holds "
                                                + Values.describe(text)
                                                + ". For a number or a date, convert it in SQL, or set decimal_separator or date_format in a job."));
            });
            String name = options.find(FileOptions.GEOMETRY_COLUMN).orElse("geometry");
            boolean wanted = options.has(FileOptions.LONGITUDE_COLUMN)
                    || columns.stream()
                            .noneMatch(column -> column.type().sqlType().isSpatial());
            if (points && pointsSound && wanted && !guesses.containsKey(name)) {
                columns.add(Column.of(name, new GeometryType(GeometryKind.POINT))
                        .withOption(Column.SRID, onGlobe ? SpatialReferences.WGS84 : 0));
            }
            return columns;
        }
    }
}
