package rhumb.sql.spatial;

import java.util.Objects;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.ValueType;

/** The rules for SRIDs among a call's arguments. What the types tell is refused when planning, and the rest row by row. */
final class Srids {
    private static final String REMEDY = " ST_Transform converts coordinates, and ST_SetSRID only changes their label.";

    private Srids() {}

    /** An optional SRID argument, for a value of the given type. Without it, a GEOMETRY has 0 and a GEOGRAPHY 4326. */
    static Typed argument(Call call, int index, ValueType type) {
        if (index >= call.size()) {
            return Typed.constant(ValueType.BIGINT, type.is(SqlType.GEOGRAPHY) ? SpatialReferences.WGS84 : 0L);
        }
        return call.prepared(call.whole(index), (Long srid) -> {
            if (!SpatialReferences.isKnown(srid)) {
                throw new RefusedValueException("SRID " + srid + " is not a known EPSG or ESRI system.");
            } else if (type.is(SqlType.GEOGRAPHY) && !SpatialReferences.isGeographic(srid)) {
                throw new RefusedValueException(
                        "a GEOGRAPHY needs a system of longitude and latitude, such as 4326, and SRID " + srid
                                + " is not one.");
            }
            return srid;
        });
    }

    /** The type with that SRID where it is constant, and with ANY where it is not. */
    static ValueType labelled(ValueType type, Typed srid) {
        return type.withSrid(srid.isConstant() ? (Long) srid.value() : null);
    }

    static void requireOneSystem(Call call, ValueType left, ValueType right) {
        boolean bothFixed = left.srid() != null && right.srid() != null;
        if (!Objects.equals(left.crs(), right.crs()) || (bothFixed && !Objects.equals(left.srid(), right.srid()))) {
            throw call.refusal(call.name() + " needs both shapes in one system, and these are " + left + " and " + right
                    + "." + REMEDY);
        }
    }

    static void requireOneSystem(Geometry left, Geometry right) {
        if (left.srid() != right.srid()) {
            throw new RefusedValueException(
                    "the shapes have SRIDs " + left.srid() + " and " + right.srid() + "." + REMEDY);
        }
    }
}
