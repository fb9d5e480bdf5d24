package rhumb.testing.sink;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import rhumb.core.event.Row;
import rhumb.spi.error.JobException;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.letters.LetterWriter;

/** Dead letters in memory. As on a disk, a letter counts only once its writer has been flushed. */
public record KeptLetters(UUID id) implements DeadLetters {
    public record Letter(Row row, String reason) {}

    /** So that a copy made by serialization keeps them in the same place. */
    private static final Map<UUID, List<Letter>> ALL = new ConcurrentHashMap<>();

    public KeptLetters() {
        this(UUID.randomUUID());
    }

    public List<Letter> letters() {
        return ALL.computeIfAbsent(id, unseen -> new CopyOnWriteArrayList<>());
    }

    @Override
    public LetterWriter open() {
        return new LetterWriter() {
            private final List<Letter> pending = new ArrayList<>();

            @Override
            public synchronized void refuse(Row row, JobException fault) {
                pending.add(new Letter(row, fault.getMessage()));
            }

            @Override
            public synchronized void flush() {
                letters().addAll(pending);
                pending.clear();
            }
        };
    }
}
