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
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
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

    private final TimeFormats times;
    private final EnumSet<Kind> possible = EnumSet.allOf(Kind.class);
    private final NumberGuess numbers = new NumberGuess();
    private final Set<Long> srids = new HashSet<>();
    private long count;
    private long valueLike;
    private @Nullable String spoiler;
    private boolean nanos;
    private boolean unlabelledShapes;
    private boolean onGlobe = true;

    public TypeGuess(TimeFormats times) {
        this.times = times;
    }

    /** The second text is the first with its decimal mark made a point. */
    public void add(String text, String asNumber) {
        count++;
        valueLike += looksLikeValue(text) ? 1 : 0;
        if (possible.isEmpty()) {
            return;
        }
        if (possible.size() == 1 && possible.contains(Kind.NUMBER) && numbers.addIfNumber(asNumber)) {
            return;
        }
        possible.removeIf(kind -> !(kind == Kind.NUMBER ? numbers.addIfNumber(asNumber) : fits(kind, text)));
        spoiler = possible.isEmpty() ? text : null;
    }

    /** The value that made a STRING of a column that is mostly numbers or dates, unless that value is a code such as 007. */
    public Optional<String> spoiler() {
        return Optional.ofNullable(spoiler).filter(text -> 2 * valueLike >= count && !text.matches("\\+?\\d+"));
    }

    /** Digits, and no more letters than a month's short name. */
    private static boolean looksLikeValue(String text) {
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
        if (unlabelledShapes) {
            all.add(onGlobe ? SpatialReferences.WGS84 : 0);
        }
        Column shapes = Column.of(name, new GeometryType(GeometryKind.GEOMETRY));
        return all.size() == 1
                ? shapes.withOption(Column.SRID, all.iterator().next())
                : onGlobe ? shapes : Column.of(name, BasicType.STRING);
    }

    private boolean fits(Kind kind, String text) {
        try {
            if (kind == Kind.SHAPE) {
                return SHAPE_START.matcher(text).lookingAt() && addShape(ShapeText.read(text, Geometry.MAX_SRID));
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

    private boolean addShape(Geometry shape) {
        if (shape.srid() != Geometry.MAX_SRID) {
            if (srids.size() < 2) {
                srids.add(shape.srid());
            }
            return true;
        }
        Box box = Boxes.planar(shape);
        unlabelledShapes = true;
        onGlobe &= box == null || (box.xmin() >= -180 && box.xmax() <= 180 && box.ymin() >= -90 && box.ymax() <= 90);
        return true;
    }
}
