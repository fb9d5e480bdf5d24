package rhumb.cdc;

import java.sql.SQLException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;
import rhumb.cdc.document.dirty.DocumentScheduler;
import rhumb.cdc.document.tree.Document;
import rhumb.cdc.fetch.Worker;
import rhumb.cdc.links.LinkStore;
import rhumb.cdc.log.LogPositions;
import rhumb.cdc.log.LogStart;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.plan.TableSelection;
import rhumb.cdc.sink.SourceReads;
import rhumb.cdc.snapshot.ChunkEmitter;
import rhumb.cdc.state.CdcSplit;
import rhumb.cdc.state.LogOffset;
import rhumb.cdc.state.LogState;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Changes;
import rhumb.spi.SourceDemands;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.TableSink.Ability;
import rhumb.spi.TableSource;
import rhumb.spi.error.JobException;
import rhumb.spi.source.Leeway;
import rhumb.spi.source.Omission;
import rhumb.spi.source.OnTruncate;
import rhumb.spi.source.PresentTables;
import rhumb.spi.source.SourceRows;

/** A planned source of changes. */
public record CdcSource(
        SourceTableFactoryContext context, CdcPlan plan, Database database, Map<String, String> stateIdentity)
        implements TableSource, SourceReads.Reader {
    @Override
    public Optional<SourceReads> reads() {
        return database.server().map(server -> new SourceReads(server, plan.followed(), List.of()));
    }

    @Override
    public List<CatalogTable> getProducedCatalogTables() {
        return Stream.concat(
                        plan.tables().values().stream().map(CdcPlan.PlannedTable::table),
                        plan.documents().all().stream().map(Document::table))
                .toList();
    }

    @Override
    public Changes changes() {
        if (!plan.bounds().readsLog()) {
            return Changes.INSERTS;
        }
        Changes changes =
                plan.followsSchemaChanges() ? Changes.CHANGELOG.with(Changes.Control.SCHEMA_CHANGE) : Changes.CHANGELOG;
        for (CdcPlan.PlannedTable planned : plan.tables().values()) {
            if (planned.keyOnly() != null) {
                changes = changes.withKeyOnly(planned.table().id(), planned.keyOnly());
            }
        }
        for (Document document : plan.documents().all()) {
            changes = changes.withKeyOnly(document.table().id(), "Nobody knows a document's earlier state.");
        }
        return plan.onTruncate() == OnTruncate.APPLY ? changes.with(Changes.Control.TRUNCATION) : changes;
    }

    @Override
    public Set<Ability> abilities() {
        Set<Ability> abilities = EnumSet.of(Ability.READ_ROWS);
        if (plan.canResync()) {
            abilities.add(Ability.RESYNC);
            abilities.add(Ability.RESYNC_ON_REQUEST);
        }
        if (plan.resyncsAtStart()) {
            abilities.add(Ability.RESYNC_AT_START);
        }
        return abilities;
    }

    @Override
    public SourceRows openRows(TableId table) {
        PresentTables.Table present = new CdcTables(plan, database).opener().apply(table);
        if (plan.captures(table)) {
            plan.planned(table).requireColumnsOf(present.schema());
        }
        return present.rows();
    }

    @Override
    public Optional<PresentTables> presentTables() {
        return plan.bounds().readsLog() ? Optional.of(new CdcTables(plan, database)) : Optional.empty();
    }

    @Override
    public Optional<Omission> whyAbsent(TableId table, List<String> columns, List<Object> key) {
        return plan.documents().whyAbsent(table, columns, key);
    }

    @Override
    public List<String> explain(TableId table) {
        return plan.documents().explain(table);
    }

    @Override
    public Map<TableId, Long> estimatedRows(List<TableId> tables) {
        if (!plan.bounds().readsTables()) {
            return Map.of();
        }
        Map<TableId, Long> rows = new HashMap<>(
                database.estimatedRows(tables.stream().filter(plan::captures).toList()));
        plan.documents()
                .only(Set.copyOf(tables))
                .all()
                .forEach(document -> rows.put(document.table().id(), document.estimatedRoots()));
        return rows;
    }

    @Override
    public List<TableId> redefinedTables(List<? extends SourceSplit> saved) {
        return saved.stream()
                .flatMap(split -> Stream.ofNullable(split instanceof CdcSplit.LogSplit log ? log.documents() : null))
                .flatMap(state -> plan.documents().all().stream()
                        .filter(document -> DocumentScheduler.isRedefined(document, state)))
                .map(document -> document.table().id())
                .toList();
    }

    @Override
    public void advise() {
        plan.documents().advise();
    }

    @Override
    public Optional<Predicate<String>> markEndOfLog() {
        if (!plan.bounds().readsLog()) {
            return Optional.empty();
        }
        LogPositions positions = database.openPositions();
        try (positions) {
            LogOffset end = positions.end();
            return Optional.of(position -> !database.codec().offset(position).isBefore(end));
        } catch (SQLException e) {
            throw positions.failure("find the end of the log", e);
        }
    }

    @Override
    public Set<Leeway> leeway() {
        Set<Leeway> leeway = EnumSet.noneOf(Leeway.class);
        if (plan.bounds().isBounded()) {
            leeway.add(Leeway.ENDS);
        }
        if (!plan.bounds().readsTables()) {
            leeway.add(Leeway.SKIPS_EARLIER_ROWS);
        }
        if (plan.onTruncate() == OnTruncate.IGNORE) {
            leeway.add(Leeway.KEEPS_TRUNCATED_ROWS);
        }
        return leeway;
    }

    @Override
    public boolean resumesWithOtherTables() {
        return true;
    }

    @Override
    public Optional<TableSource> only(Set<TableId> tables) {
        return Optional.of(new CdcSource(context, plan.only(tables), database, stateIdentity));
    }

    @Override
    public List<TableId> newTables() {
        if (!plan.bounds().readsLog() || !TableSelection.isByPattern(context.options())) {
            return List.of();
        }
        List<TableId> found = database.matchingTables(context).stream()
                .filter(id -> !plan.captures(id))
                .toList();
        if (!found.isEmpty() && !plan.bounds().readsTables()) {
            throw new JobException(
                    "only startup.mode = initial reads the rows that " + found + " may have by now.\n"
                            + "  The job's next start follows the changes from there on, and rhumb verify --repair then brings the rest.");
        }
        return found;
    }

    @Override
    public Source<Event, ?, ?> createFlinkSource(SourceDemands demands) {
        return new CdcFlinkSource(
                plan.meeting(demands), database.readBy(demands.folder()), demands.folder(), Worker::thread);
    }

    @Override
    public void checkStart(SourceDemands demands, List<? extends SourceSplit> saved) {
        LogState state = null;
        for (SourceSplit split : saved) {
            if (split instanceof CdcSplit.ChunkSplit chunk) {
                ChunkEmitter.requireResumable(plan.meeting(demands), chunk);
            } else {
                state = ((CdcSplit.LogSplit) split).state();
            }
        }
        if (state != null && state.journal() != null) {
            LinkStore.check(demands.folder(), state.journal());
        }
        if (saved.isEmpty() || state != null) {
            try (LogPositions positions = database.readBy(demands.folder()).openPositions()) {
                new LogStart(plan, positions).check(state);
            }
        }
    }
}
