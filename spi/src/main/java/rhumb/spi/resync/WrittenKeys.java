package rhumb.spi.resync;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.apache.flink.util.function.ThrowingConsumer;
import rhumb.core.Internal;
import rhumb.spi.StepFolder;

/**
 * The keys of the rows that a sink has put in one table, by which it tells them from those that another program has added.
 * A key that is missing here costs a stop, and never a row. A key is UTF-8 with no backslash before an n.
 *
 * <p>They lie in the state folder's {@code written/}, which outlasts {@code --from-scratch}. Each line of a {@code .v1}
 * file is {@code +KEY} for a write, {@code -KEY} for a delete, or {@code @TIME}, from which the next lines count on. A
 * key's latest line holds.
 */
@Internal
public final class WrittenKeys {
    /** Why a sink may not remove a row, as a clause. */
    public static final String NOT_WRITTEN = "the job's state does not show that the job wrote them";

    /** In the order in which a key moves, so that a reader finds it in one or the next. */
    enum Shelf {
        /** Each writer's latest lines, which it goes on adding to. */
        OPEN,
        /** Lines that may repeat or take back others. */
        CHANGED,
        ADDED
    }

    static final char WRITTEN = '+';
    static final char DELETED = '-';
    static final char TIME = '@';

    private static final int MERGED_CHARS = 256 << 10;
    private static final int CHANGED_FILES_AT_LEAST = 128;
    private static final int CHANGED_FILES_FOR_EACH_ADDED = 4;

    private final StepFolder step;
    private final Path folder;

    /** @param name tells them from the step's other written keys */
    public WrittenKeys(StepFolder step, String name) {
        this.step = step;
        folder = step.lasting().resolve("keys-" + UUID.nameUUIDFromBytes(name.getBytes(UTF_8)));
    }

    static String lineOf(char sign, byte[] key) {
        return sign + new String(key, UTF_8).replace("\n", "\\n") + '\n';
    }

    StepFolder shelf(Shelf shelf) {
        return new StepFolder(folder.resolve(shelf.name().toLowerCase(Locale.ROOT)));
    }

    /** The lines begin with a time. */
    void store(Shelf shelf, CharSequence lines) {
        shelf(shelf).write(UUID.randomUUID().toString(), lines.toString());
    }

    /** Settles, later than any time of 0, each key whose row the sink has written and not deleted since. */
    public void settle(StaleKeys keys) throws IOException {
        forEach(key -> keys.settled(key, 1));
    }

    /** Gives each key whose row the sink has written and not deleted since. */
    public void forEach(ThrowingConsumer<byte[], IOException> own) throws IOException {
        while (true) {
            try {
                forEachOwn(List.of(Shelf.values()), new ArrayList<>(), own);
                return;
            } catch (NoSuchFileException merged) {
                // Its keys are in other files by now.
            }
        }
    }

    /** Gives those of the stale keys that the sink has written, once {@code others} has heard how many it has not. */
    public void forEachAmong(StaleKeys stale, LongConsumer others, Consumer<byte[]> own) throws IOException {
        try (StaleKeys written = StaleKeys.in(step);
                StaleKeys unwritten = StaleKeys.in(step)) {
            long all = stale.forEach(key -> {
                written.stale(key, 0);
                unwritten.stale(key, 0);
            });
            if (all > 0) {
                settle(unwritten);
                others.accept(unwritten.forEach(key -> written.settled(key, 1)));
                written.forEach(own::accept);
            }
        }
    }

    /** Whether the sink has written a row of that key since the files were last merged, or had one then. */
    public boolean names(byte[] key) {
        String line = '\n' + lineOf(WRITTEN, key);
        try {
            for (Shelf shelf : Shelf.values()) {
                for (Path file : filesOn(shelf)) {
                    if (Files.readString(file).contains(line)) {
                        return true;
                    }
                }
            }
            return false;
        } catch (NoSuchFileException merged) {
            return names(key);
        } catch (IOException e) {
            throw step.failure(e);
        }
    }

    /** For a table that is empty. */
    public void forget() {
        try {
            for (Shelf shelf : List.of(Shelf.ADDED, Shelf.CHANGED, Shelf.OPEN)) {
                delete(filesOn(shelf));
            }
        } catch (IOException e) {
            throw step.failure(e);
        }
    }

    /** Keeps the files in proportion to the table. Others may write and read meanwhile. */
    void mergeIfDue() throws IOException {
        if (filesOn(Shelf.CHANGED).size()
                > CHANGED_FILES_AT_LEAST
                        + CHANGED_FILES_FOR_EACH_ADDED * filesOn(Shelf.ADDED).size()) {
            merge();
        }
    }

    /** What it leaves is older than any line, so that whatever was written meanwhile counts. */
    public void merge() throws IOException {
        List<Path> read = new ArrayList<>();
        String start = TIME + "0\n";
        StringBuilder lines = new StringBuilder(start);
        forEachOwn(List.of(Shelf.ADDED, Shelf.CHANGED), read, key -> {
            if (lines.append(lineOf(WRITTEN, key)).length() >= MERGED_CHARS) {
                store(Shelf.ADDED, lines);
                lines.setLength(start.length());
            }
        });
        store(Shelf.ADDED, lines);
        delete(read);
    }

    private void forEachOwn(List<Shelf> shelves, List<Path> read, ThrowingConsumer<byte[], IOException> own)
            throws IOException {
        // A row that is still there is what a resync would call stale.
        try (StaleKeys latest = StaleKeys.in(step)) {
            for (Shelf shelf : shelves) {
                for (Path file : filesOn(shelf)) {
                    replay(Files.readString(file), latest);
                    read.add(file);
                }
            }
            latest.forEach(own);
        }
    }

    private static void replay(String lines, StaleKeys latest) throws IOException {
        long time = 0;
        for (int start = 0, end = lines.indexOf('\n'); end >= 0; start = end + 1, end = lines.indexOf('\n', start)) {
            String text = lines.substring(start + 1, end);
            byte[] key = text.replace("\\n", "\n").getBytes(UTF_8);
            switch (lines.charAt(start)) {
                case TIME -> time = Long.parseLong(text);
                case WRITTEN -> latest.stale(key, time++);
                default -> latest.settled(key, time++);
            }
        }
    }

    private List<Path> filesOn(Shelf shelf) throws IOException {
        try (Stream<Path> files = Files.list(shelf(shelf).path())) {
            return files.filter(file -> file.toString().endsWith(".v1")).toList();
        } catch (NoSuchFileException none) {
            return List.of();
        }
    }

    private static void delete(List<Path> files) throws IOException {
        for (Path file : files) {
            Files.deleteIfExists(file);
        }
    }
}
