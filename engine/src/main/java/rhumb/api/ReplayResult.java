package rhumb.api;

import java.util.List;
import rhumb.core.Internal;

/**
 * What a replay has done.
 *
 * @param mended how many dead letters were removed
 * @param remaining why each of the others is kept
 */
public record ReplayResult(long mended, List<String> remaining) {
    @Internal
    public ReplayResult {}
}
