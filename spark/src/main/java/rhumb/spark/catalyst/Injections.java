package rhumb.spark.catalyst;

import org.apache.spark.SparkEnv;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.BoxedUnit;

/** Everything that the extension adds to a session. */
public final class Injections {
    private Injections() {}

    public static void into(SparkSessionExtensions extensions) {
        SqlFunctions.addTo(extensions);
        extensions.injectResolutionRule(session -> new ResolveCasts());
        extensions.injectResolutionRule(session -> new CompareByKey());
        extensions.injectPostHocResolutionRule(session -> new GroupByKey());
        extensions.injectCheckRule(session -> plan -> {
            StoredColumns.check(plan);
            return BoxedUnit.UNIT;
        });
        setByDefault("spark.sql.cache.serializer", SpatialCacheSerializer.class.getName());
        SparkLine.addTo(extensions);
    }

    /** Sessions take their settings from the context's, after extensions are applied. */
    static void setByDefault(String name, String value) {
        SparkEnv environment = SparkEnv.get();
        if (environment != null) {
            environment.conf().setIfMissing(name, value);
        }
    }
}
