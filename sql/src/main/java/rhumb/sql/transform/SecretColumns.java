package rhumb.sql.transform;

import java.util.regex.Pattern;

/** Tells from its name a column that holds a password, a token or the like. */
public final class SecretColumns {
    private static final Pattern SECRET = Pattern.compile(
            "(?i:.*(pass_?(word|wd|phrase|code|hash)|pwd?_?hash|secret(?!ar)|(api|private|access)_?key).*"
                    + "|(.*[_ -])?((token|salt|pwd?)(_?(hash|digest|old|new|\\d+))?|pwd[_ -].*))|.*[a-z](Token|Salt|Pwd)");

    private SecretColumns() {}

    public static boolean isSecret(String name) {
        return SECRET.matcher(name).matches();
    }
}
