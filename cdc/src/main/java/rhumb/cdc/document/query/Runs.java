package rhumb.cdc.document.query;

import java.util.Arrays;
import java.util.StringJoiner;

/** Asks for consecutive integers as one range, which the database reads with one seek and not with one for each. */
final class Runs {
    private static final int SHORTEST = 16;

    private Runs() {}

    /** Holds for just these numbers, of which there is at least one. Sorts them. */
    static String condition(String column, long[] numbers) {
        Arrays.sort(numbers);
        StringJoiner terms = new StringJoiner(" OR ", "(", ")");
        StringJoiner singles = new StringJoiner(",");
        for (int first = 0, end = 1; first < numbers.length; first = end++) {
            while (end < numbers.length && numbers[end] - 1 == numbers[end - 1]) {
                end++;
            }
            if (end - first >= SHORTEST) {
                terms.add(column + " BETWEEN " + numbers[first] + " AND " + numbers[end - 1]);
            } else {
                for (int at = first; at < end; at++) {
                    singles.add(Long.toString(numbers[at]));
                }
            }
        }
        return (singles.length() == 0 ? terms : terms.add(column + " IN (" + singles + ")")).toString();
    }
}
