package rhumb.connector.iceberg.commit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.flink.util.function.ThrowingConsumer;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.expressions.Expressions;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.IcebergErrors;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.position.PositionIndex;
import rhumb.connector.iceberg.position.Staging;
import rhumb.connector.iceberg.resync.Removals;
import rhumb.connector.iceberg.write.Author;
import rhumb.connector.iceberg.write.Batch;

/**
 * Changes a table all at once, and brings the claims of its authors up to date.
 *
 * @param authors those whose rows it adds; none for a person's
 */
public record TableCommit(IcebergCatalog catalog, TableName name, List<Author> authors, PositionIndex index) {
    private static final int MOST_ATTEMPTS = 20;

    /** Looks at the table before each attempt. */
    public interface Precondition {
        /** The properties to set along with the rows, or none if there is nothing left to commit. */
        Optional<Map<String, String>> check(Table table);
    }

    private interface Change {
        void stage(Staging staging, Removals removals) throws IOException;
    }

    /** For a command that commits once. */
    public static void apply(
            IcebergCatalog catalog,
            TableName name,
            List<Author> authors,
            List<Batch> batches,
            Precondition precondition) {
        try (PositionIndex index = new PositionIndex(scratchOf(authors))) {
            new TableCommit(catalog, name, authors, index).apply(batches, precondition);
        }
    }

    /** Commits the transaction that creates a table, with its first rows. */
    public static void create(TableName name, Transaction creation, List<Batch> batches) throws IOException {
        try (PositionIndex index = new PositionIndex(scratchOf(List.of()))) {
            Staging staging = new Staging(name, creation, index, Author.PERSON);
            stage(batches, staging, new Removals(name, staging, List.of()));
            staging.flush();
            creation.commitTransaction();
        }
    }

    /** The batches take effect in order. */
    void apply(List<Batch> batches, Precondition precondition) {
        commit(precondition, (staging, removals) -> stage(batches, staging, removals))
                .ifPresent(table -> CatalogUtil.deleteFiles(
                        table.io(),
                        batches.stream()
                                .flatMap(batch -> batch.keys().stream())
                                .map(DeleteFile::location)
                                .toList(),
                        "key"));
    }

    /** For a change that leaves the rows as they are. */
    void tidy(UUID tableUuid, ThrowingConsumer<Staging, IOException> change) {
        commit(
                table -> {
                    name.requireSame(tableUuid, table);
                    return Optional.of(Map.of());
                },
                (staging, removals) -> change.accept(staging));
    }

    /** Starts anew whenever another writer comes first. Gives the table, if anything was left to commit. */
    private Optional<Table> commit(Precondition precondition, Change change) {
        return IcebergErrors.call("commit to " + name.describe(), () -> {
            for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
                Table table = catalog.load(name);
                Optional<Map<String, String>> properties = precondition.check(table);
                if (properties.isEmpty()) {
                    return Optional.empty();
                }
                String tag = authors.isEmpty() ? Author.PERSON : authors.get(0).tag();
                Staging staging = new Staging(name, table.newTransaction(), index, tag);
                Removals removals = new Removals(name, staging, authors);
                change.stage(staging, removals);
                Map<String, String> all = new HashMap<>(removals.claims());
                all.putAll(properties.get());
                staging.changeProperties(all, List.of());
                if (staging.commit()) {
                    return Optional.of(table);
                }
            }
            throw new CommitFailedException("other writers came first %s times", MOST_ATTEMPTS);
        });
    }

    private static Path scratchOf(List<Author> authors) {
        return authors.isEmpty()
                ? Path.of(System.getProperty("java.io.tmpdir"))
                : authors.get(0).folder().scratch();
    }

    private static void stage(List<Batch> batches, Staging staging, Removals removals) throws IOException {
        for (Batch batch : batches) {
            if (batch.truncates()) {
                staging.stage(transaction -> transaction.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()));
            } else if (batch.boundary() != null) {
                removals.pass(batch.boundary());
            }
            staging.delta().add(batch);
            if (batch.spentProperty() != null) {
                staging.changeProperties(Map.of(), List.of(batch.spentProperty()));
            }
        }
    }
}
