package rhumb.spi.error;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import rhumb.core.Internal;

/** Java says of most faults of a file only the path. */
@Internal
public final class FileErrors {
    private FileErrors() {}

    /** The path and what is wrong with it, as part of a sentence. */
    public static String reason(IOException fault) {
        if (fault instanceof AccessDeniedException) {
            return "permission is denied for " + fault.getMessage();
        } else if (fault instanceof NoSuchFileException) {
            return fault.getMessage() + " does not exist";
        }
        return fault.getMessage() + (fault instanceof FileAlreadyExistsException ? " is a file, not a folder" : "");
    }
}
