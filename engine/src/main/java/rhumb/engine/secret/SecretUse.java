package rhumb.engine.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.net.URLDecoder;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.JobException;

/**
 * How a secret went into a text.
 *
 * @param decoded whether as a part of a URL
 * @param check for a text in which the secret was only found, perhaps by chance as in a table's name. Another value must not change
 *     such a text. Its 16 bits are too few to confirm a guess.
 */
record SecretUse(
        SecretReference reference,
        boolean decoded,
        @Nullable Short check) implements Serializable {
    static SecretUse certain(SecretReference reference) {
        return new SecretUse(reference, false, null);
    }

    static SecretUse found(SecretReference reference, String value) {
        return new SecretUse(reference, false, checkOf(value));
    }

    SecretUse inUrl() {
        return new SecretUse(reference, true, check);
    }

    /** What stands in the text, where the secret has that value. */
    String textOf(String value) {
        if (check != null && check != checkOf(value)) {
            throw new JobException(reference
                    + " differs from where the job was submitted, and the job has it in a URL or in another text."
                    + "\n  Give both the same value, and run the job again.");
        }
        try {
            return decoded ? URLDecoder.decode(value, UTF_8) : value;
        } catch (IllegalArgumentException e) {
            return value;
        }
    }

    private static short checkOf(String value) {
        CRC32 sum = new CRC32();
        sum.update(value.getBytes(UTF_8));
        return (short) sum.getValue();
    }
}
