package rhumb.connector.kafka.sink;

import rhumb.core.type.SqlType;
import rhumb.spi.Changes;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.error.Faults;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.Options;

/** The {@code Kafka} sink. It loads none of Kafka's classes until a job uses it. */
public final class KafkaSinkFactory implements TableSinkFactory {
    @Override
    public String name() {
        return "Kafka";
    }

    @Override
    public String summary() {
        return "Writes each row, or with `debezium_json` each change, as a record keyed by the table's primary key.";
    }

    @Override
    public OptionSet options() {
        return SinkOptions.ALL;
    }

    @Override
    public Changes acceptedChanges() {
        return Changes.ALL;
    }

    @Override
    public boolean accepts(SqlType type) {
        return true;
    }

    @Override
    public TableSink createSink(SinkTableFactoryContext context) {
        Faults faults = new Faults();
        return faults.orThrow(new PlannedKafkaSink(context, faults));
    }

    @Override
    public void checkServer(Options options) {
        PlannedKafkaSink.checkServer(options);
    }
}
