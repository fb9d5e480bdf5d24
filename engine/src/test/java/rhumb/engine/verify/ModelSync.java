package rhumb.engine.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.engine.endpoint.ProcessId;
import rhumb.engine.status.Phase;
import rhumb.engine.status.RunStatus;
import rhumb.spi.JobMode;
import rhumb.spi.source.RowReceiver;
import rhumb.spi.source.SourceRows;
import rhumb.spi.verify.ColumnDifference;
import rhumb.spi.verify.Repair;
import rhumb.spi.verify.StoredRow;
import rhumb.spi.verify.TargetRows;

/**
 * A table with a log, a job that follows it, and a target, all in memory. They take seeded steps before each of verify's
 * reads and writes, and while it sleeps. The job goes back to its last checkpoint now and then.
 */
final class ModelSync implements Ticker {
    static final int KEYS = 12;

    /** The keys from here on are never written in the source. */
    static final int FIRST_QUIET_KEY = 8;

    private static final String STEP = "source";
    private static final CatalogTable TABLE = new CatalogTable(
            "Model",
            TableId.of("t"),
            List.of(Column.of("id", BasicType.STRING), Column.of("value", BasicType.STRING)),
            List.of(Key.primary(List.of("id"))),
            null);

    enum Kind {
        /** Versions and conditional writes, as in an index. */
        VERSIONED,
        /** Neither, as in Fluss. */
        PLAIN,
        /** Rows show after their checkpoint, as in Iceberg. */
        COMMITTING
    }

    private record Change(String key, @Nullable String value) {}

    final Map<String, String> source = new TreeMap<>();
    final Map<String, String> target = new TreeMap<>();

    /** Keys that somebody else has changed in the target, and that nothing has written since. */
    final Set<String> damaged = new HashSet<>();

    /** Those that were so when verify last read them. */
    final Set<String> seenDamaged = new HashSet<>();

    /** How often a repair put a row over one that the job had written since the repair's reading. */
    int overtakings;

    int outages;

    private final Kind kind;
    private final Random random;
    private final double writeRate;
    private final double jobRate;
    private final List<Change> log = new ArrayList<>();
    private final Map<String, Long> versions = new HashMap<>();
    private final Map<String, Long> versionsRead = new HashMap<>();
    private boolean stalled;
    private long logSlowUntil;
    private long sinkSlowUntil;
    private long nanos;

    // How many of the log's changes have come so far.
    private int emitted;
    private int applied;
    private int checkpointed;
    private int barrier = -1;

    private long checkpoints = 1;
    private boolean recovering;
    private RunStatus status;

    ModelSync(Kind kind, long seed) {
        this.kind = kind;
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        writeRate = random.nextDouble() * random.nextDouble() / 4;
        jobRate = 0.1 + random.nextDouble();
        for (int key = 0; key < KEYS; key++) {
            if (random.nextInt(4) > 0) {
                source.put("" + key, "first");
            }
        }
        target.putAll(source);
        status = report();
    }

    /** Changes, removes or adds a few rows behind the job's back. */
    void damage() {
        for (int i = random.nextInt(5); i > 0; i--) {
            String key = "" + random.nextInt(KEYS);
            store(key, source.containsKey(key) && random.nextBoolean() ? null : "damaged");
            damaged.add(key);
        }
    }

    /** Leaves the job behind by some changes. */
    void writeBacklog() {
        for (int i = 1 + random.nextInt(12); i > 0; i--) {
            write();
        }
    }

    void completeCheckpoints(int count) {
        for (long wanted = checkpoints + count; checkpoints < wanted; ) {
            stepCheckpoint();
        }
        status = report();
    }

    void beginCheckpoint() {
        barrier = emitted;
    }

    boolean hasDeliveredAll() {
        return applied == log.size();
    }

    void emitAll() {
        emitted = log.size();
        status = report();
    }

    void stall() {
        stalled = true;
    }

    /** The writes end, and the job delivers the rest. */
    void settle() {
        applyUpTo(log.size());
    }

    /** The two sides are scanned by two threads, so each gets a copy, of different moments. */
    TargetComparer comparer() {
        Map<String, String> early = new TreeMap<>(random.nextBoolean() ? source : target);
        boolean sourceFirst = early.equals(source);
        pass(20);
        Source rows = new Source(sourceFirst ? early : new TreeMap<>(source));
        return new TargetComparer(
                "the target",
                new Target(sourceFirst ? new TreeMap<>(target) : early),
                List.of(new TargetComparer.Input(STEP, TABLE, () -> rows, this::endOfLog)));
    }

    JobProgress progress(Duration patience) {
        return new JobProgress(
                Path.of("state"), JobMode.STREAMING, Duration.ofSeconds(1), patience, () -> Optional.of(status), this);
    }

    @Override
    public long nanos() {
        return nanos;
    }

    @Override
    public void sleep(Duration time) {
        nanos += time.toNanos();
        // Now and then verify is held up for long.
        pass(random.nextInt(10) == 0 ? 200 : 6);
    }

    private Optional<Predicate<String>> endOfLog() {
        int end = log.size();
        return Optional.of(position -> Integer.parseInt(position) >= end);
    }

    private void pass(int mostSteps) {
        for (int steps = random.nextInt(mostSteps); steps > 0; steps--) {
            if (random.nextDouble() < writeRate) {
                write();
            }
            if (!stalled && random.nextDouble() < jobRate) {
                stepJob();
            }
        }
    }

    /** Each value is new. A row that returns to an earlier one can be told from a still one only by sampling. */
    private void write() {
        String key = "" + random.nextInt(FIRST_QUIET_KEY);
        String value = source.containsKey(key) && random.nextInt(3) == 0 ? null : "change " + log.size();
        source.compute(key, (unused, old) -> value);
        log.add(new Change(key, value));
    }

    private void stepJob() {
        if (random.nextInt(60) == 0) {
            logSlowUntil = Math.max(logSlowUntil, aWhileFromNow());
        } else if (random.nextInt(60) == 0) {
            sinkSlowUntil = Math.max(sinkSlowUntil, aWhileFromNow());
        }
        int step = random.nextInt(40);
        if (step < 12) {
            emitted = nanos < logSlowUntil ? emitted : Math.min(log.size(), emitted + 1 + random.nextInt(4));
        } else if (step < 26 && nanos < sinkSlowUntil) {
            // Nor can a checkpoint complete meanwhile.
            return;
        } else if (step < 16) {
            applyUpTo(kind == Kind.COMMITTING ? checkpointed : Math.min(emitted, applied + 1));
        } else if (step < 26) {
            stepCheckpoint();
        } else if (step < 39) {
            status = report();
        } else {
            restart();
        }
    }

    void restart() {
        emitted = checkpointed;
        applied = Math.min(applied, checkpointed);
        barrier = -1;
        recovering = true;
        outages++;
    }

    /** The end of a slow spell, which may last longer than verify samples a row. One spell comes at a time. */
    private long aWhileFromNow() {
        return nanos < Math.max(logSlowUntil, sinkSlowUntil) || random.nextBoolean()
                ? 0
                : nanos + Duration.ofMillis(random.nextInt(4000)).toNanos();
    }

    private void stepCheckpoint() {
        if (barrier < 0) {
            barrier = emitted;
        } else {
            applyUpTo(kind == Kind.COMMITTING ? checkpointed : barrier);
            checkpointed = barrier;
            barrier = -1;
            checkpoints++;
            recovering = false;
        }
    }

    private void applyUpTo(int end) {
        for (; applied < end; applied++) {
            store(log.get(applied).key(), log.get(applied).value());
        }
    }

    private void store(String key, @Nullable String value) {
        target.compute(key, (unused, old) -> value);
        versions.merge(key, 1L, Long::sum);
        damaged.remove(key);
    }

    private RunStatus report() {
        return new RunStatus(
                "model",
                recovering ? Phase.RESTARTING : Phase.STREAMING,
                Instant.EPOCH,
                Instant.EPOCH,
                0L,
                outages,
                null,
                new RunStatus.Checkpoint(checkpoints, Instant.EPOCH),
                new ProcessId(1, 0),
                List.of(new RunStatus.SourceReport(STEP, "" + emitted, null, List.of())),
                List.of(),
                null,
                null);
    }

    private final class Source implements SourceRows {
        private final Map<String, String> scanned;

        Source(Map<String, String> scanned) {
            this.scanned = scanned;
        }

        @Override
        public void read(long limit, RowReceiver receiver) {
            scanned.forEach((key, value) -> receiver.row(Row.insert(TABLE, 0, new Object[] {key, value})));
        }

        @Override
        public void readKeys(List<String> columns, List<List<Object>> keys, RowReceiver receiver) {
            for (List<Object> key : keys) {
                pass(4);
                if (source.containsKey(key.get(0))) {
                    receiver.row(Row.insert(TABLE, 0, new Object[] {key.get(0), source.get(key.get(0))}));
                }
            }
        }

        @Override
        public void close() {}
    }

    private final class Target implements TargetRows {
        private final Map<String, String> scanned;

        Target(Map<String, String> scanned) {
            this.scanned = scanned;
        }

        @Override
        public List<String> keyColumns(TableId table) {
            return List.of("id");
        }

        @Override
        public String keyOf(Row row) {
            return (String) row.get(0);
        }

        @Override
        public byte[] contentOf(Row row) {
            return ((String) row.get(1)).getBytes(UTF_8);
        }

        @Override
        public List<List<String>> readingsOf(TableId table, String key) {
            return List.of(List.of(key));
        }

        @Override
        public void scan(Receiver receiver) {
            scanned.forEach((key, value) -> receiver.row(new StoredRow(key, value.getBytes(UTF_8), 0, "")));
        }

        @Override
        public List<StoredRow> find(Collection<String> keys) {
            List<StoredRow> found = new ArrayList<>();
            for (String key : keys) {
                pass(random.nextInt(20) == 0 ? 100 : 4);
                long version = versions.getOrDefault(key, 0L);
                versionsRead.put(key, version);
                seenDamaged.remove(key);
                if (damaged.contains(key)) {
                    seenDamaged.add(key);
                }
                if (target.containsKey(key)) {
                    found.add(new StoredRow(
                            key, target.get(key).getBytes(UTF_8), kind == Kind.VERSIONED ? version : 0, ""));
                }
            }
            return found;
        }

        @Override
        public List<ColumnDifference> compare(byte[] expected, byte[] found) {
            return List.of(new ColumnDifference("value", new String(expected, UTF_8), new String(found, UTF_8)));
        }

        @Override
        public Map<String, String> repair(List<Repair> repairs) {
            for (Repair repair : repairs) {
                pass(100);
                boolean changed = versions.getOrDefault(repair.key(), 0L) > versionsRead.get(repair.key());
                if (!changed || kind == Kind.PLAIN) {
                    overtakings += changed ? 1 : 0;
                    store(repair.key(), repair.content() == null ? null : new String(repair.content(), UTF_8));
                }
            }
            return Map.of();
        }

        @Override
        public boolean commitsWithCheckpoints() {
            return kind == Kind.COMMITTING;
        }

        @Override
        public void close() {}
    }
}
