package rhumb.connector.iceberg.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.connector.sink2.Sink;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.commit.CommittingSink;
import rhumb.connector.iceberg.schema.PlannedTable;
import rhumb.connector.iceberg.schema.SinkOptions;
import rhumb.connector.iceberg.write.Author;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Catalogs;
import rhumb.spi.Delivery;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSink.Ability;
import rhumb.spi.Target;
import rhumb.spi.error.Faults;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.sink.RowCheck;
import rhumb.spi.tables.TableWrites;

/** A planned {@code Iceberg} sink. It opens its catalog when a target is first looked at. */
public final class IcebergSink implements TableSink {
    private final SinkTableFactoryContext context;
    private final CatalogSettings settings;
    private final TableWrites<PlannedTable> writes;
    private final List<IcebergTarget> targets;
    private @Nullable IcebergCatalog catalog;

    private IcebergSink(SinkTableFactoryContext context, Faults faults) {
        this.context = context;
        this.settings = CatalogSettings.of(context.options());
        this.writes = TableWrites.plan(
                context,
                faults,
                input -> PlannedTable.nameFor(input, context.options()),
                (input, name, inputs) -> PlannedTable.of(
                        input, name, context.options(), authorOf(input.table().id(), inputs)));
        this.targets = writes.byTarget().stream()
                .map(plans -> new IcebergTarget(plans, context.options(), this::catalog))
                .toList();
    }

    public static TableSink plan(SinkTableFactoryContext context) {
        Faults faults = new Faults();
        return faults.orThrow(new IcebergSink(context, faults));
    }

    @Override
    public List<String> keyToKeepApart(CatalogTable table) {
        return writes.keyToKeepApart(table, context.options());
    }

    @Override
    public Delivery delivery() {
        return writes.delivery();
    }

    @Override
    public Set<Ability> abilities() {
        return writes.abilities();
    }

    @Override
    public boolean keepsOldColumns() {
        return writes.all().stream()
                .anyMatch(
                        plan -> plan.upserts() && (plan.shared() || plan.evolution() == PlannedTable.Evolution.NEVER));
    }

    @Override
    public boolean hasShards() {
        return context.options().get(TableWrites.DISJOINT_KEYS);
    }

    @Override
    public List<Target> targets() {
        return List.copyOf(targets);
    }

    @Override
    public Map<String, String> stateIdentity() {
        Map<String, String> identity = new HashMap<>(settings.identity());
        context.options()
                .find(SinkOptions.PRIMARY_KEYS)
                .ifPresent(key -> identity.put(SinkOptions.PRIMARY_KEYS.name(), String.join(", ", key)));
        return identity;
    }

    @Override
    public Sink<Event> createFlinkSink() {
        return new CommittingSink(
                settings, writes, step(), UUID.randomUUID().toString(), context.deadLetters(), context.folder());
    }

    @Override
    public Optional<RowCheck> rowCheck(CatalogTable table, RowCheck.Against against) {
        return targets.stream()
                .filter(target -> target.tables().contains(table.id()))
                .findFirst()
                .map(target -> target.rowCheck(table, against));
    }

    @Override
    public void close() {
        if (catalog != null) {
            catalog.close();
            catalog = null;
        }
    }

    private String step() {
        return UUID.nameUUIDFromBytes((context.jobName() + "\n" + context.stepId()).getBytes(UTF_8))
                .toString();
    }

    private Author authorOf(TableId source, int inputsOfTheTarget) {
        UnownedRows unowned = context.options().get(UnownedRows.OPTION);
        Author.Company company = inputsOfTheTarget > 1
                ? Author.Company.OTHER_INPUTS
                : context.options().get(TableWrites.DISJOINT_KEYS) ? Author.Company.OTHER_JOBS : Author.Company.NONE;
        return new Author(
                Author.tagOf(context.owner(), context.stepId(), source),
                source,
                step(),
                company,
                unowned,
                context.folder());
    }

    private synchronized IcebergCatalog catalog() {
        if (catalog == null) {
            catalog = Catalogs.open(context, IcebergCatalog.class);
        }
        return catalog;
    }
}
