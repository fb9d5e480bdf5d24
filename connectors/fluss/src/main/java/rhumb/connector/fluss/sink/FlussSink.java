package rhumb.connector.fluss.sink;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.fluss.client.admin.Admin;
import org.apache.fluss.metadata.TableDescriptor;
import org.jspecify.annotations.Nullable;
import rhumb.connector.fluss.catalog.FlussCatalog;
import rhumb.connector.fluss.client.Client;
import rhumb.connector.fluss.client.ClientSettings;
import rhumb.connector.fluss.resync.Ownership;
import rhumb.connector.fluss.schema.NewTable;
import rhumb.connector.fluss.schema.PlannedTable;
import rhumb.connector.fluss.schema.TableCheck;
import rhumb.connector.fluss.value.RowLayout;
import rhumb.connector.fluss.write.FlussWriter;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Catalogs;
import rhumb.spi.Delivery;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSink.Ability;
import rhumb.spi.Target;
import rhumb.spi.error.Faults;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.option.Options;
import rhumb.spi.sink.RowCheck;
import rhumb.spi.tables.TableWrites;

/** A planned {@code Fluss} block. It connects when a target is first looked at. */
public final class FlussSink implements TableSink {
    private final SinkTableFactoryContext context;
    private final ClientSettings settings;
    private final Ownership ownership;
    private final TableWrites<PlannedTable> writes;
    private final List<Target> targets;
    private @Nullable FlussCatalog catalog;

    private FlussSink(SinkTableFactoryContext context, Faults faults) {
        Options options = context.options();
        this.context = context;
        this.settings = ClientSettings.of(options);
        this.ownership = Ownership.of(context);
        this.writes = TableWrites.plan(
                context,
                faults,
                input -> PlannedTable.pathFor(input, options),
                (input, path, inputs) -> PlannedTable.of(input, path, inputs, options));
        this.targets = writes.byTarget().stream()
                .<Target>map(plans -> new FlussTarget(plans, options, ownership, this::catalog))
                .toList();
    }

    public static TableSink plan(SinkTableFactoryContext context) {
        Faults faults = new Faults();
        return faults.orThrow(new FlussSink(context, faults));
    }

    public static void checkServer(Options options) {
        try (Client client = Client.connect(ClientSettings.of(options))) {
            client.ask("list Fluss's databases", Admin::listDatabases);
        }
    }

    @Override
    public Optional<RowCheck> rowCheck(CatalogTable input, RowCheck.Against against) {
        return Optional.ofNullable(writes.byInput().get(input.id())).map(plan -> {
            TableDescriptor table =
                    against == RowCheck.Against.PRESENT_TARGET && catalog().exists(plan.path())
                            ? catalog().descriptor(plan.path())
                            : NewTable.describe(plan, context.options());
            new TableCheck(plan, table).atResume();
            RowLayout layout = new RowLayout(input, table);
            return RowCheck.of(row -> layout.fill(layout.newRow(), row));
        });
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
        return writes.abilities(Ability.REPORT_LAG);
    }

    @Override
    public boolean keepsOldColumns() {
        return can(Ability.RESYNC);
    }

    @Override
    public boolean hasShards() {
        return context.options().get(TableWrites.DISJOINT_KEYS);
    }

    @Override
    public List<Target> targets() {
        return targets;
    }

    @Override
    public Sink<Event> createFlinkSink() {
        return new Writers(settings, ownership, writes, context.deadLetters());
    }

    @Override
    public void close() {
        if (catalog != null) {
            catalog.close();
            catalog = null;
        }
    }

    private FlussCatalog catalog() {
        if (catalog == null) {
            catalog = Catalogs.open(context, FlussCatalog.class);
        }
        return catalog;
    }

    private record Writers(
            ClientSettings settings, Ownership ownership, TableWrites<PlannedTable> writes, DeadLetters letters)
            implements Sink<Event> {
        @Override
        public SinkWriter<Event> createWriter(WriterInitContext context) {
            return new FlussWriter(settings, ownership, writes, letters.open(), context);
        }
    }
}
