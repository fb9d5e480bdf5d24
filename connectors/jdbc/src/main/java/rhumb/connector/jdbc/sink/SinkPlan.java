package rhumb.connector.jdbc.sink;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import rhumb.cdc.sink.TargetDatabase;
import rhumb.cdc.sink.TargetTable;
import rhumb.core.table.TableId;
import rhumb.spi.tables.TableWrites;

/** All that a sink's subtasks know of it. */
record SinkPlan(TargetDatabase database, TableWrites<PlannedTable> writes, Ownership ownership, boolean allowsCascades)
        implements Serializable {
    /**
     * Whether the server is to check the table's foreign keys. It cannot where they lead to a table of this sink, since
     * tables are read in any order and changes come again after a crash. The source has checked those.
     */
    boolean enforcesForeignKeys(TargetTable table) {
        return linkedTo(table).noneMatch(this::writesTo);
    }

    /** The tables that the sink does not write, and that lose their foreign key's protection with it. */
    List<TableId> unprotectedBy(TargetTable table) {
        return enforcesForeignKeys(table)
                ? List.of()
                : linkedTo(table).filter(id -> !writesTo(id)).toList();
    }

    /** All that go to the same table, itself too. */
    List<PlannedTable> inputsBeside(PlannedTable input) {
        return writes.all().stream()
                .filter(planned -> planned.id().equals(input.id()))
                .toList();
    }

    private boolean writesTo(TableId id) {
        return writes.all().stream().anyMatch(planned -> planned.id().equals(id));
    }

    private static Stream<TableId> linkedTo(TargetTable table) {
        return Stream.concat(table.parents().stream(), table.children().stream())
                .distinct();
    }
}
