package rhumb.connector.file.parquet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Wkb;
import rhumb.core.json.SpatialColumns;
import rhumb.core.table.Column;
import rhumb.core.table.StatedShapes;
import rhumb.core.type.BasicType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.SqlType;

/**
 * What a footer's properties say of spatial columns: GeoParquet's {@code geo}, and Rhumb's own {@code rhumb}. That is JSON
 * with a {@code version}, the declared {@code kinds} by column, so that a POINT stays a {@code geo_point} in an index,
 * and the {@code types} of shapes with stated edges, by path.
 */
final class GeoMetadata {
    private static final String GEO = "geo";
    private static final String OWN = "rhumb";
    private static final int OWN_VERSION = 1;

    private static final List<String> SIDES = List.of("xmin", "ymin", "xmax", "ymax");

    private final Map<String, String> properties;
    private final JsonNode columns;
    private final JsonNode own;

    GeoMetadata(Map<String, String> properties) {
        this.properties = properties;
        this.columns = property(GEO).path("columns");
        JsonNode stored = property(OWN);
        // The property only adds to what the file says, so a newer one is passed over.
        this.own = stored.path("version").asInt() == OWN_VERSION ? stored : MissingNode.getInstance();
    }

    /** The properties of a file with these columns. */
    static Map<String, String> describe(List<Column> columns, Map<String, ShapeStatistics> shapes) {
        ObjectNode own = JsonNodeFactory.instance.objectNode().put("version", OWN_VERSION);
        StatedShapes.of(columns)
                .forEach((path, type) -> own.withObjectProperty("types").put(path, type.toString()));
        if (shapes.isEmpty()) {
            return own.has("types") ? Map.of(OWN, own.toString()) : Map.of();
        }
        ObjectNode geo = JsonNodeFactory.instance
                .objectNode()
                .put("version", "1.1.0")
                .put("primary_column", shapes.keySet().iterator().next());
        ObjectNode described = geo.putObject("columns");
        ObjectNode kinds = own.putObject("kinds");
        for (Column column : columns) {
            ShapeStatistics statistics = shapes.get(column.name());
            if (statistics != null) {
                describe(column, statistics, described.putObject(column.name()));
            }
            if (column.type() instanceof GeometryType type) {
                kinds.put(column.name(), type.kind().name());
            }
        }
        return new TreeMap<>(Map.of(GEO, geo.toString(), OWN, own.toString()));
    }

    private static void describe(Column column, ShapeStatistics statistics, ObjectNode node) {
        ArrayNode types = node.put("encoding", "WKB").putArray("geometry_types");
        // GeoParquet 1.1 has no name for a type with M, and an empty list means any.
        if (statistics.types().stream().allMatch(code -> code < 2000)) {
            statistics
                    .types()
                    .forEach(code -> types.add(Wkb.TYPE_NAMES.get(code % 1000 - 1) + (code > 1000 ? " Z" : "")));
        }
        if (Crs.spell(column).isPresent()) {
            node.set("crs", Crs.projJson(column));
        }
        if (column.type().sqlType() == SqlType.GEOGRAPHY) {
            node.put("edges", "spherical");
        }
        statistics
                .box()
                .filter(box -> Double.isFinite(box.xmin() + box.ymin() + box.xmax() + box.ymax()))
                .ifPresent(box -> node.putArray("bbox")
                        .add(box.xmin())
                        .add(box.ymin())
                        .add(box.xmax())
                        .add(box.ymax()));
    }

    /** The column with the edges that its source stated, at any depth. */
    Column stated(Column column) {
        return StatedShapes.restore(column, path -> own.path("types").path(path).textValue());
    }

    boolean writtenByRhumb() {
        return !own.isMissingNode();
    }

    /** The spatial column that a top-level element stands for, by its logical type or else by GeoParquet's word. */
    Optional<Column> column(SchemaElement element) {
        JsonNode described = columns.path(element.name);
        Optional<Column> annotated = nativeColumn(element);
        boolean stored = element.type == Type.BYTE_ARRAY
                || coordinateEncoding(element.name).isPresent();
        if (annotated.isPresent() || !described.isObject() || !stored) {
            return annotated;
        }
        boolean planar = described.path("edges").asText("planar").equals("planar");
        Column column = Column.of(element.name, planar ? geometry(element.name) : BasicType.GEOGRAPHY);
        JsonNode crs = described.path("crs");
        // An absent CRS is longitude and latitude, and a null one is not known.
        return Optional.of(
                crs.isNull()
                        ? column.withOption(Column.SRID, 0L)
                        : SpatialColumns.withCrs(column, crs.isObject() ? crs.toString() : crs.asText()));
    }

    Optional<Column> nativeColumn(SchemaElement element) {
        LogicalType logical = element.logicalType;
        if (logical == null || !(logical.isSetGEOMETRY() || logical.isSetGEOGRAPHY())) {
            return Optional.empty();
        }
        String crs = Objects.requireNonNullElse(
                logical.isSetGEOMETRY() ? logical.getGEOMETRY().crs : logical.getGEOGRAPHY().crs, "");
        if (crs.startsWith("projjson:")) {
            crs = properties.getOrDefault(crs.substring("projjson:".length()), crs);
        }
        return Optional.of(SpatialColumns.withCrs(
                Column.of(element.name, logical.isSetGEOMETRY() ? geometry(element.name) : BasicType.GEOGRAPHY), crs));
    }

    /** The kind of a column that holds lists of coordinates in place of WKB. */
    Optional<GeometryKind> coordinateEncoding(String column) {
        return kind(columns.path(column).path("encoding").asText());
    }

    /** The box of the whole file. */
    Optional<Box> box(String column) {
        JsonNode box = columns.path(column).path("bbox");
        int half = box.size() / 2;
        if (!box.isArray() || half < 2 || !box.valueStream().allMatch(JsonNode::isNumber)) {
            return Optional.empty();
        }
        return Optional.of(new Box(
                box.get(0).asDouble(),
                box.get(1).asDouble(),
                box.get(half).asDouble(),
                box.get(half + 1).asDouble()));
    }

    /** The paths of the columns that hold each row's xmin, ymin, xmax and ymax. */
    Optional<List<List<String>>> covering(String column) {
        JsonNode paths = columns.path(column).path("covering").path("bbox");
        return paths.isObject()
                ? Optional.of(SIDES.stream()
                        .map(side -> paths.path(side)
                                .valueStream()
                                .map(JsonNode::asText)
                                .toList())
                        .toList())
                : Optional.empty();
    }

    private GeometryType geometry(String column) {
        return new GeometryType(kind(own.path("kinds").path(column).asText())
                .or(() -> coordinateEncoding(column))
                .orElse(GeometryKind.GEOMETRY));
    }

    private static Optional<GeometryKind> kind(String name) {
        return Arrays.stream(GeometryKind.values())
                .filter(kind -> kind.name().equalsIgnoreCase(name))
                .findFirst();
    }

    private JsonNode property(String key) {
        String text = properties.get(key);
        try {
            return text == null ? MissingNode.getInstance() : Crs.parse(text);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("The file is damaged: its \"" + key + "\" property is not JSON", e);
        }
    }
}
