package rhumb.testing;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Makes, fills and reads topics for a test, with keys and values as text. */
public final class KafkaClient implements AutoCloseable {
    private final String bootstrapServers;
    private final Admin admin;
    private final KafkaProducer<String, String> producer;

    private KafkaClient(String bootstrapServers) {
        this.bootstrapServers = bootstrapServers;
        this.admin = Admin.create(settings(Map.of()));
        this.producer = producer(Map.of("batch.size", 1 << 18));
    }

    public static KafkaClient of(KafkaServer server) {
        return new KafkaClient(server.bootstrapServers());
    }

    public String bootstrapServers() {
        return bootstrapServers;
    }

    /** The option by which a source or a sink reaches the broker. */
    public String connection() {
        return "bootstrap.servers = \"" + bootstrapServers + "\"";
    }

    public Admin admin() {
        return admin;
    }

    public String newTopicName() {
        return UniqueNames.next("topic");
    }

    public String newTopic(int partitions) {
        return createTopic(newTopicName(), partitions);
    }

    /** Returns the name, once the broker knows the topic. */
    public String createTopic(String name, int partitions) {
        join(admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all());
        Await.await("topic " + name, () -> admin.listTopics().names().get().contains(name));
        return name;
    }

    /** Sends the values without keys, to each partition in turn, and waits until the broker has them. */
    public void send(String topic, String... values) {
        send(topic, values.length, index -> values[index]);
    }

    /** The same, for the values that the function gives for 0 up to the count. */
    public void send(String topic, int count, IntFunction<String> values) {
        int partitions = partitionsOf(topic);
        send(IntStream.range(0, count)
                .mapToObj(index -> new ProducerRecord<>(topic, index % partitions, null, values.apply(index))));
    }

    /** Sends the records, and waits until the broker has them. */
    public void send(Stream<ProducerRecord<String, String>> records) {
        AtomicReference<Exception> failure = new AtomicReference<>();
        records.forEach(record -> {
            var unused = producer.send(record, (metadata, error) -> failure.compareAndSet(null, error));
        });
        producer.flush();
        if (failure.get() != null) {
            throw new IllegalStateException("Kafka refused a record", failure.get());
        }
    }

    /** The committed records so far, partition by partition. */
    public List<ConsumerRecord<String, String>> records(String topic) {
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        forEach(topic, records::add);
        records.sort(Comparator.comparingInt(ConsumerRecord::partition));
        return records;
    }

    public List<String> values(String topic) {
        return records(topic).stream().map(ConsumerRecord::value).toList();
    }

    /** The values that are no tombstones. */
    public List<String> changes(String topic) {
        return values(topic).stream().filter(Objects::nonNull).toList();
    }

    /** Hands over the committed records so far without keeping them, up to the first open transaction. */
    public void forEach(String topic, Consumer<ConsumerRecord<String, String>> action) {
        Map<String, Object> settings = settings(
                Map.of("isolation.level", "read_committed", "max.poll.records", 10_000, "fetch.max.wait.ms", 10));
        try (KafkaConsumer<String, String> consumer =
                new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions = IntStream.range(0, partitionsOf(topic))
                    .mapToObj(partition -> new TopicPartition(topic, partition))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            consumer.endOffsets(partitions).forEach((partition, end) -> {
                while (consumer.position(partition) < end) {
                    consumer.poll(Duration.ofMillis(20)).forEach(action);
                }
            });
        }
    }

    /** A producer of the caller's own, as for transactions. */
    public KafkaProducer<String, String> producer(Map<String, Object> settings) {
        return new KafkaProducer<>(settings(settings), new StringSerializer(), new StringSerializer());
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
    }

    private int partitionsOf(String topic) {
        return requireNonNull(join(admin.describeTopics(List.of(topic)).allTopicNames())
                        .get(topic))
                .partitions()
                .size();
    }

    private Map<String, Object> settings(Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("bootstrap.servers", bootstrapServers);
        settings.put("enable.metrics.push", false);
        settings.put("retry.backoff.ms", 20);
        return settings;
    }

    private static <T> T join(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
