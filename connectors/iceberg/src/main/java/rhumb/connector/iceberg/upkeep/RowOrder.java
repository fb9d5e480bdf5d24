package rhumb.connector.iceberg.upkeep;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrderComparators;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.value.WkbColumns;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Boxes;
import rhumb.core.geometry.Extent;
import rhumb.core.geometry.HilbertCurve;

/**
 * The order of the rows in a merged file: the table's own, or else along a Hilbert curve through its first shapes.
 *
 * @param position is worked out once for each row
 */
record RowOrder(ToLongFunction<StructLike> position, Comparator<Placed> comparator) {
    record Placed(long position, StructLike row) {}

    /** The function reads some columns of the rows that are to be ordered. */
    static Optional<RowOrder> of(Table table, Schema schema, Function<Schema, CloseableIterable<StructLike>> rows)
            throws IOException {
        if (table.sortOrder().isSorted()) {
            return Optional.of(new RowOrder(
                    row -> 0,
                    Comparator.comparing(Placed::row, SortOrderComparators.forSchema(schema, table.sortOrder()))));
        }
        List<NestedField> place = schema.columns().stream()
                .map(field -> placeOf(field, schema))
                .filter(fields -> !fields.isEmpty())
                .findFirst()
                .orElse(List.of());
        if (place.isEmpty()) {
            return Optional.empty();
        }
        Extent extent = Extent.planar();
        try (CloseableIterable<StructLike> places = rows.apply(new Schema(place))) {
            int[] all = IntStream.range(0, place.size()).toArray();
            places.forEach(row -> extent.add(middle(row, all)));
        }
        HilbertCurve curve = HilbertCurve.through(extent.box());
        int[] columns = place.stream().mapToInt(schema.columns()::indexOf).toArray();
        return Optional.of(new RowOrder(
                row -> {
                    Box middle = middle(row, columns);
                    return middle == null ? Long.MAX_VALUE : curve.position(middle.xmin(), middle.ymin());
                },
                Comparator.comparingLong(Placed::position)));
    }

    Placed place(StructLike row) {
        return new Placed(position.applyAsLong(row), row);
    }

    /** A shape, or the four columns of its box, or nothing. */
    private static List<NestedField> placeOf(NestedField field, Schema schema) {
        if (field.type() instanceof Types.GeometryType || field.type() instanceof Types.GeographyType) {
            return List.of(field);
        }
        List<NestedField> box = WkbColumns.boxNames(field.name()).stream()
                .map(schema.asStruct()::field)
                .toList();
        return box.stream().allMatch(side -> side != null && side.type().equals(Types.DoubleType.get()))
                ? box
                : List.of();
    }

    /** As a box of one point. */
    private static @Nullable Box middle(StructLike row, int[] columns) {
        double x;
        double y;
        if (columns.length == 1) {
            ByteBuffer wkb = row.get(columns[0], ByteBuffer.class);
            Box box = wkb == null ? null : Boxes.planar(ByteBuffers.toByteArray(wkb));
            if (box == null) {
                return null;
            }
            x = box.xmin() / 2 + box.xmax() / 2;
            y = box.ymin() / 2 + box.ymax() / 2;
        } else {
            x = side(row, columns[0]) / 2 + side(row, columns[2]) / 2;
            y = side(row, columns[1]) / 2 + side(row, columns[3]) / 2;
        }
        return Double.isFinite(x + y) ? new Box(x, y, x, y) : null;
    }

    private static double side(StructLike row, int column) {
        return Objects.requireNonNullElse(row.get(column, Double.class), Double.NaN);
    }
}
