package rhumb.connector.file.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.function.Function;
import rhumb.connector.file.text.TimeFormats;
import rhumb.core.geometry.GeoJsonGeometry;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.json.JsonCopy;
import rhumb.core.json.JsonReaders;
import rhumb.core.json.JsonValues;
import rhumb.core.json.SpatialColumns;
import rhumb.core.json.ValueReader;
import rhumb.core.json.ValueWriter;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.DataType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;

/** A column's values in a JSON file. Beyond {@link JsonValues}: shapes keep their Z and SRID, and the job's patterns apply. */
public final class JsonColumns {
    public static final JsonFactory PARSERS = JsonFactory.builder()
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(64 << 20)
                    .maxNestingDepth(100)
                    .build())
            .build();

    private JsonColumns() {}

    public static ValueReader reader(Column column, TimeFormats times) {
        DataType type = column.type();
        if (type.sqlType().isSpatial()) {
            ShapeColumn shapes = new ShapeColumn(column);
            return json -> shapes.valueOf(JsonShape.read(json), SpatialColumns.defaultSrid(column));
        } else if (times.hasPattern(type)) {
            Function<String, Object> reader = times.reader(type);
            return json -> reader.apply(json.getText());
        }
        return switch (type.sqlType()) {
            case STRING -> json -> json.currentToken().isScalarValue() ? json.getText() : JsonCopy.text(json);
            case ARRAY, MAP, ROW -> JsonReaders.nested(type, part -> reader(Column.of("", part), times));
            default -> JsonReaders.readerOf(type);
        };
    }

    /** For one thread at a time. */
    static ValueWriter writer(DataType type, TimeFormats times) {
        if (type.sqlType().isSpatial()) {
            return (value, json) -> writeShape((Geometry) value, json);
        } else if (times.hasPattern(type)) {
            Function<Object, String> writer = times.writer(type);
            return (value, json) -> json.writeString(writer.apply(value));
        } else if (type instanceof ArrayType array) {
            return JsonValues.arrayOf(writer(array.element(), times));
        } else if (type instanceof MapType map) {
            return JsonValues.mapOf(map.key(), writer(map.value(), times));
        }
        return type instanceof RowType row
                ? JsonValues.rowOf(row, field -> writer(field.type(), times))
                : JsonValues.writerOf(type);
    }

    /** A nested value as JSON text. For one thread at a time. */
    public static Function<Object, String> text(DataType type, TimeFormats times) {
        return JsonValues.jsonOf(writer(type, times));
    }

    /** No {@code crs} member means 4326, so SRID 0 is named too. */
    private static void writeShape(Geometry shape, JsonGenerator json) throws IOException {
        long srid = shape.srid();
        GeoJsonGeometry.write(shape, srid == SpatialReferences.WGS84 ? null : SpatialReferences.nameOf(srid), json);
    }
}
