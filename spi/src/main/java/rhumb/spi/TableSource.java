package rhumb.spi;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;
import rhumb.core.Internal;
import rhumb.core.event.Event;
import rhumb.core.event.Resync;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.RowType;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.source.Leeway;
import rhumb.spi.source.Omission;
import rhumb.spi.source.PresentTables;
import rhumb.spi.source.SourceRows;

/**
 * A planned source.
 *
 * <p>The engine keeps the order of the events that one subtask emits for one table, all the way to the target. So a
 * source emits two changes to one key from different subtasks only with a completed checkpoint between them, and a
 * control event only from the one subtask that has emitted the table's rows since the last completed checkpoint.
 */
public interface TableSource {
    /** Something that not every source can do. The engine calls the methods of an ability only where it is declared. */
    enum Ability {
        /** {@link TableSource#openRows} gives a table's present rows, for {@code verify}, {@code check} and {@code preview}. */
        READ_ROWS,

        /** It may emit a {@link Resync}. */
        RESYNC,

        /** A first start reads each table as a {@link Resync}, so that no earlier row of the job stays behind. */
        RESYNC_AT_START,
        /** It serves the {@link ResyncRequests} in its folder. */
        @Internal
        RESYNC_ON_REQUEST
    }

    /** The context that the source was made with. */
    SourceTableFactoryContext context();

    /** The tables that the source will produce. The default makes one from {@link #getProducedType()}. */
    default List<CatalogTable> getProducedCatalogTables() {
        List<Column> columns = getProducedType().fields().stream()
                .map(field -> Column.of(field.name(), field.type()))
                .toList();
        return List.of(new CatalogTable(
                context().connector(), TableId.of(context().defaultTableName()), columns, List.of(), null));
    }

    /** All that a simple source has to give. The planner never calls it. */
    default RowType getProducedType() {
        throw new UnsupportedOperationException(context().connector() + " gives neither its tables nor a row type");
    }

    default Changes changes() {
        return Changes.INSERTS;
    }

    /**
     * The settings that saved state depends on, by a name that the user would know, and with no secret. A resume is
     * refused when one differs from the run that saved the state.
     */
    default Map<String, String> stateIdentity() {
        return Map.of();
    }

    /** Whether its events are in order only if one subtask emits them all. It then gets one, whatever the job says. */
    @Internal
    default boolean needsOneSubtask() {
        return false;
    }

    /** Whether a resumed run reads tables that its state does not know, and leaves those that the job no longer has. */
    default boolean resumesWithOtherTables() {
        return false;
    }

    /**
     * The tables that its options match now and did not when it was planned. A running job asks every few seconds, on a thread
     * of its own. It throws a {@link JobException} where there are some, but they could not join without a loss.
     */
    @Internal
    default List<TableId> newTables() {
        return List.of();
    }

    /** The same source with only these of its tables, if it can leave the others out. Touches no server. */
    @Internal
    default Optional<TableSource> only(Set<TableId> tables) {
        return Optional.empty();
    }

    /** Touches no server. */
    default Set<Ability> abilities() {
        return Set.of();
    }

    default boolean can(Ability ability) {
        return abilities().contains(ability);
    }

    /** For {@code plan}: how one of its tables is made, where that takes more than a name. Each item is a line. */
    default List<String> explain(TableId table) {
        return List.of();
    }

    /** For {@code plan}: about how many rows these of its tables have, as far as it can tell without reading them. */
    @Internal
    default Map<TableId, Long> estimatedRows(List<TableId> tables) {
        return Map.of();
    }

    /** For {@code plan}: the tables that a resume from these splits reads again, since the job defines them otherwise. */
    @Internal
    default List<TableId> redefinedTables(List<? extends SourceSplit> saved) {
        return List.of();
    }

    /** For {@code check}: tells the user through {@link UserLog} what would make the source slow. It may read rows. */
    default void advise() {}

    /** The caller closes the result. The table is one of those that the source produces. */
    default SourceRows openRows(TableId table) {
        throw new UnsupportedOperationException(context().connector() + " does not implement " + Ability.READ_ROWS);
    }

    /** For the running job to read with; empty if it follows no log. Touches no server. */
    @Internal
    default Optional<PresentTables> presentTables() {
        return Optional.empty();
    }

    /** Asked where {@link #openRows} gives no row for the values of these columns. It may read rows. */
    @Internal
    default Optional<Omission> whyAbsent(TableId table, List<String> columns, List<Object> key) {
        return Optional.empty();
    }

    /**
     * Notes where the source's log of changes ends now; empty if the job follows no log.
     *
     * @return tells whether a position that a running job reports is at that end or past it
     */
    default Optional<Predicate<String>> markEndOfLog() {
        return Optional.empty();
    }

    /** What the audit of a running job may not hold it to. */
    @Internal
    default Set<Leeway> leeway() {
        return Set.of(Leeway.ENDS);
    }

    /**
     * The Flink source. Its reader emits one row for each poll, so that a rate limit and checkpoints can come between
     * any two. An unbounded source reports through {@link SourceStatus}.
     */
    Source<Event, ?, ?> createFlinkSource(SourceDemands demands);

    /**
     * Throws where the source could not start, as when its log is purged. Reads no row and writes nothing.
     * A run asks before it changes any target, so that such a fault refuses the job.
     *
     * @param saved the splits that its readers held at the checkpoint to resume from; none on a first start
     */
    default void checkStart(SourceDemands demands, List<? extends SourceSplit> saved) {}
}
