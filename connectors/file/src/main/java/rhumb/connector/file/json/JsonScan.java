package rhumb.connector.file.json;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.Format;
import rhumb.connector.file.rows.FileColumns;
import rhumb.connector.file.rows.FileRows;
import rhumb.connector.file.text.TimeFormats;
import rhumb.core.geometry.Geometry;
import rhumb.core.json.RowJsonReader;
import rhumb.core.json.SpatialColumns;
import rhumb.core.json.ValueReader;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.option.Options;
import rhumb.spi.scan.Scan;
import rhumb.spi.schema.Conversion;
import rhumb.spi.schema.Fit;

/** One pass over a file of JSON records or GeoJSON features. */
final class JsonScan implements Scan, JsonRecords.Receiver {
    private final List<Column> wanted;
    private final RowJsonReader properties;
    private final int idIndex;
    private final int shapeIndex;
    private final @Nullable ValueReader ids;
    private final @Nullable ShapeColumn shapes;
    private final JsonRecords records;
    private long srid;
    private boolean sridUsed;
    private @Nullable Object @Nullable [] row;
    private @Nullable Object id;
    private @Nullable Geometry shape;

    JsonScan(FileRows.Request request, JsonRows format) {
        TimeFormats times = new TimeFormats(format.options());
        boolean features = format.format() == Format.GEOJSON;
        List<String> names = request.wanted().stream().map(Column::name).toList();
        this.wanted = request.wanted();
        this.idIndex = names.indexOf(
                request.table().stream().anyMatch(column -> column.name().equals(JsonRows.FEATURE_ID))
                        ? JsonRows.FEATURE_ID
                        : JsonRows.ID);
        this.ids = idIndex < 0 ? null : JsonColumns.reader(wanted.get(idIndex), times);
        this.shapeIndex = features
                ? shapeColumn(request.table(), format.options())
                        .map(names::indexOf)
                        .orElse(-1)
                : -1;
        this.shapes = shapeIndex < 0 ? null : new ShapeColumn(wanted.get(shapeIndex));
        this.srid = shapeIndex < 0 ? 0 : SpatialColumns.defaultSrid(wanted.get(shapeIndex));
        // Nulls are judged later, since a value may yet come from the feature or the file's path.
        List<Column> optional =
                wanted.stream().map(column -> FileColumns.stored(column, true)).toList();
        this.properties = RowJsonReader.of(
                new CatalogTable("", TableId.of(""), optional, List.of(), null),
                column -> JsonColumns.reader(column, times));
        this.records = new JsonRecords(format.input(request.file()), format.format(), this);
    }

    private static Optional<String> shapeColumn(List<Column> table, Options options) {
        List<String> spatial = table.stream()
                .filter(column -> column.type().sqlType().isSpatial())
                .map(Column::name)
                .toList();
        String name = options.find(FileOptions.GEOMETRY_COLUMN).orElse(JsonRows.GEOMETRY);
        return Stream.concat(Stream.of("feature_" + name, name).filter(spatial::contains), spatial.stream())
                .findFirst();
    }

    @Override
    public @Nullable Object @Nullable [] next() {
        row = null;
        id = null;
        shape = null;
        if (!records.next()) {
            return null;
        }
        @Nullable Object[] values = Objects.requireNonNullElseGet(row, () -> new Object[wanted.size()]);
        if (id != null && values[idIndex] == null) {
            values[idIndex] = id;
        }
        if (shape != null) {
            values[shapeIndex] = shape;
        }
        return values;
    }

    @Override
    public void properties(JsonParser json) throws IOException {
        row = properties.read(json);
    }

    @Override
    public void id(JsonParser json) throws IOException {
        if (ids == null) {
            json.skipChildren();
            return;
        }
        try {
            id = ids.read(json);
        } catch (RefusedValueException e) {
            throw new RefusedValueException(e.getMessage()
                            + ". To read a property of that name, declare feature_id for the feature's own id")
                    .inColumn(wanted.get(idIndex).name());
        }
    }

    @Override
    public void geometry(JsonShape geometry) {
        if (shapes != null) {
            try {
                shape = shapes.valueOf(geometry, srid);
                sridUsed |= records.inCollection() && geometry.object().crs().isEmpty();
            } catch (RefusedValueException e) {
                throw new RefusedValueException(e.getMessage())
                        .inColumn(wanted.get(shapeIndex).name());
            }
        }
    }

    @Override
    public void crs(String name) {
        if (shapeIndex < 0) {
            return;
        }
        Column column = wanted.get(shapeIndex);
        Column named = SpatialColumns.withCrs(Column.of(column.name(), column.type()), name);
        boolean late = sridUsed && !records.inCollection() && named.srid().orElse(0) != srid;
        if (Conversion.between(named, column).fit() == Fit.NONE || late) {
            throw new RefusedValueException("the file's crs makes it " + FileColumns.spell(named) + ", not "
                            + FileColumns.spell(column) + ". Declare it so, or leave the schema out")
                    .inColumn(column.name());
        }
        srid = named.srid().orElse(0);
    }

    @Override
    public void close() {
        records.close();
    }
}
