package rhumb.connector.kafka.sink;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import rhumb.connector.kafka.client.TopicNames;
import rhumb.connector.kafka.format.Encoder;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.event.Values;
import rhumb.core.json.JsonValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.error.RowException;

/** Makes the records of one table's rows, for one version of its schema. */
final class TableRecords {
    /** What Kafka's framing adds to a key and a value, at most. */
    private static final int FRAMING_BYTES = 90;

    private final TopicMapping mapping;
    private final int largestRecord;
    private final Encoder values;
    private final @Nullable Encoder keys;
    private final int[] topicColumns;
    private final List<Function<Object, String>> topicParts = new ArrayList<>();
    private final int[] addressColumns;
    private final boolean buriesDeletes;

    TableRecords(CatalogTable table, TopicMappings mappings) {
        this.mapping = mappings.of(table);
        this.largestRecord = mappings.largestRecord();
        List<String> address = new ArrayList<>(mapping.keyColumns());
        address.addAll(mapping.topicColumns());
        for (String name : address) {
            if (table.column(name).isEmpty()) {
                throw new JobException("cannot write " + table.id() + " to Kafka: column \"" + name
                        + "\" is gone, and records take their key or topic from it.");
            }
        }
        this.values = mapping.keyOnly()
                ? mappings.encoding().keyOnlyChanges(table)
                : mappings.encoding().values(table);
        this.keys = mapping.keyColumns().isEmpty() ? null : mappings.encoding().keys(table, mapping.keyColumns());
        this.addressColumns = table.indexesOf(address);
        // A tombstone says that its key is gone, which one delete shows only of a key that no other row has.
        this.buriesDeletes = mappings.options().get(SinkOptions.TOMBSTONES)
                && table.primaryKey().isPresent()
                && mapping.keyColumns().containsAll(table.primaryKeyColumns());
        this.topicColumns = table.indexesOf(mapping.topicColumns());
        for (int index : topicColumns) {
            topicParts.add(JsonValues.textOf(table.columns().get(index).type()));
        }
    }

    /** Whether an update's two rows differ in their primary key, their records' key or their topic. */
    boolean moves(Row update) {
        for (int index : addressColumns) {
            if (!Values.equal(update.before().get(index), update.get(index))) {
                return true;
            }
        }
        return update.changesKey();
    }

    /** Throws a {@link RefusedValueException} where the row can have none. */
    ProducerRecord<byte[], byte[]> recordOf(Row row) {
        byte[] key = keys == null ? null : keys.encode(row);
        byte[] value = values.encode(row);
        long size = sizeOf(key, value);
        if (size > largestRecord) {
            throw new RefusedValueException("its record has " + size + " bytes, and the limit is " + largestRecord
                    + ".\n  Raise max.request.size in kafka.config, and the topic's max.message.bytes");
        }
        return new ProducerRecord<>(
                topicColumns.length == 0 ? mapping.topic() : topicOf(row), mapping.partition(), key, value);
    }

    /** What follows a row's record, if anything does. */
    @Nullable
    ProducerRecord<byte[], byte[]> tombstoneAfter(Row row, ProducerRecord<byte[], byte[]> record) {
        return buriesDeletes && row.kind() == RowKind.DELETE
                ? new ProducerRecord<>(record.topic(), record.partition(), record.key(), null)
                : null;
    }

    RowException refusal(Row row, RefusedValueException reason) {
        return new RowException(
                "cannot write " + row.describe() + " to " + Topic.describe(mapping.topic()) + "\n  "
                        + reason.getMessage() + ".",
                reason);
    }

    static long sizeOf(byte @Nullable [] key, byte[] value) {
        return (long) FRAMING_BYTES + value.length + (key == null ? 0 : key.length);
    }

    private String topicOf(Row row) {
        StringBuilder topic = new StringBuilder();
        Matcher column = TopicMapping.COLUMN.matcher(mapping.topic());
        for (int i = 0; column.find(); i++) {
            Object value = row.get(topicColumns[i]);
            if (value == null) {
                throw new RefusedValueException("column \"" + column.group(1) + "\" is null, and so names no topic");
            }
            column.appendReplacement(
                    topic, Matcher.quoteReplacement(topicParts.get(i).apply(value)));
        }
        String name = column.appendTail(topic).toString();
        if (!TopicNames.isLegal(name)) {
            throw new RefusedValueException(TopicNames.objection(name).replaceFirst("\\.$", ""));
        }
        return name;
    }
}
