package rhumb.connector.file.rows;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.FileErrors;
import rhumb.spi.error.JobException;

/** The wording of errors about files. */
public final class FileExceptions {
    private FileExceptions() {}

    public static JobException unreadable(Path file, String place, String reason) {
        return unreadable(file, place, reason, null);
    }

    /** The place is a line, a row group or the like. */
    public static JobException unreadable(Path file, String place, String reason, @Nullable Throwable cause) {
        return new JobException("cannot read " + file + (place.isEmpty() ? "" : ", " + place) + "\n  " + reason, cause);
    }

    public static JobException unreadable(Path file, IOException cause) {
        return unreadable(file, "", FileErrors.reason(cause) + ".", cause);
    }

    public static JobException unwritable(Path folder, IOException cause) {
        return new JobException(
                "cannot write to " + folder + ": " + FileErrors.reason(cause)
                        + ".\n  Make room or mend the folder, and run the same command again.",
                cause);
    }
}
