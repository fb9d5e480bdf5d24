package rhumb.connector.fluss.sink;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.fluss.metadata.TableDescriptor;
import org.apache.fluss.metadata.TablePath;
import rhumb.connector.fluss.catalog.FlussCatalog;
import rhumb.connector.fluss.client.ClientSettings;
import rhumb.connector.fluss.client.FlussNames;
import rhumb.connector.fluss.resync.Ownership;
import rhumb.connector.fluss.schema.NewTable;
import rhumb.connector.fluss.schema.PlannedTable;
import rhumb.connector.fluss.schema.TableCheck;
import rhumb.core.table.TableId;
import rhumb.spi.Target;
import rhumb.spi.error.Faults;
import rhumb.spi.option.Options;
import rhumb.spi.verify.TargetRows;

/** One Fluss table, and the inputs that go there. A new one is laid out after the first of them. */
record FlussTarget(List<PlannedTable> plans, Options options, Ownership ownership, Supplier<FlussCatalog> catalog)
        implements Target {
    private TablePath path() {
        return plans.get(0).path();
    }

    @Override
    public String describe() {
        return FlussNames.describe(path());
    }

    @Override
    public List<TableId> tables() {
        return plans.stream().map(plan -> plan.input().id()).toList();
    }

    @Override
    public TargetRows openRows() {
        return ComparedTable.open(ClientSettings.of(options), plans, ownership);
    }

    @Override
    public boolean exists() {
        return catalog.get().exists(path());
    }

    @Override
    public Optional<String> identity() {
        return Optional.of(Ownership.identityOf(catalog.get().info(path())));
    }

    @Override
    public Optional<Instant> createdAt() {
        return Optional.of(Instant.ofEpochMilli(catalog.get().info(path()).getCreatedTime()));
    }

    @Override
    public void claim(boolean filledBefore) {
        ownership.claim(catalog.get(), path(), filledBefore);
    }

    @Override
    public boolean holdsRows() {
        return catalog.get().holdsRows(path());
    }

    @Override
    public void checkSchema() {
        checkAll(catalog.get().descriptor(path()), TableCheck::atFirstStart);
    }

    @Override
    public void checkSchemaToResume() {
        checkAll(catalog.get().descriptor(path()), TableCheck::atResume);
    }

    @Override
    public void checkCreatable() {
        checkAll(NewTable.describe(plans.get(0), options), TableCheck::atFirstStart);
    }

    @Override
    public void create() {
        catalog.get().create(path(), ownership.marked(NewTable.describe(plans.get(0), options)));
    }

    @Override
    public void drop() {
        catalog.get().drop(path());
    }

    /** Fluss has no TRUNCATE. */
    @Override
    public void clear() {
        TableDescriptor descriptor = catalog.get().descriptor(path());
        drop();
        catalog.get().create(path(), ownership.marked(descriptor));
    }

    private void checkAll(TableDescriptor table, Consumer<TableCheck> check) {
        Faults faults = new Faults();
        plans.forEach(plan -> faults.run(() -> check.accept(new TableCheck(plan, table))));
        faults.throwIfAny();
    }
}
