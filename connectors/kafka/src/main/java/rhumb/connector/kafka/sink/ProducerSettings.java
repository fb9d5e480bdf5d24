package rhumb.connector.kafka.sink;

import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import rhumb.connector.kafka.client.Brokers;
import rhumb.connector.kafka.client.ClientSettings;
import rhumb.connector.kafka.client.KafkaErrors;
import rhumb.connector.kafka.sink.SinkOptions.Semantics;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Options;

/** The producer's settings: the user's, over defaults that keep order and the promised delivery. */
final class ProducerSettings {
    private static final String FORMAT_DECIDES = "Remove it: the option \"format\" says how records are written.";
    static final Map<String, String> RESERVED = Map.of(
            "key.serializer", FORMAT_DECIDES,
            "value.serializer", FORMAT_DECIDES,
            "transactional.id", "Use semantics = EXACTLY_ONCE, and transaction_prefix if the ids matter.");

    private static final String TIMEOUT = "transaction.timeout.ms";
    private static final String BROKER_LIMIT = "transaction.max.timeout.ms";
    private static final String IN_FLIGHT = "max.in.flight.requests.per.connection";
    /** The longest that a broker allows by default. */
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(15);

    private final Options options;
    private final Properties properties;
    private final ProducerConfig config;

    ProducerSettings(Options options, ClientSettings cluster) {
        this.options = options;
        properties = cluster.properties(Map.of(
                TIMEOUT,
                Long.toString(DEFAULT_TIMEOUT.toMillis()),
                "key.serializer",
                ByteArraySerializer.class.getName(),
                "value.serializer",
                ByteArraySerializer.class.getName(),
                "batch.size",
                "131072",
                "send.buffer.bytes",
                "-1",
                "register.producer.metrics",
                "false"));
        try {
            config = new ProducerConfig(properties);
        } catch (KafkaException e) {
            throw KafkaErrors.explain(e, "connect", cluster);
        }
        keepPromises();
    }

    Semantics semantics() {
        return options.get(SinkOptions.SEMANTICS);
    }

    boolean isTransactional() {
        return semantics() == Semantics.EXACTLY_ONCE;
    }

    Properties properties() {
        return properties;
    }

    /** Zero without transactions. */
    Duration transactionTimeout() {
        return Duration.ofMillis(isTransactional() ? config.getInt(TIMEOUT) : 0);
    }

    boolean compresses() {
        return !config.getString("compression.type").equals("none");
    }

    int largestRecord() {
        return config.getInt("max.request.size");
    }

    private void keepPromises() {
        if (!isTransactional() && options.has(SinkOptions.TRANSACTION_PREFIX)) {
            UserLog.warn(options.location() + ": transaction_prefix means nothing without semantics = EXACTLY_ONCE.");
        }
        boolean idempotent = config.getBoolean("enable.idempotence");
        if (isTransactional() && !idempotent) {
            throw options.refusal(
                    ClientSettings.CONFIG,
                    "semantics = EXACTLY_ONCE needs an idempotent producer."
                            + "\n  Remove acks, retries and enable.idempotence from kafka.config.");
        }
        if (semantics() != Semantics.NON && config.getString("acks").equals("0")) {
            throw options.refusal(
                    ClientSettings.CONFIG,
                    "acks = 0 in kafka.config may lose records, which " + semantics()
                            + " forbids.\n  Remove it, or set semantics = NON.");
        }
        if (!idempotent) {
            // Or else a retried batch could land after the one behind it.
            properties.putIfAbsent(IN_FLIGHT, "1");
            if (!properties.getProperty(IN_FLIGHT).strip().equals("1")) {
                UserLog.warn(options.location() + ": without idempotence, " + IN_FLIGHT
                        + " above 1 may reorder a key's records.");
            }
        }
    }

    /** With fewer, an acknowledged record may lie past the end that the broker reports for its partition. */
    void requireAllAcks() {
        if (!config.getString("acks").equals("-1")) {
            throw options.refusal(
                    ClientSettings.CONFIG,
                    "a truncation can be put in order only with acks = all.\n  Remove acks from kafka.config, or use another on_truncate.");
        }
    }

    /** A user who may not see the broker's settings hears of it from the producer instead. */
    void requireTimeoutAccepted(Brokers brokers) {
        if (!isTransactional()) {
            return;
        }
        String node = brokers.ask("connect", admin -> admin.describeCluster().nodes())
                .iterator()
                .next()
                .idString();
        ConfigResource broker = new ConfigResource(ConfigResource.Type.BROKER, node);
        long limit = brokers.limit(broker, BROKER_LIMIT, "read the broker's settings");
        if (config.getInt(TIMEOUT) > limit) {
            throw options.refusal(
                    ClientSettings.CONFIG,
                    TIMEOUT + " is " + config.getInt(TIMEOUT) + ", and the broker's " + BROKER_LIMIT + " allows "
                            + limit + ".\n  Set kafka.config { " + TIMEOUT + " = " + limit
                            + " }, or raise the broker's limit.");
        }
    }
}
