package rhumb.connector.file.text;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Boxes;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RefusedValueException;

/** Finds the type of a column of texts, from all of them. Where another type would change one, it is STRING. */
public final class TypeGuess {
    private enum Kind {
        NUMBER,
        BOOLEAN,
        DATE,
        TIME,
        TIMESTAMP,
        TIMESTAMP_TZ,
        SHAPE
    }

    /** Narrower than what is read: "12:30" may be a score, and an offset would be lost in an instant. */
    private static final Map<Kind, Pattern> USUAL_FORMS = Map.of(
            Kind.BOOLEAN, Pattern.compile("true|false", Pattern.CASE_INSENSITIVE),
            Kind.DATE, Pattern.compile("\\d{4}-\\d\\d-\\d\\d"),
            Kind.TIME, Pattern.compile("[012]\\d:\\d\\d:\\d\\d(\\.\\d+)?"),
            Kind.TIMESTAMP, Pattern.compile("\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?"),
            Kind.TIMESTAMP_TZ,
                    Pattern.compile("\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|\\+00(:00)?)"));

    private static final Pattern SHAPE_START =
            Pattern.compile("(?i)SRID=|(MULTI)?(POINT|LINESTRING|POLYGON)|GEOM|0[01][0-9a-f]{16}");

    /** Also the kinds that Rhumb does not read. */
    private static final Pattern LIKE_A_SHAPE = Pattern.compile(
            "(?i)SRID=\\d|(MULTI|CIRCULAR|COMPOUND|CURVE|POLYHEDRAL|GEOMETRY)?"
                    + "(POINT|(LINE)?STRING|POLYGON|CURVE|SURFACE|COLLECTION|TRIANGLE|TIN) ?[ZM]{0,2} ?\\(|0[01][0-9a-f]{40}");

    private static final Pattern CODE = Pattern.compile("\\+?\\d{1,38}");

    private final TimeFormats times;
    private final EnumSet<Kind> possible = EnumSet.allOf(Kind.class);
    private final NumberGuess numbers = new NumberGuess();
    private final Set<Long> srids = new HashSet<>();
    private final OddCells spoiler = new OddCells();
    private final OddCells offGlobe = new OddCells();
    private final OddCells otherSystems = new OddCells();
    private long count;
    private long valueLike;
    private long shapeLike;
    private long codes;
    private boolean spoiledByCode;
    private long firstSrid = -1;
    private boolean nanos;
    private long unlabelledShapes;

    public TypeGuess(TimeFormats times) {
        this.times = times;
    }

    /** The second text is the first with its decimal mark made a point. The place is its file and line. */
    public void add(String text, String asNumber, Supplier<String> place) {
        count++;
        if (possible.size() == 1 && possible.contains(Kind.NUMBER) && numbers.addIfNumber(asNumber)) {
            valueLike++;
            return;
        }
        boolean wasOpen = !possible.isEmpty();
        if (wasOpen) {
            possible.removeIf(kind -> !(kind == Kind.NUMBER ? numbers.addIfNumber(asNumber) : fits(kind, text, place)));
        }
        if (possible.contains(Kind.SHAPE) || (possible.isEmpty() && looksLikeShape(text))) {
            shapeLike++;
        } else if (!possible.isEmpty() || looksLikeValue(text)) {
            valueLike++;
        }
        if (wasOpen && possible.isEmpty()) {
            spoiler.add(text, place);
            spoiledByCode = CODE.matcher(text).matches() && isCode(text);
        }
        codes += spoiledByCode && isCode(text) ? 1 : 0;
    }

    /** What the user should know where some cells decide the type against the rest. It follows the column's name. */
    public Optional<String> remark() {
        if (spoiler.count() > 0) {
            String found = "is read as STRING, since " + spoiler.describe();
            if (2 * shapeLike >= count) {
                return Optional.of(found + ", which is no point, line, polygon or collection of them in WKT or hex WKB."
                        + " Mend that cell, or convert the others in SQL with ST_GeomFromText.");
            } else if (spoiledByCode) {
                // Where many start so, all are plainly codes.
                return Optional.of(found + ", whose first character a number would lose.")
                        .filter(unused -> codes < count && codes <= Math.max(1, count / 10) && 2 * valueLike >= count);
            }
            return Optional.of(
                            found
                                    + ". For a number or a date, convert it in SQL, or set decimal_separator or date_format in a job.")
                    .filter(unused -> 2 * valueLike >= count);
        } else if (otherSystems.count() > 0 && column("").srid().isEmpty()) {
            return Optional.of("has no one SRID, since " + otherSystems.describe() + ".");
        } else if (offGlobe.count() > 0 && offGlobe.count() < unlabelledShapes) {
            return Optional.of((isInDegrees() ? "is taken as longitude and latitude, although " : "gets SRID 0, since ")
                    + offGlobe.describe() + ", which is not on the globe.");
        }
        return Optional.empty();
    }

    private static boolean isCode(String text) {
        return text.startsWith("+") || (text.length() > 1 && text.startsWith("0"));
    }

    private static boolean looksLikeShape(String text) {
        // Most texts are ruled out without the pattern.
        return (text.endsWith(")") || text.length() > 40 || text.indexOf('(') > 0)
                && LIKE_A_SHAPE.matcher(text).lookingAt();
    }

    private boolean isInDegrees() {
        return offGlobe.count() == 0 || offGlobe.areSlipsAmong(unlabelledShapes);
    }

    /** A flag, a time, or digits and no more letters than a month's short name. */
    private static boolean looksLikeValue(String text) {
        if (text.equalsIgnoreCase("true")
                || text.equalsIgnoreCase("false")
                || (text.length() > 15 && text.charAt(10) == 'T' && text.charAt(13) == ':')) {
            return true;
        }
        int digits = 0;
        int letters = 0;
        for (int i = 0; i < text.length() && letters <= 3; i++) {
            digits += Character.isDigit(text.charAt(i)) ? 1 : 0;
            letters += Character.isLetter(text.charAt(i)) ? 1 : 0;
        }
        return digits > 0 && (letters == 0 || (letters == 3 && digits >= 5));
    }

    public boolean isEmpty() {
        return count == 0;
    }

    public Column column(String name) {
        if (count == 0 || possible.isEmpty()) {
            return Column.of(name, BasicType.STRING);
        }
        // A job's own pattern, such as yyyyMMdd, goes before a number.
        Kind kind = Collections.max(possible);
        if (kind == Kind.NUMBER) {
            return Column.of(name, numbers.type());
        } else if (kind != Kind.SHAPE) {
            return new Column(name, BasicType.valueOf(kind.name()), true, null, nanos ? 9 : null, null, null, Map.of());
        }
        Set<Long> all = new HashSet<>(srids);
        if (unlabelledShapes > 0) {
            all.add(isInDegrees() ? SpatialReferences.WGS84 : 0);
        }
        Column shapes = Column.of(name, new GeometryType(GeometryKind.GEOMETRY));
        return all.size() == 1
                ? shapes.withOption(Column.SRID, all.iterator().next())
                : isInDegrees() ? shapes : Column.of(name, BasicType.STRING);
    }

    private boolean fits(Kind kind, String text, Supplier<String> place) {
        try {
            if (kind == Kind.SHAPE) {
                return SHAPE_START.matcher(text).lookingAt() && addShape(text, place);
            }
            BasicType type = BasicType.valueOf(kind.name());
            if (!times.hasPattern(type)
                    && !requireNonNull(USUAL_FORMS.get(kind)).matcher(text).matches()) {
                return false;
            }
            Object value = times.reader(type).apply(text);
            long fraction = value instanceof Duration time
                    ? time.toNanos()
                    : value instanceof TemporalAccessor time && type != BasicType.DATE
                            ? time.getLong(ChronoField.NANO_OF_SECOND)
                            : 0;
            nanos |= fraction % 1000 != 0;
            return true;
        } catch (RefusedValueException e) {
            return false;
        }
    }

    private boolean addShape(String text, Supplier<String> place) {
        Geometry shape = ShapeText.read(text, Geometry.MAX_SRID);
        firstSrid = firstSrid < 0 ? shape.srid() : firstSrid;
        if (shape.srid() != firstSrid) {
            otherSystems.add(text, place);
        }
        if (shape.srid() != Geometry.MAX_SRID) {
            if (srids.size() < 2) {
                srids.add(shape.srid());
            }
            return true;
        }
        Box box = Boxes.planar(shape);
        unlabelledShapes++;
        if (box != null && !SpatialReferences.isOnGlobe(box)) {
            offGlobe.add(text, place);
        }
        return true;
    }
}
