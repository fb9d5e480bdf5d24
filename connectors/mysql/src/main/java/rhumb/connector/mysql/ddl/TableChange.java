package rhumb.connector.mysql.ddl;

import java.util.List;
import java.util.Map;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.core.table.TableId;

/** One thing that a statement did. A table is named as the server stores its name, where its schema was known. */
public sealed interface TableChange {
    /** The tables concerned. */
    List<TableId> tables();

    /** A change to one table alone. */
    sealed interface OfOne extends TableChange {
        TableId table();

        @Override
        default List<TableId> tables() {
            return List.of(table());
        }
    }

    record Created(TableId table) implements OfOne {}

    record Dropped(TableId table) implements OfOne {}

    /**
     * An ALTER or a REPAIR, under the table's old name; a {@link Renamed} follows if it gave a new one.
     *
     * @param renamedColumns each renamed column's old name, and its new one
     * @param rewrites why rows may have come, gone or changed, though the binlog has no row for it; empty only if
     *     every part of the statement is known to leave them alone
     */
    record Altered(MySqlTable before, MySqlTable after, Map<String, String> renamedColumns, List<String> rewrites)
            implements TableChange {
        public Altered {
            renamedColumns = Map.copyOf(renamedColumns);
            rewrites = List.copyOf(rewrites);
        }

        @Override
        public List<TableId> tables() {
            return List.of(before.id());
        }
    }

    /** Where a table ended up, whatever names it passed through. All renames of one statement happen at once. */
    record Renamed(TableId from, TableId to) implements TableChange {
        @Override
        public List<TableId> tables() {
            return List.of(from, to);
        }
    }

    record Truncated(TableId table) implements OfOne {}

    /**
     * Rows came or went, and the binlog does not say which.
     *
     * @param operation such as {@code DROP PARTITION}
     */
    record RowsMoved(TableId table, String operation) implements OfOne {}

    /** It follows a {@link Dropped} for each known table of the database. */
    record DatabaseDropped(String database) implements TableChange {
        @Override
        public List<TableId> tables() {
            return List.of();
        }
    }

    /** The statement may have done anything to these tables, so their schemas are no longer known. */
    record NotUnderstood(List<TableId> tables, String reason) implements TableChange {
        public NotUnderstood {
            tables = List.copyOf(tables);
        }
    }
}
