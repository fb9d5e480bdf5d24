package rhumb.sql.function;

import rhumb.core.type.RefusedValueException;

/** Cuts and pads texts by characters, of which one may take two chars. Positions count from 1. */
final class CodePoints {
    private static final long MAX_RESULT_CHARS = 1 << 26;

    private CodePoints() {}

    static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** The offset after so many characters, or the nearer end of the text. */
    static int offset(String text, long characters) {
        return text.offsetByCodePoints(0, (int) Math.max(0, Math.min(characters, length(text))));
    }

    static String left(String text, long count) {
        return text.substring(0, offset(text, count));
    }

    static String right(String text, long count) {
        return text.substring(offset(text, length(text) - Math.max(0, count)));
    }

    static String substring(String text, long start, long count) {
        long skipped = start < 0 ? length(text) + start : start - 1;
        return left(text.substring(offset(text, skipped)), count);
    }

    static String insert(String text, long start, long count, String inserted) {
        if (start < 1 || start > length(text) + 1) {
            return text;
        }
        String rest = text.substring(offset(text, start - 1));
        return left(text, start - 1) + inserted + rest.substring(offset(rest, count));
    }

    /** A negative start counts from the end, and searches backwards. */
    static int locate(String sought, String text, long start) {
        int found;
        if (start < 0) {
            found = length(text) + start < 0 ? -1 : text.lastIndexOf(sought, offset(text, length(text) + start));
        } else {
            found = text.indexOf(sought, offset(text, start - 1));
        }
        return found < 0 ? 0 : text.codePointCount(0, found) + 1;
    }

    /** What a text lacks to have the length, made of the padding. */
    static String filler(String text, long length, String padding) {
        long lacking = Math.max(0, length) - length(text);
        String unit = padding.isEmpty() ? " " : padding;
        return lacking <= 0 ? "" : left(repeat(unit, (lacking - 1) / length(unit) + 1), lacking);
    }

    static String repeat(String text, long times) {
        if (times <= 0 || text.isEmpty()) {
            return "";
        } else if (times > MAX_RESULT_CHARS / text.length()) {
            throw new RefusedValueException("the result would have more than " + MAX_RESULT_CHARS + " characters.");
        }
        return text.repeat((int) times);
    }

    static String replace(String text, String sought, String other) {
        return sought.isEmpty() ? text : text.replace(sought, other);
    }

    static String trim(String text, String characters) {
        return trimEnd(trimStart(text, characters), characters);
    }

    static String trimStart(String text, String characters) {
        int start = 0;
        while (start < text.length() && characters.indexOf(text.codePointAt(start)) >= 0) {
            start = text.offsetByCodePoints(start, 1);
        }
        return text.substring(start);
    }

    static String trimEnd(String text, String characters) {
        int end = text.length();
        while (end > 0 && characters.indexOf(text.codePointBefore(end)) >= 0) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(0, end);
    }

    static String translate(String text, String from, String to) {
        int[] replacements = to.codePoints().toArray();
        StringBuilder result = new StringBuilder(text.length());
        text.codePoints().forEach(character -> {
            int found = from.indexOf(character);
            if (found < 0) {
                result.appendCodePoint(character);
            } else if (from.codePointCount(0, found) < replacements.length) {
                result.appendCodePoint(replacements[from.codePointCount(0, found)]);
            }
        });
        return result.toString();
    }
}
