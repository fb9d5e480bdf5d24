package rhumb.connector.kafka.sink;

import java.time.Duration;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.kafka.clients.producer.ProducerRecord;
import rhumb.core.event.Event;
import rhumb.spi.StepFolder;
import rhumb.spi.letters.DeadLetters;

/**
 * Rows become records, which Flink's Kafka sink sends. Alone it is the Flink sink without transactions.
 *
 * @param transactionTimeout zero without transactions
 */
record TopicSink(
        TopicMappings mappings,

        boolean compresses,
        Duration transactionTimeout,
        DeadLetters letters,
        StepFolder folder,
        KafkaSink<ProducerRecord<byte[], byte[]>> records)
        implements Sink<Event> {
    @Override
    public SinkWriter<Event> createWriter(WriterInitContext context) {
        return new TopicWriter(this, context, List.of());
    }
}
