package rhumb.connector.kafka.sink;

import java.time.Duration;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import rhumb.connector.kafka.client.Brokers;
import rhumb.connector.kafka.client.KafkaErrors;
import rhumb.core.event.Row;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.error.RowException;
import rhumb.spi.sink.Appender;
import rhumb.spi.sink.PerSchema;

/** Sends one row at a time, outside a job and its transactions. */
final class TopicAppender implements Appender {
    private final TopicMappings mappings;
    private final Brokers brokers;
    private final KafkaProducer<byte[], byte[]> producer;
    private final PerSchema<TableRecords> tables;
    private final Set<String> checkedTopics = new HashSet<>();

    TopicAppender(TopicMappings mappings, ProducerSettings settings, Brokers brokers) {
        this.mappings = mappings;
        this.brokers = brokers;
        tables = new PerSchema<>(table -> new TableRecords(table, mappings));
        Properties properties = new Properties();
        properties.putAll(settings.properties());
        properties.put("linger.ms", "0");
        producer = new KafkaProducer<>(properties);
    }

    @Override
    public void append(Row row) {
        TableRecords records = tables.get(row.table());
        ProducerRecord<byte[], byte[]> record;
        try {
            record = records.recordOf(row);
        } catch (RefusedValueException e) {
            throw records.refusal(row, e);
        }
        if (checkedTopics.add(record.topic())) {
            Topic.prepareFor(record.topic(), record.partition(), mappings, brokers);
        }
        String goal = "write " + row.describe() + " to topic \"" + record.topic() + "\"";
        try {
            producer.send(record).get();
            ProducerRecord<byte[], byte[]> tombstone = records.tombstoneAfter(row, record);
            if (tombstone != null) {
                producer.send(tombstone).get();
            }
        } catch (ExecutionException | KafkaException e) {
            RuntimeException fault = KafkaErrors.explain(e, goal, mappings.cluster());
            throw KafkaErrors.has(e, RecordTooLargeException.class)
                    ? new RowException(String.valueOf(fault.getMessage()), e)
                    : fault;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new JobException("stopped while waiting to " + goal, e);
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(1));
    }
}
