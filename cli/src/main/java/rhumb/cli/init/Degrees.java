package rhumb.cli.init;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.Column;
import rhumb.spi.error.Figures;
import rhumb.spi.profile.DatabaseProfile.Coordinates;
import rhumb.spi.profile.DatabaseProfile.Strays;

/**
 * How some coordinates are read as longitude and latitude.
 *
 * @param strays those that are off the globe all the same, as typing errors are
 */
record Degrees(boolean latitudeFirst, Strays strays) {
    private static final Degrees PLAIN = new Degrees(false, new Strays(0, List.of()));

    /** None where more than a third would be off the globe either way. A few strays never turn all the others round. */
    static Optional<Degrees> of(Column column, @Nullable Coordinates values) {
        if (values == null || values.offGlobe().count() == 0) {
            return Optional.of(PLAIN);
        }
        long off = values.offGlobe().count();
        long offIfSwapped = values.offIfSwapped().count();
        boolean few = off < values.count() && off <= Math.max(1, values.count() / 10);
        if (!few && ShapeSql.isPoint(column) && 4 * offIfSwapped < off) {
            return Optional.of(new Degrees(true, values.offIfSwapped()));
        }
        return few || 3 * off <= values.count() ? Optional.of(new Degrees(false, values.offGlobe())) : Optional.empty();
    }

    boolean isPlain() {
        return !latitudeFirst && strays.count() == 0;
    }

    /** The shape in SRID 4326, which is the second expression unless it must be swapped. A stray stays off the globe. */
    String expression(String shape, String labelled, ShapeSql sql) {
        String read = latitudeFirst ? sql.swapped(shape) : labelled;
        return strays.count() == 0 ? read : sql.passingStrays(shape, read, latitudeFirst);
    }

    /** Names the strays. */
    Optional<String> sentence() {
        String keys = strays.keys().stream().map(key -> String.join(", ", key)).collect(Collectors.joining("; "));
        return Optional.of("It is off the globe in " + Figures.rows(strays.count())
                        + (strays.keys().stream().allMatch(List::isEmpty)
                                ? ""
                                : " (" + keys + (strays.count() > strays.keys().size() ? "; ...)" : ")"))
                        + ". Such a row is indexed with NULL there and a warning, until it is corrected in the table.")
                .filter(unused -> strays.count() > 0);
    }
}
