package rhumb.testing;

import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.fluss.client.Connection;
import org.apache.fluss.client.ConnectionFactory;
import org.apache.fluss.client.admin.Admin;
import org.apache.fluss.client.admin.OffsetSpec;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.client.table.scanner.ScanRecord;
import org.apache.fluss.client.table.scanner.batch.BatchScanner;
import org.apache.fluss.client.table.scanner.log.LogScanner;
import org.apache.fluss.client.table.writer.UpsertWriter;
import org.apache.fluss.config.Configuration;
import org.apache.fluss.metadata.DatabaseDescriptor;
import org.apache.fluss.metadata.PartitionInfo;
import org.apache.fluss.metadata.Schema;
import org.apache.fluss.metadata.TableBucket;
import org.apache.fluss.metadata.TableDescriptor;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.row.Decimal;
import org.apache.fluss.row.InternalArray;
import org.apache.fluss.row.InternalMap;
import org.apache.fluss.row.InternalRow;
import org.apache.fluss.row.TimestampLtz;
import org.apache.fluss.row.TimestampNtz;
import org.apache.fluss.types.DataType;
import org.apache.fluss.types.DataTypeParser;
import org.apache.fluss.utils.CloseableIterator;

/** One database of a real cluster, as Fluss's own client sees it. Bytes are read as hex, and other values as plain Java. */
@SuppressWarnings("NullAway") // Its rows hold null as plain Java does.
public final class FlussDatabase {
    private static final Map<String, Connection> CONNECTIONS = new ConcurrentHashMap<>();

    private final String servers;
    private final String name;
    private final Connection connection;

    public FlussDatabase(String servers, String name) {
        this.servers = servers;
        this.name = name;
        this.connection = CONNECTIONS.computeIfAbsent(servers, FlussDatabase::connect);
    }

    /** On the shared cluster. It exists once it has a table. */
    public static FlussDatabase fresh() {
        return new FlussDatabase(TestServers.fluss(), UniqueNames.next("test"));
    }

    public String name() {
        return name;
    }

    /** A sink block that writes here. */
    public String sink(String options) {
        return "sink { Fluss { bootstrap.servers = \"%s\", database = %s\n%s } }".formatted(servers, name, options);
    }

    /** The options of a sink that writes here, and these names and values. */
    public Map<String, Object> options(Object... more) {
        Map<String, Object> options = new HashMap<>(Map.of("bootstrap.servers", servers, "database", name));
        for (int i = 0; i < more.length; i += 2) {
            options.put((String) more[i], more[i + 1]);
        }
        return options;
    }

    /** Each column is as {@code id INT NOT NULL}, with {@code ;} between them. */
    public static TableDescriptor.Builder layout(String columns, String... key) {
        Schema.Builder schema = Schema.newBuilder();
        for (String column : columns.split("; *", -1)) {
            String[] parts = column.split(" ", 2);
            schema.column(parts[0], DataTypeParser.parse(parts[1]));
        }
        if (key.length > 0) {
            schema.primaryKey(key);
        }
        return TableDescriptor.builder().schema(schema.build());
    }

    public void create(String table, TableDescriptor.Builder layout) {
        Admin admin = connection.getAdmin();
        admin.createDatabase(name, DatabaseDescriptor.EMPTY, true).join();
        // The coordinator may overlook a new table, as docs/fluss.md says.
        Await.eventually("a table with leaders", () -> {
            admin.dropTable(path(table), true).join();
            admin.createTable(path(table), layout.build(), false).join();
            if (!info(table).isPartitioned()) {
                Await.await(
                        "its leaders",
                        Duration.ofSeconds(20),
                        () -> admin.listOffsets(path(table), List.of(0), new OffsetSpec.LatestSpec())
                                .all()
                                .get()
                                .containsKey(0));
            }
        });
    }

    /** Writes as another program would. */
    public void upsert(String table, InternalRow... rows) {
        UpsertWriter writer = connection.getTable(path(table)).newUpsert().createWriter();
        for (InternalRow row : rows) {
            writer.upsert(row).join();
        }
    }

    public boolean exists(String table) {
        return connection.getAdmin().tableExists(path(table)).join();
    }

    public TableInfo info(String table) {
        return connection.getAdmin().getTableInfo(path(table)).join();
    }

    public List<String> columns(String table) {
        return info(table).getRowType().getFields().stream()
                .map(field -> field.getName() + " " + field.getType())
                .toList();
    }

    public List<PartitionInfo> partitions(String table) {
        return connection.getAdmin().listPartitionInfos(path(table)).join();
    }

    /** What the table holds now, in no order. */
    public List<List<Object>> rows(String table) {
        return read(table, info(table).hasPrimaryKey() ? this::scan : this::replay);
    }

    /** Each row of the table's log, which for a primary-key table is its changelog. */
    public List<List<Object>> logged(String table) {
        return read(table, this::replay);
    }

    /** To be called before a cluster of a test's own is closed. */
    public void disconnect() throws Exception {
        CONNECTIONS.remove(servers).close();
    }

    private interface BucketReader {
        void read(Table table, TableBucket bucket, String partition, Consumer<InternalRow> rows) throws Exception;
    }

    /** A new table or partition takes a moment to get its leaders. */
    private List<List<Object>> read(String tableName, BucketReader reader) {
        List<List<Object>> rows = new ArrayList<>();
        Await.eventually("reading " + path(tableName), () -> {
            rows.clear();
            Table table = connection.getTable(path(tableName));
            TableInfo info = table.getTableInfo();
            Map<String, Long> partitions = new HashMap<>();
            if (info.isPartitioned()) {
                partitions(tableName)
                        .forEach(partition -> partitions.put(partition.getPartitionName(), partition.getPartitionId()));
            } else {
                partitions.put(null, null);
            }
            for (Map.Entry<String, Long> partition : partitions.entrySet()) {
                for (int bucket = 0; bucket < info.getNumBuckets(); bucket++) {
                    reader.read(
                            table,
                            new TableBucket(info.getTableId(), partition.getValue(), bucket),
                            partition.getKey(),
                            row -> rows.add(plain(row, info.getRowType().getChildren())));
                }
            }
        });
        return rows;
    }

    private void scan(Table table, TableBucket bucket, String partition, Consumer<InternalRow> rows)
            throws IOException {
        try (BatchScanner scanner = table.newScan().limit(1_000_000).createBatchScanner(bucket)) {
            CloseableIterator<InternalRow> batch;
            while ((batch = scanner.pollBatch(Duration.ofSeconds(1))) != null) {
                batch.forEachRemaining(rows);
            }
        }
    }

    private void replay(Table table, TableBucket bucket, String partition, Consumer<InternalRow> rows)
            throws Exception {
        TablePath path = table.getTableInfo().getTablePath();
        List<Integer> buckets = List.of(bucket.getBucket());
        OffsetSpec end = new OffsetSpec.LatestSpec();
        Admin admin = connection.getAdmin();
        long left = (partition == null
                        ? admin.listOffsets(path, buckets, end)
                        : admin.listOffsets(path, partition, buckets, end))
                .bucketResult(bucket.getBucket())
                .get();
        try (LogScanner scanner = table.newScan().createLogScanner()) {
            if (partition == null) {
                scanner.subscribeFromBeginning(bucket.getBucket());
            } else {
                scanner.subscribeFromBeginning(bucket.getPartitionId(), bucket.getBucket());
            }
            while (left > 0) {
                for (ScanRecord record : scanner.poll(Duration.ofSeconds(1))) {
                    rows.accept(record.getRow());
                    left--;
                }
            }
        }
    }

    private static List<Object> plain(InternalRow row, List<DataType> types) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> plainValue(
                        InternalRow.createFieldGetter(types.get(i), i).getFieldOrNull(row), types.get(i)))
                .toList();
    }

    private static List<Object> elements(InternalArray array, DataType type) {
        return IntStream.range(0, array.size())
                .mapToObj(
                        i -> plainValue(InternalArray.createElementGetter(type).getElementOrNull(array, i), type))
                .toList();
    }

    private static Object plainValue(Object value, DataType type) {
        List<DataType> parts = type.getChildren();
        return value == null
                ? null
                : switch (type.getTypeRoot()) {
                    case CHAR, STRING -> value.toString();
                    case BINARY, BYTES -> HexFormat.of().withUpperCase().formatHex((byte[]) value);
                    case DECIMAL -> ((Decimal) value).toBigDecimal();
                    case DATE -> LocalDate.ofEpochDay((Integer) value);
                    case TIME_WITHOUT_TIME_ZONE -> LocalTime.ofNanoOfDay((Integer) value * 1_000_000L);
                    case TIMESTAMP_WITHOUT_TIME_ZONE -> ((TimestampNtz) value).toLocalDateTime();
                    case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> ((TimestampLtz) value).toInstant();
                    case ARRAY -> elements((InternalArray) value, parts.get(0));
                    case MAP ->
                        List.of(
                                elements(((InternalMap) value).keyArray(), parts.get(0)),
                                elements(((InternalMap) value).valueArray(), parts.get(1)));
                    case ROW -> plain((InternalRow) value, parts);
                    default -> value;
                };
    }

    private TablePath path(String table) {
        return TablePath.of(name, table);
    }

    private static Connection connect(String servers) {
        AtomicReference<Connection> connection = new AtomicReference<>();
        Await.await("Fluss to have a tablet server", () -> {
            connection.set(
                    ConnectionFactory.createConnection(Configuration.fromMap(Map.of("bootstrap.servers", servers))));
            return connection.get().getAdmin().getServerNodes().get().size() > 1;
        });
        return connection.get();
    }
}
