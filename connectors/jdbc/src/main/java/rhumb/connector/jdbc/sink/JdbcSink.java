package rhumb.connector.jdbc.sink;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.sink.TargetDatabase;
import rhumb.cdc.sink.TargetSession;
import rhumb.cdc.sink.TargetTable;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Delivery;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSource;
import rhumb.spi.Target;
import rhumb.spi.error.Faults;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.option.Options;
import rhumb.spi.sink.RowCheck;
import rhumb.spi.tables.TableWrites;

/** A planned {@code Jdbc} block that writes its own SQL. It connects when a target is first looked at. */
final class JdbcSink implements TableSink {
    private final SinkTableFactoryContext context;
    private final SinkPlan plan;
    private SourceGuard guard;
    private @Nullable TargetSession session;

    private JdbcSink(SinkTableFactoryContext context, SinkPlan plan) {
        this.context = context;
        this.plan = plan;
        guard = new SourceGuard(plan, List.of());
    }

    static TableSink plan(SinkTableFactoryContext context, TargetDatabase database) {
        Options options = context.options();
        Faults faults = new Faults();
        TableWrites<PlannedTable> writes = TableWrites.plan(
                context,
                faults,
                input -> PlannedTable.idFor(input, options, database),
                (input, id, inputs) -> PlannedTable.of(input, id, inputs, options, database));
        return faults.orThrow(new JdbcSink(
                context,
                new SinkPlan(database, writes, Ownership.of(context), options.get(JdbcSinkOptions.ALLOW_CASCADES))));
    }

    @Override
    public List<String> keyToKeepApart(CatalogTable table) {
        return plan.writes().keyToKeepApart(table, context.options());
    }

    @Override
    public Delivery delivery() {
        return plan.writes().delivery();
    }

    @Override
    public Set<Ability> abilities() {
        return plan.writes().abilities(Ability.REPORT_LAG);
    }

    /** A resync that is under way has noted its rows by these columns, and would delete them all under others. */
    @Override
    public Map<String, String> stateIdentity() {
        List<String> key = context.options().find(JdbcSinkOptions.PRIMARY_KEYS).orElse(List.of());
        return Map.of(JdbcSinkOptions.PRIMARY_KEYS.name(), new TreeSet<>(key).toString());
    }

    @Override
    public boolean keepsOldColumns() {
        return can(Ability.RESYNC) && plan.writes().all().stream().anyMatch(PlannedTable::shared);
    }

    /** A row that {@link Recovery} displaces comes back only with its change. */
    @Override
    public boolean needsEveryChange() {
        return can(Ability.RESYNC);
    }

    @Override
    public void noteSources(List<TableSource> sources) {
        guard = new SourceGuard(plan, sources);
    }

    @Override
    public boolean hasShards() {
        return context.options().get(TableWrites.DISJOINT_KEYS);
    }

    @Override
    public List<Target> targets() {
        return plan.writes().byTarget().stream()
                .<Target>map(tables -> new JdbcTarget(plan, tables, () -> sessionFor(tables.get(0))))
                .toList();
    }

    @Override
    public Optional<RowCheck> rowCheck(CatalogTable input, RowCheck.Against against) {
        return Optional.ofNullable(plan.writes().byInput().get(input.id())).map(planned -> {
            Optional<TargetTable> present =
                    against == RowCheck.Against.PRESENT_TARGET ? planned.find(session()) : Optional.empty();
            TargetTable table = present.orElseGet(() -> planned.draft(""));
            TableCheck.atResume(planned, table);
            RowLayout layout = RowLayout.of(planned.keyed(input), table);
            DataOutputSerializer discarded = new DataOutputSerializer(256);
            return RowCheck.of(row -> {
                discarded.clear();
                layout.encode(row, 0, layout.size(), discarded);
            });
        });
    }

    @Override
    public Sink<Event> createFlinkSink() {
        return new Writers(
                plan,
                context.deadLetters(),
                context.options().get(JdbcSinkOptions.BATCH_SIZE),
                context.options().get(JdbcSinkOptions.BATCH_INTERVAL));
    }

    @Override
    public void close() {
        if (session != null) {
            session.close();
            session = null;
        }
    }

    /** Every command looks at a target before it writes, so none gets past the guard. */
    private TargetSession sessionFor(PlannedTable planned) {
        guard.requireUnread(planned, session());
        return session();
    }

    private TargetSession session() {
        if (session == null) {
            session = plan.database().connect();
        }
        return session;
    }

    private record Writers(SinkPlan plan, DeadLetters letters, int batchRows, int lingerMillis) implements Sink<Event> {
        @Override
        public SinkWriter<Event> createWriter(WriterInitContext context) {
            TargetSession session =
                    Transactions.fenced(plan.database(), plan.ownership().author(), context);
            return new JdbcWriter(plan, session, letters.open(), context, batchRows, lingerMillis);
        }
    }
}
