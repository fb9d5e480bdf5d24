package rhumb.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.SqlType;
import rhumb.spi.Changes;
import rhumb.spi.Delivery;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** The {@code Count} sink: a {@link Meter} at the end of a job, printed when the process ends. */
public final class CountSinkFactory implements TableSinkFactory {
    public static final String WARM = "warm!";

    private static final Option<Long> ROWS =
            Option.of("rows", OptionType.longFrom(1), "How many rows are due.").required();
    private static final Option<List<String>> SUM = Option.of(
                    "sum",
                    OptionType.TEXTS,
                    "The integer columns of the checksum. A row that comes adds them, and a row that goes takes them away. With none, each row adds its checksum as a document.")
            .withDefault(List.of());
    private static final Option<Boolean> FROM_START = Option.of(
                    "from_start",
                    OptionType.BOOLEAN,
                    "Whether the clock starts with the job's tasks, and not with the first row.")
            .withDefault(false);

    private static final Option<Long> AFTER = Option.of(
                    "after",
                    OptionType.longFrom(0),
                    "How many rows come first and are not counted. With any, the sink prints " + WARM
                            + " after them, and halts the process at the last row that is due.")
            .withDefault(0L);

    /** One for all subtasks. */
    private static final AtomicReference<Meter> METER = new AtomicReference<>();

    @Override
    public String name() {
        return "Count";
    }

    @Override
    public String summary() {
        return "Counts rows for a benchmark.";
    }

    @Override
    public OptionSet options() {
        return OptionSet.of(ROWS, SUM, FROM_START, AFTER);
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
        Options options = context.options();
        Meter meter = new Meter(options.get(ROWS));
        METER.set(meter);
        Runtime.getRuntime().addShutdownHook(new Thread(meter::print));
        return new CountSink(context.tables().get(0), options.get(SUM), options.get(FROM_START), options.get(AFTER));
    }

    private record CountSink(CatalogTable table, List<String> summed, boolean fromStart, long after)
            implements TableSink, Sink<Event> {
        @Override
        public Delivery delivery() {
            return Delivery.KEYED;
        }

        @Override
        public Sink<Event> createFlinkSink() {
            return this;
        }

        @Override
        public SinkWriter<Event> createWriter(WriterInitContext context) {
            if (fromStart) {
                requireNonNull(METER.get()).startClock();
            }
            if (after > 0) {
                return new WarmWriter(requireNonNull(METER.get()), after);
            }
            return new Writer(requireNonNull(METER.get()), table.indexesOf(summed));
        }
    }

    /** For documents. */
    private static final class WarmWriter implements SinkWriter<Event> {
        private final Meter meter;
        private long uncounted;

        WarmWriter(Meter meter, long uncounted) {
            this.meter = meter;
            this.uncounted = uncounted;
        }

        @Override
        public void write(Event event, Context context) {
            long checksum = DocumentChecksum.of(((Row) event).values());
            if (uncounted == 0) {
                meter.countAndHaltAtTheLast(checksum);
            } else if (--uncounted == 0) {
                System.out.println(WARM);
            }
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public void close() {}
    }

    private static final class Writer implements SinkWriter<Event> {
        private final Meter meter;
        private final int[] summed;

        Writer(Meter meter, int[] summed) {
            this.meter = meter;
            this.summed = summed;
        }

        @Override
        public void write(Event event, Context context) {
            Row row = (Row) event;
            if (summed.length == 0) {
                meter.count(row.kind() == RowKind.DELETE ? 0 : DocumentChecksum.of(row.values()));
                return;
            }
            meter.count(
                    switch (row.kind()) {
                        case INSERT -> sum(row);
                        case UPDATE_AFTER -> sum(row) - sum(row.before());
                        case DELETE, UPDATE_BEFORE -> -sum(row);
                    });
        }

        private long sum(Row row) {
            long sum = 0;
            for (int index : summed) {
                sum += row.get(index) instanceof Number number ? number.longValue() : 0;
            }
            return sum;
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public void close() {}
    }
}
