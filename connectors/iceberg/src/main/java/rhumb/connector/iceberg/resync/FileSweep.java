package rhumb.connector.iceberg.resync;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.position.Staging;
import rhumb.connector.iceberg.write.Author;
import rhumb.spi.resync.UnownedRows;

/**
 * Removes the rows that an author has not written since a sequence number. Its files up to that number go whole and
 * unread. Only where another engine has rewritten files are keys compared.
 */
final class FileSweep {
    private final TableName name;
    private final Table table;
    private final Author author;
    private final long from;
    private final Schema key;
    private final List<DataFile> outdated = new ArrayList<>();
    /** Compacted since, so that they hold old and new rows. */
    private final List<FileScanTask> mixed = new ArrayList<>();

    private final List<FileScanTask> doubtful = new ArrayList<>();
    private long files;
    private boolean leavesOthers;

    FileSweep(TableName name, Table table, Author author, Claim claim, long from, List<String> key) throws IOException {
        this.name = name;
        this.table = table;
        this.author = author;
        this.from = from;
        this.key = keyOf(table.schema(), key);
        Function<DataFile, Claim.Whose> judge = claim.judge(author, table);
        try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
            tasks.forEach(task -> sort(task, judge.apply(task.file())));
        }
    }

    /** A later schema change may have renamed the key already. */
    private static Schema keyOf(Schema schema, List<String> names) {
        List<NestedField> named = names.stream().map(schema.asStruct()::field).toList();
        return new Schema(schema.columns().stream()
                .filter(field -> named.stream().allMatch(Objects::nonNull)
                        ? named.contains(field)
                        : schema.identifierFieldIds().contains(field.fieldId()))
                .toList());
    }

    private void sort(FileScanTask task, Claim.Whose whose) {
        files++;
        boolean unknown = whose == Claim.Whose.UNKNOWN;
        if (whose == Claim.Whose.ANOTHERS || (unknown && author.unowned() == UnownedRows.KEEP)) {
            leavesOthers = true;
        } else if (unknown && author.unowned() == UnownedRows.FAIL) {
            doubtful.add(task);
        } else if (task.file().dataSequenceNumber() <= from) {
            outdated.add(task.file());
        } else if (Author.tagOf(task.file()).isEmpty()) {
            mixed.add(task);
        }
    }

    boolean mayRemoveRows() {
        return !outdated.isEmpty() || !mixed.isEmpty() || !doubtful.isEmpty();
    }

    /** Whether rows stay that are not known to be the author's. */
    boolean leavesOthers() {
        return leavesOthers;
    }

    /** Throws, with nothing staged, if a row would go that may be another's. */
    void stage(Staging staging) throws IOException {
        requireNoDoubt();
        doubtful.stream()
                .map(FileScanTask::file)
                .filter(file -> file.dataSequenceNumber() <= from)
                .forEach(outdated::add);
        if (!mixed.isEmpty()) {
            List<String> locations =
                    mixed.stream().map(task -> task.file().location()).toList();
            new UnsentRows(name, table, author, from, key)
                    .find(mixed, staging.delta().deleterIn(key, locations));
        }
        if (!outdated.isEmpty()) {
            staging.stage(transaction -> {
                DeleteFiles deletion = transaction.newDelete();
                if (outdated.size() == files) {
                    // This takes the delete files along.
                    return deletion.deleteFromRowFilter(Expressions.alwaysTrue());
                }
                outdated.forEach(deletion::deleteFile);
                return deletion;
            });
        }
    }

    private void requireNoDoubt() throws IOException {
        AtomicLong rows = new AtomicLong();
        if (key.columns().isEmpty()) {
            doubtful.forEach(task -> rows.addAndGet(task.file().recordCount()));
        } else {
            new UnsentRows(name, table, author, from, key).find(doubtful, unsent -> rows.incrementAndGet());
        }
        if (rows.get() > 0) {
            throw UnownedRows.refusal(
                    name.describe(),
                    author.source().toString(),
                    rows.get(),
                    "others may have written to it too, and the files that hold those rows do not tell who wrote them",
                    author.shares());
        }
    }
}
