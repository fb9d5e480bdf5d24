package rhumb.core.geometry;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.RefusedValueException;

/** Reads one shape's text straight into WKB. With no Z or M tag, a third number is Z and a fourth M. */
final class WktParser {
    private static final Pattern TYPE = Pattern.compile(
            "(POINT|LINESTRING|POLYGON|MULTI(?:POINT|LINESTRING|POLYGON)|GEOM(?:ETRY)?COLLECTION)(Z?M?)");
    private static final Map<String, Integer> TAGS = Map.of("Z", 1000, "M", 2000, "ZM", 3000);
    private static final int UNKNOWN = -1;

    private record Header(int place, GeometryKind kind) {}

    private final String text;
    private final WkbBuilder wkb = new WkbBuilder();
    private final List<Header> headers = new ArrayList<>();
    private int at;

    /** What the whole shape's dimensions add to a type code. */
    private int addend = UNKNOWN;

    WktParser(String text) {
        this.text = text;
    }

    byte[] parse() {
        shape(0);
        if (skipSpace() < text.length()) {
            throw expected("the end");
        }
        headers.forEach(header -> wkb.set(header.place(), WkbBuilder.codeOf(header.kind()) + Math.max(0, addend)));
        return wkb.toBytes();
    }

    private void shape(int nesting) {
        Matcher type = TYPE.matcher(peek());
        if (!type.matches()) {
            throw expected("a kind of shape, such as POINT,");
        } else if (nesting > Wkb.MAX_NESTING) {
            throw expected("no more than " + Wkb.MAX_NESTING + " nested collections");
        }
        at += type.group().length();
        String tag = type.group(2);
        if (tag.isEmpty() && TAGS.containsKey(peek())) {
            tag = peek();
            at += tag.length();
        }
        if (!tag.isEmpty()) {
            if (addend != UNKNOWN && addend != TAGS.getOrDefault(tag, 0)) {
                throw expected("the same dimensions in every part");
            }
            addend = TAGS.getOrDefault(tag, 0);
        }
        String name = type.group(1);
        body(name.startsWith("GEOM") ? GeometryKind.GEOMETRYCOLLECTION : GeometryKind.valueOf(name), nesting);
    }

    private void body(GeometryKind kind, int nesting) {
        headers.add(new Header(wkb.header(0), kind));
        switch (kind) {
            case POINT -> point();
            case LINESTRING -> list(this::position);
            case POLYGON -> list(() -> list(this::position));
            case MULTIPOINT -> list(this::pointOfMany);
            case MULTILINESTRING -> list(() -> body(GeometryKind.LINESTRING, nesting));
            case MULTIPOLYGON -> list(() -> body(GeometryKind.POLYGON, nesting));
            case GEOMETRYCOLLECTION, GEOMETRY -> list(() -> shape(nesting + 1));
        }
    }

    private void point() {
        if (acceptEmpty()) {
            addend = Math.max(0, addend);
            for (int i = 0; i < dimensions(); i++) {
                wkb.ordinate(Double.NaN);
            }
        } else {
            expect('(');
            position();
            expect(')');
        }
    }

    /** A MULTIPOINT's points are written with their own parentheses or without. */
    private void pointOfMany() {
        headers.add(new Header(wkb.header(0), GeometryKind.POINT));
        if (peek().isEmpty() || peek().equals("EMPTY")) {
            point();
        } else {
            position();
        }
    }

    private void list(Runnable element) {
        int place = wkb.count(0);
        if (acceptEmpty()) {
            return;
        }
        expect('(');
        int count = 0;
        do {
            element.run();
            count++;
        } while (accept(','));
        expect(')');
        wkb.set(place, count);
    }

    private void position() {
        int count = 0;
        for (int most = addend == UNKNOWN ? 4 : dimensions(); count < most && wordEnd() > at; count++) {
            wkb.ordinate(number());
        }
        if (count < dimensions()) {
            throw expected("a number");
        } else if (addend == UNKNOWN) {
            addend = count == 2 ? 0 : count == 3 ? 1000 : 3000;
        }
    }

    private int dimensions() {
        return addend <= 0 ? 2 : addend == 3000 ? 4 : 3;
    }

    private double number() {
        String word = text.substring(skipSpace(), wordEnd());
        char last = word.charAt(word.length() - 1);
        boolean named = word.equalsIgnoreCase("NaN") || word.endsWith("Infinity");
        try {
            double value = word.equalsIgnoreCase("NaN") ? Double.NaN : NumberInput.parseDouble(word, true);
            // Java also takes 1f and 1d, and makes 1e999 infinite.
            if (named || (!Character.isLetter(last) && Double.isFinite(value))) {
                at += word.length();
                return value;
            }
        } catch (NumberFormatException e) {
            throw expected("a number");
        }
        throw expected("a number");
    }

    private boolean acceptEmpty() {
        boolean empty = peek().equals("EMPTY");
        at = empty ? wordEnd() : at;
        return empty;
    }

    private boolean accept(char mark) {
        boolean found = skipSpace() < text.length() && text.charAt(at) == mark;
        at += found ? 1 : 0;
        return found;
    }

    private void expect(char mark) {
        if (!accept(mark)) {
            throw expected("\"" + mark + "\"");
        }
    }

    private String peek() {
        return text.substring(skipSpace(), wordEnd()).toUpperCase(Locale.ROOT);
    }

    private int wordEnd() {
        int end = skipSpace();
        while (end < text.length()
                && "(),".indexOf(text.charAt(end)) < 0
                && !Character.isWhitespace(text.charAt(end))) {
            end++;
        }
        return end;
    }

    private int skipSpace() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at;
    }

    private RefusedValueException expected(String what) {
        String found = skipSpace() == text.length()
                ? "it ends"
                : "it has \"" + text.substring(at, Math.min(text.length(), at + 20)) + "\"";
        return new RefusedValueException(
                "the WKT cannot be read: it needs " + what + " at character " + (at + 1) + ", where " + found);
    }
}
