package rhumb.api;

import java.util.List;
import java.util.Optional;
import rhumb.core.Internal;
import rhumb.engine.verify.Counts;
import rhumb.engine.verify.Verification;

/**
 * What a comparison of the sources with the targets has found, in rows.
 *
 * @param isClean whether each target that was compared is known to hold just the source's rows now
 * @param differences the first thousand
 * @param skipped for each table or target that cannot be compared, the reason
 */
public record VerifyResult(
        boolean isClean,
        long checked,
        long missing,
        long extra,
        long different,
        long repaired,
        List<Difference> differences,
        List<String> skipped) {
    @Internal
    public VerifyResult {}

    /**
     * One row that is not what the job would write.
     *
     * @param key the target's own, such as a document's id; empty where the source's row makes none
     * @param reason why the row cannot be written, or was not repaired
     */
    public record Difference(Kind kind, String target, Optional<String> key, Optional<String> reason) {
        @Internal
        public Difference {}
    }

    public enum Kind {
        MISSING,
        EXTRA,
        DIFFERENT
    }

    static VerifyResult of(Verification found) {
        Counts total = found.total();
        List<Difference> differences = found.differences().stream()
                .map(row -> new Difference(
                        Kind.valueOf(row.kind().name()),
                        row.target(),
                        Optional.ofNullable(row.key()),
                        Optional.ofNullable(row.reason())))
                .toList();
        return new VerifyResult(
                total.isClean(),
                total.checked(),
                total.missing(),
                total.extra(),
                total.different(),
                total.repaired(),
                differences,
                found.skipped());
    }
}
