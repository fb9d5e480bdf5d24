package rhumb.connector.mysql.cdc.binlog;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of transactions. One is made for every transaction read, so adding the next number of the latest
 * source copies nothing.
 */
public final class GtidSet {
    public static final GtidSet EMPTY = new GtidSet(List.of(), null);

    private static final Pattern SERVER = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern TAG = Pattern.compile("[a-z_][a-z0-9_]{0,31}");
    private static final Comparator<Interval> ORDER =
            Comparator.comparing(Interval::source).thenComparingLong(Interval::first);

    private record Interval(String source, long first, long last) {
        boolean holds(Gtid gtid) {
            return first <= gtid.number() && gtid.number() <= last && source.equals(gtid.source());
        }

        @Override
        public String toString() {
            return first == last ? Long.toString(first) : first + "-" + last;
        }
    }

    /** These may overlap, and are in no order. */
    private final List<Interval> settled;

    private final @Nullable Interval growing;

    private GtidSet(List<Interval> settled, @Nullable Interval growing) {
        this.settled = settled;
        this.growing = growing;
    }

    /**
     * Reads MySQL's text form.
     *
     * @throws IllegalArgumentException for any other text
     */
    public static GtidSet parse(String text) {
        List<Interval> intervals = new ArrayList<>();
        String plain = text.replaceAll("\\s", "").toLowerCase(Locale.ROOT);
        for (String group : plain.isEmpty() ? new String[0] : plain.split(",", -1)) {
            String[] parts = group.split(":", -1);
            if (parts.length < 2 || !SERVER.matcher(parts[0]).matches()) {
                throw new IllegalArgumentException("not a GTID set: " + text);
            }
            String source = parts[0];
            for (String part : List.of(parts).subList(1, parts.length)) {
                if (TAG.matcher(part).matches()) {
                    source = parts[0] + ":" + part;
                } else {
                    intervals.add(parseInterval(source, part));
                }
            }
        }
        return new GtidSet(intervals, null);
    }

    private static Interval parseInterval(String source, String text) {
        int dash = text.indexOf('-');
        long first = Long.parseLong(dash < 0 ? text : text.substring(0, dash));
        long last = Long.parseLong(text.substring(dash + 1));
        if (first < 1 || last < first || last == Long.MAX_VALUE) {
            throw new IllegalArgumentException("not an interval of transactions: " + text);
        }
        return new Interval(source, first, last);
    }

    public boolean isEmpty() {
        return settled.isEmpty() && growing == null;
    }

    public boolean contains(Gtid gtid) {
        for (Interval interval : settled) {
            if (interval.holds(gtid)) {
                return true;
            }
        }
        return growing != null && growing.holds(gtid);
    }

    /** Whether a transaction in it began on the server of this UUID. */
    boolean hasAnyFrom(String server) {
        return flat().stream().anyMatch(interval -> interval.source.startsWith(server));
    }

    public boolean containsAll(GtidSet other) {
        return other.minus(this).isEmpty();
    }

    public GtidSet plus(Gtid gtid) {
        if (growing != null
                && gtid.number() == growing.last + 1
                && gtid.source().equals(growing.source)) {
            return new GtidSet(settled, new Interval(growing.source, growing.first, gtid.number()));
        }
        return new GtidSet(flat(), new Interval(gtid.source(), gtid.number(), gtid.number()));
    }

    public GtidSet plus(GtidSet other) {
        return new GtidSet(Stream.concat(flat().stream(), other.flat().stream()).toList(), null);
    }

    public GtidSet minus(GtidSet other) {
        List<Interval> gaps = other.flat();
        List<Interval> left = new ArrayList<>();
        for (Interval interval : flat()) {
            long first = interval.first;
            for (Interval gap : gaps) {
                if (gap.last >= first && gap.first <= interval.last && gap.source.equals(interval.source)) {
                    left.add(new Interval(interval.source, first, gap.first - 1));
                    first = gap.last + 1;
                }
            }
            left.add(new Interval(interval.source, first, interval.last));
        }
        left.removeIf(interval -> interval.first > interval.last);
        return new GtidSet(left, null);
    }

    /** Sorted intervals that do not touch. */
    private List<Interval> flat() {
        List<Interval> sorted = new ArrayList<>(settled);
        if (growing != null) {
            sorted.add(growing);
        }
        sorted.sort(ORDER);
        List<Interval> flat = new ArrayList<>();
        for (Interval next : sorted) {
            Interval before = flat.isEmpty() ? null : flat.get(flat.size() - 1);
            if (before != null && before.source.equals(next.source) && next.first <= before.last + 1) {
                flat.set(flat.size() - 1, new Interval(next.source, before.first, Math.max(before.last, next.last)));
            } else {
                flat.add(next);
            }
        }
        return flat;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GtidSet that && flat().equals(that.flat());
    }

    @Override
    public int hashCode() {
        return flat().hashCode();
    }

    @Override
    public String toString() {
        Map<String, String> groups = new TreeMap<>();
        flat().forEach(interval ->
                groups.compute(interval.source, (source, text) -> (text == null ? source : text) + ":" + interval));
        return String.join(",", groups.values());
    }
}
