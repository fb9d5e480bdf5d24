package rhumb.spark.catalyst;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.util.STUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.GeographyType;
import org.apache.spark.unsafe.types.GeographyVal;
import org.apache.spark.unsafe.types.GeometryVal;
import rhumb.core.geometry.MalformedWkbException;
import rhumb.core.geometry.Wkb;
import scala.runtime.BoxedUnit;

/** What differs in Spark 4.1. */
final class SparkLine {
    private SparkLine() {}

    static void addTo(SparkSessionExtensions extensions) {
        extensions.injectResolutionRule(session -> new ShowAsText());
        extensions.injectPostHocResolutionRule(session -> new ThriftResultAsText());
        extensions.injectCheckRule(session -> plan -> {
            UnsupportedUses.check(plan);
            return BoxedUnit.UNIT;
        });
        // The types are off by default.
        Injections.setByDefault("spark.sql.geospatial.enabled", "true");
    }

    /** A value's bytes: its SRID in four, then its WKB. */
    static byte[] bytes(Object value) {
        return value instanceof GeographyVal geography ? geography.getBytes() : ((GeometryVal) value).getBytes();
    }

    static Object value(byte[] bytes, DataType type) {
        return type instanceof GeographyType ? GeographyVal.fromBytes(bytes) : GeometryVal.fromBytes(bytes);
    }

    /** Throws Spark's error for bad WKB, or for an SRID that the type's family cannot have. */
    static Object fromWkb(byte[] wkb, int srid, DataType type) {
        SpatialTypes.requireSrid(type, srid);
        try {
            // Spark 4.1 itself takes any bytes.
            Wkb.check(wkb);
        } catch (MalformedWkbException e) {
            throw Errors.malformed(wkb, type);
        }
        return value(bytes(STUtils.stGeomFromWKB(wkb, srid)), type);
    }
}
