package rhumb.spark.catalyst;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatchSerializer;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.storage.StorageLevel;
import scala.collection.immutable.Seq;

/**
 * Spark's own cache, which is told that spatial columns are BINARY. The rows that it takes and gives are unsafe ones, in
 * which a shape is laid out as its bytes are, so no value is converted.
 */
public final class SpatialCacheSerializer extends DefaultCachedBatchSerializer {
    private static final long serialVersionUID = 1;

    @Override
    public RDD<CachedBatch> convertInternalRowToCachedBatch(
            RDD<InternalRow> rows, Seq<Attribute> columns, StorageLevel level, SQLConf settings) {
        return super.convertInternalRowToCachedBatch(rows, asBinary(columns), level, settings);
    }

    @Override
    public RDD<InternalRow> convertCachedBatchToInternalRow(
            RDD<CachedBatch> batches, Seq<Attribute> cached, Seq<Attribute> selected, SQLConf settings) {
        return super.convertCachedBatchToInternalRow(batches, asBinary(cached), asBinary(selected), settings);
    }

    private static Seq<Attribute> asBinary(Seq<Attribute> columns) {
        return Scala.mapped(columns, column -> column.withDataType(Keys.typeFor(column.dataType())));
    }
}
