package rhumb.connector.kafka.sink;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicExistsException;
import org.jspecify.annotations.Nullable;
import rhumb.connector.kafka.client.Brokers;
import rhumb.core.table.TableId;
import rhumb.spi.SaveModes;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/**
 * One topic under the save modes.
 *
 * @param partition one that the topic must have
 */
record Topic(String name, List<TableId> tables, int partition, Supplier<Brokers> brokers) implements Target {
    private static final int POLL_MILLIS = 20;
    private static final int MOST_POLLS = 1500;

    /** To a producer, a topic that is not there looks like an outage. */
    static void prepareFor(String name, @Nullable Integer partition, TopicMappings mappings, Brokers brokers) {
        Topic topic = new Topic(name, List.of(), Objects.requireNonNullElse(partition, 0), () -> brokers);
        SaveModes.Schema mode = mappings.options().get(SaveModes.SCHEMA);
        if (topic.exists()) {
            topic.checkSchema();
        } else if (mode == SaveModes.Schema.CREATE_SCHEMA_WHEN_NOT_EXIST || mode == SaveModes.Schema.RECREATE_SCHEMA) {
            topic.create();
        } else {
            throw new JobException("cannot write to " + topic.describe() + ", which a row names: there is none,"
                    + " and schema_save_mode = " + mode + " makes none.");
        }
    }

    @Override
    public String describe() {
        return describe(name);
    }

    static String describe(String name) {
        return "topic \"" + name + "\"";
    }

    @Override
    public Optional<String> identity() {
        return brokers.get().topicId(name);
    }

    @Override
    public boolean exists() {
        return !partitions().isEmpty();
    }

    @Override
    public boolean holdsRows() {
        return !offsets(OffsetSpec.earliest()).equals(offsets(OffsetSpec.latest()));
    }

    @Override
    public void checkSchema() {
        int count = partitions().size();
        if (partition >= count) {
            throw new JobException("cannot write to partition " + partition + " of " + describe() + ", whose last is "
                    + (count - 1) + ".\n  Choose another partition, or add more to the topic.");
        }
    }

    @Override
    public void checkCreatable() {
        create(new CreateTopicsOptions().validateOnly(true));
    }

    @Override
    public void create() {
        create(new CreateTopicsOptions());
        awaitUntil(this::exists);
    }

    @Override
    public void drop() {
        brokers.get()
                .ask(
                        "delete " + describe(),
                        admin -> admin.deleteTopics(List.of(name)).all());
        awaitUntil(() -> !exists());
    }

    @Override
    public void clear() {
        Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
        offsets(OffsetSpec.latest()).forEach((each, end) -> all.put(each, RecordsToDelete.beforeOffset(end)));
        brokers.get()
                .ask("empty " + describe(), admin -> admin.deleteRecords(all).all());
    }

    /** By partition, the offset that its next record gets. */
    List<Long> ends() {
        return offsets(OffsetSpec.latest()).entrySet().stream()
                .sorted(Comparator.comparingInt(end -> end.getKey().partition()))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** With the broker's defaults, unless the job needs a certain partition. */
    private void create(CreateTopicsOptions options) {
        NewTopic topic =
                new NewTopic(name, partition == 0 ? Optional.empty() : Optional.of(partition + 1), Optional.empty());
        brokers.get()
                .askUnless(
                        TopicExistsException.class,
                        "create " + describe(),
                        admin -> admin.createTopics(List.of(topic), options).all());
    }

    private List<TopicPartition> partitions() {
        return brokers.get().partitions(name);
    }

    private Map<TopicPartition, Long> offsets(OffsetSpec which) {
        return brokers.get().offsets(partitions(), which, IsolationLevel.READ_UNCOMMITTED);
    }

    /** The controller answers before the brokers have heard of its change. */
    private void awaitUntil(BooleanSupplier visible) {
        for (int polls = 0; !visible.getAsBoolean(); polls++) {
            if (polls == MOST_POLLS) {
                throw new OutageException("the brokers do not show the change to " + describe() + ".");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
        }
    }
}
