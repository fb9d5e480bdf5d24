package rhumb.connector.elasticsearch.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.util.ExceptionUtils;
import rhumb.connector.elasticsearch.bulk.BulkPipeline;
import rhumb.connector.elasticsearch.catalog.ElasticsearchCatalog;
import rhumb.connector.elasticsearch.ownership.Authorship;
import rhumb.connector.elasticsearch.ownership.IndexDocuments;
import rhumb.connector.elasticsearch.ownership.IndexEraser;
import rhumb.connector.elasticsearch.ownership.ResyncFollower;
import rhumb.connector.elasticsearch.plan.Destination;
import rhumb.connector.elasticsearch.plan.SinkPlan;
import rhumb.core.event.Event;
import rhumb.core.event.Resync;
import rhumb.core.event.Row;
import rhumb.core.event.SchemaChange;
import rhumb.core.event.Truncation;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.SinkStatus;
import rhumb.spi.letters.LetterWriter;

/** One parallel writer. It saves no state: a checkpoint waits until the server has acknowledged every row before it. */
final class ElasticsearchWriter implements StatefulSinkWriter<Event, Void> {
    private final SinkPlan plan;

    private final ElasticsearchCatalog catalog;
    private final WriterFence fence;
    private final BulkPipeline pipeline;
    private final LetterWriter letters;
    private final GeneratedIds generatedIds;

    private final ResyncFollower sweeps;
    private final SinkStatus status;
    private final Thread watch;
    private final Map<String, IndexDocuments> documentsByIndex = new HashMap<>();
    private final Map<TableId, TableWriter> writers = new HashMap<>();

    private ElasticsearchWriter(SinkPlan plan, LetterWriter letters, WriterInitContext context) {
        this.plan = plan;
        this.letters = letters;

        fence = new WriterFence(plan.folder(), context);
        generatedIds = new GeneratedIds(plan.folder(), context);
        catalog = new ElasticsearchCatalog(plan.options());
        plan.tables().values().stream()
                .map(table -> Destination.of(plan.options(), table.table()))
                .collect(
                        Collectors.groupingBy(destination -> destination.index().toString()))
                .values()
                .forEach(this::share);
        // On the writer's own thread, so that a failure ends the job while no row comes.
        MailboxExecutor mailbox = context.getMailboxExecutor();
        Consumer<RuntimeException> onFailure =
                failure -> mailbox.execute(() -> ExceptionUtils.rethrow(failure), "Elasticsearch failure");
        pipeline = new BulkPipeline(catalog.client(), plan.options(), letters, fence::check, onFailure);

        sweeps = new ResyncFollower(pipeline, plan.folder());
        status = SinkStatus.register(context.metricGroup(), pipeline::pendingSince);
        List<IndexDocuments> watched = documentsByIndex.values().stream()
                .filter(documents -> context.getTaskInfo().getIndexOfThisSubtask() == 0 && documents.hasFixedName())
                .toList();
        watch = new Thread(new IndexWatch(plan, watched, onFailure), "elasticsearch-watch");
        watch.setDaemon(true);
        watch.start();
    }

    static ElasticsearchWriter open(SinkPlan plan, LetterWriter letters, WriterInitContext context) {
        ElasticsearchWriter writer = new ElasticsearchWriter(plan, letters, context);
        try {
            writer.eraseRepeatedRows();
            return writer;
        } catch (RuntimeException e) {
            writer.close();
            throw e;
        }
    }

    @Override
    public void write(Event event, Context context) throws IOException, InterruptedException {
        Long changedAt = context.timestamp();
        status.writing(changedAt);
        pipeline.changedAt(changedAt);
        if (event instanceof Resync resync) {
            follow(resync);
        } else {
            sweeps.finish();
            // Finding the writer is all that a schema change needs: the index gets its new fields there.
            TableWriter writer = writerOf(event);
            if (event instanceof Row row) {
                writer.write(row);
            } else if (event instanceof Truncation) {
                new IndexEraser(documentsOf(writer.destination()), pipeline)
                        .eraseTables(Set.of(event.table().id()));
            }
        }
        status.written();
    }

    @Override
    public void flush(boolean endOfInput) {
        sweeps.finish();
        pipeline.flush();
        writers.values().forEach(TableWriter::checkIndexStillThere);
        letters.flush();
    }

    @Override
    public List<Void> snapshotState(long checkpointId) {
        generatedIds.passed(checkpointId);
        return List.of();
    }

    @Override
    public void close() {
        watch.interrupt();
        pipeline.close();
        catalog.close();
        if (fence.holds()) {
            generatedIds.finish();
        }
    }

    /** Rows with no key that were written after the restored checkpoint are about to come again, under other ids. */
    private void eraseRepeatedRows() {
        Optional<Predicate<String>> repeated = generatedIds.repeated();
        if (repeated.isPresent()) {
            for (IndexDocuments documents : documentsByIndex.values()) {
                if (documents.authorship().destinations().stream()
                        .anyMatch(each -> each.ids().areGenerated())) {
                    new IndexEraser(documents, pipeline).eraseIds(repeated.get());
                }
            }
            generatedIds.settled();
        }
    }

    private void follow(Resync resync) {
        Destination destination = Destination.of(plan.options(), resync.table());
        if (resync.phase() == Resync.Phase.BEGIN) {
            sweeps.begin(documentsOf(destination), resync);
        } else {
            sweeps.end(documentsOf(destination), resync);
        }
    }

    private TableWriter writerOf(Event event) {
        CatalogTable table = event.table();
        TableWriter writer = writers.get(table.id());
        if (writer != null && writer.takes(table)) {
            return writer;
        } else if (writer != null) {
            flush(false);
        }
        Destination destination = Destination.of(plan.options(), table);
        Set<String> departed = new HashSet<>();
        if (event instanceof SchemaChange change) {
            RenamedColumns.check(destination, plan.tableFor(table).table(), change);
            departed.addAll(change.previous().columnNames());
            table.columnNames().forEach(departed::remove);
        }
        TableIndexes indexes = new TableIndexes(plan, documentsOf(destination), destination, departed);
        writer = new TableWriter(destination, indexes, pipeline, letters, generatedIds);
        writers.put(table.id(), writer);
        return writer;
    }

    /** A table that the plan lacks joins those of its index. */
    private IndexDocuments documentsOf(Destination destination) {
        IndexDocuments documents = documentsByIndex.get(destination.index().toString());
        if (documents != null
                && documents.authorship().knows(destination.table().id())) {
            return documents;
        }
        List<Destination> sharing = new ArrayList<>(
                documents == null ? List.of() : documents.authorship().destinations());
        if (destination.isShard()) {
            // Their writers are made again, knowing that a row may move to this table.
            flush(false);
            sharing.forEach(other -> writers.remove(other.table().id()));
        }
        sharing.add(destination);
        return share(sharing);
    }

    private IndexDocuments share(List<Destination> sharing) {
        boolean hasNeighbour = plan.hasNeighbour(sharing.get(0).index().toString());
        IndexDocuments documents = new IndexDocuments(catalog, new Authorship(plan.author(), sharing, hasNeighbour));
        documentsByIndex.put(documents.name(), documents);
        return documents;
    }
}
