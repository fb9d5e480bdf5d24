package rhumb.cdc.state;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import rhumb.core.table.TableId;

/** The tables to read while the log waits, with what earlier rounds have read of them. */
public record SnapshotRound(
        int number,
        List<SnapshotTable> tables,
        Map<TableId, SnapshotProgress> coverage,
        Map<TableId, Long> estimatedRows)
        implements Serializable {}
