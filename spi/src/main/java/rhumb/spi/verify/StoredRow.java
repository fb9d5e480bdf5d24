package rhumb.spi.verify;

/**
 * A row in its target's own terms.
 *
 * @param key tells the row from all others of the target
 * @param content rows with equal bytes are equal; {@link TargetRows#compare} judges the rest
 * @param version changes with each write, or is 0 where the target keeps none
 * @param place the part of the target that holds it, where there are several
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are never compared through the record.
public record StoredRow(String key, byte[] content, long version, String place) {}
