package rhumb.engine.deadletter;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rhumb.core.event.Row;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.letters.LetterWriter;

/** One subtask's letters since its last checkpoint. They go to the file together, since each visit reads it whole. */
final class DeadLetterBuffer implements LetterWriter {
    private static final long MOST_CHARACTERS = 8 << 20;
    private static final int WARNINGS = 3;

    private final DeadLetterQueue queue;
    private final String step;
    private final Disclosure disclosure;
    private final Map<List<String>, DeadLetter> pending = new LinkedHashMap<>();
    private long characters;
    private int warnings;

    DeadLetterBuffer(DeadLetterQueue queue, String step, Disclosure disclosure) {
        this.disclosure = disclosure;
        this.queue = queue;
        this.step = step;
    }

    @Override
    public synchronized void refuse(Row row, JobException fault) {
        DeadLetter letter = DeadLetter.of(queue.job(), step, row, fault, disclosure);
        pending.put(letter.identity(), letter);
        characters += letter.reason().length()
                + letter.key().length()
                + String.valueOf(letter.row()).length();
        if (warnings < WARNINGS) {
            UserLog.warn(letter.reason() + "\n  The row is set aside as a dead letter"
                    + (letter.stale() ? ", and the target keeps a stale version of it." : ".")
                    + (++warnings == WARNINGS ? " Further ones are only in " + queue.path() + "." : ""));
        }
        if (pending.size() > queue.limit() || characters > MOST_CHARACTERS) {
            flush();
        }
    }

    /** After a failure the letters stay pending, so that no later checkpoint can pass them. */
    @Override
    public synchronized void flush() {
        if (pending.isEmpty()) {
            return;
        }
        List<DeadLetter> tooMany = queue.file().add(queue.job(), pending, queue.limit());
        if (!tooMany.isEmpty()) {
            throw new JobException(tooMany.get(0).reason() + "\n  It cannot be set aside: dead_letter.max_rows is "
                    + queue.limit() + ", and " + queue.path() + " holds that many."
                    + "\n  Mend those rows and run rhumb replay, or raise max_rows.");
        }
        pending.clear();
        characters = 0;
    }
}
