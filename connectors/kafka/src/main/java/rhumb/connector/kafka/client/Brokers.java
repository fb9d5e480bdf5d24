package rhumb.connector.kafka.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/** An admin connection to a cluster. Each call waits for its answer, and throws what {@link KafkaErrors} makes of a fault. */
public record Brokers(ClientSettings settings, Admin admin) implements AutoCloseable {
    private static final int CONNECT_MILLIS = 3000;

    /** Touches no broker yet. */
    public static Brokers open(ClientSettings settings) {
        try {
            return new Brokers(settings, Admin.create(settings.adminProperties()));
        } catch (KafkaException e) {
            throw KafkaErrors.explain(e, "connect", settings);
        }
    }

    /** Logs in. Where nothing listens it gives up at once, which Kafka's client does not. */
    public static Brokers connect(ClientSettings settings) {
        requireListener(settings);
        Brokers brokers = open(settings);
        try {
            brokers.ask("connect", admin -> admin.describeCluster().nodes());
            return brokers;
        } catch (OutageException e) {
            brokers.close();
            throw new OutageException(
                    "cannot connect: " + settings + " takes the connection, but gives no answer in "
                            + settings.patience().toMillis() + " ms."
                            + "\n  Check that the port is a broker's, that security.protocol in kafka.config is the"
                            + " port's own, and that the broker advertises an address that can be reached from here.",
                    e);
        } catch (JobException e) {
            brokers.close();
            throw e;
        }
    }

    /** Waits for the answer to a request. The goal completes "cannot ...". */
    public <T> T ask(String goal, Function<Admin, KafkaFuture<T>> request) {
        try {
            return request.apply(admin).get();
        } catch (ExecutionException | KafkaException e) {
            throw KafkaErrors.explain(e, goal, settings);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutageException("interrupted while waiting for " + settings + ".", e);
        }
    }

    /** The same, with nothing where the broker answers with the given kind of fault. */
    public <T> Optional<T> askUnless(
            Class<? extends Throwable> expected, String goal, Function<Admin, KafkaFuture<T>> request) {
        try {
            return Optional.ofNullable(ask(goal, request));
        } catch (JobException | OutageException e) {
            if (!KafkaErrors.has(e, expected)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** A number among a broker's or a topic's settings. There is no limit for a user who may not see those. */
    public long limit(ConfigResource resource, String setting, String goal) {
        return setting(resource, setting, goal).map(Long::valueOf).orElse(Long.MAX_VALUE);
    }

    /** Nothing for a user who may not see the settings. */
    public Optional<String> setting(ConfigResource resource, String setting, String goal) {
        return askUnless(
                        AuthorizationException.class,
                        goal,
                        admin -> requireNonNull(admin.describeConfigs(List.of(resource))
                                .values()
                                .get(resource)))
                .map(settings -> settings.get(setting))
                .map(ConfigEntry::value);
    }

    /** The topics that the user may see, without Kafka's own. */
    public Set<String> topics() {
        return ask("list the topics", admin -> admin.listTopics().names());
    }

    /** Those of the topics that exist. */
    private Stream<TopicDescription> describe(Collection<String> topics) {
        return admin.describeTopics(topics).topicNameValues().entrySet().stream()
                .flatMap(answer -> askUnless(
                        UnknownTopicOrPartitionException.class,
                        "describe topic \"" + answer.getKey() + "\"",
                        unused -> answer.getValue())
                        .stream());
    }

    /** Kafka's id for each of the topics that exists. One that is made anew gets another. */
    public Map<String, String> topicIds(Collection<String> topics) {
        return describe(topics)
                .collect(Collectors.toMap(
                        TopicDescription::name, topic -> topic.topicId().toString()));
    }

    public Optional<String> topicId(String topic) {
        return topicIds(List.of(topic)).values().stream().findFirst();
    }

    /** None where there is no such topic. */
    public List<TopicPartition> partitions(String topic) {
        return describe(List.of(topic))
                .flatMap(found -> found.partitions().stream())
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
    }

    /** Each partition's offset, which is negative where it has none such. */
    public Map<TopicPartition, Long> offsets(
            Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> request = new HashMap<>();
        partitions.forEach(partition -> request.put(partition, which));
        ListOffsetsOptions options = new ListOffsetsOptions(isolation);
        Map<TopicPartition, Long> offsets = new HashMap<>();
        ask("find the offsets", admin -> admin.listOffsets(request, options).all())
                .forEach((partition, found) -> offsets.put(partition, found.offset()));
        return offsets;
    }

    @Override
    public void close() {
        // A timeout of zero would wait for the client's thread without limit.
        admin.close(Duration.ofMillis(1));
    }

    private static void requireListener(ClientSettings settings) {
        String reason = "";
        for (String server : settings.servers()) {
            Matcher address = ClientSettings.ADDRESS.matcher(server);
            try (Socket socket = new Socket()) {
                if (address.matches()) {
                    socket.connect(
                            new InetSocketAddress(address.group(1), Integer.parseInt(address.group(2))),
                            CONNECT_MILLIS);
                    return;
                }
            } catch (IOException e) {
                reason = e instanceof UnknownHostException ? "unknown host" : String.valueOf(e.getMessage());
            }
        }
        throw new OutageException("cannot connect to " + settings + ": " + reason
                + ".\n  Check bootstrap.servers, and that the broker runs.");
    }
}
