package rhumb.cdc;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import rhumb.cdc.connection.ConnectionFactory;
import rhumb.cdc.links.LinkStore;
import rhumb.cdc.log.ChangeLog;
import rhumb.cdc.log.LogPositions;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.snapshot.ChunkSource;
import rhumb.cdc.state.StateCodec;
import rhumb.core.table.TableId;
import rhumb.spi.SourceStatus;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.StepFolder;
import rhumb.spi.TableSource;
import rhumb.spi.source.PresentTables;

/** What a connector supplies. It holds secrets, so it travels with the job and never goes into state. */
public interface Database extends Serializable {
    StateCodec codec();

    /** Empty where no sink could reach it. */
    default Optional<ConnectionFactory> server() {
        return Optional.empty();
    }

    ChunkSource openChunks(CdcPlan plan);

    LogPositions openPositions();

    /** The store and the status are for a database that must keep rows. */
    ChangeLog openLog(CdcPlan plan, LinkStore store, SourceStatus status);

    /** The same database for one step of one job, where the server keeps something for each. */
    default Database readBy(StepFolder step) {
        return this;
    }

    /** Tells the status what the server keeps for the job, also while the log is not read, until the result is run. */
    default Runnable watchHeldLog(SourceStatus status) {
        return () -> {};
    }

    /** The lasting tables that the source's patterns match now; see {@link TableSource#newTables}. */
    List<TableId> matchingTables(SourceTableFactoryContext context);

    /** By the server's statistics. */
    Map<TableId, Long> estimatedRows(List<TableId> tables);

    /** See {@link PresentTables#opener}. */
    Function<CdcPlan.PlannedTable, PresentTables.Table> tableOpener();
}
