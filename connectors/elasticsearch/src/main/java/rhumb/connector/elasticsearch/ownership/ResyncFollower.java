package rhumb.connector.elasticsearch.ownership;

import java.util.LinkedHashMap;
import java.util.Map;
import rhumb.connector.elasticsearch.bulk.BulkPipeline;
import rhumb.connector.elasticsearch.client.Retries;
import rhumb.core.event.Resync;
import rhumb.core.table.TableId;
import rhumb.spi.StepFolder;
import rhumb.spi.error.JobException;

/** Follows resyncs for one writer. */
public final class ResyncFollower {
    private final BulkPipeline pipeline;
    private final StepFolder folder;

    /** The resyncs that have ended and are not swept yet. Tables that share an index end together, and share one pass. */
    private final Map<IndexDocuments, Map<TableId, ResyncMark>> ended = new LinkedHashMap<>();

    public ResyncFollower(BulkPipeline pipeline, StepFolder folder) {
        this.pipeline = pipeline;
        this.folder = folder;
    }

    public void begin(IndexDocuments documents, Resync resync) {
        finish();
        pipeline.flush();
        Retries retries = documents.catalog().client().newRetries();
        retries.call(() -> ResyncMark.of(resync.id(), documents.lists()))
                .write(folder, resync.table().id());
    }

    public void end(IndexDocuments documents, Resync resync) {
        TableId table = resync.table().id();
        ResyncMark mark = ResyncMark.read(folder, table)
                .orElseThrow(() -> new JobException("cannot finish the resync of " + table + ": " + folder.location()
                        + " lacks the note of its beginning.\n  Restore the state folder whole, on a disk that all of the"
                        + " job's processes share, or run with --from-scratch."));
        // Another's mark is that of a later resync, which a restart is about to bring again.
        if (mark.resync() == resync.id() && !mark.ends().isEmpty()) {
            ended.computeIfAbsent(documents, key -> new LinkedHashMap<>()).put(table, mark);
            if (documents.authorship().destinations().size() == 1) {
                finish();
            }
        }
    }

    /** Called before a checkpoint, and before the next row. */
    public void finish() {
        if (!ended.isEmpty()) {
            ended.forEach((documents, marks) -> new IndexEraser(documents, pipeline).eraseUnwritten(marks));
            ended.clear();
        }
    }
}
