package rhumb.spi.verify;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.TableId;

/**
 * What one key of a target should hold.
 *
 * @param table the one whose row it is; null where the key should have no row
 * @param content null where the key should have no row
 * @param found what {@link TargetRows#find} gave for the key, before the source was read
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are never compared through the record.
public record Repair(String key, @Nullable TableId table, byte @Nullable [] content, List<StoredRow> found) {}
