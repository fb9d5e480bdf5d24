package rhumb.connector.kafka.sink;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import rhumb.connector.kafka.client.Brokers;
import rhumb.connector.kafka.client.Failures;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.spi.error.JobException;
import rhumb.spi.error.RowException;
import rhumb.spi.sink.Appender;

/** Sends one row at a time, outside a job and its transactions. */
final class TopicAppender implements Appender {
    private final Routing routing;
    private final int largestRecord;
    private final Brokers brokers;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Map<CatalogTable, TableRecords> tables = new HashMap<>();
    private final Set<String> checkedTopics = new HashSet<>();

    TopicAppender(Routing routing, ProducerSettings settings, Brokers brokers) {
        this.routing = routing;
        this.brokers = brokers;
        largestRecord = settings.largestRecord();
        Properties properties = new Properties();
        properties.putAll(settings.properties());
        properties.put("linger.ms", "0");
        producer = new KafkaProducer<>(properties);
    }

    @Override
    public void append(Row row) {
        ProducerRecord<byte[], byte[]> record = tables.computeIfAbsent(
                        row.table(), table -> new TableRecords(table, routing, largestRecord))
                .recordOf(row);
        if (checkedTopics.add(record.topic())) {
            Topic.prepareFor(record, routing, brokers);
        }
        String goal = "write " + row.describe() + " to topic \"" + record.topic() + "\"";
        try {
            producer.send(record).get();
        } catch (ExecutionException | KafkaException e) {
            RuntimeException fault = Failures.explain(e, goal, routing.cluster());
            throw Failures.find(e, RecordTooLargeException.class).isPresent()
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
