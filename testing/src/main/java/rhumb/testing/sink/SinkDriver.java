package rhumb.testing.sink;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.spi.SinkStatus;
import rhumb.spi.TableSink;
import rhumb.spi.Target;

/**
 * Takes a sink through events, checkpoints and crashes in Flink's place, on the caller's thread. The Flink sink, its
 * writers' state and what they hand their committers all go through serialization, as in a job.
 */
@SuppressWarnings("unchecked") // What a sink saves and commits is opaque here.
public final class SinkDriver implements AutoCloseable {
    private record Saved(List<Object> state, List<Object> committables) {}

    private record Time(@Nullable Long timestamp) implements SinkWriter.Context {
        @Override
        public long currentWatermark() {
            return Long.MIN_VALUE;
        }
    }

    private final JobID job = new JobID();
    private final ClassLoader loader;
    private TableSink sink;
    private final int parallelism;
    private final BiFunction<Object, Long, Object> preCommit;
    private final List<Subtask> subtasks = new ArrayList<>();
    private final List<SinkWriter<Event>> writers = new ArrayList<>();
    private final List<Committer<Object>> committers = new ArrayList<>();
    private Sink<Event> flink;
    private List<Saved> saved = List.of();
    private long checkpoint;
    private int attempt;
    private boolean ended;

    /**
     * A first start, after making the targets that are missing. It takes the sink over.
     *
     * @param preCommit what the sink's pre-commit topology makes of a committable at a checkpoint. A sink that has such
     *     a topology gets one committer for all its writers.
     */
    public SinkDriver(SinkJob job, TableSink sink, int parallelism, BiFunction<Object, Long, Object> preCommit) {
        this.loader = job.factory().getClass().getClassLoader();
        this.sink = sink;
        this.parallelism = parallelism;
        this.preCommit = preCommit;
        try {
            sink.targets().forEach(target -> prepare(target, job));
            flink = sink.createFlinkSink();
            unchecked(this::open);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public TableSink sink() {
        return sink;
    }

    /** Whether rows show only when a checkpoint commits them, and so only once. */
    public boolean commits() {
        return flink instanceof SupportsCommitter;
    }

    /** Through the first subtask. */
    public SinkDriver write(Event... events) {
        return write(0, events);
    }

    public SinkDriver write(int subtask, Event... events) {
        for (Event event : events) {
            write(subtask, event, null);
        }
        return this;
    }

    /** With the time at which the change was made in its source. */
    public SinkDriver write(int subtask, Event event, @Nullable Long changedAt) {
        subtasks.get(subtask).readMail();
        unchecked(() -> writers.get(subtask).write(event, new Time(changedAt)));
        return this;
    }

    /** Runs what the writers have asked Flink to run on their threads, as it does while no row comes. */
    public void readMail() {
        subtasks.forEach(Subtask::readMail);
    }

    /** A whole checkpoint, with its commit. */
    public SinkDriver checkpoint() {
        return snapshot().commit();
    }

    /** The end of the input, and the last checkpoint. */
    public SinkDriver finish() {
        ended = true;
        return checkpoint();
    }

    /** Completes a checkpoint, of which the committers have yet to hear. */
    public SinkDriver snapshot() {
        List<Saved> parts = new ArrayList<>();
        for (int i = 0; i < parallelism; i++) {
            subtasks.get(i).readMail();
            SinkWriter<Event> writer = writers.get(i);
            unchecked(() -> parts.add(save(writer, checkpoint + 1)));
        }
        checkpoint++;
        saved = parts;
        return this;
    }

    /** Commits what the last checkpoint holds. */
    public SinkDriver commit() {
        for (int i = 0; i < committers.size() && !saved.isEmpty(); i++) {
            Committer<Object> committer = committers.get(i);
            List<Committer.CommitRequest<Object>> requests = (committers.size() == 1 ? saved : List.of(saved.get(i)))
                    .stream()
                            .flatMap(part -> part.committables().stream())
                            .<Committer.CommitRequest<Object>>map(Request::new)
                            .toList();
            if (!requests.isEmpty()) {
                unchecked(() -> committer.commit(requests));
            }
        }
        return this;
    }

    /** Closes the writers with no flush, and goes back to the last checkpoint, which is then committed again. */
    public SinkDriver crash() {
        closeTasks();
        attempt++;
        unchecked(this::open);
        return this;
    }

    /** As {@link #crash}, with an edited job's sink in this one's place. */
    public SinkDriver resumeAs(TableSink edited) {
        sink.close();
        sink = edited;
        flink = edited.createFlinkSink();
        return crash();
    }

    /** What the first writer reports; nothing if it has registered no {@link SinkStatus}. */
    public Optional<Long> lagMillis() {
        subtasks.get(0).readMail();
        return Optional.ofNullable(subtasks.get(0).gauges.get(SinkStatus.LAG_MILLIS))
                .map(gauge -> (Long) gauge.getValue());
    }

    @Override
    public void close() {
        closeTasks();
        sink.close();
    }

    static void unchecked(ThrowingRunnable<? extends Exception> action) {
        try {
            action.run();
        } catch (Exception e) {
            ExceptionUtils.rethrow(e);
        }
    }

    /** Checks or makes a target, as the engine does on a first start. */
    public static void prepare(Target target, SinkJob job) {
        boolean exists = target.exists();
        if (exists) {
            target.checkSchema();
        } else {
            target.checkCreatable();
            target.create();
        }
        boolean filledBefore =
                exists && job.folder().identityOf(target.describe()).isPresent();
        target.identity().ifPresent(identity -> job.folder().noteIdentity(target.describe(), identity));
        target.claim(filledBefore);
    }

    private void open() throws IOException, ClassNotFoundException {
        flink = InstantiationUtil.clone(flink, loader);
        OptionalLong restored = saved.isEmpty() ? OptionalLong.empty() : OptionalLong.of(checkpoint);
        for (int i = 0; i < parallelism; i++) {
            Subtask subtask = new Subtask(job, i, parallelism, attempt, restored);
            subtasks.add(subtask);
            if (commits() && (i == 0 || !(flink instanceof SupportsPreCommitTopology))) {
                committers.add(((SupportsCommitter<Object>) flink).createCommitter(subtask.committerContext()));
            }
        }
        // Flink sets up a chain of operators from its end.
        commit();
        for (int i = 0; i < parallelism; i++) {
            writers.add(
                    restored.isPresent() && flink instanceof SupportsWriterState
                            ? ((SupportsWriterState<Event, Object>) flink)
                                    .restoreWriter(
                                            subtasks.get(i).writerContext(),
                                            saved.get(i).state())
                            : flink.createWriter(subtasks.get(i).writerContext()));
        }
    }

    private Saved save(SinkWriter<Event> writer, long id) throws IOException, InterruptedException {
        writer.flush(ended);
        List<Object> committables = new ArrayList<>();
        if (commits()) {
            for (Object committable : ((CommittingSinkWriter<Event, Object>) writer).prepareCommit()) {
                committables.add(preCommit.apply(committable, id));
            }
            committables = copy(committables, ((SupportsCommitter<Object>) flink).getCommittableSerializer());
        }
        return new Saved(
                flink instanceof SupportsWriterState
                        ? copy(
                                ((StatefulSinkWriter<Event, Object>) writer).snapshotState(id),
                                ((SupportsWriterState<Event, Object>) flink).getWriterStateSerializer())
                        : List.of(),
                committables);
    }

    private static List<Object> copy(Collection<Object> values, SimpleVersionedSerializer<Object> serializer)
            throws IOException {
        List<Object> copies = new ArrayList<>();
        for (Object value : values) {
            copies.add(serializer.deserialize(serializer.getVersion(), serializer.serialize(value)));
        }
        return copies;
    }

    /** As in Flink, a task that has failed may fail again while it closes. */
    private void closeTasks() {
        for (List<? extends AutoCloseable> parts : List.of(writers, committers, subtasks)) {
            IOUtils.closeAllQuietly(parts);
            parts.clear();
        }
    }

    /** A commit that does not succeed at once fails the test. */
    private record Request(Object getCommittable) implements Committer.CommitRequest<Object> {
        @Override
        public int getNumberOfRetries() {
            return 0;
        }

        @Override
        public void signalFailedWithKnownReason(Throwable reason) {
            throw new AssertionError("the commit has failed", reason);
        }

        @Override
        public void signalFailedWithUnknownReason(Throwable reason) {
            signalFailedWithKnownReason(reason);
        }

        @Override
        public void retryLater() {
            throw new AssertionError("the commit was put off");
        }

        @Override
        public void updateAndRetryLater(Object updated) {
            retryLater();
        }

        @Override
        public void signalAlreadyCommitted() {}
    }
}
