package rhumb.spi.text;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads text in the encoding that its byte order mark names, or else in the given one. Nothing is guessed. */
public final class TextReaders {
    private TextReaders() {}

    /** The reader throws a {@link CharacterCodingException} for bytes that are not of the encoding. */
    public static Reader open(InputStream bytes, Charset unmarked) throws IOException {
        return open(bytes, unmarked, CodingErrorAction.REPORT);
    }

    /** A decoder runs ahead of what reads from it, so the line of its fault has to be looked for. Closes the stream. */
    public static int firstUndecodableLine(InputStream bytes, Charset unmarked) throws IOException {
        try (BufferedReader text = new BufferedReader(open(bytes, unmarked, CodingErrorAction.REPLACE))) {
            int number = 1;
            for (String line = text.readLine(); line != null && line.indexOf(0xFFFD) < 0; line = text.readLine()) {
                number++;
            }
            return number;
        }
    }

    private static Reader open(InputStream bytes, Charset unmarked, CodingErrorAction onFault) throws IOException {
        BOMInputStream text = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        Charset encoding = text.hasBOM() ? Charset.forName(text.getBOMCharsetName()) : unmarked;
        return new InputStreamReader(
                text, encoding.newDecoder().onMalformedInput(onFault).onUnmappableCharacter(onFault));
    }
}
