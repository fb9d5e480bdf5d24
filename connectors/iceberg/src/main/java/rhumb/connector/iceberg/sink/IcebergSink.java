package rhumb.connector.iceberg.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.flink.api.connector.sink2.Sink;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.commit.CommittingSink;
import rhumb.connector.iceberg.write.Author;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Catalogs;
import rhumb.spi.Delivery;
import rhumb.spi.InputTable;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.Target;
import rhumb.spi.error.Faults;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.sink.RowCheck;

/** A planned {@code Iceberg} sink. It opens its catalog when a target is first looked at. */
public final class IcebergSink implements TableSink {
    private final SinkTableFactoryContext context;
    private final CatalogSettings settings;
    private final List<IcebergTarget> targets = new ArrayList<>();
    private @Nullable IcebergCatalog catalog;

    private IcebergSink(SinkTableFactoryContext context) {
        this.context = context;
        this.settings = CatalogSettings.of(context.options());
    }

    public static TableSink plan(SinkTableFactoryContext context) {
        IcebergSink sink = new IcebergSink(context);
        Faults faults = new Faults();
        Map<TableName, Map<TableId, InputTable>> inputs = new LinkedHashMap<>();
        for (InputTable input : context.inputs()) {
            faults.attempt(() -> Route.nameFor(input.table(), context.options()))
                    .ifPresent(name -> inputs.computeIfAbsent(name, unseen -> new LinkedHashMap<>())
                            .put(input.table().id(), input));
        }
        inputs.values().forEach(sharing -> faults.run(() -> sink.addTarget(sharing.values())));
        return faults.orThrow(sink);
    }

    @Override
    public Delivery delivery() {
        return routes().allMatch(Route::upserts) ? Delivery.KEYED : Delivery.APPEND;
    }

    @Override
    public Set<Ability> abilities() {
        Set<Ability> abilities = EnumSet.of(Ability.READ_BACK, Ability.CHECK_ROWS, Ability.DEAD_LETTERS);
        if (routes().anyMatch(Route::upserts)) {
            abilities.add(Ability.RESYNC);
        }
        return abilities;
    }

    @Override
    public boolean keepsOldColumns() {
        return routes().anyMatch(
                        route -> route.upserts() && (route.shared() || route.evolution() == Route.Evolution.NEVER));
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
                settings, routes().toList(), step(), UUID.randomUUID().toString(), context.deadLetters());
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

    private Stream<Route> routes() {
        return targets.stream().flatMap(target -> target.routes().stream());
    }

    private String step() {
        return UUID.nameUUIDFromBytes((context.jobName() + "\n" + context.stepId()).getBytes(UTF_8))
                .toString();
    }

    private Author authorOf(TableId source, int inputsOfTheTarget) {
        UnownedRows unowned = context.options().get(UnownedRows.OPTION);
        Author.Company company = inputsOfTheTarget > 1
                ? Author.Company.OTHER_INPUTS
                : context.options().get(SinkOptions.DISJOINT_KEYS) ? Author.Company.OTHER_JOBS : Author.Company.NONE;
        UnownedRows.requireFit(context.options(), inputsOfTheTarget);
        return new Author(
                Author.tagOf(context.owner(), context.stepId(), source),
                source,
                step(),
                company,
                unowned,
                context.folder());
    }

    private void addTarget(Collection<InputTable> sharing) {
        List<Route> routes = sharing.stream()
                .map(input -> Route.of(
                        input, context.options(), authorOf(input.table().id(), sharing.size())))
                .toList();
        if (routes.size() > 1
                && routes.stream().anyMatch(Route::upserts)
                && !context.options().get(SinkOptions.DISJOINT_KEYS)) {
            routes.get(0)
                    .refuse(
                            List.of(
                                    routes.get(1).source().id()
                                            + " goes there too, and its rows would replace those of equal keys."
                                            + " Remove the option table, or set disjoint_keys = true if the two have no key in common."));
        }
        targets.add(new IcebergTarget(routes, context.options(), this::catalog));
    }

    private synchronized IcebergCatalog catalog() {
        if (catalog == null) {
            catalog = Catalogs.open(context, IcebergCatalog.class);
        }
        return catalog;
    }
}
