package rhumb.cdc.document.dirty;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Tells when all the work that was known at some moment is done, while later work goes on. */
final class Epochs {
    /** The work that became known between two such moments. */
    static final class Epoch {
        private final long number;
        private final List<Runnable> then = new ArrayList<>();
        private int open;

        private Epoch(long number) {
            this.number = number;
        }

        Epoch hold() {
            open++;
            return this;
        }

        void release() {
            open--;
        }

        /** Holds the earlier of the two, for work that serves both. */
        static Epoch earlier(Epoch held, Epoch otherHeld) {
            (held.number <= otherHeld.number ? otherHeld : held).release();
            return held.number <= otherHeld.number ? held : otherHeld;
        }
    }

    private final Deque<Epoch> closed = new ArrayDeque<>();
    private Epoch current = new Epoch(0);

    /** For work that becomes known now. */
    Epoch hold() {
        return current.hold();
    }

    void afterPresentWork(Runnable action) {
        Epoch last = closed.peekLast();
        if (current.open > 0 || last == null) {
            last = current;
            closed.add(last);
            current = new Epoch(last.number + 1);
        }
        last.then.add(action);
        runDue();
    }

    void runDue() {
        while (!closed.isEmpty() && closed.element().open == 0) {
            closed.remove().then.forEach(Runnable::run);
        }
    }
}
