package rhumb.core.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.geometry.Wkb;
import rhumb.core.geometry.WkbBuilder;
import rhumb.core.geometry.WkbWriter;
import rhumb.core.table.Column;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.RefusedValueException;

/**
 * Gathers the members of one GeoJSON geometry object, which may come in any order. Nothing is judged until its shape is
 * asked for, and coordinates are kept as they are.
 */
public final class GeoJsonReader {
    private static final int WITH_Z = 1000;

    /** Stands for coordinates that are neither numbers nor arrays. */
    private static final Object MISSHAPEN = "";

    private String type = "";

    /** A position as a {@code double[]}, or lists of them nested to any depth. */
    private @Nullable Object coordinates;

    private @Nullable List<GeoJsonReader> geometries;
    private @Nullable Double lon;
    private @Nullable Double lat;
    private @Nullable String crs;
    private boolean longerPositions;

    /** Reads the value that the parser stands at, whole. Anything but an object has no members. */
    public static GeoJsonReader read(JsonParser json) throws IOException {
        GeoJsonReader object = new GeoJsonReader();
        if (json.currentToken() != JsonToken.START_OBJECT) {
            json.skipChildren();
            return object;
        }
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            if (json.nextToken() != JsonToken.VALUE_NULL) {
                object.member(name, json);
            }
        }
        return object;
    }

    /**
     * Reads a row's shapes as {@link JsonValues} writes them, so with NaN in quotes too. The SRID is the one
     * that a {@code crs} member names, or else the column's, or else 4326.
     */
    static ValueReader of(Column column) {
        long srid = column.srid().orElse(SpatialReferences.WGS84);
        return json -> {
            if (json.currentToken() != JsonToken.START_OBJECT) {
                throw new RefusedValueException(JsonReaders.describe(json) + " is not a GeoJSON geometry object");
            }
            GeoJsonReader object = read(json);
            if (object.crs != null && object.crs.startsWith("EPSG:")) {
                // A row's SRID is written so whatever its authority, and 0 too.
                object.crs = object.crs.replace("EPSG:", "srid:");
            }
            object.refuseLongerPositions();
            return SpatialColumns.requireSrid(
                    object.geometry(srid, object.ordinates() == Ordinates.THREE ? Ordinates.THREE : Ordinates.ANY_TWO),
                    column);
        };
    }

    /** Takes one member, whose value the parser stands at, and reads that value whole. */
    public void member(String name, JsonParser json) throws IOException {
        switch (name) {
            case "type" -> type = json.getText();
            case "coordinates" -> coordinates = coordinates(json);
            case "geometries" -> geometries = json.isExpectedStartArrayToken() ? parts(json) : null;
            case "lon" -> lon = number(json);
            case "lat" -> lat = number(json);
            case "crs" -> crs = crsName(json);
            default -> {}
        }
        json.skipChildren();
    }

    /** The {@code type} member, or empty. */
    public String type() {
        return type;
    }

    public boolean hasContent() {
        return coordinates != null || geometries != null;
    }

    /** What its {@code crs} member names. */
    public Optional<String> crs() {
        return Optional.ofNullable(crs);
    }

    /** Whether a position goes on after its height, as those of a track do with a time. */
    public boolean hasLongerPositions() {
        return longerPositions
                || (geometries != null && geometries.stream().anyMatch(GeoJsonReader::hasLongerPositions));
    }

    /** Refuses anything but a geometry whose positions all have two finite numbers, or all three. */
    public byte[] wkb() {
        refuseLongerPositions();
        return wkb(ordinates());
    }

    private void refuseLongerPositions() {
        if (hasLongerPositions()) {
            throw new RefusedValueException("a position has more than three numbers");
        }
    }

    /**
     * As {@link #wkb}, or the point of a {@code lon} and a {@code lat}, but what follows a height is left out. The SRID is
     * for an object that names none.
     */
    public Geometry geometry(long srid) {
        return geometry(srid, ordinates());
    }

    /** Reads a {@code crs} member of GeoJSON from before RFC 7946, and gives the name in it. */
    public static String crsName(JsonParser json) throws IOException {
        JsonNode crs = Trees.MAPPER.readTree(json);
        JsonNode properties = crs.path("properties");
        if (properties.has("code")) {
            return crs.path("type").asText() + ":" + properties.path("code").asText();
        }
        return properties.has("name")
                ? properties.path("name").asText()
                : crs.isTextual() ? crs.asText() : crs.toString();
    }

    private Geometry geometry(long srid, Ordinates ordinates) {
        long own = crs == null
                ? srid
                : SpatialReferences.sridOf(crs)
                        .orElseThrow(
                                () -> new RefusedValueException("its crs names no EPSG code, as \"EPSG:3857\" does"));
        boolean lonLat = lon != null && lat != null && !hasContent();
        return new Geometry(
                own,
                lonLat ? WkbWriter.write(new Shape.Point(requireNonNull(lon), requireNonNull(lat))) : wkb(ordinates));
    }

    private static List<GeoJsonReader> parts(JsonParser json) throws IOException {
        List<GeoJsonReader> parts = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            parts.add(read(json));
        }
        return parts;
    }

    private Object coordinates(JsonParser json) throws IOException {
        if (!json.isExpectedStartArrayToken()) {
            json.skipChildren();
            return MISSHAPEN;
        } else if (json.nextToken().isScalarValue()) {
            return position(json);
        }
        List<Object> parts = new ArrayList<>();
        for (; json.currentToken() != JsonToken.END_ARRAY; json.nextToken()) {
            parts.add(coordinates(json));
        }
        return parts;
    }

    private Object position(JsonParser json) throws IOException {
        double[] position = new double[2];
        int size = 0;
        boolean sound = true;
        for (int index = 0;
                json.currentToken() != JsonToken.END_ARRAY;
                index++, json.skipChildren().nextToken()) {
            // Feeds give a height that is not known as null.
            if (index > 2 || (index == 2 && json.hasToken(JsonToken.VALUE_NULL))) {
                longerPositions |= !json.hasToken(JsonToken.VALUE_NULL);
                continue;
            }
            Double ordinate = number(json);
            sound &= ordinate != null;
            if (ordinate != null) {
                position = size == 2 ? Arrays.copyOf(position, 3) : position;
                position[size++] = ordinate;
            }
        }
        return sound && size > 1 ? position : MISSHAPEN;
    }

    /** A number that a double holds, or NaN or an infinity in quotes. */
    private static @Nullable Double number(JsonParser json) throws IOException {
        if (json.currentToken().isNumeric()) {
            return Double.isFinite(json.getDoubleValue()) ? json.getDoubleValue() : null;
        }
        return TextValues.isNotFinite(json.getText()) ? Double.valueOf(json.getText()) : null;
    }

    private Ordinates ordinates() {
        return firstPositionSize(this) == 3 ? Ordinates.THREE : Ordinates.TWO;
    }

    private static int firstPositionSize(@Nullable Object content) {
        if (content instanceof GeoJsonReader object) {
            return firstPositionSize(object.content());
        } else if (content instanceof List<?> parts) {
            int size = 0;
            for (int i = 0; i < parts.size() && size == 0; i++) {
                size = firstPositionSize(parts.get(i));
            }
            return size;
        }
        return content instanceof double[] position ? position.length : 0;
    }

    private @Nullable Object content() {
        return type.equals("GeometryCollection") ? geometries : coordinates;
    }

    private byte[] wkb(Ordinates ordinates) {
        Builder builder = new Builder(new WkbBuilder(), ordinates);
        builder.shape(this, 0);
        return builder.wkb.toBytes();
    }

    /** What each position must have. */
    private enum Ordinates {
        TWO,
        THREE,
        ANY_TWO
    }

    private record Builder(WkbBuilder wkb, Ordinates ordinates) {
        void shape(GeoJsonReader object, int nesting) {
            int code = Wkb.TYPE_NAMES.indexOf(object.type) + 1;
            if (code == 0) {
                throw new RefusedValueException(
                        "it is not a GeoJSON geometry: its \"type\" must be one of " + Wkb.TYPE_NAMES);
            } else if (nesting > Wkb.MAX_NESTING) {
                throw new RefusedValueException("its collections nest more than " + Wkb.MAX_NESTING + " deep");
            }
            body(Wkb.kindOf(code), object.content(), nesting);
        }

        private void body(GeometryKind kind, @Nullable Object content, int nesting) {
            wkb.header(WkbBuilder.codeOf(kind) + (ordinates == Ordinates.THREE ? WITH_Z : 0));
            switch (kind) {
                case POINT -> point(content);
                case LINESTRING -> each(content, this::position);
                case POLYGON -> each(content, ring -> each(ring, this::position));
                case MULTIPOINT -> each(content, part -> body(GeometryKind.POINT, part, nesting));
                case MULTILINESTRING -> each(content, part -> body(GeometryKind.LINESTRING, part, nesting));
                case MULTIPOLYGON -> each(content, part -> body(GeometryKind.POLYGON, part, nesting));
                case GEOMETRYCOLLECTION, GEOMETRY -> each(content, part -> shape((GeoJsonReader) part, nesting + 1));
            }
        }

        private void each(@Nullable Object content, Consumer<Object> part) {
            if (!(content instanceof List<?> parts)) {
                throw new RefusedValueException("its coordinates are missing, or not nested as its GeoJSON type asks");
            }
            wkb.count(parts.size());
            parts.forEach(part);
        }

        private void point(@Nullable Object content) {
            if (content instanceof List<?> none && none.isEmpty()) {
                IntStream.range(0, size()).forEach(ordinate -> wkb.ordinate(Double.NaN));
            } else {
                position(content);
            }
        }

        private void position(@Nullable Object content) {
            if (!(content instanceof double[] position) || position.length != size()) {
                throw misplaced();
            }
            for (double ordinate : position) {
                if (ordinates != Ordinates.ANY_TWO && !Double.isFinite(ordinate)) {
                    throw misplaced();
                }
                wkb.ordinate(ordinate);
            }
        }

        private int size() {
            return ordinates == Ordinates.THREE ? 3 : 2;
        }

        private RefusedValueException misplaced() {
            return new RefusedValueException("its positions must all be two numbers"
                    + (ordinates == Ordinates.ANY_TWO ? ", with no third" : " or all three")
                    + ", without quotes, and nested as its GeoJSON type asks");
        }
    }

    /** Loaded only for a {@code crs}, since a mapper is slow to start. */
    private static final class Trees {
        static final ObjectMapper MAPPER = new ObjectMapper();
    }
}
