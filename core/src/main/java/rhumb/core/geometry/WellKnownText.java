package rhumb.core.geometry;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.RefusedValueException;

/** ISO well-known text, with Z and M. Every number keeps its bits on the way there and back. */
public final class WellKnownText {
    private WellKnownText() {}

    /**
     * Gives little-endian WKB.
     *
     * @throws RefusedValueException that names the character at which the text goes wrong
     */
    public static byte[] read(String text) {
        return new WktParser(text).parse();
    }

    public static String write(Geometry geometry) {
        return write(geometry.sharedWkb());
    }

    public static String write(byte[] wkb) {
        Writer writer = new Writer();
        Wkb.walk(wkb, writer);
        return writer.text.toString();
    }

    private static final class Writer implements Wkb.Visitor {
        private final StringBuilder text = new StringBuilder();
        private final Deque<GeometryKind> open = new ArrayDeque<>();
        private boolean follows;
        private boolean empty;

        @Override
        public void enter(int typeCode, int count) {
            GeometryKind kind = Wkb.kindOf(typeCode);
            separate();
            if (open.isEmpty() || open.peek() == GeometryKind.GEOMETRYCOLLECTION) {
                String tag = (Wkb.hasZ(typeCode) ? "Z" : "") + (Wkb.hasM(typeCode) ? "M" : "");
                text.append(kind).append(tag.isEmpty() ? " " : " " + tag + " ");
            }
            open.push(kind);
            empty = count == 0;
            if (hasParts(kind)) {
                text.append(empty ? "EMPTY" : "(");
            }
        }

        @Override
        public void visit(Positions positions) {
            separate();
            follows = true;
            if (positions.isEmpty()) {
                text.append("EMPTY");
                return;
            }
            for (int i = 0; i < positions.size(); i++) {
                for (int ordinate = 0; ordinate < positions.dimensions(); ordinate++) {
                    text.append(ordinate > 0 ? " " : i > 0 ? ", " : "(").append(number(positions.get(i, ordinate)));
                }
            }
            text.append(')');
        }

        @Override
        public void leave(int typeCode) {
            if (hasParts(open.pop()) && !empty) {
                text.append(')');
            }
            empty = false;
            follows = true;
        }

        private void separate() {
            text.append(follows ? ", " : "");
            follows = false;
        }

        private static boolean hasParts(GeometryKind kind) {
            return kind != GeometryKind.POINT && kind != GeometryKind.LINESTRING;
        }

        private static String number(double value) {
            String shortest = NumberOutput.toString(value, true);
            if (shortest.indexOf('E') > 0 && Math.abs(value) > 1e-9 && Math.abs(value) < 1e15) {
                return new BigDecimal(shortest).stripTrailingZeros().toPlainString();
            }
            return shortest.endsWith(".0") ? shortest.substring(0, shortest.length() - 2) : shortest;
        }
    }
}
