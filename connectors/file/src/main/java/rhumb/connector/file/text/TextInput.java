package rhumb.connector.file.text;

import com.github.luben.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.spi.error.JobException;
import rhumb.spi.text.TextReaders;

/** A file's characters: unpacked, without a byte order mark, and never with a stand-in for bytes that are none. */
public record TextInput(Path file, Charset encoding) {
    private static final int BUFFER = 1 << 16;

    public Reader open() throws IOException {
        return TextReaders.open(bytes(), encoding);
    }

    /** The error for what went wrong while the given line was read. */
    public JobException fault(long line, IOException cause) {
        if (cause instanceof CharacterCodingException) {
            return FileExceptions.unreadable(
                    file,
                    "line " + undecodableLine(line),
                    "Its bytes are not " + encoding
                            + ", or end inside a character. Save the file as UTF-8, or name its encoding in a job: encoding = \"windows-1252\"",
                    cause);
        } else if (!Files.isReadable(file)) {
            return FileExceptions.unreadable(file, cause);
        }
        return FileExceptions.unreadable(
                file,
                "line " + line,
                cause instanceof EOFException
                        ? "The compressed data ends there, so the file is cut off."
                        : "The file is damaged or cut off there: " + cause.getMessage() + ".",
                cause);
    }

    private long undecodableLine(long otherwise) {
        try {
            return TextReaders.firstUndecodableLine(bytes(), encoding);
        } catch (IOException e) {
            return otherwise;
        }
    }

    private InputStream bytes() throws IOException {
        InputStream in = new BufferedInputStream(Files.newInputStream(file), BUFFER);
        try {
            String start = peek(in);
            if (start.startsWith("1f8b") || start.startsWith("28b52ffd")) {
                in = new BufferedInputStream(
                        start.startsWith("1f8b") ? new GZIPInputStream(in, BUFFER) : new ZstdInputStream(in), BUFFER);
            }
            return in;
        } catch (IOException | JobException e) {
            in.close();
            throw e;
        }
    }

    private static String peek(InputStream in) throws IOException {
        in.mark(4);
        String start = HexFormat.of().formatHex(in.readNBytes(4));
        in.reset();
        return start;
    }
}
