package rhumb.api;

import java.util.List;
import rhumb.core.Internal;

/**
 * What a check has found.
 *
 * @param faults the message of each thing that would stop the job
 * @param rows how many were read
 * @param refusedRows how many of those the job would refuse
 * @param examples a few of the refused rows, each with its key and the reason
 */
public record CheckResult(List<String> faults, long rows, long refusedRows, List<String> examples) {
    @Internal
    public CheckResult {
        faults = List.copyOf(faults);
    }

    public boolean isClean() {
        return faults.isEmpty() && refusedRows == 0;
    }
}
