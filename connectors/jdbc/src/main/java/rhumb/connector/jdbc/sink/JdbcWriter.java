package rhumb.connector.jdbc.sink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.sink.TargetSession;
import rhumb.core.event.Event;
import rhumb.core.event.Resync;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.event.SchemaChange;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.SinkStatus;
import rhumb.spi.error.JobException;
import rhumb.spi.letters.LetterWriter;
import rhumb.spi.resync.KeyRecorder;
import rhumb.spi.sink.KeyedWriter;
import rhumb.spi.tables.PlannedWrite;

/** One subtask's rows, on their way through one session. It keeps no state in Flink: a checkpoint waits for every row. */
final class JdbcWriter implements SinkWriter<Event> {
    private final SinkPlan plan;
    private final TargetSession session;
    private final LetterWriter letters;
    private final Recovery recovery;
    private final SentKeys sentKeys;
    private final Pipeline pipeline;
    private final SinkStatus status;
    private final Map<TableId, TableWriter> writers = new HashMap<>();
    private final Map<TableId, Optional<KeyRecorder>> recorders = new HashMap<>();
    private final ExecutorService merger =
            Executors.newSingleThreadExecutor(new ExecutorThreadFactory("rhumb-jdbc-keys"));
    /** By shared table, from its first delete on. */
    private final Map<TableId, KeyHolders> holders = new HashMap<>();

    private final int subtask;
    private final boolean isOnlyWriter;

    JdbcWriter(
            SinkPlan plan,
            TargetSession session,
            LetterWriter letters,
            WriterInitContext context,
            int batchRows,
            int lingerMillis) {
        this.plan = plan;
        this.session = session;
        this.letters = letters;
        subtask = context.getTaskInfo().getIndexOfThisSubtask();
        isOnlyWriter = context.getTaskInfo().getNumberOfParallelSubtasks() == 1;
        recovery = new Recovery(session, plan.ownership(), this::renew, letters::refuse);
        sentKeys = new SentKeys(plan.ownership().folder());
        pipeline = new Pipeline(recovery, this::note, context.getProcessingTimeService(), batchRows, lingerMillis);
        status = SinkStatus.register(context.metricGroup(), pipeline::pendingSince);
    }

    @Override
    public void write(Event event, Context context) throws IOException, InterruptedException {
        status.writing(context.timestamp());
        if (event instanceof Row row) {
            if (!row.isReread() || plan.writes().of(row.table()).takes(row)) {
                writerOf(row).write(row, letters);
            }
        } else {
            pipeline.drain();
            PlannedTable planned = plan.writes().of(event.table());
            if (planned.shared() && !(event instanceof SchemaChange)) {
                // A sweep reads the other inputs' keys, and changes this one's.
                storeKeys();
                IOUtils.closeQuietly(holders.remove(planned.id()));
            }
            control(event, planned);
        }
        status.written();
    }

    private void control(Event event, PlannedTable planned) throws InterruptedException {
        if (event instanceof SchemaChange change) {
            new SchemaFollower(plan, planned, session).follow(change);
            writers.remove(change.table().id());
        } else if (!(event instanceof Resync resync)) {
            new Sweep(plan, planned, session, sentKeys, recorderOf(planned)).truncate(event.table());
        } else if (planned.takes(resync)) {
            Sweep sweep = new Sweep(plan, planned, session, sentKeys, recorderOf(planned));
            if (resync.phase() == Resync.Phase.BEGIN) {
                if (resync.kind() == Resync.Kind.FIRST) {
                    new SchemaHistory(plan.ownership().folder(), planned).forget();
                }
                sweep.begin(resync);
            } else {
                sweep.end(resync);
            }
        }
    }

    @Override
    public void flush(boolean endOfInput) throws InterruptedException {
        pipeline.drain();
        sentKeys.force();
        storeKeys();
        letters.flush();
    }

    /** Once the pipeline is drained. */
    private void storeKeys() {
        recorders.values().forEach(recorder -> recorder.ifPresent(KeyRecorder::flush));
    }

    private KeyHolders holdersOf(PlannedTable planned) throws InterruptedException {
        if (!holders.containsKey(planned.id())) {
            pipeline.drain();
            storeKeys();
        }
        return holders.computeIfAbsent(planned.id(), id -> new KeyHolders(plan, planned));
    }

    @Override
    public void close() {
        pipeline.close();
        session.close();
        sentKeys.close();
        holders.values().forEach(KeyHolders::close);
        merger.shutdownNow();
    }

    private void note(Batch batch) {
        sentKeys.note(batch);
        recorderOf(batch.route().planned()).ifPresent(batch::noteIn);
    }

    private Optional<KeyRecorder> recorderOf(PlannedTable planned) {
        return recorders.computeIfAbsent(
                planned.input().id(),
                id -> plan.ownership()
                        .writtenKeysOf(planned)
                        .map(keys -> new KeyRecorder(keys, "subtask " + subtask, merger)));
    }

    @SuppressWarnings("ReferenceEquality") // Comparing two tables by value walks every column.
    private TableWriter writerOf(Row row) throws InterruptedException {
        TableWriter writer = writers.get(row.table().id());
        if (writer == null
                || writer.version != row.schemaVersion()
                || !(writer.schema == row.table() || writer.schema.equals(row.table()))) {
            pipeline.drain();
            PlannedTable planned = plan.writes().of(row.table());
            CatalogTable previous = writer == null ? planned.input() : writer.schema;
            writer = new TableWriter(planned, row.table(), row.schemaVersion());
            writer.open(previous);
            writers.put(row.table().id(), writer);
        }
        writer.schema = row.table();
        return writer;
    }

    private Route renew(Route old) {
        TableWriter writer = requireNonNull(writers.get(old.planned().input().id()));
        writer.open(writer.schema);
        return Objects.requireNonNullElse(writer.route, old);
    }

    /** The rows of one schema of one input. */
    private final class TableWriter implements KeyedWriter {
        private final PlannedTable planned;
        private final int version;
        private CatalogTable schema;
        /** Null for rows that the table can no longer tell apart, and that a resync is about to replace. */
        private @Nullable Route route;

        TableWriter(PlannedTable planned, CatalogTable schema, int version) {
            this.planned = planned;
            this.schema = schema;
            this.version = version;
        }

        void open(CatalogTable previous) {
            route = new SchemaFollower(plan, planned, session)
                    .layoutFor(schema, version, previous)
                    .map(layout -> new Route(plan, planned, session, layout))
                    .orElse(null);
        }

        @Override
        public void put(Row row) throws InterruptedException {
            if (route != null) {
                pipeline.add(route, row);
                KeyHolders known = holders.get(planned.id());
                if (known == null || !planned.changelog()) {
                    return;
                } else if (isOnlyWriter || row.kind() != RowKind.INSERT) {
                    known.add(route.keyText(row), planned);
                } else {
                    // The last holder's delete may have gone through another writer.
                    known.take(route.keyText(row), planned);
                }
            }
        }

        @Override
        public void delete(Row row) throws InterruptedException {
            Route present = route;
            if (present == null) {
                return;
            } else if (isInAnotherInput(present, row)) {
                pipeline.sendChangesTo(present, row);
                recorderOf(planned).ifPresent(recorder -> recorder.deleted(present.keyText(row)));
            } else {
                pipeline.add(present, row);
            }
            if (planned.shared()) {
                holdersOf(planned).remove(present.keyText(row), planned);
            }
        }

        private boolean isInAnotherInput(Route present, Row row) throws InterruptedException {
            try {
                return planned.shared() && holdersOf(planned).hasAnother(present.keyText(row), planned);
            } catch (RefusedValueException neverWritten) {
                return false;
            }
        }

        @Override
        public boolean moves(Row update) throws InterruptedException {
            Route present = route;
            if (present == null || !present.layout().changesKey(update)) {
                return false;
            } else if (present.movesInPlace() && !isInAnotherInput(present, update.before())) {
                pipeline.drain();
                recovery.move(present, update);
            }
            return true;
        }

        @Override
        public JobException refusal(Row row, RefusedValueException reason) {
            return PlannedWrite.refusal(row, planned.target(), reason);
        }
    }
}
