package rhumb.core.geometry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rhumb.core.type.RefusedValueException;

/** The EPSG and Esri systems that Rhumb knows offline, and the ways that files spell them. */
public final class SpatialReferences {
    /** Longitude and latitude on WGS 84. */
    public static final long WGS84 = 4326;

    /** How many degrees a coordinate may lie past the map's edge through rounding. It is about 0.1 mm. */
    public static final double OVERSHOOT = 1e-9;

    /** The parts of WKT that matter here: a quoted text, an identifier up to its code, and any other bracket. */
    private static final Pattern WKT_PART = Pattern.compile(
            "\"[^\"]*+\"|\\b(?:ID|AUTHORITY)\\s*[\\[(]\\s*\"(\\w+)\"\\s*,\\s*(?:\"(\\w+)\"|(\\d+))|[\\[\\]()]",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern CODE = Pattern.compile(
            "(?:urn:ogc:def:crs:|https?://www\\.opengis\\.net/def/crs/)?(srid|EPSG|ESRI|OGC)[:/](?:[\\d.]*[:/])?(\\w{1,10})",
            Pattern.CASE_INSENSITIVE);
    private static final Map<String, Long> OGC = Map.of("CRS84", WGS84, "CRS83", 4269L, "CRS27", 4267L);

    private SpatialReferences() {}

    /** Whether a GEOMETRY may declare it: 0, which names no system, or a listed one. */
    public static boolean isKnown(long srid) {
        return srid == 0 || has(Listed.ALL, srid);
    }

    /** Whether a GEOGRAPHY may declare it: a listed system of longitude and latitude. */
    public static boolean isGeographic(long srid) {
        return has(Listed.GEOGRAPHIC, srid);
    }

    /** Whether the numbers can be a longitude and a latitude. */
    public static boolean isOnGlobe(double x, double y) {
        return Math.abs(x) <= 180 + OVERSHOOT && Math.abs(y) <= 90 + OVERSHOOT;
    }

    public static boolean isOnGlobe(Box box) {
        return isOnGlobe(box.xmin(), box.ymin()) && isOnGlobe(box.xmax(), box.ymax());
    }

    /** An SRID that a value names, unless no {@link Geometry} can have it. */
    public static long inRange(long srid) {
        if (srid < 0 || srid > Geometry.MAX_SRID) {
            throw new RefusedValueException("SRID " + srid + " is not from 0 to " + Geometry.MAX_SRID);
        }
        return srid;
    }

    /** {@code EPSG:n} or {@code ESRI:n} for a listed system, and {@code srid:n} for any other. */
    public static String nameOf(long srid) {
        return (has(Listed.ESRI, srid) ? "ESRI:" : has(Listed.ALL, srid) ? "EPSG:" : "srid:") + srid;
    }

    /**
     * Reads {@code srid:n}, {@code EPSG:n}, {@code ESRI:n}, {@code OGC:CRS84}, their URNs and URLs, and PROJJSON or WKT whose
     * own id is one of them. No text means 4326.
     *
     * @return none for any other text, which the caller must carry as it is
     */
    public static OptionalLong sridOf(@Nullable String crs) {
        if (crs == null || crs.isBlank()) {
            return OptionalLong.of(WGS84);
        }
        String text = crs.strip();
        if (text.startsWith("{")) {
            return sridOfProjjson(text);
        }
        Matcher code = CODE.matcher(text);
        return code.matches() ? sridOf(code.group(1), code.group(2)) : sridOfWkt(text);
    }

    /** The datum, the units and a projection's base have identifiers too, but deeper in the brackets. */
    private static OptionalLong sridOfWkt(String text) {
        int depth = 0;
        for (Matcher part = WKT_PART.matcher(text); part.find(); ) {
            if (part.group(1) != null && depth == 1) {
                OptionalLong srid = sridOf(part.group(1), part.group(part.group(2) != null ? 2 : 3));
                if (srid.isPresent()) {
                    return srid;
                }
            }
            depth += switch (text.charAt(part.start())) {
                case '"' -> 0;
                case ']', ')' -> -1;
                default -> 1;
            };
        }
        return OptionalLong.empty();
    }

    private static OptionalLong sridOfProjjson(String text) {
        JsonNode system;
        try {
            system = new ObjectMapper().readTree(text.getBytes(UTF_8));
        } catch (IOException e) {
            return OptionalLong.empty();
        }
        for (JsonNode id : system.has("id") ? List.of(system.path("id")) : system.path("ids")) {
            OptionalLong srid =
                    sridOf(id.path("authority").asText(), id.path("code").asText());
            if (srid.isPresent()) {
                return srid;
            }
        }
        return OptionalLong.empty();
    }

    private static OptionalLong sridOf(String authority, String code) {
        long number = code.matches("\\d{1,10}") ? Long.parseLong(code) : -1;
        long srid = switch (authority.toUpperCase(Locale.ROOT)) {
            case "SRID" -> number;
            // An SRID has no authority, so a number counts only under the one that the list gives it to.
            case "EPSG" -> number == 0 || (number != WGS84 && has(Listed.ESRI, number)) ? -1 : number;
            case "ESRI" -> has(Listed.ESRI, number) ? number : -1;
            case "OGC" -> OGC.getOrDefault(code.toUpperCase(Locale.ROOT), -1L);
            default -> -1;
        };
        return srid >= 0 && srid <= Geometry.MAX_SRID ? OptionalLong.of(srid) : OptionalLong.empty();
    }

    private static boolean has(BitSet systems, long srid) {
        return srid > 0 && srid <= Integer.MAX_VALUE && systems.get((int) srid);
    }

    /** Read on first use. Each line has an authority, a kind, and codes or ranges of them. */
    private static final class Listed {
        static final BitSet ALL = new BitSet();
        static final BitSet GEOGRAPHIC = new BitSet();
        static final BitSet ESRI = new BitSet();

        static {
            try (InputStream list = SpatialReferences.class.getResourceAsStream("spatial-references.txt")) {
                for (String line : new String(requireNonNull(list).readAllBytes(), UTF_8).split("\n", -1)) {
                    if (!line.startsWith("#")) {
                        read(line.strip().split(" ", -1));
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private Listed() {}

        private static void read(String[] words) {
            for (int i = 2; i < words.length; i++) {
                String[] ends = words[i].split("-", -1);
                int first = Integer.parseInt(ends[0]);
                int end = Integer.parseInt(ends[ends.length - 1]) + 1;
                ALL.set(first, end);
                GEOGRAPHIC.set(first, end, words[1].equals("geographic"));
                ESRI.set(first, end, words[0].equals("ESRI"));
            }
        }
    }
}
