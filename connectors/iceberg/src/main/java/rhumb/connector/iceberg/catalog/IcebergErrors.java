package rhumb.connector.iceberg.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.apache.flink.util.function.SupplierWithException;
import org.apache.flink.util.function.ThrowingRunnable;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/** Turns the library's exceptions into final faults and outages. */
public final class IcebergErrors {
    /** The client has no types for these answers, and gives their status only in its message. */
    private static final Pattern PASSING_STATUS = Pattern.compile("Unable to process \\(code: (408|419|429|502|504),");

    /** A restart loads the table again, with fresh credentials. S3's answer to a HEAD has no words for their expiry. */
    private static final Pattern EXPIRED = Pattern.compile("(?i)\\btoken\\b[^(]*\\bexpired\\b|^Bad Request \\(");

    private IcebergErrors() {}

    /** The action says what is being done, to follow "cannot". */
    public static <T> T call(String action, SupplierWithException<T, IOException> work) {
        try {
            return work.get();
        } catch (IOException | RuntimeException e) {
            throw explain(action, e);
        }
    }

    public static void run(String action, ThrowingRunnable<IOException> work) {
        try {
            work.run();
        } catch (IOException | RuntimeException e) {
            throw explain(action, e);
        }
    }

    public static RuntimeException explain(String action, Exception failure) {
        Throwable root = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof JobException || cause instanceof OutageException) {
                return (RuntimeException) cause;
            }
            root = cause instanceof SSLHandshakeException || !(root instanceof SSLHandshakeException) ? cause : root;
        }
        String message = "cannot " + action + ": " + reason(root);
        if (failure instanceof NotAuthorizedException || failure instanceof ForbiddenException) {
            return new JobException(
                    message + "\n  Check token or credential in iceberg.catalog.config, and what they may do.",
                    failure);
        }
        Optional<Throwable> ofTheStore = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(cause -> cause.getClass().getName().startsWith("software.amazon.awssdk."))
                .findFirst();
        if (ofTheStore.isPresent()) {
            return storeMayComeBack(ofTheStore.get(), root)
                    ? new OutageException(message, failure)
                    : new JobException(
                            message
                                    + "\n  Check s3.endpoint, s3.access-key-id and s3.secret-access-key in iceberg.catalog.config, and the bucket.",
                            failure);
        }
        return mayPass(failure, root) ? new OutageException(message, failure) : new JobException(message, failure);
    }

    /** A commit of unknown outcome is among these, since a restart finds out whether it was applied. */
    private static boolean mayPass(Exception failure, Throwable root) {
        return failure instanceof CommitStateUnknownException
                || failure instanceof CommitFailedException
                || failure instanceof ServiceUnavailableException
                || failure instanceof ServiceFailureException
                || (failure instanceof RESTException
                        && PASSING_STATUS
                                .matcher(String.valueOf(failure.getMessage()))
                                .lookingAt())
                || (failure instanceof RESTException
                        && root instanceof IOException
                        && !(root instanceof SSLHandshakeException || root instanceof JsonProcessingException));
    }

    /** The AWS SDK's exceptions are known by their names and words, so that it loads only where it is used. */
    private static boolean storeMayComeBack(Throwable fault, Throwable root) {
        return (root instanceof IOException && !(root instanceof SSLHandshakeException))
                || String.valueOf(fault.getMessage()).matches("(?s).*Status Code: (408|429|5\\d\\d)\\b.*")
                || EXPIRED.matcher(String.valueOf(fault.getMessage())).find();
    }

    private static String reason(Throwable root) {
        String text =
                Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        String first = text.lines().findFirst().orElse(text);
        if (root instanceof NoSuchFileException) {
            return first + " does not exist";
        } else if (root instanceof AccessDeniedException) {
            return "no permission for " + first;
        }
        return root instanceof FileAlreadyExistsException ? first + " is a file, where a folder is needed" : first;
    }
}
