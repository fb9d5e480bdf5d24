package rhumb.sql.function;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Values;
import rhumb.core.type.RefusedValueException;

/** A text that a regular expression may read only so often, so that runaway backtracking ends in an error. */
public final class MeteredText implements CharSequence {
    private static final long READS_ALLOWED = 20_000_000;
    private static final long READS_PER_CHAR = 200;

    private final String text;
    private long readsLeft;

    MeteredText(String text) {
        this.text = text;
        this.readsLeft = READS_ALLOWED + READS_PER_CHAR * text.length();
    }

    /** Runs a regular expression on the text. Whatever goes wrong is a {@link RefusedValueException}. */
    public static @Nullable Object search(String text, Function<CharSequence, @Nullable Object> search) {
        try {
            return search.apply(new MeteredText(text));
        } catch (IndexOutOfBoundsException e) {
            throw new RefusedValueException("the regular expression has no such group.", e);
        } catch (IllegalArgumentException badReplacement) {
            throw new RefusedValueException(badReplacement.getMessage(), badReplacement);
        } catch (StackOverflowError e) {
            throw new RefusedValueException("the pattern repeats a group too often on a text of " + text.length()
                    + " characters. Write [ab]* for (a|b)*.");
        }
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
