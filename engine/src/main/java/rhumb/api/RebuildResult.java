package rhumb.api;

/** How far a rebuild came. */
public enum RebuildResult {
    /** The new index serves. */
    SWAPPED,
    /** The old index still serves, and the next rebuild resumes. */
    STOPPED_BEFORE_SWAP
}
