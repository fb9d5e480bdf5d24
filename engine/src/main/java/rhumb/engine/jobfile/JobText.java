package rhumb.engine.jobfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Location;
import rhumb.spi.text.TextReaders;

/** Reads a job file in UTF-8 or what its byte order mark names, with any line ending. */
final class JobText {
    static final int MAX_BYTES = 4 << 20;

    private JobText() {}

    static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new JobException("cannot read the job file " + file + ": it is larger than " + (MAX_BYTES >> 20)
                        + " MiB, the limit.");
            }
            return String.join("\n", lines(file, bytes));
        } catch (IOException e) {
            throw new JobException("cannot read the job file " + file + ": " + reason(file, e), e);
        }
    }

    private static List<String> lines(Path file, byte[] bytes) throws IOException {
        List<String> lines = new ArrayList<>();
        try (BufferedReader text = new BufferedReader(TextReaders.open(new ByteArrayInputStream(bytes), UTF_8))) {
            for (String line = text.readLine(); line != null; line = text.readLine()) {
                lines.add(line);
                if (line.indexOf('\0') >= 0) {
                    throw notText(file, lines.size());
                } else if (line.indexOf('\032') >= 0) {
                    throw new JobException(
                            new Location(file.toString(), lines.size()),
                            "this line holds the invisible character Ctrl-Z.\n  Delete it.");
                }
            }
            return lines;
        } catch (CharacterCodingException e) {
            throw notText(file, TextReaders.firstUndecodableLine(new ByteArrayInputStream(bytes), UTF_8));
        }
    }

    private static JobException notText(Path file, int line) {
        return new JobException(
                new Location(file.toString(), line),
                "this line is not UTF-8 text, and no byte order mark names another encoding.\n  Save the file as UTF-8.");
    }

    private static String reason(Path file, IOException e) {
        if (e instanceof NoSuchFileException) {
            return "there is no such file.";
        } else if (e instanceof AccessDeniedException) {
            return "permission is denied.";
        }
        return Files.isDirectory(file) ? "it is a folder." : e.getMessage() + ".";
    }
}
