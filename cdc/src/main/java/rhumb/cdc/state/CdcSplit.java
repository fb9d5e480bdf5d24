package rhumb.cdc.state;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.api.connector.source.SourceSplit;
import org.jspecify.annotations.Nullable;

/** A reader's work: the log, which only one reader has, or a chunk of a table. */
public sealed interface CdcSplit extends SourceSplit {
    /** Its state is null until the start position is known. Beside it are the dirty keys of any documents. */
    record LogSplit(@Nullable LogState state, @Nullable JsonNode documents) implements CdcSplit {
        @Override
        public String splitId() {
            return "log";
        }
    }

    /**
     * A reader keeps a finished chunk until the enumerator has noted it.
     *
     * @param behind the part that is dealt with
     * @param ahead the rest; null when the range is finished
     * @param torn whether some rows of the rest were sent, because no key tells where they end
     */
    record ChunkSplit(
            int round,
            long id,
            SnapshotTable table,
            SnapshotProgress behind,
            @Nullable KeyRange ahead,
            long rows,
            boolean torn)
            implements CdcSplit {
        @Override
        public String splitId() {
            return "chunk-" + round + "-" + id;
        }
    }
}
