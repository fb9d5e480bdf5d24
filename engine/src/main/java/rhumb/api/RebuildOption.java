package rhumb.api;

/** The flags of {@code rhumb rebuild} that have these names. */
public enum RebuildOption {
    FROM_SCRATCH,
    ALLOW_SHRINK,
    LEAVE_OTHERS,
    DELETE_OLD
}
