package rhumb.connector.iceberg.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.IcebergErrors;
import rhumb.connector.iceberg.value.RowLayout;
import rhumb.connector.iceberg.write.Batch;
import rhumb.core.event.SchemaChange;
import rhumb.core.table.CatalogTable;

/**
 * Makes a table ready for rows of one schema.
 *
 * <p>A change is applied at once, and a crash may then replay rows from before it. So the same commit leaves a mark
 * on the table: which of its schemas has the names of those rows. The mark goes when the change's checkpoint commits.
 * Its name ends in the fingerprint of the input before the change. It holds that schema's id, a space, and the
 * fingerprint after the change.
 */
public record SchemaFollower(IcebergCatalog catalog, PlannedTable plan) {
    private static final String MARK = "rhumb.replay.v1.";
    private static final int MOST_ATTEMPTS = 20;

    /** The table as it was loaded, and how rows are laid out for it. */
    public record Prepared(Table table, RowLayout layout) {}

    public Prepared prepare(CatalogTable input, int version) {
        return patiently(table -> {
            String mark = table.properties().get(MARK + fingerprint(input, version));
            Schema earlier =
                    mark == null ? null : table.schemas().get(Integer.valueOf(mark.substring(0, mark.indexOf(' '))));
            if (earlier == null) {
                Alteration alteration = new Alteration(plan, table, input);
                (version == 0 ? alteration.prepare() : alteration.catchUp()).commit(Map.of());
            }
            Schema schema = table.schema();
            return new Prepared(table, new RowLayout(plan.keyed(input), schema, earlier == null ? schema : earlier));
        });
    }

    /** Returns the batch that removes the mark, if there is one. */
    public Optional<Batch> follow(SchemaChange change) {
        String mark = MARK + fingerprint(change.previous(), change.schemaVersion() - 1);
        String outcome = " " + fingerprint(change.table(), change.schemaVersion());
        return patiently(table -> {
            if (plan.evolution() == PlannedTable.Evolution.NEVER) {
                new Alteration(plan, table, change.table()).follow(change);
                return Optional.empty();
            } else if (!table.properties().getOrDefault(mark, "").endsWith(outcome)) {
                Map<String, String> marked = Map.of(mark, table.schema().schemaId() + outcome);
                new Alteration(plan, table, change.table()).follow(change).commit(marked);
            }
            return Optional.of(Batch.spending(mark));
        });
    }

    /** The committer and other subtasks may be changing the table too. */
    private <T> T patiently(Function<Table, T> work) {
        return IcebergErrors.call("alter " + plan.target(), () -> {
            for (int attempt = 1; ; attempt++) {
                try {
                    return work.apply(plan.load(catalog));
                } catch (CommitFailedException e) {
                    if (attempt == MOST_ATTEMPTS) {
                        throw e;
                    }
                }
            }
        });
    }

    private static UUID fingerprint(CatalogTable table, int version) {
        String columns = table.columns().stream()
                .map(column -> column.name() + " " + column.sqlSpelling())
                .collect(Collectors.joining("\n"));
        return UUID.nameUUIDFromBytes((table.id() + "\n" + version + "\n" + columns).getBytes(UTF_8));
    }
}
