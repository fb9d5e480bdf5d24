package rhumb.connector.file.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Values;
import rhumb.core.json.JsonBuffer;
import rhumb.core.type.RefusedValueException;

/** Writes text in an encoding, and refuses a character that the encoding lacks. */
public final class TextOutput {
    private final OutputStream out;
    private final CharsetEncoder encoder;
    /** Null for UTF-8, which needs no state. */
    private final @Nullable Writer writer;

    public TextOutput(OutputStream out, Charset encoding) {
        this.out = out;
        this.encoder = encoding.newEncoder();
        this.writer = encoding.equals(UTF_8) ? null : new OutputStreamWriter(out, encoding);
    }

    /** Throws a {@link RefusedValueException} if the text cannot be written. */
    public void check(String text) {
        if (writer != null && !encoder.canEncode(text)) {
            throw new RefusedValueException(Values.describe(text) + " has a character that " + encoder.charset()
                    + " lacks. Use encoding = UTF-8");
        }
    }

    public void write(String text) throws IOException {
        if (writer == null) {
            out.write(text.getBytes(UTF_8));
        } else {
            writer.write(text);
        }
    }

    public void write(JsonBuffer json) throws IOException {
        if (writer == null) {
            out.write(json.array(), 0, json.size());
        } else {
            check(json.toString());
            writer.write(json.toString());
        }
    }

    public void flush() throws IOException {
        if (writer != null) {
            writer.flush();
        }
    }
}
