package rhumb.connector.fluss;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.fluss.metadata.TableDescriptor;
import org.apache.fluss.metadata.TablePath;
import rhumb.core.table.TableId;
import rhumb.spi.Target;
import rhumb.spi.error.Faults;
import rhumb.spi.option.Options;
import rhumb.spi.verify.TargetRows;

/** One Fluss table, and the inputs that go there. A new one is laid out after the first of them. */
final class FlussTarget implements Target {
    private final List<Route> routes;
    private final TablePath path;
    private final Options options;
    private final Ownership ownership;
    private final Supplier<FlussCatalog> catalog;

    FlussTarget(List<Route> routes, Options options, Ownership ownership, Supplier<FlussCatalog> catalog) {
        this.ownership = ownership;
        this.routes = List.copyOf(routes);
        this.path = routes.get(0).path();
        this.options = options;
        this.catalog = catalog;
    }

    @Override
    public String describe() {
        return Route.describe(path);
    }

    @Override
    public List<TableId> tables() {
        return routes.stream().map(route -> route.planned().id()).toList();
    }

    @Override
    public TargetRows openRows() {
        return StoredTable.open(ClientSettings.of(options), routes, ownership);
    }

    @Override
    public boolean exists() {
        return catalog.get().exists(path);
    }

    @Override
    public Optional<String> identity() {
        return Optional.of(Ownership.identityOf(catalog.get().info(path)));
    }

    @Override
    public Optional<Instant> createdAt() {
        return Optional.of(Instant.ofEpochMilli(catalog.get().info(path).getCreatedTime()));
    }

    @Override
    public void claim(boolean filledBefore) {
        ownership.claim(catalog.get(), path, filledBefore);
    }

    @Override
    public boolean holdsRows() {
        return catalog.get().holdsRows(path);
    }

    @Override
    public void checkSchema() {
        checkAll(catalog.get().descriptor(path), TableCheck::atFirstStart);
    }

    @Override
    public void checkSchemaToResume() {
        checkAll(catalog.get().descriptor(path), TableCheck::atResume);
    }

    @Override
    public void checkCreatable() {
        checkAll(NewTable.describe(routes.get(0), options), TableCheck::atFirstStart);
    }

    @Override
    public void create() {
        catalog.get().create(path, ownership.marked(NewTable.describe(routes.get(0), options)));
    }

    @Override
    public void drop() {
        catalog.get().drop(path);
    }

    /** Fluss has no TRUNCATE. */
    @Override
    public void clear() {
        TableDescriptor descriptor = catalog.get().descriptor(path);
        drop();
        catalog.get().create(path, ownership.marked(descriptor));
    }

    private void checkAll(TableDescriptor table, Consumer<TableCheck> check) {
        Faults faults = new Faults();
        routes.forEach(route -> faults.run(() -> check.accept(new TableCheck(route, table))));
        faults.throwIfAny();
    }
}
