package rhumb.spi;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Sink;
import rhumb.core.Internal;
import rhumb.core.event.Event;
import rhumb.core.event.Resync;
import rhumb.core.event.SchemaChange;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Option;
import rhumb.spi.sink.Appender;
import rhumb.spi.sink.Replacements;
import rhumb.spi.sink.RowCheck;

/**
 * A planned sink. It must give its {@link #delivery} and its {@link #createFlinkSink Flink sink}, and declares all else
 * that it can do in {@link #abilities}. The engine closes it when the run has ended.
 */
public interface TableSink extends AutoCloseable {
    /** Something that not every sink can do. The engine calls the methods of an ability only where it is declared. */
    enum Ability {
        /** Each target has {@link Target#openRows}, by which {@code verify} compares and repairs it, and a replay writes. */
        READ_BACK,

        /** {@link TableSink#openAppender} takes single rows, for a replay into a target that cannot be read back. */
        APPEND_ROWS,

        /** {@link TableSink#replacements} and {@link TableSink#namingOptions} let {@code rebuild} replace the targets. */
        REBUILD,

        /** {@link TableSink#rowCheck} tells {@code check --data} and {@code preview} which rows would be refused. */
        CHECK_ROWS,

        /** The writers take {@link Resync} events, and at each end remove the job's rows that were not sent again. */
        RESYNC,

        /** The writers hand each row that they refuse to {@link SinkTableFactoryContext#deadLetters()}. */
        DEAD_LETTERS,

        /**
         * Each writer registers a {@link SinkStatus}. Any other sink's rows count as acknowledged only when a checkpoint
         * after them is complete.
         */
        @Internal
        REPORT_LAG,

        /** A writer that wakes after another has taken its place cannot replace that one's rows. */
        @Internal
        FENCE
    }

    Delivery delivery();

    /**
     * The Flink sink. Its writer's {@code flush} returns only when the target has acknowledged every row so far. A row
     * may be of an older or a newer schema than the planned one, with or without a {@link SchemaChange} before it.
     */
    Sink<Event> createFlinkSink();

    /** Touches no server. */
    default Set<Ability> abilities() {
        return Set.of();
    }

    default boolean can(Ability ability) {
        return abilities().contains(ability);
    }

    /** Called once when the job is planned, with all its sources, for a sink that could write to what they read. */
    @Internal
    default void noteSources(List<TableSource> sources) {}

    /** What the sink writes to. A sink that has targets lists {@link SaveModes#OPTIONS} among its options. */
    default List<Target> targets() {
        return List.of();
    }

    /**
     * For {@link Ability#READ_BACK}: one for each name with parts from the rows, which stands for all targets of that form.
     * The writers make those, so the engine only describes these and opens their rows.
     */
    @Internal
    default List<Target> targetsNamedByRows() {
        return List.of();
    }

    /**
     * The settings that rows written by earlier runs depend on, such as how ids are made, with no secret. A resume is
     * refused when one differs from the run that saved the state.
     */
    default Map<String, String> stateIdentity() {
        return Map.of();
    }

    /**
     * The columns by which a merged table's row would replace that of another shard, so that the engine must show that they
     * have no such key in common. None where rows are appended, or where the job's {@code disjoint_keys} vouches for it.
     */
    @Internal
    default List<String> keyToKeepApart(CatalogTable table) {
        return List.of();
    }

    /** Whether a key may move between the tables of one target, so that one writer must get the changes of them all. */
    @Internal
    default boolean hasShards() {
        return false;
    }

    /** Whether a target can neither rename nor drop a column, so that its rows must be sent again after either. */
    @Internal
    default boolean keepsOldColumns() {
        return false;
    }

    /** Whether it counts on each change during a snapshot, also on one that {@code exactly_once} would leave out. */
    @Internal
    default boolean needsEveryChange() {
        return false;
    }

    /**
     * What tells, before a run, which rows of one of its tables the sink would refuse; nothing where it cannot tell.
     *
     * @throws JobException where the target cannot take the table at all
     */
    default Optional<RowCheck> rowCheck(CatalogTable table, RowCheck.Against against) {
        throw lacks(Ability.CHECK_ROWS);
    }

    /** The caller closes the result. */
    default Appender openAppender() {
        throw lacks(Ability.APPEND_ROWS);
    }

    /** Touches no server, and throws a {@link JobException} where the options rule a rebuild out. */
    default Replacements replacements() {
        throw lacks(Ability.REBUILD);
    }

    /** The options whose texts name the targets. With a suffix added to each, the sink writes to the replacements. */
    default List<Option<?>> namingOptions() {
        throw lacks(Ability.REBUILD);
    }

    /**
     * The same sink with only the targets of these tables, if it can leave the others out. The two share their
     * connections, so closing either closes both.
     */
    @Internal
    default Optional<TableSink> only(Set<TableId> tables) {
        return Optional.empty();
    }

    /** Whether the engine should count rows for {@link #judgeRun}. */
    default boolean judgesRun() {
        return false;
    }

    /**
     * Called once, in the process that ran the job, after it ended or caught up.
     *
     * @param rowsByTable how many rows of each table this run sent the sink; an update counts once
     * @throws JobException to fail the run
     */
    default void judgeRun(Map<TableId, Long> rowsByTable) {}

    @Override
    default void close() {}

    private UnsupportedOperationException lacks(Ability ability) {
        return new UnsupportedOperationException(getClass().getName() + " does not implement " + ability);
    }
}
