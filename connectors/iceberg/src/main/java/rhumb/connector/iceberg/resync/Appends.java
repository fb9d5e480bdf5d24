package rhumb.connector.iceberg.resync;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import rhumb.connector.iceberg.position.LiveFile;
import rhumb.connector.iceberg.position.Staging;
import rhumb.connector.iceberg.write.Author;

/**
 * The snapshots that only added rows. Another engine's file that came with one is no compaction of an author's rows.
 * They are kept as a table property, such as {@code 4-4 9-12}.
 *
 * @param ranges of sequence numbers, from the first to the last
 */
public record Appends(NavigableMap<Long, Long> ranges) {
    private static final String PROPERTY = "rhumb.appends.v1";

    /** From the table's snapshots, and from what was noted of those that have expired. */
    static Appends of(Table table) {
        NavigableMap<Long, Long> ranges = new TreeMap<>();
        for (String range : table.properties().getOrDefault(PROPERTY, "").split(" ", -1)) {
            if (!range.isEmpty()) {
                String[] ends = range.split("-", 2);
                ranges.put(Long.valueOf(ends[0]), Long.valueOf(ends[1]));
            }
        }
        Appends appends = new Appends(ranges);
        for (Snapshot snapshot : new History(table).retained()) {
            if (DataOperations.APPEND.equals(snapshot.operation()) && !appends.holds(snapshot.sequenceNumber())) {
                ranges.put(snapshot.sequenceNumber(), snapshot.sequenceNumber());
            }
        }
        return appends;
    }

    /** Notes what must outlive the snapshots. A range may pass over others, if no file of another engine came with them. */
    public static void note(Staging staging) throws IOException {
        Appends appends = of(staging.table());
        List<Long> arrivals = LiveFile.allOf(staging.table(), List.of()).values().stream()
                .map(LiveFile::data)
                .filter(file -> Author.tagOf(file).isEmpty())
                .map(DataFile::fileSequenceNumber)
                .filter(Objects::nonNull)
                .sorted()
                .toList();
        Map<Long, Long> needed = new TreeMap<>();
        Long first = null;
        for (long sequence : arrivals) {
            if (appends.holds(sequence)) {
                first = Objects.requireNonNullElse(first, sequence);
                needed.put(first, sequence);
            } else {
                first = null;
            }
        }
        String text = needed.entrySet().stream()
                .map(range -> range.getKey() + "-" + range.getValue())
                .collect(Collectors.joining(" "));
        staging.changeProperties(
                text.isEmpty() ? Map.of() : Map.of(PROPERTY, text), text.isEmpty() ? List.of(PROPERTY) : List.of());
    }

    boolean added(DataFile file) {
        return file.fileSequenceNumber() != null && holds(file.fileSequenceNumber());
    }

    private boolean holds(long sequence) {
        Map.Entry<Long, Long> range = ranges.floorEntry(sequence);
        return range != null && sequence <= range.getValue();
    }
}
