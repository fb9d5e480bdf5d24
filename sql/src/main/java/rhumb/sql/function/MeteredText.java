package rhumb.sql.function;

import rhumb.core.event.Values;
import rhumb.core.type.RefusedValueException;

/** A text that a regular expression may read only so often, so that runaway backtracking ends in an error. */
final class MeteredText implements CharSequence {
    private static final long READS_ALLOWED = 20_000_000;
    private static final long READS_PER_CHAR = 200;

    private final String text;
    private long readsLeft;

    MeteredText(String text) {
        this.text = text;
        this.readsLeft = READS_ALLOWED + READS_PER_CHAR * text.length();
    }

    @Override
    public char charAt(int index) {
        if (--readsLeft < 0) {
            throw new RefusedValueException("the pattern backtracks too much on " + Values.describe(text)
                    + ". Make its repetitions possessive, as in a++.");
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.substring(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}
