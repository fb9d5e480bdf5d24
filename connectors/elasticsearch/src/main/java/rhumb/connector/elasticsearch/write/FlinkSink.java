package rhumb.connector.elasticsearch.write;

import java.util.Collection;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import rhumb.connector.elasticsearch.plan.SinkPlan;
import rhumb.core.event.Event;
import rhumb.spi.letters.DeadLetters;

/** Its writers keep no state, but only a writer that could is told the number of each checkpoint. */
public record FlinkSink(SinkPlan plan, DeadLetters letters) implements Sink<Event>, SupportsWriterState<Event, Void> {
    @Override
    public StatefulSinkWriter<Event, Void> createWriter(WriterInitContext context) {
        return ElasticsearchWriter.open(plan, letters.open(), context);
    }

    @Override
    public StatefulSinkWriter<Event, Void> restoreWriter(WriterInitContext context, Collection<Void> none) {
        return createWriter(context);
    }

    @Override
    public SimpleVersionedSerializer<Void> getWriterStateSerializer() {
        return new SimpleVersionedSerializer<>() {
            @Override
            public int getVersion() {
                return 1;
            }

            @Override
            public byte[] serialize(Void state) {
                throw new IllegalStateException("a writer has no state");
            }

            @Override
            public Void deserialize(int version, byte[] bytes) {
                throw new IllegalStateException("a writer has no state");
            }
        };
    }
}
