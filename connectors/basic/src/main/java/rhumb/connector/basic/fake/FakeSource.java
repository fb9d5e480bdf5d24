package rhumb.connector.basic.fake;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import rhumb.core.event.Event;
import rhumb.spi.SourceStatus;
import rhumb.spi.source.SplitSource;

/** The Flink source of fake rows. */
record FakeSource(List<FakeTable> tables, Boundedness boundedness)
        implements Source<Event, FakeSplit, List<FakeSplit>> {
    @Override
    public Boundedness getBoundedness() {
        return boundedness;
    }

    @Override
    public SourceReader<Event, FakeSplit> createReader(SourceReaderContext context) {
        return new SplitSource.Reader<>(context, new FakeCursor(tables));
    }

    @Override
    public SplitEnumerator<FakeSplit, List<FakeSplit>> createEnumerator(SplitEnumeratorContext<FakeSplit> context) {
        List<FakeSplit> splits = new ArrayList<>();
        for (int index = 0; index < tables.size(); index++) {
            long seed = new SplittableRandom().nextLong();
            long rows = tables.get(index).rowCount();
            long rowsPerSplit = (rows - 1) / tables.get(index).splitCount() + 1;
            for (long first = 0; first < rows; first += rowsPerSplit) {
                for (int subtask = 0; subtask < context.currentParallelism(); subtask++) {
                    splits.add(new FakeSplit(
                            index,
                            seed,
                            subtask * rows + first,
                            subtask * rows + Math.min(rows, first + rowsPerSplit)));
                }
            }
        }
        return restoreEnumerator(context, splits);
    }

    @Override
    public SplitEnumerator<FakeSplit, List<FakeSplit>> restoreEnumerator(
            SplitEnumeratorContext<FakeSplit> context, List<FakeSplit> pending) {
        SourceStatus status = SourceStatus.register(context.metricGroup());
        return new SplitSource.Enumerator<>(
                context, pending, boundedness == Boundedness.BOUNDED ? null : status::caughtUp);
    }

    @Override
    public SimpleVersionedSerializer<FakeSplit> getSplitSerializer() {
        return new FakeSplit.Serializer();
    }

    @Override
    public SimpleVersionedSerializer<List<FakeSplit>> getEnumeratorCheckpointSerializer() {
        return new FakeSplit.ListSerializer();
    }
}
