package rhumb.cdc.state;

import rhumb.spi.error.JobException;

/** Refuses saved state in a format that this release does not read. */
public final class StateVersion {
    private StateVersion() {}

    public static void require(String owner, int found, int oldest, int newest) {
        if (found < oldest || found > newest) {
            throw new JobException("cannot resume: the saved state of " + owner + " has format " + found
                    + ", and this Rhumb reads format " + oldest + " to " + newest + ".\n"
                    + "  Use the Rhumb that saved it, or run the job with --from-scratch.");
        }
    }
}
