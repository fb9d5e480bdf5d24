package rhumb.connector.fluss.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.fluss.client.admin.OffsetSpec;
import org.apache.fluss.client.metadata.KvSnapshots;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.client.table.scanner.ScanRecord;
import org.apache.fluss.client.table.scanner.batch.BatchScanner;
import org.apache.fluss.client.table.scanner.log.LogScanner;
import org.apache.fluss.client.table.scanner.log.ScanRecords;
import org.apache.fluss.metadata.TableBucket;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.record.ChangeType;
import org.apache.fluss.row.InternalRow;
import org.apache.fluss.utils.CloseableIterator;
import org.jspecify.annotations.Nullable;

/** Streams a primary-key table whole: each bucket's latest snapshot, then its changelog up to where that ends now. */
public final class TableReader {
    private static final Duration POLL = Duration.ofMillis(100);

    /** The offset of the rows in a snapshot. */
    public static final long BEFORE_THE_LOG = -1;

    /** Hears of each key's changes in order. */
    public interface Listener {
        /** A row that is not present only takes back the one with its key. */
        void accept(TableBucket bucket, long offset, InternalRow row, boolean present);
    }

    /** Both are null in a table with no partitions. */
    private record Partition(@Nullable Long id, @Nullable String name) {}

    private final Client client;
    private final Table table;
    private final TablePath path;
    private final String action;

    public TableReader(Client client, Table table) {
        this.client = client;
        this.table = table;
        path = table.getTableInfo().getTablePath();
        action = "read " + FlussNames.describe(path);
    }

    /** The next offset of each bucket's changelog. */
    public Map<TableBucket, Long> ends() {
        Map<TableBucket, Long> ends = new HashMap<>();
        partitions().forEach(partition -> ends.putAll(endsOf(partition)));
        return ends;
    }

    /** From its latest start on, each changelog is read even if a snapshot has those changes. */
    public void read(ToLongFunction<TableBucket> latestStart, Listener listener) {
        try {
            for (Partition partition : partitions()) {
                read(partition, latestStart, listener);
            }
        } catch (Exception e) {
            throw FlussErrors.explain(action, e);
        }
    }

    public List<TableBucket> buckets() {
        return partitions().stream()
                .flatMap(partition -> numbers().stream().map(number -> bucket(partition, number)))
                .toList();
    }

    private List<Integer> numbers() {
        return IntStream.range(0, table.getTableInfo().getNumBuckets()).boxed().toList();
    }

    private TableBucket bucket(Partition partition, int number) {
        return new TableBucket(table.getTableInfo().getTableId(), partition.id(), number);
    }

    private List<Partition> partitions() {
        return !table.getTableInfo().isPartitioned()
                ? List.of(new Partition(null, null))
                : client.ask(action, admin -> admin.listPartitionInfos(path)).stream()
                        .map(partition -> new Partition(partition.getPartitionId(), partition.getPartitionName()))
                        .toList();
    }

    private Map<TableBucket, Long> endsOf(Partition partition) {
        List<Integer> buckets = numbers();
        OffsetSpec latest = new OffsetSpec.LatestSpec();
        Map<TableBucket, Long> ends = new HashMap<>();
        client.patiently(() -> client.ask(
                        action,
                        admin -> (partition.name() == null
                                        ? admin.listOffsets(path, buckets, latest)
                                        : admin.listOffsets(path, partition.name(), buckets, latest))
                                .all()))
                .forEach((number, end) -> ends.put(bucket(partition, number), end));
        return ends;
    }

    private void read(Partition partition, ToLongFunction<TableBucket> latestStart, Listener listener)
            throws Exception {
        KvSnapshots snapshots = client.patiently(() -> client.ask(
                action,
                admin -> partition.name() == null
                        ? admin.getLatestKvSnapshots(path)
                        : admin.getLatestKvSnapshots(path, partition.name())));
        Map<TableBucket, Long> unread = new HashMap<>();
        try (LogScanner log = table.newScan().createLogScanner()) {
            for (Map.Entry<TableBucket, Long> end : endsOf(partition).entrySet()) {
                TableBucket bucket = end.getKey();
                int number = bucket.getBucket();
                if (snapshots.getSnapshotId(number).isPresent()) {
                    readSnapshot(bucket, snapshots.getSnapshotId(number).getAsLong(), listener);
                }
                long start = Math.min(snapshots.getLogOffset(number).orElse(0), latestStart.applyAsLong(bucket));
                if (start < end.getValue()) {
                    unread.put(bucket, end.getValue());
                    if (partition.id() == null) {
                        log.subscribe(number, start);
                    } else {
                        log.subscribe(partition.id(), number, start);
                    }
                }
            }
            readLog(log, unread, listener);
        }
    }

    private void readSnapshot(TableBucket bucket, long snapshot, Listener listener) throws IOException {
        try (BatchScanner scanner = table.newScan().createBatchScanner(bucket, snapshot)) {
            for (CloseableIterator<InternalRow> batch = scanner.pollBatch(POLL);
                    batch != null;
                    batch = scanner.pollBatch(POLL)) {
                batch.forEachRemaining(row -> listener.accept(bucket, BEFORE_THE_LOG, row, true));
            }
        }
    }

    private void readLog(LogScanner log, Map<TableBucket, Long> ends, Listener listener)
            throws ReflectiveOperationException {
        long lastHeard = System.nanoTime();
        while (!ends.isEmpty()) {
            ScanRecords records = log.poll(POLL);
            for (TableBucket bucket : records.buckets()) {
                for (ScanRecord record : records.records(bucket)) {
                    ChangeType change = record.getChangeType();
                    listener.accept(
                            bucket,
                            record.logOffset(),
                            record.getRow(),
                            change == ChangeType.INSERT || change == ChangeType.UPDATE_AFTER);
                }
            }
            for (TableBucket bucket : List.copyOf(ends.keySet())) {
                if (offset(log, bucket) >= requireNonNull(ends.get(bucket))) {
                    ends.remove(bucket);
                }
            }
            lastHeard = records.isEmpty() ? lastHeard : System.nanoTime();
            if (!ends.isEmpty()
                    && System.nanoTime() - lastHeard > client.patience().toNanos()) {
                throw FlussErrors.silence(action, client.patience());
            }
        }
    }

    /**
     * The next offset that the scanner will read. The client does not publish it, and records cannot tell it: deleting
     * a key that is not there takes an offset, and leaves no record.
     */
    private static long offset(LogScanner log, TableBucket bucket) throws ReflectiveOperationException {
        Field status = log.getClass().getDeclaredField("logScannerStatus");
        status.setAccessible(true);
        Method offset = status.getType().getDeclaredMethod("getBucketOffset", TableBucket.class);
        offset.setAccessible(true);
        return (Long) requireNonNull(offset.invoke(status.get(log), bucket));
    }
}
