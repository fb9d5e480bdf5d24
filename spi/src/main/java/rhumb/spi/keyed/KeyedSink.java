package rhumb.spi.keyed;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Sink;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.spi.Delivery;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.StepFolder;
import rhumb.spi.TableSink;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.option.Options;
import rhumb.spi.sink.RowCheck;

/** A whole sink, made of a {@link KeyedStore} for each table. */
public final class KeyedSink implements TableSink {
    /** What such a sink's factory accepts. */
    public static final Changes CHANGES = Changes.CHANGELOG.with(Changes.Control.TRUNCATION);

    /** It travels to the job's tasks, and touches no server: a store connects when it is first used. */
    public interface Opener extends Serializable {
        /** The options are the step's, with {@code ${table_name}} and its like filled. */
        KeyedStore open(Options options, CatalogTable table);
    }

    private final SinkTableFactoryContext context;
    private final Opener opener;
    private final List<StoreTarget> targets = new ArrayList<>();

    public KeyedSink(SinkTableFactoryContext context, Opener opener) {
        this.context = context;
        this.opener = opener;
        Map<String, CatalogTable> byStore = new HashMap<>();
        for (CatalogTable table : context.tables()) {
            StoreTarget target = new StoreTarget(opener, context.options(), table, context.folder());
            targets.add(target);
            CatalogTable rival = byStore.put(target.describe(), table);
            String cannot = "cannot write " + table.id() + " to " + target.describe() + "\n  ";
            if (table.primaryKey().isEmpty()) {
                throw new JobException(cannot + "The table has no primary key. Give it one.");
            } else if (rival != null) {
                throw new JobException(cannot + rival.id() + " goes there too. Give each its own with ${table_name}.");
            }
        }
    }

    @Override
    public Delivery delivery() {
        return Delivery.KEYED;
    }

    @Override
    public Set<Ability> abilities() {
        return Set.of(Ability.READ_BACK, Ability.CHECK_ROWS, Ability.DEAD_LETTERS, Ability.RESYNC);
    }

    @Override
    public List<Target> targets() {
        return List.copyOf(targets);
    }

    @Override
    public Optional<RowCheck> rowCheck(CatalogTable table, RowCheck.Against against) {
        return targets.stream()
                .filter(target -> target.tables().contains(table.id()))
                .findFirst()
                .map(target -> RowCheck.of(target::check));
    }

    @Override
    public Sink<Event> createFlinkSink() {
        Opener stores = opener;
        Options options = context.options();
        List<CatalogTable> tables = context.tables();
        DeadLetters letters = context.deadLetters();
        StepFolder folder = context.folder();
        return task -> new StoreWriter(
                tables.stream()
                        .map(table -> new StoreTarget(stores, options, table, folder))
                        .toList(),
                letters.open());
    }

    @Override
    public void close() {
        targets.forEach(StoreTarget::close);
    }
}
