package rhumb.cli.init;

import java.math.BigDecimal;
import java.util.Set;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.table.Column;
import rhumb.core.type.GeometryType;
import rhumb.core.type.SqlType;

/** The SQL in which a shape is converted: Rhumb's in a transform, and the database's in a document. */
sealed interface ShapeSql {
    String name();

    String quote(String column);

    /** The column, as the functions here take it. */
    default String operand(Column column) {
        return quote(column.name());
    }

    /** Where the user would add an expression. */
    String place();

    boolean converts(long srid);

    /** The same coordinates under that SRID. */
    String labelled(String shape, Object srid);

    /** The point in SRID 4326, with its x as the latitude. */
    String swapped(String point);

    /** The expression that reads the shape as degrees, made to let one pass that is off the globe. */
    default String passingStrays(String shape, String read, boolean latitudeFirst) {
        return read;
    }

    /** The expression, of the kind that the column declares. */
    String ofKind(Column column, String expression);

    static boolean isPoint(Column column) {
        return GeometryType.isPoint(column.type());
    }

    /** A limit, with the overshoot that an index takes. */
    private static String bound(int degrees) {
        return BigDecimal.valueOf(SpatialReferences.OVERSHOOT)
                .add(BigDecimal.valueOf(degrees))
                .stripTrailingZeros()
                .toPlainString();
    }

    record Transform() implements ShapeSql {
        @Override
        public String quote(String column) {
            return Quoting.sql(column);
        }

        @Override
        public String name() {
            return "Rhumb";
        }

        @Override
        public String place() {
            return "the query";
        }

        @Override
        public boolean converts(long srid) {
            return SpatialReferences.isKnown(srid);
        }

        @Override
        public String labelled(String shape, Object srid) {
            return "ST_SetSRID(" + shape + ", " + srid + ")";
        }

        @Override
        public String swapped(String point) {
            return "ST_Point(ST_Y(" + point + "), ST_X(" + point + "), 4326)";
        }

        @Override
        public String ofKind(Column column, String expression) {
            return expression;
        }
    }

    record MySql(Set<Long> convertible) implements ShapeSql {
        @Override
        public String quote(String column) {
            return Vendor.MYSQL.sql(column);
        }

        @Override
        public String name() {
            return "MySQL";
        }

        @Override
        public String place() {
            return "fields";
        }

        @Override
        public boolean converts(long srid) {
            return srid == 0 || convertible.contains(srid);
        }

        @Override
        public String labelled(String shape, Object srid) {
            return "ST_SRID(" + shape + ", " + srid + ")";
        }

        @Override
        public String swapped(String point) {
            return "ST_SRID(ST_SwapXY(" + point + "), 4326)";
        }

        /** MySQL fails the query that labels a stray, so that one keeps SRID 0. */
        @Override
        public String passingStrays(String shape, String read, boolean latitudeFirst) {
            String degrees = latitudeFirst ? "ST_SwapXY(" + shape + ")" : shape;
            return "CASE WHEN MBRCoveredBy(%1$s, ST_MakeEnvelope(POINT(-%2$s, -%3$s), POINT(%2$s, %3$s))) THEN %4$s ELSE %1$s END"
                    .formatted(degrees, bound(180), bound(90), read);
        }

        /** Only a point is mapped so that a search can sort by its distance. */
        @Override
        public String ofKind(Column column, String expression) {
            return isPoint(column) ? "CAST(" + expression + " AS POINT)" : expression;
        }
    }

    record PostGis(Set<Long> convertible) implements ShapeSql {
        @Override
        public String quote(String column) {
            return Vendor.POSTGRES.sql(column);
        }

        @Override
        public String name() {
            return "PostGIS";
        }

        @Override
        public String place() {
            return "fields";
        }

        @Override
        public boolean converts(long srid) {
            return srid == 0 || convertible.contains(srid);
        }

        @Override
        public String labelled(String shape, Object srid) {
            return "ST_SetSRID(" + shape + ", " + srid + ")";
        }

        @Override
        public String swapped(String point) {
            return labelled("ST_FlipCoordinates(" + point + ")", 4326);
        }

        @Override
        public String ofKind(Column column, String expression) {
            return "CAST(" + expression + (isGeography(column) ? " AS geography(" : " AS geometry(")
                    + (isPoint(column) ? "Point" : "Geometry") + ", 4326))";
        }

        @Override
        public String operand(Column column) {
            return quote(column.name()) + (isGeography(column) ? "::geometry" : "");
        }

        private static boolean isGeography(Column column) {
            return column.type().sqlType() == SqlType.GEOGRAPHY;
        }
    }
}
