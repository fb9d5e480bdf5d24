package rhumb.sql.type;

import java.util.Objects;
import rhumb.core.number.ExactNumbers;
import rhumb.core.type.ArrayType;
import rhumb.core.type.DataType;
import rhumb.core.type.MapType;
import rhumb.core.type.SqlType;

/** Where a value of one type may become one of another. Each rule allows what those before it allow. */
public enum CastRule {
    NEVER,
    /** Only by CAST or {@code ::}. */
    EXPLICIT,
    /** Also on its way into a column. Each value is checked. */
    ASSIGNMENT,
    /** Wherever the other type is wanted. */
    IMPLICIT;

    public boolean allows(CastRule use) {
        return compareTo(use) >= 0;
    }

    /** The cast table. */
    public static CastRule between(ValueType from, ValueType to) {
        if (from.equals(to) || from.isLaidOutLike(to) || from.is(SqlType.NULL)) {
            return IMPLICIT;
        } else if (from.isSpatial() || to.isSpatial()) {
            return spatial(from, to);
        } else if (to.is(SqlType.STRING)) {
            return !from.is(SqlType.STRING) ? EXPLICIT : to.json() ? ASSIGNMENT : IMPLICIT;
        } else if (from.is(SqlType.STRING)) {
            return to.isNested() || to.is(SqlType.NULL) ? NEVER : EXPLICIT;
        } else if (from.isNumber() && to.isNumber()) {
            return widens(from, to) ? IMPLICIT : ASSIGNMENT;
        } else if (from.is(SqlType.BIGINT) && to.hasDate()) {
            return to.is(SqlType.DATE) ? NEVER : EXPLICIT;
        } else if (from.hasDate() && to.isTemporal()) {
            return temporal(from, to);
        } else if (from.isNested() && from.sqlType() == to.sqlType()) {
            return nested(from.dataType(), to.dataType());
        }
        boolean flag = (from.is(SqlType.BOOLEAN) && to.isInteger()) || (from.isInteger() && to.is(SqlType.BOOLEAN));
        return flag ? EXPLICIT : NEVER;
    }

    private static CastRule spatial(ValueType from, ValueType to) {
        if (from.is(SqlType.BYTES) || to.is(SqlType.BYTES)) {
            return EXPLICIT;
        } else if (from.sqlType() != to.sqlType() || !Objects.equals(from.crs(), to.crs())) {
            return NEVER;
        } else if (to.srid() == null || Objects.equals(from.srid(), to.srid())) {
            return IMPLICIT;
        }
        return from.srid() == null ? EXPLICIT : NEVER;
    }

    private static boolean widens(ValueType from, ValueType to) {
        if (from.isFloating() || to.isFloating()) {
            return to.is(SqlType.DOUBLE);
        }
        return (from.isInteger() || !to.isInteger()) && ExactNumbers.alwaysFits(from.dataType(), to.dataType());
    }

    private static CastRule temporal(ValueType from, ValueType to) {
        if (from.is(SqlType.DATE)) {
            return to.is(SqlType.TIME) ? NEVER : IMPLICIT;
        }
        return to.is(SqlType.TIMESTAMP_TZ) ? IMPLICIT : EXPLICIT;
    }

    private static CastRule nested(DataType from, DataType to) {
        if (from instanceof ArrayType source && to instanceof ArrayType target) {
            return between(ValueType.of(source.element()), ValueType.of(target.element()));
        } else if (from instanceof MapType source
                && to instanceof MapType target
                && source.key().equals(target.key())) {
            return between(ValueType.of(source.value()), ValueType.of(target.value()));
        }
        return NEVER;
    }
}
