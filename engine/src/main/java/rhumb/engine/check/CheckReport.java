package rhumb.engine.check;

import java.util.List;

/**
 * What a check has found.
 *
 * @param faults the message of each thing that would stop the job
 * @param tables those whose rows were read
 * @param unchecked the ids of the steps that a fault keeps from being checked in full
 */
public record CheckReport(List<String> faults, List<RefusedRows> tables, List<String> unchecked) {
    public long rows() {
        return tables.stream().mapToLong(RefusedRows::rows).sum();
    }

    public long refusedRows() {
        return tables.stream().mapToLong(RefusedRows::refused).sum();
    }
}
