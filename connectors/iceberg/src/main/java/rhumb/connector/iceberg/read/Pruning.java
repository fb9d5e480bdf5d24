package rhumb.connector.iceberg.read;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.geospatial.GeospatialBound;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.statistics.geospatial.BoundingBox;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import rhumb.connector.iceberg.value.IcebergConversions;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Boxes;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.scan.Condition;

/** Conditions, held against statistics. Whatever is not certain to fail them is kept. */
public record Pruning(CatalogTable table, Schema schema, List<Condition> conditions) {
    /** Ends the name of a data file whose geography boxes cover the edges on the ellipsoid, not only great circles. */
    public static final String OWN_FILE = "-rhumb.parquet";

    /** What every wanted row meets, as far as Iceberg's expressions can say it. They know no boxes. */
    Expression expression() {
        return all(conditions);
    }

    /** The columns whose bounds {@link #mayMatch(DataFile)} looks at. */
    List<String> boxColumns() {
        return conditions.isEmpty()
                ? List.of()
                : table.columns().stream()
                        .filter(column -> column.type().sqlType().isSpatial())
                        .map(Column::name)
                        .toList();
    }

    boolean mayMatch(DataFile file) {
        return mayMatch(conditions, field -> box(file, field));
    }

    boolean mayMatch(DataFile file, BlockMetaData rowGroup) {
        return mayMatch(conditions, field -> box(rowGroup, field, file));
    }

    private boolean mayMatch(List<Condition> all, Function<NestedField, Optional<Box>> boxes) {
        for (Condition condition : all) {
            if (condition instanceof Condition.BoxIntersects wanted
                    && boxes.apply(field(wanted.column()))
                            .filter(box -> !box.intersects(wanted.box()))
                            .isPresent()) {
                return false;
            } else if (condition instanceof Condition.AnyOf any
                    && any.alternatives().stream().noneMatch(each -> mayMatch(each, boxes))) {
                return false;
            }
        }
        return true;
    }

    private static Optional<Box> box(DataFile file, NestedField field) {
        ByteBuffer lower =
                file.lowerBounds() == null ? null : file.lowerBounds().get(field.fieldId());
        ByteBuffer upper =
                file.upperBounds() == null ? null : file.upperBounds().get(field.fieldId());
        if (lower == null || upper == null) {
            return Optional.empty();
        }
        GeospatialBound min = org.apache.iceberg.types.Conversions.fromByteBuffer(field.type(), lower);
        GeospatialBound max = org.apache.iceberg.types.Conversions.fromByteBuffer(field.type(), upper);
        boolean spherical = field.type().typeId() == Type.TypeID.GEOGRAPHY
                && !file.location().endsWith(OWN_FILE);
        return box(min.x(), min.y(), max.x(), max.y()).map(box -> spherical ? Boxes.widenedFromSphere(box) : box);
    }

    /** Parquet's library finds planar boxes only, and they count only in a file whose shapes all have a sure one. */
    private static Optional<Box> box(BlockMetaData rowGroup, NestedField field, DataFile file) {
        if (field.type().typeId() != Type.TypeID.GEOMETRY || box(file, field).isEmpty()) {
            return Optional.empty();
        }
        for (ColumnChunkMetaData chunk : rowGroup.getColumns()) {
            org.apache.parquet.schema.Type.ID id = chunk.getPrimitiveType().getId();
            if (id != null && id.intValue() == field.fieldId() && chunk.getGeospatialStatistics() != null) {
                BoundingBox box = chunk.getGeospatialStatistics().getBoundingBox();
                return box == null || !box.isXYValid() || box.isXYEmpty()
                        ? Optional.empty()
                        : box(box.getXMin(), box.getYMin(), box.getXMax(), box.getYMax());
            }
        }
        return Optional.empty();
    }

    private static Optional<Box> box(double xmin, double ymin, double xmax, double ymax) {
        return Double.isFinite(xmin + ymin + xmax + ymax)
                ? Optional.of(new Box(xmin, ymin, xmax, ymax))
                : Optional.empty();
    }

    private Expression all(List<Condition> all) {
        return join(all.stream().map(this::expression).toList(), Expressions.alwaysTrue(), Expressions::and);
    }

    /** A balanced tree, since Iceberg walks it by recursion. */
    private static Expression join(List<Expression> parts, Expression none, BinaryOperator<Expression> operator) {
        int half = parts.size() / 2;
        if (half == 0) {
            return parts.isEmpty() ? none : parts.get(0);
        }
        return operator.apply(
                join(parts.subList(0, half), none, operator), join(parts.subList(half, parts.size()), none, operator));
    }

    private Expression expression(Condition condition) {
        if (condition instanceof Condition.AnyOf any) {
            return join(
                    any.alternatives().stream().map(this::all).toList(), Expressions.alwaysFalse(), Expressions::or);
        } else if (condition instanceof Condition.IsNull isNull) {
            return on(isNull.column(), field -> Expressions.isNull(field.name()));
        } else if (condition instanceof Condition.IsNotNull notNull) {
            return on(notNull.column(), field -> Expressions.notNull(field.name()));
        } else if (condition instanceof Condition.Comparison comparison) {
            return on(comparison.column(), field -> compare(field, comparison));
        }
        return Expressions.alwaysTrue();
    }

    /** A file that lacks a column with a default looks all null to the statistics. */
    private Expression on(String column, Function<NestedField, Expression> test) {
        NestedField field = field(column);
        return field.type().isPrimitiveType()
                        && field.initialDefault() == null
                        && field.type().typeId() != Type.TypeID.UNKNOWN
                ? test.apply(field)
                : Expressions.alwaysTrue();
    }

    private Expression compare(NestedField field, Condition.Comparison comparison) {
        String name = field.name();
        if (!hasUsableBounds(field.type()) || comparison.operator() == Condition.Operator.NOT_EQUAL) {
            return Expressions.notNull(name);
        }
        Object value;
        try {
            value = requireNonNull(IcebergConversions.between(table.column(name).orElseThrow(), field)
                    .apply(comparison.value()));
        } catch (RefusedValueException e) {
            return Expressions.notNull(name);
        }
        if (value instanceof Float || value instanceof Double) {
            double number = ((Number) value).doubleValue();
            // Iceberg's bounds tell the two zeros apart, and leave NaN out.
            if (Double.isNaN(number) || number == 0) {
                return Expressions.notNull(name);
            } else if (comparison.operator() == Condition.Operator.GREATER
                    || comparison.operator() == Condition.Operator.GREATER_OR_EQUAL) {
                return Expressions.or(Expressions.greaterThanOrEqual(name, value), Expressions.isNaN(name));
            }
        }
        return switch (comparison.operator()) {
            case EQUAL -> Expressions.equal(name, value);
            case NOT_EQUAL -> Expressions.notEqual(name, value);
            case LESS -> Expressions.lessThan(name, value);
            case LESS_OR_EQUAL -> Expressions.lessThanOrEqual(name, value);
            case GREATER -> Expressions.greaterThan(name, value);
            case GREATER_OR_EQUAL -> Expressions.greaterThanOrEqual(name, value);
        };
    }

    /** UUIDs sort otherwise than their texts, and Iceberg takes a number for a timestamp as microseconds. */
    public static boolean hasUsableBounds(Type type) {
        return switch (type.typeId()) {
            case UUID, TIMESTAMP_NANO, GEOMETRY, GEOGRAPHY -> false;
            default -> true;
        };
    }

    private NestedField field(String column) {
        return schema.asStruct().field(column);
    }
}
