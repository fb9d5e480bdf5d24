package rhumb.spi.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;
import rhumb.core.event.Event;

/** A bounded source whose splits are known at its first start. A reader asks for the next when it has finished one. */
@Internal
public interface SplitSource<S extends SourceSplit> extends Source<Event, S, List<S>> {
    /** One subtask's reading of one split at a time. */
    interface Cursor<S> extends AutoCloseable {
        /** Goes to the start of what the split has left. */
        void open(S split);

        /** Takes one step, which emits a row at most. False at the split's end. */
        boolean advance(ReaderOutput<Event> output);

        /** What the open split has left. */
        S rest();

        /** Done when the next split may be opened. */
        default CompletableFuture<Void> pause() {
            return CompletableFuture.allOf();
        }

        @Override
        void close();
    }

    /** Asked at a first start only. */
    List<S> splits();

    Cursor<S> newCursor();

    @Override
    default Boundedness getBoundedness() {
        return Boundedness.BOUNDED;
    }

    @Override
    default SourceReader<Event, S> createReader(SourceReaderContext context) {
        return new Reader<>(context, newCursor());
    }

    @Override
    default SplitEnumerator<S, List<S>> createEnumerator(SplitEnumeratorContext<S> context) {
        return restoreEnumerator(context, splits());
    }

    @Override
    default SplitEnumerator<S, List<S>> restoreEnumerator(SplitEnumeratorContext<S> context, List<S> waiting) {
        return new Enumerator<>(context, waiting, null);
    }

    /** Holds the splits that no reader has yet. */
    final class Enumerator<S extends SourceSplit> implements SplitEnumerator<S, List<S>> {
        private final SplitEnumeratorContext<S> context;
        private final Deque<S> waiting;
        private final @Nullable Runnable caughtUp;
        private final Set<Integer> idle = new HashSet<>();

        /** A source that stays open after its last split gives an action, which runs when every reader has asked in vain */
        public Enumerator(SplitEnumeratorContext<S> context, List<S> waiting, @Nullable Runnable caughtUp) {
            this.context = context;
            this.waiting = new ArrayDeque<>(waiting);
            this.caughtUp = caughtUp;
        }

        @Override
        public void start() {}

        @Override
        public void addReader(int subtask) {}

        @Override
        public void handleSplitRequest(int subtask, @Nullable String host) {
            if (!waiting.isEmpty()) {
                context.assignSplit(waiting.remove(), subtask);
            } else if (caughtUp == null) {
                context.signalNoMoreSplits(subtask);
            } else if (idle.add(subtask) && idle.size() == context.currentParallelism()) {
                caughtUp.run();
            }
        }

        @Override
        public void addSplitsBack(List<S> splits, int subtask) {
            idle.remove(subtask);
            for (int index = splits.size() - 1; index >= 0; index--) {
                waiting.addFirst(splits.get(index));
            }
        }

        @Override
        public List<S> snapshotState(long checkpoint) {
            return List.copyOf(waiting);
        }

        @Override
        public void close() {}
    }

    /** Takes a cursor through its splits in turn. */
    final class Reader<S extends SourceSplit> implements SourceReader<Event, S> {
        private final SourceReaderContext context;
        private final Cursor<S> cursor;
        private final Deque<S> splits = new ArrayDeque<>();
        /** Not done while a request for a split is unanswered. */
        private CompletableFuture<Void> answer = CompletableFuture.allOf();

        private boolean reading;
        private boolean noMoreSplits;

        public Reader(SourceReaderContext context, Cursor<S> cursor) {
            this.context = context;
            this.cursor = cursor;
        }

        @Override
        public void start() {}

        @Override
        public InputStatus pollNext(ReaderOutput<Event> output) {
            if (!reading && splits.isEmpty()) {
                if (!noMoreSplits && answer.isDone()) {
                    answer = new CompletableFuture<>();
                    context.sendSplitRequest();
                }
                return noMoreSplits ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
            } else if (!reading && !cursor.pause().isDone()) {
                return InputStatus.NOTHING_AVAILABLE;
            } else if (!reading) {
                cursor.open(splits.remove());
            }
            reading = cursor.advance(output);
            return InputStatus.MORE_AVAILABLE;
        }

        @Override
        public List<S> snapshotState(long checkpoint) {
            List<S> state = new ArrayList<>(splits);
            if (reading) {
                state.add(0, cursor.rest());
            }
            return state;
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
            return splits.isEmpty() ? answer : cursor.pause();
        }

        @Override
        public void addSplits(List<S> more) {
            splits.addAll(more);
            answer.complete(null);
        }

        @Override
        public void notifyNoMoreSplits() {
            noMoreSplits = true;
            answer.complete(null);
        }

        @Override
        public void close() {
            cursor.close();
        }
    }
}
