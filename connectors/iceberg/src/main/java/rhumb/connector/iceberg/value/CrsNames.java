package rhumb.connector.iceberg.value;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.table.Column;

/** A spatial column's system of coordinates, as an Iceberg type spells it. */
final class CrsNames {
    /** The text of an Iceberg type ends a CRS at these. */
    private static final Pattern UNSPELLABLE = Pattern.compile("[(),\\p{Cntrl}]");

    private CrsNames() {}

    /** Spelled as Spark wants it. None for a column of any SRID. */
    static Optional<String> of(Column column) {
        if (column.options().get(Column.CRS) instanceof String carried) {
            return Optional.of(carried);
        } else if (column.srid().isEmpty()) {
            return Optional.empty();
        }
        long srid = column.srid().getAsLong();
        if (srid == SpatialReferences.WGS84) {
            return Optional.of(Types.GeometryType.DEFAULT_CRS);
        }
        return Optional.of(srid == 0 ? "SRID:0" : SpatialReferences.nameOf(srid));
    }

    static Optional<String> fault(Column column) {
        return of(column)
                .filter(crs -> UNSPELLABLE.matcher(crs).find())
                .map(crs -> "has a CRS that is a whole definition, and an Iceberg type takes only a name."
                        + " Give it an SRID with ST_SetSRID.");
    }

    /** The options of a column of the type. */
    static Map<String, Object> options(Type type) {
        String crs;
        if (type instanceof Types.GeometryType geometry) {
            crs = geometry.crs();
        } else if (type instanceof Types.GeographyType geography) {
            crs = geography.crs();
        } else {
            return type.isNestedType() ? sharedOptions(type.asNestedType()) : Map.of();
        }
        OptionalLong srid = SpatialReferences.sridOf(crs);
        return srid.isPresent() ? Map.of(Column.SRID, srid.getAsLong()) : Map.of(Column.CRS, crs);
    }

    /** Zero where the system has no SRID. */
    static long sridOfValues(Type type) {
        return options(type).get(Column.SRID) instanceof Long srid ? srid : 0;
    }

    /** A column declares the system of the shapes inside it, if they all have the same. */
    private static Map<String, Object> sharedOptions(Type.NestedType type) {
        List<Map<String, Object>> systems = TypeUtil.indexById(Types.StructType.of(type.fields())).values().stream()
                .filter(field -> field.type().isPrimitiveType())
                .map(field -> options(field.type()))
                .filter(options -> !options.isEmpty())
                .distinct()
                .toList();
        return systems.size() == 1 ? systems.get(0) : Map.of();
    }
}
