package rhumb.engine.service;

import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/** A fault that came after the checks had passed. Whatever else the service throws is a refusal: no row was read. */
public final class FailureException extends JobException {
    private static final long serialVersionUID = 1;

    FailureException(RuntimeException fault) {
        super(messageOf(fault), fault);
    }

    /** What to tell the user, with no stack trace. */
    public static String messageOf(RuntimeException fault) {
        if (fault instanceof JobException || fault instanceof OutageException) {
            return String.valueOf(fault.getMessage());
        }
        StackTraceElement[] frames = fault.getStackTrace();
        return "Rhumb failed unexpectedly: " + fault
                + (frames.length == 0 ? "" : " (in " + frames[0].getClassName() + ")");
    }
}
