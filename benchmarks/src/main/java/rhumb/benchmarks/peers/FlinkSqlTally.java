package rhumb.benchmarks.peers;

import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.types.RowKind;
import rhumb.benchmarks.DocumentChecksum;
import rhumb.benchmarks.Meter;

/**
 * The sink of {@link FlinkSqlDocuments}. Joins send unfinished documents and take them back, so the clock runs until those
 * that stand add up to MySQL's checksum.
 */
public final class FlinkSqlTally implements DynamicTableSinkFactory {
    private static final int MOST_IDLE_SECONDS = 60;

    private record Goal(Meter meter, long checksum, CountDownLatch reached) {}

    private static volatile Goal goal = new Goal(new Meter(0), 0, new CountDownLatch(1));

    private static volatile long documents;
    private static volatile long total;

    static void expect(Meter meter, long checksum) {
        goal = new Goal(meter, checksum, new CountDownLatch(1));
    }

    /** Documents that stay wrong are printed as they are, for the scenario to refuse. */
    static void awaitAndPrint(JobClient job) throws Exception {
        long seen = total;
        for (int idle = 0; idle < MOST_IDLE_SECONDS && !goal.reached.await(1, TimeUnit.SECONDS); idle++) {
            if (job.getJobExecutionResult().isDone()) {
                throw new IllegalStateException(
                        "the job ended: " + job.getJobExecutionResult().get());
            }
            if (seen != total) {
                seen = total;
                idle = 0;
            }
        }
        goal.meter.countUntimed(documents, total);
        goal.meter.print();
    }

    @Override
    public String factoryIdentifier() {
        return "tally";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        return new Changelog();
    }

    private record Changelog() implements DynamicTableSink, Sink<RowData> {
        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return ChangelogMode.all();
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
            return SinkV2Provider.of(this);
        }

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "tally";
        }

        @Override
        public SinkWriter<RowData> createWriter(WriterInitContext context) {
            return new Writer();
        }
    }

    private static final class Writer implements SinkWriter<RowData> {
        @Override
        public void write(RowData document, SinkWriter.Context context) {
            Goal due = goal;
            RowKind kind = document.getRowKind();
            int sign = kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER ? 1 : -1;
            long count = documents + sign;
            long now = total + sign * DocumentChecksum.weighted(document.getInt(0), sum(document));
            documents = count;
            total = now;
            if (now == due.checksum) {
                due.meter.stopClock();
                due.reached.countDown();
            }
        }

        private static long sum(RowData document) {
            long sum = sum(document.getString(1)) + document.getInt(0) + document.getInt(2);
            RowData brand = document.getRow(3, 2);
            if (!brand.isNullAt(0)) {
                sum += brand.getInt(0) + sum(brand.getString(1));
            }
            if (!document.isNullAt(4)) {
                ArrayData tags = document.getArray(4);
                for (int i = 0; i < tags.size(); i++) {
                    sum += sum(tags.getString(i));
                }
            }
            if (!document.isNullAt(5)) {
                ArrayData variants = document.getArray(5);
                for (int i = 0; i < variants.size(); i++) {
                    RowData variant = variants.getRow(i, 3);
                    sum += sum(variant.getString(1)) + variant.getInt(0) + variant.getInt(2);
                }
            }
            return sum;
        }

        private static long sum(StringData text) {
            return DocumentChecksum.ofText(text.toBytes());
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public void close() {}
    }
}
