package rhumb.connector.fluss.resync;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.client.table.writer.UpsertWriter;
import org.apache.fluss.config.TableConfig;
import org.apache.fluss.metadata.DeleteBehavior;
import org.apache.fluss.metadata.TableBucket;
import org.apache.fluss.metadata.TableInfo;
import rhumb.connector.fluss.client.Client;
import rhumb.connector.fluss.client.FlussErrors;
import rhumb.connector.fluss.client.PendingWrites;
import rhumb.connector.fluss.client.TableReader;
import rhumb.connector.fluss.schema.PlannedTable;
import rhumb.core.event.Resync;
import rhumb.spi.StepFolder;
import rhumb.spi.resync.KeyRecorder;
import rhumb.spi.resync.StaleKeys;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.resync.WrittenKeys;

/**
 * One resync of a primary-key table. Its beginning notes where each bucket's changelog ends, and its end deletes the
 * job's keys that the changelog has not had since. Both may come again, and both need every earlier write acknowledged.
 */
public final class ChangelogSweep {
    private final Client client;
    private final Ownership ownership;
    private final Resync resync;
    private final PlannedTable plan;
    private final Table table;
    private final TableInfo info;
    private final KeyText keys;
    private final Optional<String> doubt;

    public ChangelogSweep(Client client, Ownership ownership, PlannedTable plan, Resync resync) {
        this.client = client;
        this.ownership = ownership;
        this.resync = resync;
        this.plan = plan;
        table = ownership.open(client, plan.path());
        info = table.getTableInfo();
        keys = new KeyText(info.getSchema());
        doubt = plan.shared() ? Optional.of("other tables of the job go there too") : ownership.doubt(info);
    }

    public void begin() {
        TableConfig config = info.getTableConfig();
        boolean takesDeletes = config.getMergeEngineType().isEmpty()
                && config.getDeleteBehavior().orElse(DeleteBehavior.ALLOW) == DeleteBehavior.ALLOW;
        boolean allOthers = doubt.isPresent()
                && ownership.unowned() != UnownedRows.DELETE
                && resync.kind() == Resync.Kind.FIRST
                && ownership.startedWithoutRowsIn(info.getTablePath());
        Map<TableBucket, Long> ends = takesDeletes && !allOthers ? new TableReader(client, table).ends() : Map.of();
        String note = ends.entrySet().stream()
                .filter(end -> end.getValue() > 0)
                .map(end -> nameOf(end.getKey()) + " " + end.getValue() + "\n")
                .collect(Collectors.joining());
        ownership.folder().write(noteOf(resync), note);
    }

    /** The recorder must have stored every key so far. */
    public void end(PendingWrites pending, Optional<KeyRecorder> recorder) {
        Map<String, Long> begins = beginsOf(resync, ownership.folder());
        if (begins.isEmpty() || (doubt.isPresent() && ownership.unowned() == UnownedRows.KEEP)) {
            return;
        }
        try (StaleKeys unsent = new StaleKeys(ownership.folder().scratch().resolve("keys-" + resync.id()))) {
            findUnsent(begins, unsent);
            Optional<WrittenKeys> written = ownership.writtenKeysOf(plan.path());
            if (doubt.isPresent() && ownership.unowned() == UnownedRows.FAIL) {
                refuse(unsent.forEach(key -> {}), doubt.get());
            } else if (written.isPresent()) {
                written.get()
                        .forEachAmong(
                                unsent, others -> refuse(others, WrittenKeys.NOT_WRITTEN), remover(pending, recorder));
            } else {
                unsent.forEach(remover(pending, recorder)::accept);
            }
        } catch (IOException e) {
            throw ownership.folder().failure(e);
        }
    }

    private Consumer<byte[]> remover(PendingWrites pending, Optional<KeyRecorder> recorder) {
        client.startWriting();
        UpsertWriter writer = table.newUpsert().createWriter();
        String action = "remove from " + plan.target() + " the rows that "
                + resync.table().id() + " has lost";
        return key -> {
            try {
                pending.add(writer.delete(keys.rowOf(key)), action, PendingWrites.MOST_UPSERTS);
            } catch (RuntimeException e) {
                throw FlussErrors.explain(action, e);
            }
            recorder.ifPresent(noted -> {
                noted.deleted(key);
                if (noted.isFull()) {
                    pending.awaitAll();
                    noted.flush();
                }
            });
        };
    }

    private void refuse(long rows, String why) {
        ownership.unowned().stopBefore(plan.target(), resync.table().id(), rows, why, plan.shared());
    }

    /** Where each bucket's changelog ended at the beginning, by {@link #nameOf}. */
    static Map<String, Long> beginsOf(Resync resync, StepFolder folder) {
        return folder.read(noteOf(resync))
                .orElse("")
                .lines()
                .map(line -> line.split(" ", 2))
                .collect(Collectors.toMap(parts -> parts[0], parts -> Long.parseLong(parts[1])));
    }

    private static String noteOf(Resync resync) {
        return "resync " + resync.id() + " of " + resync.table().id();
    }

    private void findUnsent(Map<String, Long> begins, StaleKeys unsent) {
        Map<TableBucket, Long> known = new HashMap<>();
        ToLongFunction<TableBucket> begin =
                bucket -> known.computeIfAbsent(bucket, unseen -> begins.getOrDefault(nameOf(bucket), 0L));
        new TableReader(client, table).read(begin, (bucket, offset, row, present) -> {
            try {
                if (present && offset < begin.applyAsLong(bucket)) {
                    unsent.stale(keys.of(row), offset + 1);
                } else {
                    unsent.settled(keys.of(row), offset + 1);
                }
            } catch (IOException e) {
                throw ownership.folder().failure(e);
            }
        });
    }

    private static String nameOf(TableBucket bucket) {
        return bucket.getPartitionId() + "/" + bucket.getBucket();
    }
}
