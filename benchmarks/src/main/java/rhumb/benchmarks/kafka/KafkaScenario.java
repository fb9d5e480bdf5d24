package rhumb.benchmarks.kafka;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Contestant;
import rhumb.benchmarks.Measurement;
import rhumb.benchmarks.Scenario;
import rhumb.servers.Jvm;
import rhumb.testing.KafkaClient;
import rhumb.testing.KafkaServer;

/** The same change events into a fresh topic, through a whole Rhumb job and through a bare loop with the same client settings. */
public final class KafkaScenario implements Scenario {
    private static final long ROWS = Long.getLong("rhumb.kafka.rows", 2_000_000);

    private interface Load {
        Measurement into(String topic) throws IOException;
    }

    @Override
    public String name() {
        return "kafka";
    }

    @Override
    public void run(Bench bench) throws Exception {
        try (KafkaServer broker =
                        KafkaServer.start(Jvm.fullSpeed(512), Map.of(), List.of("log.segment.delete.delay.ms=0"));
                KafkaClient kafka = KafkaClient.of(broker)) {
            Load bare = topic -> bench.java(BareLoop.class, kafka.bootstrapServers(), topic, Long.toString(ROWS));
            Load rhumb = topic -> bench.rhumb("""
                    source { MadePlaces { rows = %s, key = [id] } }
                    sink { Kafka { %s, topic = %s, format = debezium_json } }
                    """.formatted(ROWS, kafka.connection(), topic));
            // It also warms the broker up.
            long expected = checksum(kafka, bare).checksum();
            bench.race(
                    "Kafka, change events into two partitions",
                    new Contestant("Rhumb", () -> checksum(kafka, rhumb).checked(ROWS, expected)),
                    new Contestant("Bare client", () -> checksum(kafka, bare).checked(ROWS, expected)));
        }
    }

    /** The load's measurement, with the count and the checksum of what the topic then holds, less the times of writing. */
    private static Measurement checksum(KafkaClient kafka, Load load) throws Exception {
        String topic = kafka.newTopic(2);
        Measurement run = load.into(topic);
        AtomicLong count = new AtomicLong();
        AtomicLong sum = new AtomicLong();
        kafka.forEach(topic, record -> {
            count.incrementAndGet();
            sum.addAndGet((long) record.key().hashCode()
                    * record.value()
                            .substring(0, record.value().lastIndexOf(':'))
                            .hashCode());
        });
        kafka.admin().deleteTopics(List.of(topic)).all().get();
        return new Measurement(
                count.get(), sum.get(), run.nanos(), run.cpuNanos(), run.processCpuNanos(), run.peakKilobytes());
    }
}
