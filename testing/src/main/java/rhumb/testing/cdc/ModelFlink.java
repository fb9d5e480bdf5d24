package rhumb.testing.cdc;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;
import org.apache.flink.util.SimpleUserCodeClassLoader;
import org.apache.flink.util.UserCodeClassLoader;
import org.apache.flink.util.function.FunctionUtils;
import org.apache.flink.util.function.SupplierWithException;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.spi.SourceStatus;

/**
 * Runs a source on one thread, and lets a seed choose among all that Flink could do next. It keeps Flink's promises and no
 * more: messages between two parts stay in order, the enumerator's state is taken before the readers', and a notice that
 * a checkpoint is complete may be lost.
 */
public final class ModelFlink<S extends SourceSplit, E> implements AutoCloseable {
    /** A completed checkpoint, in the source's own formats. */
    public record Checkpoint(List<ByteBuffer> enumerator, List<List<ByteBuffer>> readers) {
        public static final Checkpoint NONE = new Checkpoint(List.of(), List.of());
    }

    /** What an observer is told of, besides each event and each message. */
    public enum Milestone {
        CHECKPOINT_TAKEN,
        CHECKPOINT_COMPLETE
    }

    private record Assigned<S>(int reader, S split, long afterCheckpoint) {}

    private final Source<Event, S, E> source;
    private final ModelSinks sinks;
    private final Random random;
    private final Consumer<Object> observer;
    private final int parallelism;
    private final List<Subtask> subtasks = new ArrayList<>();
    private final Map<Integer, ReaderInfo> registered = new HashMap<>();
    private final Deque<Runnable> asyncCalls = new ArrayDeque<>();
    private final Deque<Runnable> asyncResults = new ConcurrentLinkedDeque<>();
    private final List<Assigned<S>> assigned = new ArrayList<>();
    private final SplitEnumerator<S, E> enumerator;
    private Checkpoint completed;
    private @Nullable Checkpoint pending;
    private long lastId;
    private long completedId;
    private volatile boolean checkpointWanted;
    private boolean stopping;

    public ModelFlink(
            Source<Event, S, E> source,
            int parallelism,
            Checkpoint restored,
            ModelSinks sinks,
            Random random,
            Consumer<Object> observer) {
        this.source = source;
        this.parallelism = parallelism;
        this.sinks = sinks;
        this.random = random;
        this.observer = observer;
        completed = restored;
        enumerator = call(() -> restored.enumerator.isEmpty()
                ? source.createEnumerator(new Coordinator())
                : source.restoreEnumerator(
                        new Coordinator(),
                        read(source.getEnumeratorCheckpointSerializer(), restored.enumerator.get(0))));
        enumerator.start();
        startReaders();
    }

    public static <S extends SourceSplit> List<S> splitsIn(Checkpoint checkpoint, Source<Event, S, ?> source) {
        return checkpoint.readers.stream()
                .flatMap(List::stream)
                .map(bytes -> read(source.getSplitSerializer(), bytes))
                .toList();
    }

    /** Does one thing. False if there is nothing to do but wait for the source's own threads. */
    public boolean step() {
        List<Runnable> choices = new ArrayList<>();
        for (Subtask subtask : subtasks) {
            offer(subtask.inbox, choices);
            offer(subtask.outbox, choices);
            offer(subtask.notices, choices);
            if (!stopping && !subtask.ended && subtask.available.isDone()) {
                choices.add(subtask::poll);
            }
            if (sinks.hasUnsent(subtask.index)) {
                choices.add(() -> sinks.sendSome(subtask.index, random));
            }
        }
        offer(asyncCalls, choices);
        offer(asyncResults, choices);
        if (pending == null ? checkpointWanted : subtasks.stream().allMatch(subtask -> subtask.snapshotId == lastId)) {
            choices.add(pending == null ? this::beginCheckpoint : this::completeCheckpoint);
        }
        if (!choices.isEmpty()) {
            choices.get(random.nextInt(choices.size())).run();
        }
        return !choices.isEmpty();
    }

    private static void offer(Deque<Runnable> queue, List<Runnable> choices) {
        if (!queue.isEmpty()) {
            choices.add(() -> queue.remove().run());
        }
    }

    public void requestCheckpoint() {
        checkpointWanted = true;
    }

    /** Goes on until a checkpoint that begins after this call is complete. */
    public void checkpoint() {
        for (long wanted = lastId + 1; completedId < wanted; step()) {
            checkpointWanted |= pending == null;
        }
    }

    /** Takes a checkpoint after which no reader is polled. */
    public void stop() {
        stopping = true;
        checkpoint();
    }

    public Checkpoint lastCheckpoint() {
        return completed;
    }

    private void beginCheckpoint() {
        long id = ++lastId;
        checkpointWanted = false;
        Checkpoint begun = new Checkpoint(
                List.of(call(() -> write(source.getEnumeratorCheckpointSerializer(), enumerator.snapshotState(id)))),
                new ArrayList<>(Collections.nCopies(parallelism, List.of())));
        pending = begun;
        for (Subtask subtask : subtasks) {
            subtask.inbox.add(() -> {
                begun.readers.set(
                        subtask.index,
                        subtask.reader.snapshotState(id).stream()
                                .map(split -> write(source.getSplitSerializer(), split))
                                .toList());
                sinks.flush(subtask.index);
                subtask.snapshotId = id;
                observer.accept(Milestone.CHECKPOINT_TAKEN);
            });
        }
    }

    private void completeCheckpoint() {
        long id = lastId;
        completed = requireNonNull(pending);
        completedId = id;
        pending = null;
        assigned.removeIf(assignment -> assignment.afterCheckpoint < id);
        sinks.commit();
        run(() -> enumerator.notifyCheckpointComplete(id));
        for (Subtask subtask : subtasks) {
            if (random.nextInt(20) == 0) {
                // The notice is lost, and the next periodic checkpoint makes up for it.
                checkpointWanted = true;
            } else {
                subtask.notices.add(() -> run(() -> subtask.reader.notifyCheckpointComplete(id)));
            }
        }
        observer.accept(Milestone.CHECKPOINT_COMPLETE);
    }

    /** The readers go back to the last checkpoint, and the enumerator lives on. */
    public void failOver() {
        closeReaders();
        registered.clear();
        pending = null;
        for (int index = 0; index < parallelism; index++) {
            int reader = index;
            List<S> back = assigned.stream()
                    .filter(assignment -> assignment.reader == reader)
                    .map(Assigned::split)
                    .toList();
            enumerator.addSplitsBack(back, reader);
        }
        assigned.clear();
        startReaders();
    }

    private void startReaders() {
        List<S> all = splitsIn(completed, source);
        for (int index = 0; index < parallelism; index++) {
            int reader = index;
            subtasks.add(new Subtask(
                    reader,
                    completed.readers.size() == parallelism
                            ? completed.readers.get(reader).stream()
                                    .map(bytes -> read(source.getSplitSerializer(), bytes))
                                    .toList()
                            : IntStream.range(0, all.size())
                                    .filter(split -> split % parallelism == reader)
                                    .mapToObj(all::get)
                                    .toList()));
        }
    }

    /** What each reader tells the engine. */
    public Stream<SourceStatus.Reading> readings() {
        return subtasks.stream().map(subtask -> subtask.status.read());
    }

    public boolean hasEnded() {
        return subtasks.stream().allMatch(subtask -> subtask.ended);
    }

    private void closeReaders() {
        subtasks.forEach(subtask -> run(subtask.reader::close));
        subtasks.clear();
        sinks.crash();
    }

    /** As a crash does. */
    @Override
    public void close() {
        closeReaders();
        run(enumerator::close);
    }

    private SourceStatus newStatus() {
        return new SourceStatus(() -> {}, this::requestCheckpoint);
    }

    private final class Subtask implements SourceReaderContext, ReaderOutput<Event> {
        final int index;
        final SourceStatus status = newStatus();
        final Deque<Runnable> inbox = new ArrayDeque<>();
        final Deque<Runnable> outbox = new ArrayDeque<>();
        final Deque<Runnable> notices = new ArrayDeque<>();
        final SourceReader<Event, S> reader;
        CompletableFuture<Void> available = CompletableFuture.completedFuture(null);
        long snapshotId = -1;
        boolean ended;

        Subtask(int index, List<S> restored) {
            this.index = index;
            reader = call(() -> source.createReader(this));
            if (!restored.isEmpty()) {
                reader.addSplits(restored);
            }
            outbox.add(() -> {
                registered.put(index, new ReaderInfo(index, "localhost"));
                enumerator.addReader(index);
            });
            reader.start();
        }

        void poll() {
            InputStatus input = InputStatus.MORE_AVAILABLE;
            for (int polls = 1 + random.nextInt(4); polls > 0 && input == InputStatus.MORE_AVAILABLE; polls--) {
                input = call(() -> reader.pollNext(this));
            }
            ended = input == InputStatus.END_OF_INPUT;
            if (input == InputStatus.NOTHING_AVAILABLE) {
                available = reader.isAvailable();
            }
        }

        @Override
        public void collect(Event event) {
            sinks.write(index, event);
            observer.accept(event);
        }

        @Override
        public void collect(Event event, long timestamp) {
            collect(event);
        }

        @Override
        public void emitWatermark(org.apache.flink.api.common.eventtime.Watermark watermark) {}

        @Override
        public void markIdle() {}

        @Override
        public void markActive() {}

        @Override
        public SourceOutput<Event> createOutputForSplit(String splitId) {
            return this;
        }

        @Override
        public void releaseOutputForSplit(String splitId) {}

        @Override
        public SourceReaderMetricGroup metricGroup() {
            return carrying(status, SourceReaderMetricGroup.class);
        }

        @Override
        public Configuration getConfiguration() {
            return new Configuration();
        }

        @Override
        public String getLocalHostName() {
            return "localhost";
        }

        @Override
        public int getIndexOfSubtask() {
            return index;
        }

        @Override
        public int currentParallelism() {
            return parallelism;
        }

        @Override
        public void sendSplitRequest() {
            outbox.add(() -> enumerator.handleSplitRequest(index, null));
        }

        @Override
        public void sendSourceEventToCoordinator(SourceEvent event) {
            outbox.add(() -> {
                enumerator.handleSourceEvent(index, event);
                observer.accept(event);
            });
        }

        @Override
        public UserCodeClassLoader getUserCodeClassLoader() {
            return SimpleUserCodeClassLoader.create(getClass().getClassLoader());
        }
    }

    private final class Coordinator implements SplitEnumeratorContext<S> {
        private final SourceStatus status = newStatus();

        @Override
        public SplitEnumeratorMetricGroup metricGroup() {
            return carrying(status, SplitEnumeratorMetricGroup.class);
        }

        @Override
        public void sendEventToSourceReader(int index, SourceEvent event) {
            send(index, reader -> {
                reader.handleSourceEvents(event);
                observer.accept(event);
            });
        }

        @Override
        public int currentParallelism() {
            return parallelism;
        }

        @Override
        public Map<Integer, ReaderInfo> registeredReaders() {
            return registered;
        }

        @Override
        public void assignSplits(SplitsAssignment<S> assignment) {
            assignment.assignment().forEach((index, splits) -> {
                splits.forEach(split -> assigned.add(new Assigned<>(index, split, lastId)));
                send(index, reader -> reader.addSplits(splits));
            });
        }

        @Override
        public void signalNoMoreSplits(int index) {
            send(index, SourceReader::notifyNoMoreSplits);
        }

        private void send(int index, Consumer<SourceReader<Event, S>> message) {
            if (!registered.containsKey(index)) {
                throw new IllegalStateException("reader " + index + " is not registered");
            }
            Subtask subtask = subtasks.get(index);
            subtask.inbox.add(() -> message.accept(subtask.reader));
        }

        @Override
        @SuppressWarnings("NullAway") // Flink gives a null for the result or for the failure.
        public <T> void callAsync(Callable<T> callable, BiConsumer<T, Throwable> handler) {
            asyncCalls.add(() -> {
                try {
                    T result = callable.call();
                    asyncResults.add(() -> handler.accept(result, null));
                } catch (Exception e) {
                    asyncResults.add(() -> handler.accept(null, e));
                }
            });
        }

        @Override
        public <T> void callAsync(Callable<T> callable, BiConsumer<T, Throwable> handler, long delay, long period) {
            throw new UnsupportedOperationException("the model has no clock");
        }

        @Override
        public void runInCoordinatorThread(Runnable action) {
            asyncResults.add(action);
        }
    }

    /** A metric group that does nothing but carry the status. */
    private static <G> G carrying(SourceStatus status, Class<G> type) {
        return type.cast(Proxy.newProxyInstance(
                ModelFlink.class.getClassLoader(),
                new Class<?>[] {type, SourceStatus.Carrier.class},
                (group, method, arguments) -> status));
    }

    private static <T> ByteBuffer write(SimpleVersionedSerializer<T> serializer, T value) {
        return ByteBuffer.wrap(call(() -> SimpleVersionedSerialization.writeVersionAndSerialize(serializer, value)));
    }

    @SuppressWarnings("ByteBufferBackingArray") // Each wraps a whole array.
    private static <T> T read(SimpleVersionedSerializer<T> serializer, ByteBuffer bytes) {
        return call(() -> SimpleVersionedSerialization.readVersionAndDeSerialize(serializer, bytes.array()));
    }

    private static void run(ThrowingRunnable<Exception> action) {
        ThrowingRunnable.unchecked(action).run();
    }

    private static <T> T call(SupplierWithException<T, Exception> action) {
        return FunctionUtils.uncheckedSupplier(action).get();
    }
}
