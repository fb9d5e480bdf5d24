package rhumb.connector.file.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.Format;
import rhumb.connector.file.rows.FileColumns;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.connector.file.rows.FileRows;
import rhumb.connector.file.text.TextInput;
import rhumb.core.event.Values;
import rhumb.core.json.SpatialColumns;
import rhumb.core.table.Column;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.option.Options;
import rhumb.spi.scan.Scan;

/** Reads JSON records and GeoJSON features. A feature gives its id, its properties and its geometry. */
public record JsonRows(Format format, Options options) implements FileRows {
    static final String ID = "id";
    /** The feature's own id, where a property has that name too. */
    static final String FEATURE_ID = "feature_id";

    static final String GEOMETRY = "geometry";
    private static final Column SHAPES = Column.of("", new GeometryType(GeometryKind.GEOMETRY));

    @Override
    public List<Column> findColumns(List<Path> files) {
        Survey survey = new Survey();
        Column shapes = null;
        for (Path file : files) {
            survey.crs = null;
            try (JsonRecords records = new JsonRecords(input(file), format, survey)) {
                survey.place = records::place;
                while (records.next()) {
                    if (survey.properties.hasTooManyFields()) {
                        throw FileExceptions.unreadable(
                                file,
                                "",
                                "Its records have more than " + JsonGuess.MOST_FIELDS
                                        + " field names. Declare those that you need in a job's schema.");
                    }
                }
            }
            Column own = survey.crs == null ? SpatialColumns.withCrs(SHAPES, "") : survey.crs;
            if (shapes != null && !shapes.equals(own)) {
                throw FileExceptions.unreadable(
                        file,
                        "its crs",
                        "It is " + FileColumns.spell(own) + ", and " + files.get(0) + " is " + FileColumns.spell(shapes)
                                + ". Read these files apart.");
            }
            shapes = own;
        }
        List<Column> columns = new ArrayList<>(survey.properties.columns());
        if (format == Format.GEOJSON) {
            List<String> names = columns.stream().map(Column::name).toList();
            if (!survey.ids.isEmpty() && !names.containsAll(List.of(ID, FEATURE_ID))) {
                survey.ids.warnOfOddValues(names.contains(ID) ? FEATURE_ID : ID);
                columns.add(0, survey.ids.column(names.contains(ID) ? FEATURE_ID : ID));
            }
            String name = options.find(FileOptions.GEOMETRY_COLUMN).orElse(GEOMETRY);
            columns.add(requireNonNull(shapes).withName(names.contains(name) ? "feature_" + name : name));
        }
        return columns;
    }

    /** Any record may lack any column. */
    @Override
    public void check(Request request) {}

    @Override
    public Scan scan(Request request) {
        return new JsonScan(request, this);
    }

    TextInput input(Path file) {
        return new TextInput(file, options.get(FileOptions.ENCODING));
    }

    private static final class Survey implements JsonRecords.Receiver {
        final JsonGuess properties = new JsonGuess();
        final JsonGuess ids = new JsonGuess();
        Supplier<String> place = () -> "";

        @Nullable
        Column crs;

        @Override
        public void properties(JsonParser json) throws IOException {
            properties.add(json, place);
        }

        @Override
        public void id(JsonParser json) throws IOException {
            ids.add(json, place);
        }

        @Override
        public void geometry(JsonShape geometry) {
            geometry.object().crs().ifPresent(this::crs);
        }

        @Override
        public void crs(String name) {
            Column named = SpatialColumns.withCrs(SHAPES, name);
            if (crs != null && !crs.equals(named)) {
                throw new RefusedValueException("The crs " + Values.describe(name)
                        + " is not the one named earlier. Declare the column as GEOMETRY(ANY) in a job's schema.");
            }
            crs = named;
        }
    }
}
