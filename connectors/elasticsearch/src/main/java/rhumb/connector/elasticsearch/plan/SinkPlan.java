package rhumb.connector.elasticsearch.plan;

import java.io.Serializable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.JobMode;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.StepFolder;
import rhumb.spi.option.Options;

/**
 * What a sink's targets and writers know of their job.
 *
 * @param logs the tables that come as an endless stream of inserts, so that no row is ever revisited
 * @param author tells this sink of this job from all others that write to an index
 */
public record SinkPlan(
        Options options, Map<TableId, PlannedTable> tables, Set<TableId> logs, String author, StepFolder folder)
        implements Serializable {
    private static final String NEIGHBOUR = "another sink writes to ";

    public static SinkPlan of(SinkTableFactoryContext context) {
        Map<TableId, PlannedTable> tables = new LinkedHashMap<>();
        Set<TableId> logs = new HashSet<>();
        for (InputTable input : context.inputs()) {
            boolean changes = input.changes().controls().contains(Changes.Control.SCHEMA_CHANGE);
            tables.put(input.table().id(), new PlannedTable(input.table(), changes));
            if (context.mode() == JobMode.STREAMING && input.changes().insertsOnly()) {
                logs.add(input.table().id());
            }
        }
        return new SinkPlan(
                context.options(), tables, logs, context.owner() + "\n" + context.stepId(), context.folder());
    }

    public SinkPlan only(Set<TableId> kept) {
        Map<TableId, PlannedTable> fewer = new LinkedHashMap<>(tables);
        fewer.keySet().retainAll(kept);
        return new SinkPlan(options, fewer, logs, author, folder);
    }

    /** A table that has joined the job since is taken as it comes. */
    public PlannedTable tableFor(CatalogTable table) {
        return tables.getOrDefault(table.id(), new PlannedTable(table, false));
    }

    /** Another sink of the job writes to the index too. */
    public void noteNeighbour(String index) {
        folder.write(NEIGHBOUR + index, "");
    }

    public boolean hasNeighbour(String index) {
        return folder.read(NEIGHBOUR + index).isPresent();
    }

    /** Whether a row may have a document already, which behind an alias may lie in an older index. */
    public boolean revisits(Destination destination) {
        return !destination.ids().areGenerated()
                && !logs.contains(destination.table().id());
    }
}
