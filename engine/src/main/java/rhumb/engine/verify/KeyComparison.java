package rhumb.engine.verify;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.spi.verify.ColumnDifference;
import rhumb.spi.verify.Repair;
import rhumb.spi.verify.StoredRow;
import rhumb.spi.verify.TargetRows;

/**
 * What both sides hold for one key. The target was read first.
 *
 * @param columns those that differ, where each side has one row
 * @param obstacle why nothing may be written for the key
 */
record KeyComparison(
        String key,
        List<ExpectedRow> expected,
        List<StoredRow> found,
        List<ColumnDifference> columns,
        @Nullable String obstacle) {

    boolean agrees() {
        return expected.size() == found.size() && columns.isEmpty() && obstacle == null;
    }

    Difference.Kind kind() {
        return expected.isEmpty()
                ? Difference.Kind.EXTRA
                : found.isEmpty() ? Difference.Kind.MISSING : Difference.Kind.DIFFERENT;
    }

    Fingerprint fingerprint(boolean rewritten) {
        long source = Fingerprint.ABSENT;
        long target = Fingerprint.ABSENT;
        int bytes = 0;
        for (ExpectedRow row : expected) {
            source += row.hash();
            bytes = Math.max(bytes, row.bytes());
        }
        for (StoredRow row : found) {
            target += Fingerprint.hash(row.content()) + row.version();
            bytes = Math.max(bytes, row.content().length);
        }
        return new Fingerprint(key, source, target, bytes, rewritten);
    }

    /** Whether it is an extra row that the job is not known to have written. */
    boolean isForeign(TargetRows target) {
        return expected.isEmpty() && !found.stream().allMatch(target::isOwn);
    }

    KeyComparison obstructed(String reason) {
        return new KeyComparison(key, expected, found, columns, reason);
    }

    Repair repair() {
        return expected.isEmpty()
                ? new Repair(key, null, null, found)
                : new Repair(key, expected.get(0).table(), expected.get(0).content(), found);
    }
}
