package rhumb.connector.basic.console;

import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import rhumb.core.event.Event;
import rhumb.core.table.TableId;
import rhumb.core.type.SqlType;
import rhumb.spi.Changes;
import rhumb.spi.Delivery;
import rhumb.spi.InputTable;
import rhumb.spi.SinkStatus;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;

/** The {@code Console} connector. */
public final class ConsoleSinkFactory implements TableSinkFactory {
    private static final Option<Boolean> PRINT = Option.of(
                    "log.print.data",
                    OptionType.BOOLEAN,
                    "Whether to print the rows. Without it they are only counted.")
            .withDefault(true);

    @Override
    public String name() {
        return "Console";
    }

    @Override
    public String summary() {
        return "Prints each event to standard output as a line of JSON, with its `table`, its `kind`, its `row` and, for an update, the row `before`.";
    }

    @Override
    public OptionSet options() {
        return OptionSet.of(PRINT).ignoring("log.print.delay.ms");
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
        return new ConsoleSink(
                context.options().get(PRINT),
                context.inputs().stream()
                        .filter(InputTable::isKeyOnly)
                        .map(input -> input.table().id())
                        .collect(Collectors.toSet()));
    }

    private record ConsoleSink(boolean prints, Set<TableId> keyOnly) implements TableSink, Sink<Event> {
        @Override
        public Delivery delivery() {
            return Delivery.APPEND;
        }

        @Override
        public Set<Ability> abilities() {
            return Set.of(Ability.DEAD_LETTERS, Ability.REPORT_LAG);
        }

        @Override
        public Sink<Event> createFlinkSink() {
            return this;
        }

        @Override
        public SinkWriter<Event> createWriter(WriterInitContext context) {
            SinkStatus status = SinkStatus.register(context.metricGroup(), () -> SinkStatus.NOTHING_PENDING);
            return new ConsoleWriter(UserLog.output(), prints, keyOnly, status);
        }
    }
}
