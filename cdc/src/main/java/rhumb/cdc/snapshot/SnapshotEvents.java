package rhumb.cdc.snapshot;

import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;
import rhumb.cdc.state.SnapshotProgress;
import rhumb.cdc.state.SnapshotRound;
import rhumb.core.table.TableId;

/**
 * What readers and the enumerator tell each other. A reader speaks only of what a completed checkpoint holds, and says
 * it again after a restart, so no message is ever taken back and each may come twice. {@link ChunkEmitted} is the one
 * exception, and no state depends on it.
 */
public final class SnapshotEvents {
    private SnapshotEvents() {}

    /** From the log's reader, which waits for {@link RoundDone}. */
    public record RoundWanted(SnapshotRound round) implements SourceEvent {}

    public record ChunkEmitted(int round, long id, long rows) implements SourceEvent {}

    /** The reader waits for {@link ChunkNoted}. */
    public record ChunkSaved(String splitId, int round, TableId table, long id, SnapshotProgress coverage, long rows)
            implements SourceEvent {}

    /** The reader is still polled after this checkpoint, which was therefore not the savepoint of a stop. */
    public record StillRunning(long checkpoint) implements SourceEvent {}

    public record ChunkNoted(String splitId) implements SourceEvent {}

    public record RoundDone(int round, Map<TableId, SnapshotProgress> coverage) implements SourceEvent {}

    /** The source has reached its end, and all readers may finish. */
    public record Ended() implements SourceEvent {}
}
