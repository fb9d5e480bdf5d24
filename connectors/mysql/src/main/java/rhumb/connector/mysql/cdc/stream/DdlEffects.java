package rhumb.connector.mysql.cdc.stream;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rhumb.cdc.log.Alteration;
import rhumb.cdc.log.EventBatcher;
import rhumb.cdc.log.TableEvents;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.state.CapturedTables;
import rhumb.cdc.state.SnapshotProgress;
import rhumb.cdc.state.TableState;
import rhumb.connector.mysql.cdc.binlog.BinlogPosition;
import rhumb.connector.mysql.cdc.binlog.Statements;
import rhumb.connector.mysql.ddl.Applied;
import rhumb.connector.mysql.ddl.DdlStatement;
import rhumb.connector.mysql.ddl.MySqlSchemas;
import rhumb.connector.mysql.ddl.TableChange;
import rhumb.connector.mysql.range.SplitKey;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.ServerTraits;
import rhumb.core.table.TableId;

/** What one logged statement means for the captured tables. */
final class DdlEffects {

    private final CdcPlan plan;
    private final LiveCatalog catalog;
    private final ServerTraits traits;
    private final TableEvents events;
    private final BinlogPosition position;

    DdlEffects(BinlogContext context, EventBatcher batcher, DdlStatement statement) {
        this.plan = context.plan();
        this.catalog = new LiveCatalog(context);
        traits = context.mysql().traits();
        events = new TableEvents(plan, batcher, Statements.excerpt(statement));
        position = BinlogPosition.of(batcher.state());
    }

    CapturedTables applyTo(CapturedTables before, Applied applied) throws SQLException, InterruptedException {
        CapturedTables captured = before.with(applied.schemas());
        if (applied.changes().isEmpty()) {
            return captured;
        }
        for (TableId id : plan.watched().keySet()) {
            applied.changes().stream()
                    .filter(change -> change.tables().stream().map(traits::fold).anyMatch(traits.fold(id)::equals))
                    .forEach(change -> tellDocuments(id, change));
        }
        for (TableState table : before.tables().values()) {
            List<TableChange> changes = applied.changes().stream()
                    .filter(change -> change.tables().stream().anyMatch(id -> names(id, table)))
                    .toList();
            if (table.followed() && !changes.isEmpty()) {
                captured = follow(captured, table, MySqlSchemas.in(before).schemaOf(table.id()), changes);
            }
        }
        return captured;
    }

    private void tellDocuments(TableId id, TableChange change) {
        if (change instanceof TableChange.Truncated) {
            events.emptied(id, "a table was truncated");
        } else if (change instanceof TableChange.RowsMoved moved) {
            events.emptied(id, moved.operation() + " changed rows without logging them");
        } else if (change instanceof TableChange.Altered altered) {
            List<String> rewrites =
                    altered.renamedColumns().isEmpty() ? altered.rewrites() : List.of("a column was renamed");
            rewrites.stream()
                    .findFirst()
                    .ifPresentOrElse(cause -> events.rewritten(id, cause), () -> events.redefined(id));
        } else {
            events.rewritten(id, "a table was replaced");
        }
    }

    private CapturedTables follow(
            CapturedTables captured, TableState table, Optional<MySqlTable> before, List<TableChange> changes)
            throws SQLException, InterruptedException {
        TableId id = table.id();
        TableState state = table;
        CapturedTables result = captured;
        boolean swapped = changes.stream()
                .anyMatch(change -> change instanceof TableChange.Renamed renamed && names(renamed.to(), table));
        Map<String, String> renamedColumns = new HashMap<>();
        List<String> rewrites = new ArrayList<>(swapped ? List.of("another table took its name") : List.of());
        for (TableChange change : changes) {
            if (change instanceof TableChange.Truncated) {
                state = events.truncated(state, before, "it was truncated", SnapshotProgress.EVERYTHING);
            } else if (change instanceof TableChange.RowsMoved moved) {
                String what = moved.operation() + " changed its rows without logging them";
                if (events.resyncsLostRows()) {
                    rewrites.add(what);
                } else {
                    state = events.truncated(state, before, what, SnapshotProgress.NOTHING);
                }
            } else if (change instanceof TableChange.Altered altered) {
                renamedColumns.putAll(altered.renamedColumns());
                rewrites.addAll(altered.rewrites());
            } else if (change instanceof TableChange.NotUnderstood) {
                rewrites.add("a statement that Rhumb does not know changed it");
            } else if (before.isPresent() && !swapped && !(change instanceof TableChange.Created)) {
                return result.with(events.replaced(
                        state,
                        change instanceof TableChange.Dropped ? "it was dropped" : "it was renamed",
                        catalog.today(id)));
            }
        }
        if (before.isEmpty()) {
            // No row of the table was sent yet, and its first one will be of whatever schema it has by then.
            return result.with(state);
        }
        if (result.schemaOf(id).isEmpty()) {
            MySqlTable found = catalog.schemaAfter(position, result, id, "Rhumb could not follow the statement there");
            result = result.with(MySqlSchemas.in(result).with(found));
        }
        MySqlTable after = MySqlSchemas.in(result).schemaOf(id).orElseThrow();
        return result.with(events.altered(state, alteration(before.get(), after, renamedColumns, rewrites)));
    }

    private Alteration alteration(
            MySqlTable before, MySqlTable after, Map<String, String> renamed, List<String> rewrites) {
        return new Alteration(
                plan.catalogTable(before),
                plan.catalogTable(after),
                renamed,
                !renamed.isEmpty() || !outlineOf(before).equals(outlineOf(after)),
                SplitKey.of(before).toString().equals(SplitKey.of(after).toString()),
                rewrites);
    }

    private static List<List<Object>> outlineOf(MySqlTable table) {
        return table.columns().stream()
                .map(column -> List.<Object>of(column.name(), column.type(), column.nullable()))
                .toList();
    }

    private boolean names(TableId id, TableState table) {
        return traits.fold(id).equals(traits.fold(table.id()));
    }
}
