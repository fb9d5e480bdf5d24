package rhumb.cdc.state;

import java.util.List;

/**
 * A part of a table in the enumerator's hands.
 *
 * @param coverage until the piece is done, one unread chunk
 */
public record ChunkAssignment(long id, Stage stage, SnapshotProgress coverage) {
    public enum Stage {
        /** The rest of the table, of any size. */
        UNCUT,
        WAITING,
        ASSIGNED,
        /** A completed checkpoint holds it as finished. */
        DONE
    }

    public static ChunkAssignment of(long id, Stage stage, KeyRange range) {
        return new ChunkAssignment(id, stage, new SnapshotProgress(List.of(Chunk.unread(range))));
    }

    public KeyRange range() {
        return coverage.chunks().get(0).range();
    }

    public ChunkAssignment in(Stage newStage) {
        return new ChunkAssignment(id, newStage, coverage);
    }
}
