package rhumb.engine.flink.control;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.engine.secret.Shipped;
import rhumb.engine.secret.Shipping;
import rhumb.spi.SourceStatus;

/**
 * A connector's source as the engine runs it. Its saved state is checksummed, and its enumerator and readers get their
 * {@link SourceStatus}.
 *
 * <p>An enumerator that cannot be restored must fail the job. Flink only logs such a failure at a job's start, and lets the
 * readers go on without one. So the state is read, and the enumerator made, when it starts.
 */
public final class ControlledSource<S extends SourceSplit, C> implements Source<Event, S, Callable<C>> {
    private static final long serialVersionUID = 1;

    private final Shipped<Source<Event, S, C>> source;
    private final SourceRole role;
    private transient @Nullable StreamTask<?, ?> task;
    private transient @Nullable SourceProgress progress;

    public ControlledSource(Source<Event, S, C> source, SourceRole role, Shipping shipping) {
        this.source = shipping.of(source);
        this.role = role;
    }

    SourceRole role() {
        return role;
    }

    /** For a task's copy. */
    void runIn(StreamTask<?, ?> own) {
        task = own;
    }

    /** For the JobManager's copy. */
    void reportTo(SourceProgress own) {
        progress = own;
    }

    @Override
    public Boundedness getBoundedness() {
        return source.get().getBoundedness();
    }

    @Override
    public SourceReader<Event, S> createReader(SourceReaderContext context) throws Exception {
        return new ControlledReader<>(source.get(), role, context, requireNonNull(task));
    }

    @Override
    public SplitEnumerator<S, Callable<C>> createEnumerator(SplitEnumeratorContext<S> context) {
        EnumeratorStatus own = requireNonNull(progress).enumerator();
        return new MadeAtStart<>(own, () -> source.get().createEnumerator(carrying(own, context)));
    }

    @Override
    public SplitEnumerator<S, Callable<C>> restoreEnumerator(SplitEnumeratorContext<S> context, Callable<C> state) {
        EnumeratorStatus own = requireNonNull(progress).enumerator();
        return new MadeAtStart<>(own, () -> source.get().restoreEnumerator(carrying(own, context), state.call()));
    }

    private SplitEnumeratorContext<S> carrying(EnumeratorStatus own, SplitEnumeratorContext<S> context) {
        return StatusCarrier.of(own.status()).into(context, SplitEnumeratorContext.class);
    }

    @Override
    public SimpleVersionedSerializer<S> getSplitSerializer() {
        return new ChecksummedSerializer<>(new MadeWhenUsed<>(() -> source.get().getSplitSerializer()));
    }

    @Override
    public SimpleVersionedSerializer<Callable<C>> getEnumeratorCheckpointSerializer() {
        return new ReadLater<>(new ChecksummedSerializer<>(
                new MadeWhenUsed<>(() -> source.get().getEnumeratorCheckpointSerializer())));
    }

    private static <T> T make(Callable<T> maker) {
        try {
            return maker.call();
        } catch (Exception e) {
            throw e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
        }
    }

    /** The source may lack a secret, which must not come out while Flink makes its coordinator. */
    private record MadeWhenUsed<T>(Supplier<SimpleVersionedSerializer<T>> maker)
            implements SimpleVersionedSerializer<T> {
        @Override
        public int getVersion() {
            return maker.get().getVersion();
        }

        @Override
        public byte[] serialize(T state) throws IOException {
            return maker.get().serialize(state);
        }

        @Override
        public T deserialize(int version, byte[] bytes) throws IOException {
            return maker.get().deserialize(version, bytes);
        }
    }

    private record ReadLater<C>(SimpleVersionedSerializer<C> inner) implements SimpleVersionedSerializer<Callable<C>> {
        @Override
        public int getVersion() {
            return inner.getVersion();
        }

        @Override
        public byte[] serialize(Callable<C> state) throws IOException {
            return inner.serialize(make(state));
        }

        @Override
        public Callable<C> deserialize(int version, byte[] bytes) {
            return () -> inner.deserialize(version, bytes);
        }
    }

    private static final class MadeAtStart<S extends SourceSplit, C> implements SplitEnumerator<S, Callable<C>> {
        private final EnumeratorStatus status;
        private final Callable<SplitEnumerator<S, C>> maker;
        private @Nullable SplitEnumerator<S, C> made;

        MadeAtStart(EnumeratorStatus status, Callable<SplitEnumerator<S, C>> maker) {
            this.status = status;
            this.maker = maker;
        }

        private SplitEnumerator<S, C> enumerator() {
            if (made == null) {
                made = make(maker);
            }
            return made;
        }

        @Override
        public void start() {
            enumerator().start();
        }

        @Override
        public void handleSplitRequest(int subtask, @Nullable String host) {
            enumerator().handleSplitRequest(subtask, host);
        }

        /** Flink calls this for each reader that goes back to a checkpoint. */
        @Override
        public void addSplitsBack(List<S> splits, int subtask) {
            status.reset();
            enumerator().addSplitsBack(splits, subtask);
        }

        @Override
        public void addReader(int subtask) {
            enumerator().addReader(subtask);
        }

        @Override
        public void handleSourceEvent(int subtask, SourceEvent event) {
            enumerator().handleSourceEvent(subtask, event);
        }

        @Override
        public Callable<C> snapshotState(long checkpointId) throws Exception {
            C state = enumerator().snapshotState(checkpointId);
            return () -> state;
        }

        @Override
        public void notifyCheckpointComplete(long checkpointId) throws Exception {
            enumerator().notifyCheckpointComplete(checkpointId);
        }

        @Override
        public void notifyCheckpointAborted(long checkpointId) throws Exception {
            enumerator().notifyCheckpointAborted(checkpointId);
        }

        @Override
        public void close() throws IOException {
            if (made != null) {
                made.close();
            }
        }
    }
}
