package rhumb.connector.kafka.sink;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import rhumb.connector.kafka.client.Brokers;
import rhumb.core.table.TableId;
import rhumb.spi.Target;

/** Topics that rows name. Only their cluster can be checked before the job starts; the writer checks each as it comes. */
record TopicsByRow(String template, List<TableId> tables, Supplier<Brokers> brokers) implements Target {
    @Override
    public String describe() {
        return "topics \"" + template + "\"";
    }

    @Override
    public boolean exists() {
        requireNonNull(brokers.get());
        return true;
    }

    @Override
    public Optional<String> identity() {
        return Optional.of(
                brokers.get().ask("connect", admin -> admin.describeCluster().clusterId()));
    }

    @Override
    public boolean holdsRows() {
        return false;
    }

    @Override
    public void checkSchema() {}

    @Override
    public void create() {
        throw new UnsupportedOperationException("refused while planning");
    }

    @Override
    public void drop() {
        throw new UnsupportedOperationException("refused while planning");
    }

    @Override
    public void clear() {
        throw new UnsupportedOperationException("refused while planning");
    }
}
