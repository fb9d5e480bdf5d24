package rhumb.spi.verify;

import rhumb.spi.error.JobException;

/** A target's rows cannot be matched with a source's, as where they have no key. The message is the bare reason. */
public final class UnmatchableException extends JobException {
    private static final long serialVersionUID = 1;

    public UnmatchableException(String reason) {
        super(reason);
    }
}
