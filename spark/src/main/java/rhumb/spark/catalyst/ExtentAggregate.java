package rhumb.spark.catalyst;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ImplicitCastInputTypes;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.AbstractDataType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.GeographyType;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Extent;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** {@code ST_Extent}. */
public final class ExtentAggregate extends TypedImperativeAggregate<Extent>
        implements ImplicitCastInputTypes, Serializable {
    private static final long serialVersionUID = 1;

    private final Expression shape;
    private final int mutableOffset;
    private final int inputOffset;

    /** Spark copies an expression through this constructor, with the product's elements. */
    public ExtentAggregate(Expression shape, int mutableOffset, int inputOffset) {
        this.shape = shape;
        this.mutableOffset = mutableOffset;
        this.inputOffset = inputOffset;
    }

    @Override
    public Extent createAggregationBuffer() {
        return shape.dataType() instanceof GeographyType ? Extent.geodesic() : Extent.planar();
    }

    @Override
    public Extent update(Extent extent, InternalRow row) {
        Object value = shape.eval(row);
        if (value != null) {
            extent.add(SpatialValues.box(value, shape.dataType()));
        }
        return extent;
    }

    @Override
    public Extent merge(Extent extent, Extent other) {
        extent.merge(other);
        return extent;
    }

    @Override
    public @Nullable Object eval(Extent extent) {
        return SpatialValues.struct(extent.box());
    }

    @Override
    public byte[] serialize(Extent extent) {
        return Utils.serialize(extent);
    }

    @Override
    public Extent deserialize(byte[] bytes) {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            in.setObjectInputFilter(found -> found.serialClass() == null
                            || found.serialClass() == Extent.class
                            || found.serialClass() == double[].class
                    ? java.io.ObjectInputFilter.Status.ALLOWED
                    : java.io.ObjectInputFilter.Status.REJECTED);
            return (Extent) in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("cannot read a partial result of st_extent", e);
        }
    }

    @Override
    public int mutableAggBufferOffset() {
        return mutableOffset;
    }

    @Override
    public int inputAggBufferOffset() {
        return inputOffset;
    }

    @Override
    public ImperativeAggregate withNewMutableAggBufferOffset(int offset) {
        return new ExtentAggregate(shape, offset, inputOffset);
    }

    @Override
    public ImperativeAggregate withNewInputAggBufferOffset(int offset) {
        return new ExtentAggregate(shape, mutableOffset, offset);
    }

    @Override
    public DataType dataType() {
        return SpatialTypes.BOX;
    }

    @Override
    public boolean nullable() {
        return true;
    }

    @Override
    public Seq<AbstractDataType> inputTypes() {
        return Scala.seq(List.of(SpatialTypes.EITHER));
    }

    @Override
    public TypeCheckResult checkInputDataTypes() {
        return ImplicitCastInputTypes.super.checkInputDataTypes();
    }

    @Override
    public String prettyName() {
        return "st_extent";
    }

    @Override
    public Seq<Expression> children() {
        return Scala.seq(List.of(shape));
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new ExtentAggregate(children.head(), mutableOffset, inputOffset);
    }

    @Override
    public int productArity() {
        return 3;
    }

    @Override
    public Object productElement(int index) {
        return List.of(shape, mutableOffset, inputOffset).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof ExtentAggregate;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ExtentAggregate that
                && shape.equals(that.shape)
                && mutableOffset == that.mutableOffset
                && inputOffset == that.inputOffset;
    }

    @Override
    public int hashCode() {
        return Objects.hash(shape, mutableOffset, inputOffset);
    }
}
