package rhumb.engine.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A digest that is stored in the place of a text which may hold a secret. It tells only whether the text has changed. */
final class Seals {
    private static final String PREFIX = "sha256:";

    private Seals() {}

    /** The step's id goes into it, so that no ready table of digests gives the text away. */
    static String of(String step, String text) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest((step + "\n" + text).getBytes(UTF_8));
            return PREFIX + HexFormat.of().formatHex(digest);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static boolean isSeal(String stored) {
        return stored.startsWith(PREFIX);
    }

    static boolean matches(String stored, String step, String text) {
        return stored.equals(isSeal(stored) ? of(step, text) : text);
    }
}
