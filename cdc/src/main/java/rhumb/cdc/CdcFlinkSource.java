package rhumb.cdc;

import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import rhumb.cdc.fetch.Worker;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.snapshot.CdcEnumerator;
import rhumb.cdc.state.CdcSplit;
import rhumb.cdc.state.EnumeratorState;
import rhumb.cdc.state.EnumeratorStateSerializer;
import rhumb.cdc.state.SplitSerializer;
import rhumb.core.event.Event;
import rhumb.spi.StepFolder;

/** The source as Flink runs it. */
record CdcFlinkSource(CdcPlan plan, Database database, StepFolder folder, Worker.Factory workers)
        implements Source<Event, CdcSplit, EnumeratorState> {
    @Override
    public Boundedness getBoundedness() {
        return plan.bounds().isBounded() ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<Event, CdcSplit> createReader(SourceReaderContext context) {
        return new CdcReader(this, context);
    }

    @Override
    public SplitEnumerator<CdcSplit, EnumeratorState> createEnumerator(SplitEnumeratorContext<CdcSplit> context) {
        return restoreEnumerator(context, EnumeratorState.INITIAL);
    }

    @Override
    public SplitEnumerator<CdcSplit, EnumeratorState> restoreEnumerator(
            SplitEnumeratorContext<CdcSplit> context, EnumeratorState state) {
        return new CdcEnumerator(plan, () -> database.openChunks(plan), context, state);
    }

    @Override
    public SimpleVersionedSerializer<CdcSplit> getSplitSerializer() {
        return new SplitSerializer(database.codec());
    }

    @Override
    public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
        return new EnumeratorStateSerializer(database.codec());
    }
}
