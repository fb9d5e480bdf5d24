package rhumb.sql.query;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.Evaluator;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.Comparisons;

/** Rows that are pulled one by one. What they read from is closed by the {@link Execution}. */
@FunctionalInterface
interface Rows {
    /** The next row, which the caller may keep but not change, or null after the last. */
    @Nullable
    Object @Nullable [] next();

    static Rows of(Iterator<@Nullable Object[]> rows) {
        return () -> rows.hasNext() ? rows.next() : null;
    }

    /** Does the work of getting the rows only when the first is asked for. */
    static Rows deferred(Supplier<Rows> opener) {
        return new Rows() {
            private @Nullable Rows opened;

            @Override
            public @Nullable Object @Nullable [] next() {
                if (opened == null) {
                    opened = opener.get();
                }
                return opened.next();
            }
        };
    }

    static Rows concat(List<Rows> parts) {
        Deque<Rows> left = new ArrayDeque<>(parts);
        return () -> {
            for (; !left.isEmpty(); left.remove()) {
                Object[] row = left.element().next();
                if (row != null) {
                    return row;
                }
            }
            return null;
        };
    }

    default Rows where(Predicate<@Nullable Object[]> test) {
        return () -> {
            Object[] row = next();
            while (row != null && !test.test(row)) {
                row = next();
            }
            return row;
        };
    }

    default Rows project(List<Typed> values) {
        Evaluator[] evaluators = Call.evaluators(values);
        return () -> {
            Object[] row = next();
            if (row == null) {
                return null;
            }
            @Nullable Object[] result = new Object[evaluators.length];
            for (int i = 0; i < result.length; i++) {
                result[i] = evaluators[i].evaluate(row);
            }
            return result;
        };
    }

    default Rows distinct() {
        Set<@Nullable Object> seen = new HashSet<>();
        MemoryWatch memory = new MemoryWatch("DISTINCT");
        return where(row -> memory.keptIf(seen.add(Comparisons.key(Arrays.asList(row)))));
    }

    /** Reads no row past the last that it gives. */
    default Rows slice(long offset, long limit) {
        return new Rows() {
            private long skipped;
            private long given;

            @Override
            public @Nullable Object @Nullable [] next() {
                for (; given < limit && skipped < offset; skipped++) {
                    if (Rows.this.next() == null) {
                        given = limit;
                    }
                }
                return given++ < limit ? Rows.this.next() : null;
            }
        };
    }

    /** Equal rows keep their order. Only the first {@code wanted} are sure to come, and memory is taken for twice as many. */
    default Rows sorted(Comparator<@Nullable Object[]> order, long wanted) {
        return deferred(() -> {
            MemoryWatch memory = new MemoryWatch("ORDER BY");
            List<@Nullable Object[]> kept = new ArrayList<>();
            Object[] last = null;
            for (Object[] row = next(); row != null; row = next()) {
                if (memory.keptIf(last == null || order.compare(row, last) < 0)) {
                    kept.add(row);
                }
                if (kept.size() / 2 > wanted) {
                    kept.sort(order);
                    kept.subList((int) wanted + 1, kept.size()).clear();
                    last = kept.get((int) wanted);
                }
            }
            kept.sort(order);
            return of(kept.iterator());
        });
    }

    default Iterator<@Nullable Object[]> iterator() {
        return Stream.<@Nullable Object[]>generate(this::next)
                .takeWhile(Objects::nonNull)
                .iterator();
    }
}
