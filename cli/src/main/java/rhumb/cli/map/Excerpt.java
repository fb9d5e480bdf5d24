package rhumb.cli.map;

/** As much of a text as a page shows. */
public final class Excerpt {
    private Excerpt() {}

    public static String of(String text, int longest) {
        return text.codePointCount(0, text.length()) <= longest
                ? text
                : text.substring(0, text.offsetByCodePoints(0, longest)) + "…";
    }
}
