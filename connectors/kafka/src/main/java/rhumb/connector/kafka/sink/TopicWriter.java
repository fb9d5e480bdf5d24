package rhumb.connector.kafka.sink;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.event.Truncation;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.SinkStatus;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.letters.LetterWriter;
import rhumb.spi.sink.Linger;
import rhumb.spi.sink.PerSchema;

/** One subtask of the sink. */
final class TopicWriter implements PrecommittingStatefulSinkWriter<Event, KafkaWriterState, KafkaCommittable> {
    /** Flink's writer tells of acknowledgements only by returning from a flush. */
    private static final long FLUSH_MILLIS = 500;

    private final TopicSink sink;
    private final WrittenTopics topics;
    private final Linger linger;

    /** None with transactions. */
    private final @Nullable SinkStatus status;

    private final WriterErrors errors;
    private final LetterWriter letters;
    private final PrecommittingStatefulSinkWriter<ProducerRecord<byte[], byte[]>, KafkaWriterState, KafkaCommittable>
            producer;
    private final PerSchema<TableRecords> tables;
    private volatile long pendingSince = SinkStatus.NOTHING_PENDING;

    private OptionalLong transactionStart = OptionalLong.empty();

    TopicWriter(TopicSink sink, WriterInitContext context, Collection<KafkaWriterState> state) {
        this.sink = sink;
        errors = new WriterErrors(sink.mappings().cluster());
        TwoPhaseCommittingStatefulSink<ProducerRecord<byte[], byte[]>, KafkaWriterState, KafkaCommittable> records =
                sink.records();
        producer = errors.during(() -> records.restoreWriter(errors.guard(context), state));
        letters = sink.letters().open();
        tables = new PerSchema<>(table -> new TableRecords(table, sink.mappings()));
        topics = new WrittenTopics(sink.mappings(), sink.folder());
        linger = new Linger(context.getProcessingTimeService(), FLUSH_MILLIS, () -> flushProducer(true));
        status = sink.transactionTimeout().isZero()
                ? SinkStatus.register(context.metricGroup(), () -> pendingSince)
                : null;
    }

    @Override
    public void write(Event event, Context context) throws InterruptedException {
        // A change of schema needs no record, since each row names its own columns.
        if (event instanceof Row row) {
            write(row, context);
        } else if (event instanceof Truncation) {
            truncate(event.table(), context);
        }
    }

    private void truncate(CatalogTable table, Context context) throws InterruptedException {
        // Only this subtask has the table's rows in flight, so after this the partitions end at the truncation.
        flushProducer(true);
        if (status != null) {
            notePending(status, context.timestamp());
        }
        send(topics.truncationOf(table), context);
    }

    private void write(Row row, Context context) throws InterruptedException {
        if (status != null) {
            notePending(status, context.timestamp());
        }
        TableRecords records = tables.get(row.table());
        if (row.kind() == RowKind.UPDATE_AFTER && records.moves(row)) {
            write(row.asDelete(), records, context);
            write(row.asInsert(), records, context);
        } else {
            write(row, records, context);
        }
    }

    private void notePending(SinkStatus reported, @Nullable Long timestamp) {
        reported.writing(timestamp);
        if (pendingSince == SinkStatus.NOTHING_PENDING) {
            pendingSince = System.currentTimeMillis();
        }
        reported.written();
        if (timestamp != null) {
            linger.start();
        }
    }

    private void write(Row row, TableRecords records, Context context) throws InterruptedException {
        ProducerRecord<byte[], byte[]> record;
        try {
            record = records.recordOf(row);
        } catch (RefusedValueException e) {
            letters.refuse(row, records.refusal(row, e));
            return;
        }
        topics.admit(record.topic(), record.partition());
        // The topic's limit holds for the compressed bytes, which only the producer knows.
        long limit = letters.keeps() && !sink.compresses() ? topics.limitOf(record.topic()) : Long.MAX_VALUE;
        long size = TableRecords.sizeOf(record.key(), record.value());
        if (size > limit) {
            letters.refuse(
                    row,
                    new JobException(
                            "cannot write " + row.describe() + " to topic \"" + record.topic() + "\"\n  its record has "
                                    + size + " bytes, and the topic's max.message.bytes is " + limit + "."));
            return;
        }
        send(record, context);
        ProducerRecord<byte[], byte[]> tombstone = records.tombstoneAfter(row, record);
        if (tombstone != null) {
            send(tombstone, context);
        }
    }

    private void send(ProducerRecord<byte[], byte[]> record, Context context) throws InterruptedException {
        if (transactionStart.isEmpty()) {
            transactionStart = OptionalLong.of(System.nanoTime());
        }
        try {
            producer.write(record, context);
        } catch (IOException | KafkaException e) {
            throw errors.explain(e);
        }
    }

    @Override
    public void flush(boolean endOfInput) {
        // First, since to the producer a deleted topic looks like an outage.
        topics.check();
        flushProducer(endOfInput);
        letters.flush();
    }

    /** @param always whether to wait for the broker under semantics = NON too */
    private void flushProducer(boolean always) {
        errors.run(() -> producer.flush(always));
        // Under NON only the planned flush waits.
        if (always || !linger.isRunning()) {
            pendingSince = SinkStatus.NOTHING_PENDING;
        }
    }

    @Override
    public Collection<KafkaCommittable> prepareCommit() {
        Duration age =
                Duration.ofNanos(transactionStart.isEmpty() ? 0 : System.nanoTime() - transactionStart.getAsLong());
        transactionStart = OptionalLong.empty();
        if (!sink.transactionTimeout().isZero() && age.compareTo(sink.transactionTimeout()) >= 0) {
            // Its rows can still be written again. Once a checkpoint covered them, they would be lost.
            throw new OutageException("a Kafka transaction was open for " + age.toMillis()
                    + " ms, and transaction.timeout.ms is "
                    + sink.transactionTimeout().toMillis() + ".\n  If this comes again, shorten checkpoint.interval.");
        }
        return errors.during(producer::prepareCommit);
    }

    @Override
    public List<KafkaWriterState> snapshotState(long checkpointId) {
        return errors.during(() -> producer.snapshotState(checkpointId));
    }

    @Override
    public void close() {
        topics.close();
        errors.run(producer::close);
    }
}
