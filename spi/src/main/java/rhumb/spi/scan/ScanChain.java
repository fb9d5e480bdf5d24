package rhumb.spi.scan;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One file's scan after another. */
public final class ScanChain<F> implements Scan {
    private final Iterator<F> files;
    private final Function<F, Optional<Scan>> scans;
    private @Nullable Scan current;
    private Counts done;

    /** The total also counts the files that were ruled out before. The function gives none for a file that it skips. */
    public ScanChain(long total, List<F> files, Function<F, Optional<Scan>> scans) {
        this.files = files.iterator();
        this.scans = scans;
        this.done = new Counts(total, 0, 0, 0);
    }

    @Override
    public @Nullable Object @Nullable [] next() {
        while (true) {
            @Nullable Object[] row = current == null ? null : current.next();
            if (row != null) {
                return row;
            }
            close();
            if (!files.hasNext()) {
                return null;
            }
            current = scans.apply(files.next()).orElse(null);
        }
    }

    @Override
    public Counts counts() {
        Counts more = current == null ? new Counts(0, 0, 0, 0) : current.counts();
        return new Counts(
                done.files(),
                done.filesRead() + more.filesRead(),
                done.rowGroups() + more.rowGroups(),
                done.rowGroupsRead() + more.rowGroupsRead());
    }

    @Override
    public void close() {
        if (current != null) {
            done = counts();
            current.close();
            current = null;
        }
    }
}
