package rhumb.connector.kafka.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import rhumb.connector.kafka.client.Brokers;
import rhumb.connector.kafka.client.ClientSettings;
import rhumb.connector.kafka.format.Encoding;
import rhumb.connector.kafka.format.Format;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Delivery;
import rhumb.spi.InputTable;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.Target;
import rhumb.spi.error.Faults;
import rhumb.spi.option.Options;
import rhumb.spi.sink.Appender;
import rhumb.spi.sink.RowCheck;
import rhumb.spi.tables.TableWrites;

/** A sink whose options have been checked. It connects when its targets are first looked at. */
final class PlannedKafkaSink implements TableSink {
    private final SinkTableFactoryContext context;
    private final TopicMappings mappings;
    private final ProducerSettings producer;
    private @Nullable Brokers brokers;

    /** With a fault, the sink is fit only for more checks. */
    PlannedKafkaSink(SinkTableFactoryContext context, Faults faults) {
        this.context = context;
        Options options = context.options();
        ClientSettings cluster = ClientSettings.of(options, ProducerSettings.RESERVED);
        Encoding encoding = new Encoding(
                options.get(Format.OPTION), options.get(Format.DELIMITER), options.get(SinkOptions.ENVELOPE));
        if (encoding.envelope() && encoding.format() != Format.DEBEZIUM_JSON) {
            throw options.refusal(SinkOptions.ENVELOPE, SinkOptions.ENVELOPE.name() + " needs format = debezium_json.");
        }
        Map<TableId, TopicMapping> byTable = new LinkedHashMap<>();
        for (InputTable input : context.inputs()) {
            faults.run(() -> byTable.put(input.table().id(), TopicMapping.of(input, options, encoding)));
        }
        context.inputs().stream()
                .filter(input -> byTable.containsKey(input.table().id()))
                .collect(Collectors.groupingBy(input -> List.of(
                        requireNonNull(byTable.get(input.table().id())).topic(),
                        input.table().name())))
                .values()
                .forEach(shards -> {
                    TopicMapping first =
                            requireNonNull(byTable.get(shards.get(0).table().id()));
                    // Compaction, and any reader that keeps the table, take the shards' keys for one table's.
                    if (!first.keyColumns().isEmpty()) {
                        faults.run(() -> TableWrites.requireNoMoves(shards, Topic.describe(first.topic()), options));
                    }
                });
        producer = new ProducerSettings(options, cluster);
        if (context.inputs().stream().anyMatch(TopicMapping::mayTruncate)) {
            producer.requireAllAcks();
        }
        mappings = new TopicMappings(cluster, encoding, byTable, options, producer.largestRecord());
    }

    static void checkServer(Options options) {
        Brokers.connect(ClientSettings.of(options, ProducerSettings.RESERVED)).close();
    }

    @Override
    public Optional<RowCheck> rowCheck(CatalogTable table, RowCheck.Against against) {
        return mappings.byTable().containsKey(table.id())
                ? Optional.of(RowCheck.of(new TableRecords(table, mappings)::recordOf))
                : Optional.empty();
    }

    @Override
    public Delivery delivery() {
        return Delivery.APPEND;
    }

    @Override
    public boolean hasShards() {
        return context.options().get(TableWrites.DISJOINT_KEYS);
    }

    @Override
    public List<Target> targets() {
        Map<String, List<TableId>> tablesByTopic = new LinkedHashMap<>();
        mappings.byTable()
                .forEach((table, mapping) -> tablesByTopic
                        .computeIfAbsent(mapping.topic(), topic -> new ArrayList<>())
                        .add(table));
        int partition = context.options().find(SinkOptions.PARTITION).orElse(0);
        List<Target> targets = new ArrayList<>();
        tablesByTopic.forEach((topic, tables) -> targets.add(
                TopicMapping.COLUMN.matcher(topic).find()
                        ? new TopicsByRow(topic, tables, this::brokers)
                        : new Topic(topic, tables, partition, this::brokers)));
        return targets;
    }

    @Override
    public Map<String, String> stateIdentity() {
        Map<String, String> identity = new HashMap<>();
        // Only a transactional sink has an operator for committing, with state of its own.
        identity.put("semantics", producer.isTransactional() ? "EXACTLY_ONCE" : "AT_LEAST_ONCE or NON");
        if (producer.isTransactional()) {
            // It is part of the transactional ids.
            identity.put("job.name", context.jobName());
        }
        if (mappings.encoding().format() == Format.DEBEZIUM_JSON) {
            // Each decides a key's bytes or its partition, and so whether its changes stay in order.
            identity.put(Format.OPTION.name(), Format.DEBEZIUM_JSON.toString());
            Map.of(
                            SinkOptions.ENVELOPE,
                            "false",
                            SinkOptions.KEY_FIELDS,
                            "the primary key",
                            SinkOptions.PARTITION,
                            "by key")
                    .forEach((option, unset) -> identity.put(
                            option.name(),
                            context.options().find(option).map(Object::toString).orElse(unset)));
        }
        return identity;
    }

    @Override
    public Set<Ability> abilities() {
        Set<Ability> abilities = EnumSet.of(Ability.APPEND_ROWS, Ability.CHECK_ROWS, Ability.DEAD_LETTERS);
        // A transaction's records count only once its checkpoint has committed them.
        if (!producer.isTransactional()) {
            abilities.add(Ability.REPORT_LAG);
        }
        return abilities;
    }

    @Override
    public Sink<Event> createFlinkSink() {
        String prefix = transactionPrefix();
        KafkaSink<ProducerRecord<byte[], byte[]>> records = KafkaSink.<ProducerRecord<byte[], byte[]>>builder()
                .setKafkaProducerConfig(producer.properties())
                // Rhumb makes the records itself, since one change may need two.
                .setRecordSerializer((record, unused, timestamp) -> record)
                .setTransactionalIdPrefix(prefix)
                .setDeliveryGuarantee(
                        switch (producer.semantics()) {
                            case NON -> DeliveryGuarantee.NONE;
                            case AT_LEAST_ONCE -> DeliveryGuarantee.AT_LEAST_ONCE;
                            case EXACTLY_ONCE -> DeliveryGuarantee.EXACTLY_ONCE;
                        })
                .build();
        TopicSink sink = new TopicSink(
                mappings,
                producer.compresses(),
                producer.transactionTimeout(),
                context.deadLetters(),
                context.folder(),
                records);
        return producer.isTransactional() ? new TransactionalSink(sink, prefix) : sink;
    }

    @Override
    public Appender openAppender() {
        return new TopicAppender(mappings, producer, brokers());
    }

    /** The same on every run, so that a new run can abort what a killed one left open. */
    private String transactionPrefix() {
        Options options = context.options();
        String identity = String.join("\n", context.jobName(), context.stepId(), options.get(SinkOptions.TOPIC));
        return options.find(SinkOptions.TRANSACTION_PREFIX).orElse("rhumb-" + context.jobName()) + "-"
                + UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString().substring(0, 8);
    }

    private Brokers brokers() {
        if (brokers == null) {
            brokers = Brokers.connect(mappings.cluster());
            producer.requireTimeoutAccepted(brokers);
        }
        return brokers;
    }

    @Override
    public void close() {
        if (brokers != null) {
            brokers.close();
        }
    }
}
