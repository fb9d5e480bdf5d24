package rhumb.cdc.state;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import rhumb.cdc.links.KeptTable;
import rhumb.core.table.TableId;

/**
 * Where each captured table stands: the part of the log's state that only DDL and snapshots change.
 *
 * @param schemas of all tables, captured or not, at the stream's position
 * @param round the number of the latest snapshot
 */
public record CapturedTables(SavedSchemas schemas, Map<TableId, TableState> tables, int round, LinkState links) {
    public CapturedTables {
        tables = Collections.unmodifiableMap(new LinkedHashMap<>(tables));
    }

    public Optional<? extends TableSchema> schemaOf(TableId id) {
        return schemas.get().schemaOf(id);
    }

    public TableId fold(TableId id) {
        return schemas.get().fold(id);
    }

    public boolean isSnapshotUnderWay() {
        return tables.values().stream().anyMatch(table -> table.reading() != null);
    }

    /** Whether every table's rows have been sent. */
    public boolean isAllRead() {
        return tables.values().stream().allMatch(table -> table.progress().isAllRead());
    }

    /** The tables that wait for a round of chunks. */
    public List<TableId> tablesToRead() {
        return tables.values().stream()
                .filter(table -> !table.progress().isAllRead()
                        && (!needsKeptRows(table) || (takesChunks(table) && hasExactKeptRows(table))))
                .map(TableState::id)
                .toList();
    }

    /** A table whose kept rows are due as its snapshot, and exact. */
    Optional<TableState> tableToSend() {
        LinkState.Sending sending = links.sending();
        return sending != null
                ? Optional.ofNullable(tables.get(sending.table()))
                : tables.values().stream()
                        .filter(table -> !table.progress().isAllRead()
                                && needsKeptRows(table)
                                && !takesChunks(table)
                                && hasExactKeptRows(table))
                        .findFirst();
    }

    public Optional<KeptTable> keptRowsOf(TableId id) {
        return Optional.ofNullable(links.kept().get(fold(id)));
    }

    private boolean hasExactKeptRows(TableState table) {
        return keptRowsOf(table.id()).orElseThrow().exact();
    }

    /** Chunks let the log flow. But a first load is quicker from the kept rows, and no watermark knows of a cascade. */
    private static boolean takesChunks(TableState table) {
        return table.isRereading() || (table.late() && !table.exact());
    }

    /** Only a table that cascades reach is kept whole. A first reading that has begun by chunks also ends by them. */
    private boolean needsKeptRows(TableState table) {
        return links.derive() != LinkState.Derive.NEVER
                && keptRowsOf(table.id()).isPresent()
                && (!table.followed() || table.isRereading());
    }

    /** From here on, no change can be in a snapshot. */
    public Optional<LogOffset> lastWatermark() {
        return tables.values().stream()
                .flatMap(table -> table.coverage().watermarks())
                .map(Watermarks::high)
                .max(Comparator.naturalOrder());
    }

    public CapturedTables with(Schemas newSchemas) {
        return newSchemas == schemas.get()
                ? this
                : new CapturedTables(new SavedSchemas(newSchemas), tables, round, links);
    }

    public CapturedTables with(LinkState newLinks) {
        return new CapturedTables(schemas, tables, round, newLinks);
    }

    public CapturedTables with(TableState changed) {
        return withEach(table -> table.id().equals(changed.id()) ? changed : table);
    }

    public CapturedTables withEach(UnaryOperator<TableState> change) {
        Map<TableId, TableState> changed = new LinkedHashMap<>(tables);
        changed.replaceAll((id, table) -> change.apply(table));
        return new CapturedTables(schemas, changed, round, links);
    }

    /** Begins a round for the tables that have a reading. */
    public CapturedTables inNextRound(Map<TableId, TableState.Reading> readings) {
        return new CapturedTables(schemas, tables, round + 1, links)
                .withEach(
                        table -> readings.containsKey(table.id()) ? table.beingRead(readings.get(table.id())) : table);
    }
}
