package rhumb.connector.kafka.source;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitState;
import org.apache.flink.metrics.Counter;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import rhumb.connector.kafka.format.DebeziumDecoder;
import rhumb.connector.kafka.format.Decoder;
import rhumb.connector.kafka.format.TruncationHeader;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.table.TableId;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.JobMode;
import rhumb.spi.SourceStatus;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.source.OnTruncate;

/** Turns what was fetched into rows, and moves each partition's offset with them. */
final class RowEmitter implements RecordEmitter<Fetched, Event, RowEmitter.Partition> {
    private static final int SKIPS_SHOWN = 5;

    record Partition(KafkaPartitionSplitState split, TopicTable table, Decoder decoder) {}

    private final TopicSource source;
    private final SourceReaderContext context;
    private final Counter skipped;
    private final Map<TableId, Decoder> decoders = new HashMap<>();
    private final Map<String, Long> skippedByTopic = new TreeMap<>();
    private final Map<String, Integer> partitionCounts = new HashMap<>();
    private final Set<String> topicsWithTombstones = new HashSet<>();
    /** By partition, the key of its latest record, where that gave a delete. */
    private final Map<String, byte[]> justDeleted = new HashMap<>();

    private final Map<String, Long> reached = new ConcurrentSkipListMap<>();

    RowEmitter(TopicSource source, SourceReaderContext context, SourceStatus status) {
        this.source = source;
        this.context = context;
        this.skipped = context.metricGroup().getNumRecordsInErrorsCounter();
        status.position(() -> reached.entrySet().stream()
                .map(entry -> entry.getKey() + ":" + entry.getValue())
                .collect(Collectors.joining(", ")));
    }

    Partition open(KafkaPartitionSplit split) {
        partitionCounts.merge(split.getTopic(), 1, Integer::sum);
        TopicTable table = source.subscription().tableOf(split.getTopic());
        return new Partition(
                new KafkaPartitionSplitState(split),
                table,
                decoders.computeIfAbsent(
                        table.table().id(), id -> table.encoding().decoder(table.table())));
    }

    @Override
    public void emitRecord(Fetched fetched, SourceOutput<Event> output, Partition partition) {
        if (fetched instanceof Fetched.Message message) {
            Event event = decode(message, partition);
            if (event != null) {
                if (source.positions() && event instanceof Row row) {
                    row.setPosition(
                            partition.split().splitId() + "@" + message.record().offset());
                }
                output.collect(event);
            }
            partition.split().setCurrentOffset(message.record().offset() + 1);
        } else {
            reach((Fetched.Position) fetched, partition.split());
        }
    }

    private @Nullable Event decode(Fetched.Message message, Partition partition) {
        ConsumerRecord<byte[], byte[]> record = message.record();
        String split = partition.split().splitId();
        byte[] deletedKey = justDeleted.isEmpty() ? null : justDeleted.remove(split);
        try {
            if (record.value() == null) {
                return tombstone(record, deletedKey, partition);
            }
            Event event = partition.decoder().decode(record.value());
            if (!(event instanceof Row row)) {
                return applies(message, partition) ? event : null;
            }
            if (row.kind() == RowKind.DELETE && record.key() != null) {
                justDeleted.put(split, record.key());
            }
            return row;
        } catch (RefusedValueException e) {
            String fault =
                    placeOf(record) + " as " + partition.table().encoding().format() + "\n  " + e.getMessage() + ".";
            if (partition.table().onBadRecord() == SourceOptions.OnBadRecord.FAIL) {
                throw new JobException(
                        "cannot read " + fault
                                + "\n  Mend the schema, or pass over such records with format_error_handle_way = skip.",
                        e);
            }
            skipped.inc();
            if (skippedByTopic.merge(record.topic(), 1L, Long::sum) <= SKIPS_SHOWN) {
                UserLog.warn("skipped a record: cannot read " + fault);
            }
            return null;
        }
    }

    /** Whether a truncation goes on to the sinks. */
    private boolean applies(Fetched.Message truncation, Partition partition) {
        ConsumerRecord<byte[], byte[]> record = truncation.record();
        String start = "cannot read " + placeOf(record) + "\n  It truncates "
                + partition.table().table().id();
        if (source.onTruncate() == OnTruncate.IGNORE) {
            UserLog.warn(placeOf(record) + " truncates "
                    + partition.table().table().id() + ", which on_truncate = ignore leaves as it is.");
            return false;
        } else if (source.onTruncate() == OnTruncate.FAIL) {
            if (partition.table().onBadRecord() == SourceOptions.OnBadRecord.SKIP) {
                throw new RefusedValueException("it truncates the table, and on_truncate is fail");
            }
            throw new JobException(start + ".\n  Set on_truncate to apply or ignore, and run again.");
        }
        String remedy = "\n  Go on with on_truncate = ignore, and remove the rows by hand.";
        if (TruncationHeader.in(record.headers())
                .filter(TruncationHeader::shared)
                .isPresent()) {
            throw new JobException(start + ", but only one of the tables that were written to this topic." + remedy);
        } else if (!truncation.aligned() && partitionCounts.getOrDefault(record.topic(), 0) > 1) {
            throw new JobException(
                    start + ", and does not say which records of the other partitions came before it." + remedy);
        }
        return true;
    }

    private static String placeOf(ConsumerRecord<?, ?> record) {
        return "topic \"" + record.topic() + "\", partition " + record.partition() + ", offset " + record.offset();
    }

    private @Nullable Row tombstone(
            ConsumerRecord<byte[], byte[]> record, byte @Nullable [] deletedKey, Partition partition) {
        boolean deletes =
                record.key() != null && partition.table().table().primaryKey().isPresent();
        if (partition.decoder() instanceof DebeziumDecoder debezium) {
            // It follows a delete and says nothing new, unless compaction has removed that delete.
            return deletes && !Arrays.equals(record.key(), deletedKey) ? debezium.deleteOf(record.key()) : null;
        } else if (deletes) {
            throw new RefusedValueException(
                    "it has no value, so it deletes its key, and only debezium_json carries deletes");
        } else if (topicsWithTombstones.add(record.topic())) {
            UserLog.warn("topic \"" + record.topic() + "\" has records with no value (tombstones), which give no row.");
        }
        return null;
    }

    private void reach(Fetched.Position position, KafkaPartitionSplitState split) {
        split.setCurrentOffset(position.offset());
        reached.put(split.splitId(), position.offset());
        if (position.caughtUp() && source.mode() == JobMode.STREAMING) {
            context.sendSourceEventToCoordinator(new CaughtUp.Partition(split.splitId()));
        }
    }

    void reportSkippedInAll() {
        int subtask = context.getIndexOfSubtask() + 1;
        String who = context.currentParallelism() == 1
                ? ""
                : "subtask " + subtask + " of " + context.currentParallelism() + " ";
        skippedByTopic.forEach((topic, count) -> UserLog.warn(who + "skipped " + count
                + (count == 1 ? " bad record" : " bad records") + " of topic \"" + topic + "\"."));
    }
}
