package rhumb.cdc.plan;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.document.Documents;
import rhumb.cdc.document.dirty.DocumentScheduler;
import rhumb.cdc.state.TableSchema;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Changes;
import rhumb.spi.Delivery;
import rhumb.spi.SourceDemands;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Options;
import rhumb.spi.source.OnTruncate;

/**
 * All that the running source knows of its job, whatever the database.
 *
 * @param tables those whose rows are sent
 * @param watched those that documents are made of
 */
public record CdcPlan(
        Map<TableId, PlannedTable> tables,
        Documents documents,
        Map<TableId, PlannedTable> watched,
        Bounds bounds,
        int splitRows,
        int fetchRows,
        boolean exactlyOnce,
        boolean followsSchemaChanges,
        OnTruncate onTruncate,
        Consumers consumers)
        implements Serializable {
    /**
     * A table as the catalog had it when the job was planned.
     *
     * @param mayBeKept whether the source may have to keep some of its values, as where a foreign key cascades into it
     * @param keyOnly why the log has only the key of its old rows, if so; see {@link Changes#keyOnly}
     */
    public record PlannedTable(
            CatalogTable table,
            TableMapper mapper,
            boolean mayBeKept,
            @Nullable String keyOnly) implements Serializable {
        /** Throws unless the table still has the columns that it was planned with. */
        public void requireColumnsOf(CatalogTable present) {
            if (!present.columns().equals(table.columns())) {
                throw new JobException("cannot read " + table.id()
                        + ": its columns have changed since the job was planned.\n  Run the command again.");
            }
        }

        public PlannedTable(CatalogTable table, TableMapper mapper, boolean mayBeKept) {
            this(table, mapper, mayBeKept, null);
        }
    }

    public static CdcPlan of(
            Map<TableId, PlannedTable> tables,
            Documents documents,
            Map<TableId, PlannedTable> watched,
            Bounds bounds,
            Options options) {
        return new CdcPlan(
                tables,
                documents,
                watched,
                bounds,
                options.get(CdcOptions.SPLIT_SIZE),
                options.get(CdcOptions.FETCH_SIZE),
                options.get(CdcOptions.EXACTLY_ONCE),
                options.get(CdcOptions.SCHEMA_CHANGES),
                options.get(CdcOptions.ON_TRUNCATE),
                Consumers.UNKNOWN);
    }

    public CdcPlan meeting(SourceDemands demands) {
        List<CatalogTable> kept = tables.values().stream()
                .filter(PlannedTable::mayBeKept)
                .map(PlannedTable::table)
                .toList();
        return new CdcPlan(
                tables,
                documents,
                watched,
                bounds,
                splitRows,
                fetchRows,
                exactlyOnce || demands.delivery() == Delivery.APPEND,
                followsSchemaChanges,
                onTruncate,
                Consumers.of(demands, kept));
    }

    /** With only these tables and documents. */
    public CdcPlan only(Set<TableId> ids) {
        Documents fewerDocuments = documents.only(ids);
        Map<TableId, PlannedTable> fewerTables = new LinkedHashMap<>(tables);
        fewerTables.keySet().retainAll(ids);
        Map<TableId, PlannedTable> fewerWatched = new LinkedHashMap<>(watched);
        fewerWatched.keySet().retainAll(Set.copyOf(fewerDocuments.tables()));
        return new CdcPlan(
                fewerTables,
                fewerDocuments,
                fewerWatched,
                bounds,
                splitRows,
                fetchRows,
                exactlyOnce,
                followsSchemaChanges,
                onTruncate,
                consumers);
    }

    /** Whether chunks get watermarks. With no log after it, a snapshot sends nothing twice anyway. */
    public boolean needsWatermarks() {
        return exactlyOnce && bounds.readsLog();
    }

    public boolean feedsAppending() {
        return consumers.downstream().appending();
    }

    /** A job that did not ask for the tables' rows is never sent them. */
    public boolean canResync() {
        return consumers.downstream().keyed() && bounds.readsTables() && bounds.readsLog();
    }

    /** Whether a resync makes up for changes that were not sent. */
    public boolean resyncMendsAll() {
        return canResync() && !feedsAppending();
    }

    /** Rows that an earlier run kept through a truncation look like any others that the table has lost. */
    public boolean resyncsAtStart() {
        return canResync() && onTruncate != OnTruncate.IGNORE;
    }

    /** A resumed run's state may name a table that the job has since dropped. */
    public boolean captures(TableId id) {
        return tables.containsKey(id);
    }

    public PlannedTable planned(TableId id) {
        return requireNonNull(tables.getOrDefault(id, watched.get(id)));
    }

    /** All tables whose changes matter. */
    public List<TableId> followed() {
        return Stream.concat(tables.keySet().stream(), watched.keySet().stream())
                .distinct()
                .toList();
    }

    public DocumentScheduler.Rules documentRules() {
        return new DocumentScheduler.Rules(
                bounds.readsTables(), canResync(), resyncsAtStart(), resyncMendsAll(), followsSchemaChanges);
    }

    public CatalogTable catalogTable(TableSchema schema) {
        return planned(schema.id()).mapper().map(schema);
    }

    /** The table under a schema that may not be known. */
    public CatalogTable catalogTable(TableId id, Optional<? extends TableSchema> schema) {
        return schema.map(this::catalogTable).orElse(planned(id).table());
    }
}
