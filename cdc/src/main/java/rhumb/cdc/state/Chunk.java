package rhumb.cdc.state;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A range of a table's keys, and whether its rows were sent.
 *
 * @param watermarks null where every change that is still to come applies to what was sent
 */
public record Chunk(KeyRange range, boolean read, @Nullable Watermarks watermarks) implements Serializable {
    public static Chunk unread(KeyRange range) {
        return new Chunk(range, false, null);
    }
}
