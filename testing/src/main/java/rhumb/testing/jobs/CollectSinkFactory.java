package rhumb.testing.jobs;

import java.util.Set;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import rhumb.core.event.Event;
import rhumb.core.type.SqlType;
import rhumb.spi.Changes;
import rhumb.spi.Delivery;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;

/** The {@code Collect} sink, which hands events to a {@link Collected}. */
public final class CollectSinkFactory implements TableSinkFactory {
    private static final Option<String> ID = Option.of("id", OptionType.TEXT, "Which Collected takes the events.")
            .required();
    private static final Option<Delivery> DELIVERY = Option.of(
                    "delivery", OptionType.oneOf(Delivery.class), "What the planner is told.")
            .withDefault(Delivery.KEYED);

    @Override
    public String name() {
        return "Collect";
    }

    @Override
    public String summary() {
        return "Keeps events for a test.";
    }

    @Override
    public OptionSet options() {
        return OptionSet.of(ID, DELIVERY);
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
        return new CollectSink(context.options().get(ID), context.options().get(DELIVERY));
    }

    private record CollectSink(String id, Delivery delivery) implements TableSink, Sink<Event> {
        @Override
        public Set<Ability> abilities() {
            return delivery == Delivery.KEYED ? Set.of(Ability.RESYNC) : Set.of();
        }

        @Override
        public Sink<Event> createFlinkSink() {
            return this;
        }

        @Override
        public SinkWriter<Event> createWriter(WriterInitContext context) {
            return new Writer(Collected.withId(id));
        }
    }

    private record Writer(Collected collected) implements SinkWriter<Event> {
        @Override
        public void write(Event event, Context context) {
            collected.add(event);
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public void close() {}
    }
}
