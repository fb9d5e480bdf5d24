package rhumb.connector.fluss;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.fluss.client.admin.Admin;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Catalogs;
import rhumb.spi.Delivery;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.Target;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.option.Options;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.sink.RowCheck;

/** A planned {@code Fluss} block. It connects when a target is first looked at. */
final class FlussSink implements TableSink {
    private final SinkTableFactoryContext context;
    private final ClientSettings settings;
    private final Ownership ownership;
    private final List<Route> routes;
    private final List<Target> targets = new ArrayList<>();
    private @Nullable FlussCatalog catalog;

    private FlussSink(SinkTableFactoryContext context, Faults faults) {
        this.context = context;
        this.settings = ClientSettings.of(context.options());
        this.ownership = Ownership.of(context);
        this.routes = context.inputs().stream()
                .flatMap(input -> faults.attempt(() -> Route.of(input, context.options())).stream())
                .toList();
    }

    static TableSink plan(SinkTableFactoryContext context) {
        Faults faults = new Faults();
        FlussSink sink = new FlussSink(context, faults);
        sink.routes.stream()
                .collect(Collectors.groupingBy(Route::path, LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(sharing -> faults.run(() -> sink.addTarget(sharing)));
        return faults.orThrow(sink);
    }

    static void checkServer(Options options) {
        try (Client client = Client.connect(ClientSettings.of(options))) {
            client.ask("list Fluss's databases", Admin::listDatabases);
        }
    }

    @Override
    public Optional<RowCheck> rowCheck(CatalogTable table, RowCheck.Against against) {
        return routes.stream()
                .filter(route -> route.planned().equals(table))
                .findFirst()
                .map(route -> CellCheck.of(
                        route,
                        against == RowCheck.Against.PRESENT_TARGET && catalog().exists(route.path())
                                ? catalog().descriptor(route.path())
                                : NewTable.describe(route, context.options())));
    }

    @Override
    public Delivery delivery() {
        return routes.stream().allMatch(Route::keyed) ? Delivery.KEYED : Delivery.APPEND;
    }

    @Override
    public Set<Ability> abilities() {
        Set<Ability> abilities =
                EnumSet.of(Ability.READ_BACK, Ability.CHECK_ROWS, Ability.DEAD_LETTERS, Ability.REPORT_LAG);
        if (routes.stream().anyMatch(Route::keyed)) {
            abilities.add(Ability.RESYNC);
        }
        return abilities;
    }

    @Override
    public boolean keepsOldColumns() {
        return routes.stream().anyMatch(Route::keyed);
    }

    @Override
    public List<Target> targets() {
        return List.copyOf(targets);
    }

    @Override
    public Sink<Event> createFlinkSink() {
        return new Writers(settings, ownership, routes, context.deadLetters());
    }

    @Override
    public void close() {
        if (catalog != null) {
            catalog.close();
            catalog = null;
        }
    }

    private void addTarget(List<Route> sharing) {
        if (sharing.size() > 1 && sharing.get(0).keyed() && !context.options().get(FlussOptions.DISJOINT_KEYS)) {
            throw new JobException(
                    sharing.get(0).planned().id() + " and "
                            + sharing.get(1).planned().id() + " both go to "
                            + Route.describe(sharing.get(0).path())
                            + ", where rows with equal keys would overwrite each other."
                            + "\n  Give each its own with table = \"${table_name}\", or set disjoint_keys = true if no key is in both.");
        }
        UnownedRows.requireFit(context.options(), sharing.size());
        targets.add(new FlussTarget(sharing, context.options(), ownership, this::catalog));
    }

    private FlussCatalog catalog() {
        if (catalog == null) {
            catalog = Catalogs.open(context, FlussCatalog.class);
        }
        return catalog;
    }

    private record Writers(ClientSettings settings, Ownership ownership, List<Route> routes, DeadLetters letters)
            implements Sink<Event> {
        @Override
        public SinkWriter<Event> createWriter(WriterInitContext context) {
            return new FlussWriter(settings, ownership, routes, letters.open(), context.metricGroup());
        }
    }
}
