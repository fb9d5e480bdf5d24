package rhumb.engine.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.Serializable;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rhumb.spi.error.FileErrors;
import rhumb.spi.error.JobException;
import rhumb.spi.text.TextReaders;

/** {@code ${secret:env:NAME}} or {@code ${secret:file:PATH}}. */
public record SecretReference(String kind, String name) implements Serializable {
    private static final Pattern FORM = Pattern.compile("secret:(env|file):(.+)");
    private static final int MOST_BYTES = 1 << 20;

    /** Takes what stands between the braces. */
    public static Optional<SecretReference> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches() ? Optional.of(new SecretReference(parts.group(1), parts.group(2))) : Optional.empty();
    }

    /** The line breaks and blank lines at a file's end are no part of its secret. */
    public String read(Map<String, String> environment) {
        if (kind.equals("env")) {
            return Optional.ofNullable(environment.get(name))
                    .orElseThrow(() -> unreadable(name + " is not in the environment"));
        }
        try (InputStream file = Files.newInputStream(Path.of(name))) {
            byte[] bytes = file.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw unreadable("the file is larger than 1 MiB, the limit");
            }
            StringWriter text = new StringWriter();
            try (Reader reader = TextReaders.open(new ByteArrayInputStream(bytes), UTF_8)) {
                reader.transferTo(text);
            }
            String secret = text.toString().replace("\u001A", "").stripTrailing();
            if (secret.indexOf(0) >= 0) {
                throw new CharacterCodingException();
            } else if (secret.isEmpty()) {
                throw unreadable("the file is empty");
            } else if (text.toString().startsWith(" ", secret.length())
                    || text.toString().startsWith("\t", secret.length())) {
                throw unreadable(
                        "it ends in a space, which may or may not be a part of it. Remove that, or use ${secret:env:NAME}");
            }
            return secret.replaceAll("\\r\\n?", "\n");
        } catch (CharacterCodingException e) {
            throw unreadable("the file is not UTF-8 text");
        } catch (IOException e) {
            throw unreadable(FileErrors.reason(e));
        } catch (InvalidPathException e) {
            throw unreadable("that is no path");
        }
    }

    private JobException unreadable(String reason) {
        return new JobException(
                "cannot read " + this + ": " + reason
                        + ".\n  Give it to each process that runs the job: on a cluster, also to the JobManager and the TaskManagers.");
    }

    @Override
    public String toString() {
        return "${secret:" + kind + ":" + name + "}";
    }
}
