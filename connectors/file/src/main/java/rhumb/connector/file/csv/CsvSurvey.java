package rhumb.connector.file.csv;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.connector.file.text.OddCells;
import rhumb.connector.file.text.TimeFormats;
import rhumb.connector.file.text.TypeGuess;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Options;

/** Finds the columns of some delimited files from all their fields. */
final class CsvSurvey {
    /** @param missing the cells such as {@code NA}, which do not count toward the type */
    private record Field(TypeGuess guess, OddCells missing) {
        boolean isEmpty() {
            return guess.isEmpty() && missing.count() == 0;
        }
    }

    private final Options options;
    private final TimeFormats times;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private final PointSurvey points;
    private boolean hasPoints;

    /** The fields after a header's last name, which a spreadsheet leaves for cells that were once in use. */
    private final Set<String> trailing = new HashSet<>();

    CsvSurvey(Options options) {
        this.options = options;
        this.times = new TimeFormats(options);
        this.points = new PointSurvey(options.has(FileOptions.LONGITUDE_COLUMN));
    }

    void add(CsvLayout layout) {
        List<String> names = layout.columnNames();
        List<Field> own = names.stream()
                .map(name -> fields.computeIfAbsent(name, unused -> new Field(new TypeGuess(times), new OddCells())))
                .toList();
        PointColumns point = PointColumns.among(names, options).orElse(null);
        if (point == null && options.has(FileOptions.LONGITUDE_COLUMN) && layout.width() > 0) {
            throw FileExceptions.unreadable(
                    layout.input().file(),
                    "the header",
                    "It lacks the longitude_column or the latitude_column. It has " + names + ".");
        }
        hasPoints |= point != null;
        if (!layout.dialect().delimiter().isEmpty()) {
            read(layout, own, point);
        } else if (hasTabsOnEachLine(layout)) {
            UserLog.warn(layout.input().file() + " is read as lines of text, although they have tabs."
                    + " For a table, name it .tsv, or set file_format_type = csv in a job.");
        }
        noteHeader(layout, own);
    }

    /** A spreadsheet saves its "Unicode text" so, and names it .txt. */
    private static boolean hasTabsOnEachLine(CsvLayout layout) {
        List<List<@Nullable String>> lines = CsvRecords.sample(layout.input(), new CsvRecords.Dialect("\t", true), 0);
        return lines.size() > 1
                && lines.stream()
                        .allMatch(cells ->
                                cells.size() > 1 && cells.size() == lines.get(0).size());
    }

    private void read(CsvLayout layout, List<Field> own, @Nullable PointColumns point) {
        try (CsvRecords records = layout.open()) {
            Supplier<String> place = records::place;
            for (List<@Nullable String> cells = records.nextRow(own.size(), layout.names());
                    cells != null;
                    cells = records.nextRow(own.size(), layout.names())) {
                for (int i = 0; i < own.size(); i++) {
                    String text = Objects.toString(cells.get(i), "").strip();
                    if (FieldReaders.isMissing(text)) {
                        own.get(i).missing().add(text, place);
                    } else if (!text.isEmpty()) {
                        own.get(i).guess().add(text, layout.asNumber(text), place);
                    }
                }
                if (point != null) {
                    points.add(point, cells, layout, place);
                }
            }
        }
    }

    private void noteHeader(CsvLayout layout, List<Field> own) {
        List<String> names = layout.names();
        if (names.isEmpty() && layout.width() > 0 && !options.has(FileOptions.HEADER_LINE)) {
            UserLog.warn(layout.input().file()
                    + " has no header, as its first line holds values. Its columns are named column1, column2 and so on."
                    + " If that line is the header, set csv_use_header_line = true in a job.");
        }
        int unnamedInUse = 0;
        boolean atEnd = true;
        for (int i = names.size() - 1; i >= 0; i--) {
            boolean unnamed = names.get(i).equals(HeaderLine.unnamed(i));
            atEnd &= unnamed;
            if (atEnd) {
                trailing.add(names.get(i));
            }
            unnamedInUse += unnamed && !own.get(i).isEmpty() ? 1 : 0;
        }
        if (unnamedInUse > 1) {
            UserLog.warn(
                    layout.input().file()
                            + ": its header leaves several columns unnamed. If the names are on a later line, set skip_header_row_number in a job.");
        }
    }

    List<Column> columns() {
        List<Column> columns = new ArrayList<>();
        List<String> withMissing = new ArrayList<>();
        fields.forEach((name, field) -> {
            Column column = field.guess().column(name);
            if (!field.isEmpty() || !trailing.contains(name)) {
                columns.add(column);
            }
            if (field.missing().count() > 0 && column.type() != BasicType.STRING) {
                withMissing.add(
                        "\n  column \"" + name + "\": " + field.missing().describe());
            }
            field.guess().remark().ifPresent(remark -> UserLog.warn("column \"" + name + "\" " + remark));
        });
        if (!withMissing.isEmpty()) {
            UserLog.warn("words for a missing value are read as null:" + String.join("", withMissing));
        }
        String name = options.find(FileOptions.GEOMETRY_COLUMN).orElse("geometry");
        boolean wanted = options.has(FileOptions.LONGITUDE_COLUMN)
                || columns.stream().noneMatch(column -> column.type().sqlType().isSpatial());
        if (hasPoints && wanted && !fields.containsKey(name)) {
            points.conclude()
                    .ifPresent(srid -> columns.add(Column.of(name, new GeometryType(GeometryKind.POINT))
                            .withOption(Column.SRID, srid)));
        }
        return columns;
    }
}
