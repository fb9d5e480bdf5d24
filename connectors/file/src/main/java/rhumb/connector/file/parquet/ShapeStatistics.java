package rhumb.connector.file.parquet;

import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.parquet.format.BoundingBox;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.GeospatialStatistics;
import org.apache.parquet.format.Statistics;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Extent;
import rhumb.core.geometry.Wkb;
import rhumb.core.type.SqlType;

/** The box and the WKB types of the shapes written to a row group or a file. */
final class ShapeStatistics {
    private final Extent extent;
    private final SortedSet<Integer> types = new TreeSet<>();
    private int lastType;
    private long count;

    ShapeStatistics(SqlType type) {
        this.extent = type == SqlType.GEOGRAPHY ? Extent.geodesic() : Extent.planar();
    }

    void add(byte[] wkb) {
        int type = Wkb.check(wkb);
        if (type != lastType) {
            types.add(type);
            lastType = type;
        }
        extent.add(wkb);
        count++;
    }

    void addAll(ShapeStatistics other) {
        types.addAll(other.types);
        extent.merge(other.extent);
    }

    SortedSet<Integer> types() {
        return types;
    }

    Optional<Box> box() {
        return Optional.ofNullable(extent.box());
    }

    void describe(ColumnMetaData chunk) {
        GeospatialStatistics statistics = new GeospatialStatistics().setGeospatial_types(List.copyOf(types));
        box().ifPresent(box -> statistics.setBbox(new BoundingBox(box.xmin(), box.xmax(), box.ymin(), box.ymax())));
        chunk.setGeospatial_statistics(statistics)
                .setStatistics(new Statistics().setNull_count(chunk.num_values - count));
    }
}
