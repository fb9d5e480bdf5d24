package rhumb.connector.iceberg.value;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Boxes;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;
import rhumb.core.type.SqlType;

/**
 * Shapes as binary columns. After all of the input's columns come the companions of each that is a shape: the sides of
 * its box, and its SRID where the column declares none.
 */
public final class WkbColumns {
    /** The option that is true on a column whose shapes become WKB. */
    private static final String ENCODED = "iceberg.wkb";
    /** The options of a companion: its shape's column, what it holds, and whether the box is one on the globe. */
    private static final String SHAPE = "iceberg.wkb.shape";

    private static final String PART = "iceberg.wkb.part";
    private static final String GEODESIC = "iceberg.wkb.geodesic";
    private static final String SRID = "_srid";
    private static final List<String> SIDES = List.of("_xmin", "_ymin", "_xmax", "_ymax");

    private @Nullable Geometry boxed;
    private boolean boxedOnGlobe;
    private @Nullable Box box;

    WkbColumns() {}

    public static List<String> boxNames(String column) {
        return SIDES.stream().map(side -> column + side).toList();
    }

    /** A column with shapes of any SRID inside it stays as it is, to be refused, since their SRIDs would be lost. */
    public static List<Column> encode(List<Column> columns) {
        List<Column> encoded = new ArrayList<>();
        List<Column> companions = new ArrayList<>();
        for (Column column : columns) {
            boolean shape = column.type().sqlType().isSpatial();
            if (!shape
                    && (column.shapes().findAny().isEmpty()
                            || column.shapes()
                                    .anyMatch(inner -> CrsNames.of(inner).isEmpty()))) {
                encoded.add(column);
                continue;
            }
            Optional<String> crs = shape ? CrsNames.of(column) : Optional.empty();
            String comment = Stream.concat(
                            Stream.ofNullable(column.comment()), crs.map(name -> "WKB in " + name).stream())
                    .filter(text -> !text.isEmpty())
                    .collect(Collectors.joining("; "));
            encoded.add(new Column(
                            column.name(),
                            binary(column.type()),
                            column.nullable(),
                            null,
                            column.scale(),
                            null,
                            comment,
                            column.options())
                    .withOption(ENCODED, true));
            if (shape) {
                SIDES.forEach(side -> companions.add(companion(column, side, BasicType.DOUBLE)));
                if (crs.isEmpty()) {
                    companions.add(companion(column, SRID, BasicType.BIGINT));
                }
            }
        }
        encoded.addAll(companions);
        return encoded;
    }

    /** The faults of encoded columns. */
    public static List<String> clashes(List<Column> columns) {
        Set<String> names = new HashSet<>();
        return columns.stream()
                .filter(column -> !names.add(column.name()))
                .map(column ->
                        "column \"" + column.name() + "\" has the name that spatial_encoding = wkb needs beside \""
                                + column.options().get(SHAPE) + "\". Rename one of them in a Sql transform.")
                .toList();
    }

    /** Companions are renamed along with their shape. */
    public static Map<String, String> withCompanions(
            Map<String, String> renamed, CatalogTable before, CatalogTable after) {
        Map<String, String> all = new HashMap<>(renamed);
        for (Column column : before.columns()) {
            if (column.options().get(SHAPE) instanceof String shape && renamed.containsKey(shape)) {
                after.column(renamed.get(shape) + column.options().get(PART))
                        .ifPresent(next -> all.put(column.name(), next.name()));
            }
        }
        return all;
    }

    /** How a column of an encoded table gets its value from a row of the input. */
    Function<Row, @Nullable Object> valueOf(CatalogTable encoded, int position) {
        Map<String, Object> options = encoded.columns().get(position).options();
        if (options.get(SHAPE) instanceof String shape) {
            int source = encoded.columnNames().indexOf(shape);
            int side = SIDES.indexOf((String) options.get(PART));
            boolean onGlobe = Boolean.TRUE.equals(options.get(GEODESIC));
            return row -> row.get(source) instanceof Geometry value
                    ? side < 0 ? (Object) value.srid() : side(value, onGlobe, side)
                    : null;
        }
        return options.containsKey(ENCODED) ? row -> wkb(row.get(position)) : row -> row.get(position);
    }

    @SuppressWarnings("ReferenceEquality") // The four sides of one value are asked for in turn.
    private @Nullable Double side(Geometry shape, boolean onGlobe, int side) {
        if (shape != boxed || onGlobe != boxedOnGlobe) {
            byte[] wkb = IcebergConversions.checkedWkb(shape);
            box = onGlobe ? Boxes.geodesic(wkb) : Boxes.planar(wkb);
            boxed = shape;
            boxedOnGlobe = onGlobe;
        }
        if (box == null) {
            return null;
        }
        // A reader's plain comparisons would miss a box whose xmin is the greater.
        return switch (side) {
            case 0 -> box.crossesAntimeridian() ? -180 : box.xmin();
            case 1 -> box.ymin();
            case 2 -> box.crossesAntimeridian() ? 180 : box.xmax();
            default -> box.ymax();
        };
    }

    private static Column companion(Column shape, String part, DataType type) {
        return Column.of(shape.name() + part, type)
                .withOption(SHAPE, shape.name())
                .withOption(PART, part)
                .withOption(GEODESIC, shape.type().sqlType() == SqlType.GEOGRAPHY);
    }

    private static DataType binary(DataType type) {
        if (type instanceof ArrayType array) {
            return new ArrayType(binary(array.element()));
        } else if (type instanceof MapType map) {
            return new MapType(binary(map.key()), binary(map.value()));
        } else if (type instanceof RowType row) {
            return new RowType(row.fields().stream()
                    .map(field -> new RowType.Field(
                            field.name(), binary(field.type()), field.length(), field.scale(), field.options()))
                    .toList());
        }
        return type.sqlType().isSpatial() ? BasicType.BYTES : type;
    }

    private static @Nullable Object wkb(@Nullable Object value) {
        if (value instanceof List<?> items) {
            return items.stream().map(WkbColumns::wkb).toList();
        } else if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> encoded = new LinkedHashMap<>();
            map.forEach((key, item) -> encoded.put(wkb(key), wkb(item)));
            return encoded;
        }
        return value instanceof Geometry shape ? IcebergConversions.checkedWkb(shape) : value;
    }
}
