package rhumb.connector.kafka.source;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import rhumb.connector.kafka.client.Brokers;
import rhumb.connector.kafka.client.ClientSettings;
import rhumb.connector.kafka.client.KafkaErrors;
import rhumb.connector.kafka.format.Format;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Changes;
import rhumb.spi.JobMode;
import rhumb.spi.SourceDemands;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.TableSource;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.DeclaredSchema;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;
import rhumb.spi.source.OnTruncate;

/**
 * A source whose options have been checked, against the cluster too.
 *
 * @param topicIds by name. A topic that is made anew gets another, and saved offsets mean nothing in it.
 */
record PlannedKafkaSource(SourceTableFactoryContext context, Subscription subscription, Map<String, String> topicIds)
        implements TableSource {
    private static final String FORMAT_DECIDES = "Remove it: the option \"format\" says how records are read.";

    static TableSource plan(SourceTableFactoryContext context) {
        Options options = context.options();
        ClientSettings cluster = ClientSettings.of(
                options, Map.of("key.deserializer", FORMAT_DECIDES, "value.deserializer", FORMAT_DECIDES));
        String group = options.find(SourceOptions.GROUP)
                .or(() -> cluster.find("group.id"))
                .orElse(null);
        if (group == null && options.has(SourceOptions.COMMIT) && options.get(SourceOptions.COMMIT)) {
            throw options.refusal(
                    SourceOptions.COMMIT,
                    "commit_on_checkpoint has no consumer.group to commit to.\n  Name one, or remove the option.");
        }
        if (cluster.find("enable.auto.commit").filter(Boolean::parseBoolean).isPresent()) {
            if (!options.get(SourceOptions.COMMIT)) {
                throw options.refusal(
                        SourceOptions.COMMIT,
                        "enable.auto.commit would commit offsets of records that no target has yet.\n  Remove it, and set commit_on_checkpoint = true to have offsets committed.");
            }
            UserLog.warn(
                    options.location() + ": enable.auto.commit is ignored; only commit_on_checkpoint commits offsets.");
        }
        PlannedKafkaSource planned =
                new PlannedKafkaSource(context, new Subscription(cluster, tables(context), group), new HashMap<>());
        checkSettings(planned.subscription, options);
        planned.checkTruncations();
        try (Brokers brokers = Brokers.connect(cluster)) {
            planned.checkTopics(brokers);
        }
        return planned;
    }

    @Override
    public List<CatalogTable> getProducedCatalogTables() {
        return subscription.tables().stream().map(TopicTable::table).toList();
    }

    @Override
    public Changes changes() {
        if (subscription.tables().stream().noneMatch(PlannedKafkaSource::carriesChanges)) {
            return Changes.INSERTS;
        }
        return appliesTruncations() ? Changes.CHANGELOG.with(Changes.Control.TRUNCATION) : Changes.CHANGELOG;
    }

    /** A truncation moves every partition of its topic. */
    @Override
    public boolean needsOneSubtask() {
        return appliesTruncations();
    }

    private boolean appliesTruncations() {
        return context.options().get(SourceOptions.ON_TRUNCATE) == OnTruncate.APPLY;
    }

    private static boolean carriesChanges(TopicTable table) {
        return table.encoding().format() == Format.DEBEZIUM_JSON;
    }

    private void checkTruncations() {
        for (TopicTable table : subscription.tables()) {
            if (appliesTruncations() && carriesChanges(table) && table.topics().size() != 1) {
                throw context.options()
                        .refusal(
                                SourceOptions.ON_TRUNCATE,
                                "a truncation in one of the topics " + table.subscription()
                                        + " would remove the rows of all from "
                                        + table.table().id()
                                        + ".\n  Give each topic a table of its own in table_list.");
            }
        }
    }

    @Override
    public Map<String, String> stateIdentity() {
        Map<String, String> identity = new HashMap<>();
        subscription.tables().forEach(table -> identity.putAll(table.stateIdentity()));
        // A batch job's partitions hold where they end.
        identity.put("job.mode", context.mode().name());
        topicIds.forEach((topic, id) -> identity.put("Kafka's id for topic " + topic, id));
        return identity;
    }

    @Override
    public Source<Event, ?, ?> createFlinkSource(SourceDemands demands) {
        Options options = context.options();
        return new TopicSource(
                subscription,
                context.mode(),
                options.get(SourceOptions.DISCOVERY_INTERVAL),
                options.get(SourceOptions.COMMIT) ? subscription.group() : null,
                demands.positions(),
                options.get(SourceOptions.ON_TRUNCATE),
                topicIds);
    }

    @Override
    public void checkStart(SourceDemands demands, List<? extends SourceSplit> saved) {
        if (saved.isEmpty() && subscription.startsAtGroupOffsets()) {
            UserLog.info("Starting at the offsets of group \"" + subscription.group()
                    + "\", where it has any. To fill a target with all records, set start_mode = earliest.");
        }
        if (!subscription.offsetReset().equals("none") || (saved.isEmpty() && !subscription.startsAtGivenOffsets())) {
            return;
        }
        try (Brokers brokers = Brokers.open(subscription.cluster())) {
            Set<TopicPartition> partitions = subscription.partitions(brokers);
            Map<TopicPartition, Long> starts =
                    saved.isEmpty() ? subscription.starts(brokers, partitions) : new HashMap<>();
            saved.stream()
                    .map(KafkaPartitionSplit.class::cast)
                    .filter(split -> split.getStartingOffset() >= 0)
                    .forEach(split -> starts.put(split.getTopicPartition(), split.getStartingOffset()));
            starts.keySet().retainAll(partitions);
            subscription.requireOffsets(brokers, starts);
        }
    }

    private static List<TopicTable> tables(SourceTableFactoryContext context) {
        Options options = context.options();
        for (Option<?> option : List.of(SourceOptions.TOPIC, DeclaredSchema.OPTION)) {
            if (options.has(SourceOptions.TABLES) && options.has(option)) {
                throw options.refusal(
                        option,
                        "\"" + option.name() + "\" belongs inside each table of table_list, not beside the list.");
            }
        }
        Map<TableId, TopicTable> tables = new LinkedHashMap<>();
        for (Options block : options.find(SourceOptions.TABLES).orElse(List.of(options))) {
            TopicTable table = TopicTable.of(block, context);
            if (tables.put(table.table().id(), table) != null) {
                throw new JobException(
                        block.location(),
                        "table_list has two tables named " + table.table().id()
                                + ".\n  Give one another name: schema { table = NAME }");
            }
        }
        return List.copyOf(tables.values());
    }

    private static void checkSettings(Subscription subscription, Options options) {
        if (!Subscription.OFFSET_RESETS.contains(subscription.offsetReset())) {
            throw options.refusal(
                    ClientSettings.CONFIG,
                    Subscription.OFFSET_RESET + " in kafka.config must be one of "
                            + String.join(", ", Subscription.OFFSET_RESETS) + ".");
        }
        try {
            ConsumerConfig.configDef().parse(subscription.consumerProperties());
        } catch (KafkaException e) {
            throw KafkaErrors.explain(e, "connect", subscription.cluster());
        }
    }

    private void checkTopics(Brokers brokers) {
        Set<TopicPartition> partitions = subscription.partitions(brokers);
        for (TopicTable table : subscription.tables()) {
            checkMatch(table, partitions);
            table.start().offsets().forEach((name, offset) -> checkOffset(name, offset, partitions, brokers));
        }
        topicIds.putAll(brokers.topicIds(
                partitions.stream().map(TopicPartition::topic).distinct().toList()));
    }

    private void checkMatch(TopicTable table, Set<TopicPartition> partitions) {
        if (partitions.stream().anyMatch(partition -> table.reads(partition.topic()))) {
            return;
        }
        Options options = context.options();
        String none = "no topic of " + subscription.cluster() + " matches " + table.subscription();
        if (context.mode() == JobMode.BATCH || options.get(SourceOptions.DISCOVERY_INTERVAL) <= 0) {
            throw options.refusal(SourceOptions.TOPIC, none + ".\n  The pattern must match a topic's whole name.");
        }
        UserLog.warn(options.location() + ": " + none + " yet.");
    }

    /** An offset before the beginning passes, since a job that resumes is long past it. A first start checks it. */
    private void checkOffset(String name, long offset, Set<TopicPartition> partitions, Brokers brokers) {
        List<TopicPartition> named = partitions.stream()
                .filter(partition -> partition.toString().equals(name))
                .toList();
        if (named.isEmpty()) {
            throw context.options()
                    .refusal(
                            SourceOptions.START_OFFSETS,
                            "start_mode.offsets names \"" + name + "\", which is no partition that this source reads."
                                    + "\n  Name each as TOPIC-NUMBER, counting from 0.");
        }
        long end = Collections.max(brokers.offsets(named, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED)
                .values());
        if (offset > end) {
            throw context.options()
                    .refusal(
                            SourceOptions.START_OFFSETS,
                            "start_mode.offsets puts " + name + " at " + offset + ", past its end at " + end + ".");
        }
    }
}
