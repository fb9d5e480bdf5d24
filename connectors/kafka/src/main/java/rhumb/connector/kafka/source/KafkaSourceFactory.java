package rhumb.connector.kafka.source;

import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.TableSource;
import rhumb.spi.TableSourceFactory;
import rhumb.spi.option.OptionSet;

/** The {@code Kafka} source. It loads none of Kafka's classes until a job uses it. */
public final class KafkaSourceFactory implements TableSourceFactory {
    @Override
    public String name() {
        return "Kafka";
    }

    @Override
    public String summary() {
        return "Reads topics as tables. A batch job reads to the end that it finds when it starts, and a streaming job follows them.";
    }

    @Override
    public OptionSet options() {
        return SourceOptions.ALL;
    }

    @Override
    public TableSource createSource(SourceTableFactoryContext context) {
        return PlannedKafkaSource.plan(context);
    }
}
