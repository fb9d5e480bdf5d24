package rhumb.cli.init;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.table.Column;
import rhumb.core.type.Dimensions;
import rhumb.core.type.GeometryType;
import rhumb.spi.error.Figures;
import rhumb.spi.profile.DatabaseProfile;

/**
 * How a spatial column comes to be in SRID 4326, the only one that an index takes.
 *
 * @param expression in SQL; none where the column is left out
 * @param sentences what was decided; none where there is nothing to decide
 * @param hasStrays whether some values are off the globe, which the expression lets pass
 */
record SpatialChoice(Optional<String> expression, List<String> sentences, boolean hasStrays) {
    private static final long WGS84 = SpatialReferences.WGS84;

    /** The values are known for a column whose declaration leaves them in doubt. */
    static SpatialChoice of(Column column, DatabaseProfile.@Nullable Shapes values, ShapeSql sql) {
        Set<Long> srids = column.srid().isPresent()
                ? Set.of(column.srid().getAsLong())
                : requireNonNull(values).srids();
        String found = column.srid().isPresent()
                ? "it declares SRID " + column.srid().getAsLong()
                : "it declares no SRID, and "
                        + (srids.isEmpty() ? "holds no value" : "its values have SRID " + listed(srids));
        String name = sql.quote(column.name());
        Optional<Long> unknown = srids.stream()
                .filter(srid -> srid != WGS84 && !sql.converts(srid))
                .findFirst();
        if (unknown.isPresent()) {
            return leftOut(
                    sql,
                    name,
                    found + ", and " + sql.name() + " does not know " + unknown.get() + ", so it is left out.");
        }
        Map<Long, Degrees> degrees = new HashMap<>();
        for (long srid : List.of(0L, WGS84)) {
            DatabaseProfile.Coordinates own =
                    values == null ? null : values.coordinates().get(srid);
            Optional<Degrees> reading = Degrees.of(column, own);
            if (reading.isEmpty()) {
                return leftOut(sql, name, found + ". " + misfit(requireNonNull(own)));
            }
            degrees.put(srid, reading.get());
        }
        Degrees unlabelled = requireNonNull(degrees.get(0L));
        Degrees labelled = requireNonNull(degrees.get(WGS84));
        boolean flat = isFlat(column, values);
        boolean asItIs = Set.of(WGS84).containsAll(srids) && labelled.isPlain();
        if (asItIs && (flat || GeometryType.of(column.type()).dimensions() == Dimensions.XYZ)) {
            return new SpatialChoice(
                    Optional.of(name),
                    column.srid().isPresent()
                            ? List.of()
                            : List.of(
                                    found + ", so it is sent as it is. A later value of another SRID will be refused."),
                    false);
        }
        String shape = flat ? sql.operand(column) : "ST_Force2D(" + sql.operand(column) + ")";
        List<String> sentences = sentences(found, srids, unlabelled, labelled);
        if (!flat) {
            sentences.add("Only x and y are sent, without Z or M.");
        }
        return new SpatialChoice(
                Optional.of(sql.ofKind(column, expression(column, shape, srids, unlabelled, labelled, sql))),
                sentences,
                unlabelled.strays().count() + labelled.strays().count() > 0);
    }

    private static String expression(
            Column column, String shape, Set<Long> srids, Degrees unlabelled, Degrees labelled, ShapeSql sql) {
        String zero = unlabelled.expression(shape, sql.labelled(shape, WGS84), sql);
        String own = labelled.expression(shape, shape, sql);
        String converted = "ST_Transform(" + shape + ", " + WGS84 + ")";
        if (column.srid().isPresent()) {
            return srids.contains(0L) ? zero : srids.contains(WGS84) ? own : converted;
        } else if (Set.of(WGS84).containsAll(srids) && labelled.isPlain()) {
            return own;
        }
        String when = " WHEN ST_SRID(" + sql.quote(column.name()) + ") = ";
        String cases = (srids.contains(0L) ? when + "0 THEN " + zero : "")
                + (labelled.isPlain() ? "" : when + WGS84 + " THEN " + own);
        return cases.isEmpty() ? converted : "CASE" + cases + " ELSE " + converted + " END";
    }

    private static List<String> sentences(String found, Set<Long> srids, Degrees unlabelled, Degrees labelled) {
        String latitudeFirst = "latitude (x) and longitude (y), since y goes past 90.";
        List<String> sentences = new ArrayList<>();
        if (srids.contains(0L)) {
            sentences.add(found + ". SRID 0 names no system, and is taken as "
                    + (unlabelled.latitudeFirst() ? latitudeFirst : "longitude (x) and latitude (y)."));
        } else {
            sentences.add(found + (Set.of(WGS84).containsAll(srids) ? "." : ", so it is converted to " + WGS84 + "."));
        }
        if (labelled.latitudeFirst()) {
            sentences.add("Its values of SRID " + WGS84 + " are taken as " + latitudeFirst);
        }
        if (srids.contains(0L) || labelled.latitudeFirst()) {
            sentences.add("That is a guess: see with rhumb preview whether the rows lie where they should.");
        }
        Stream.of(unlabelled, labelled).forEach(reading -> reading.sentence().ifPresent(sentences::add));
        return sentences;
    }

    private static String misfit(DatabaseProfile.Coordinates values) {
        Box box = values.extent();
        return "With x from " + box.xmin() + " to " + box.xmax() + " and y from " + box.ymin() + " to " + box.ymax()
                + ", and " + Figures.number(values.offGlobe().count()) + " of " + Figures.number(values.count())
                + " off the globe, it is not longitude and latitude, so it is left out.";
    }

    private static boolean isFlat(Column column, DatabaseProfile.@Nullable Shapes values) {
        return GeometryType.of(column.type()).dimensions() == Dimensions.XY && (values == null || values.flat());
    }

    private static SpatialChoice leftOut(ShapeSql sql, String name, String reason) {
        return new SpatialChoice(
                Optional.empty(),
                List.of(
                        reason,
                        "If it is in the EPSG system N, add to " + sql.place() + ": ST_Transform("
                                + sql.labelled(name, "N") + ", " + WGS84 + ") AS " + name),
                false);
    }

    private static String listed(Set<Long> srids) {
        return srids.stream().limit(10).map(String::valueOf).collect(Collectors.joining(", "));
    }
}
