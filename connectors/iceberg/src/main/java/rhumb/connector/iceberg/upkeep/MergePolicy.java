package rhumb.connector.iceberg.upkeep;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.util.BinPacking;
import rhumb.connector.iceberg.position.LiveFile;

/**
 * Which files are worth merging. A small file joins a larger one only when the small ones together are a fair part of
 * it, so the number of files, and of the times that a row is rewritten, both grow with the logarithm of the size.
 *
 * @param target the bytes of a full file
 * @param commits the table's last sequence number
 */
record MergePolicy(long target, Pace pace, long commits) {
    enum Pace {
        /** More large files are about to come, so merging those now would be done over. */
        LOADING,
        BUSY,
        /** Nothing waits, so the files may be brought to what a fresh load would make. */
        AT_REST
    }

    /** At rest a whole file is rewritten for a few changes, but only once in so many commits. */
    private static final long COMMITS_BEFORE_SETTLING = 100;

    private static final int LEAST_FILES = 3;
    private static final int LARGEST_TO_THE_REST = 4;
    private static final int WORN_AT_ONE_IN = 4;
    private static final long LEAST_WORN_ROWS = 1000;
    private static final long LEAST_ROW_BYTES = 16;
    private static final long SMALL_BYTES = 256 << 10;

    /** For files that may be mixed. Neighbours in time go together, which keeps the order that they arrived in. */
    List<List<LiveFile>> merges(List<LiveFile> files) {
        List<LiveFile> candidates = files.stream()
                .filter(file -> liveBytes(file) < target / 2 || isWorn(file))
                .sorted(Comparator.comparing((LiveFile file) -> file.data().dataSequenceNumber())
                        .thenComparing(file -> file.data().pos()))
                .toList();
        List<List<LiveFile>> bins =
                new BinPacking.ListPacker<LiveFile>(target, 1, false).pack(candidates, MergePolicy::liveBytes);
        List<List<LiveFile>> merges = new ArrayList<>();
        for (int i = 0; i < bins.size(); i++) {
            List<LiveFile> bin = bins.get(i);
            List<LiveFile> merge = bin.size() > 1 && (i < bins.size() - 1 || isToSettle(bin)) ? bin : smallest(bin);
            if (!merge.isEmpty()) {
                merges.add(merge);
            }
        }
        return merges;
    }

    /** A merge takes its time by the row, so rows that compress to nothing count for more. */
    static long liveBytes(LiveFile file) {
        long rows = Math.max(1, file.data().recordCount());
        long bytes = Math.max(file.data().fileSizeInBytes(), rows * LEAST_ROW_BYTES);
        return (long) (bytes * (1 - (double) deletedRows(file) / rows));
    }

    private boolean isToSettle(List<LiveFile> bin) {
        LiveFile largest = Collections.max(bin, Comparator.comparingLong(MergePolicy::liveBytes));
        return pace == Pace.AT_REST && commits - largest.data().dataSequenceNumber() >= COMMITS_BEFORE_SETTLING;
    }

    private List<LiveFile> smallest(List<LiveFile> bin) {
        List<LiveFile> bySize = bin.stream()
                .sorted(Comparator.comparingLong(MergePolicy::liveBytes))
                .toList();
        int count = 0;
        long smaller = 0;
        for (int i = 0; i < bySize.size(); i++) {
            long bytes = liveBytes(bySize.get(i));
            boolean balanced = i + 1 >= LEAST_FILES && bytes <= LARGEST_TO_THE_REST * smaller;
            if (isWorn(bySize.get(i)) || (balanced && (pace != Pace.LOADING || bytes < SMALL_BYTES))) {
                count = i + 1;
            }
            smaller += bytes;
        }
        return bin.stream()
                .filter(Set.copyOf(bySize.subList(0, count))::contains)
                .toList();
    }

    private static boolean isWorn(LiveFile file) {
        long rows = file.data().recordCount();
        return deletedRows(file) >= Math.min(rows, Math.max(LEAST_WORN_ROWS, rows / WORN_AT_ONE_IN));
    }

    private static long deletedRows(LiveFile file) {
        long deleted =
                file.ownDeletes().stream().mapToLong(DeleteFile::recordCount).sum();
        return Math.min(deleted, file.data().recordCount());
    }
}
