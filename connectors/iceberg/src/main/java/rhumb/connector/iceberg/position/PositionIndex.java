package rhumb.connector.iceberg.position;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.read.ParquetRows;
import rhumb.spi.disk.Chains;
import rhumb.spi.disk.MappedLongs;
import rhumb.spi.error.JobException;

/**
 * Where each key stands in a table's data files, deleted there or not. A file never changes, so no entry ever becomes
 * wrong, whoever commits and whichever commit fails: it only stops counting when its file leaves the table. A file is
 * read when it is first needed, into temporary files that end with the process. For one thread at a time.
 */
public final class PositionIndex implements AutoCloseable {
    // An entry is the rest of its key's hash, its file's number and its position, and the entry before it in its chain.
    private static final int CHECK = 0;
    private static final int PLACE = 1;
    private static final int EARLIER = 2;
    private static final int WIDTH = 3;
    private static final int POSITION_BITS = 36;
    private static final long TOLERATED_GARBAGE = 1 << 16;

    private record Indexed(String location, long rows) {}

    private record Store(MappedLongs entries, Chains chains) {}

    private final Path scratch;
    private final KeyHash hash = new KeyHash();
    private final Map<Long, Indexed> files = new HashMap<>();
    private final Set<String> locations = new HashSet<>();
    private Schema key = new Schema();
    private @Nullable Store store;
    private long lastNumber;
    private long size;

    public PositionIndex(Path scratch) {
        this.scratch = scratch;
    }

    /** Forgets the other files, and everything once most entries are of such. */
    void retain(Set<String> live) {
        locations.retainAll(live);
        files.values().removeIf(file -> !live.contains(file.location()));
        if (size
                > TOLERATED_GARBAGE
                        + 2 * files.values().stream().mapToLong(Indexed::rows).sum()) {
            close();
        }
    }

    /** Makes sure that {@link #find} knows these files by this key. */
    void cover(Table table, Schema wanted, Collection<LiveFile> needed) {
        if (!typesOf(wanted).equals(typesOf(key))) {
            close();
        }
        key = wanted;
        List<LiveFile> unread = needed.stream()
                .filter(file -> !locations.contains(file.data().location()))
                .toList();
        try {
            if (store == null) {
                store = new Store(new MappedLongs(Files.createDirectories(scratch)), new Chains(scratch));
            }
            long rows =
                    unread.stream().mapToLong(file -> file.data().recordCount()).sum();
            store.entries().reserve((size + rows + 1) * WIDTH);
            for (LiveFile file : unread) {
                add(store, table, file);
            }
        } catch (IOException e) {
            close();
            throw failure(e);
        }
    }

    /** Gives the location and the position of each row with the key. */
    void find(StructLike row, ObjLongConsumer<String> found) {
        MappedLongs entries = requireNonNull(store).entries();
        hash.of(key, row);
        long later = 0;
        for (long entry = store.chains().last(store.chains().slotOf(hash.first()));
                entry != 0;
                entry = entries.get(entry + EARLIER)) {
            long place = entries.get(entry + PLACE);
            Indexed file = files.get(place >>> POSITION_BITS);
            if (file == null && later != 0) {
                // Or a key that changes all the time would get slower and slower.
                entries.set(later + EARLIER, entries.get(entry + EARLIER));
                continue;
            } else if (file != null && entries.get(entry + CHECK) == hash.second()) {
                found.accept(file.location(), place & ((1L << POSITION_BITS) - 1));
            }
            later = entry;
        }
    }

    /** It can be used again, and is then empty. */
    @Override
    public void close() {
        Store closing = store;
        store = null;
        files.clear();
        locations.clear();
        lastNumber = 0;
        size = 0;
        if (closing != null) {
            IOUtils.closeAllQuietly(closing.entries(), closing.chains());
        }
    }

    private void add(Store into, Table table, LiveFile file) throws IOException {
        long number = ++lastNumber;
        long place = number << POSITION_BITS;
        try (ParquetRows rows = new ParquetRows(table, file.data(), key, file.constants())) {
            for (StructLike row = rows.next(); row != null; row = rows.next()) {
                hash.of(key, row);
                long entry = ++size * WIDTH;
                into.entries().set(entry + CHECK, hash.second());
                into.entries().set(entry + PLACE, place++);
                into.entries().set(entry + EARLIER, into.chains().append(hash.first(), entry));
            }
        }
        files.put(number, new Indexed(file.data().location(), file.data().recordCount()));
        locations.add(file.data().location());
    }

    private static List<String> typesOf(Schema key) {
        return key.columns().stream()
                .map(field -> field.fieldId() + " " + field.type())
                .toList();
    }

    private JobException failure(IOException cause) {
        return new JobException(
                "cannot keep the index of an Iceberg table's keys in " + scratch + ": " + cause.getMessage()
                        + ".\n  Make room or mend the folder, and run the same command again.",
                cause);
    }
}
