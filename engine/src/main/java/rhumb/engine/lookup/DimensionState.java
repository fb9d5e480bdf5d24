package rhumb.engine.lookup;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.JobException;

/**
 * One subtask's share of the dimension. Every change goes to Flink's keyed state, and a cache answers what it can: while
 * it holds as many rows as the state, the state is never read. Rows are counted by key group, so that the counts move
 * with them to any parallelism.
 */
final class DimensionState {
    private final Join join;
    private final KeyedStateBackend<String> backend;
    private final ValueStateDescriptor<byte[]> storedRows =
            new ValueStateDescriptor<>("rows", BytePrimitiveArraySerializer.INSTANCE);
    /** Each row {@link Packed}, with the chosen columns in the order of their names. */
    private final ValueState<byte[]> stored;

    /** For each key group: its rows, their bytes and {@link Join#stateLayout()}, with spaces between. */
    private final ValueState<String> summaries;

    /** For each key group that had rows when a resync began: its id, until it ends. */
    private final ValueState<Long> resyncs;
    /** For each row that was written during such a resync: its id. */
    private final ValueState<Long> sent;

    private final List<String> groupNames;
    private final KeyGroupRange ownGroups;
    private final @Nullable Long[] groupResyncs;
    private final RowCache cache;
    private final long limit;
    private final long[] groupRows;
    private final long[] groupBytes;
    private final BitSet changedGroups = new BitSet();
    private long rows;
    private long bytes;

    DimensionState(Join join, CheckpointableKeyedStateBackend<String> backend, int groups, long cacheBytes)
            throws Exception {
        this.join = join;
        this.backend = backend;
        stored = state(storedRows);
        resyncs = state(new ValueStateDescriptor<>("resyncs", LongSerializer.INSTANCE));
        sent = state(new ValueStateDescriptor<>("sent", LongSerializer.INSTANCE));
        summaries = state(new ValueStateDescriptor<>("summaries", StringSerializer.INSTANCE));
        cache = new RowCache(cacheBytes);
        limit = join.options().find(LookupOptions.MAX_SIZE).orElse(Long.MAX_VALUE);
        groupRows = new long[groups];
        groupBytes = new long[groups];
        groupResyncs = new Long[groups];
        groupNames = KeyGroups.names(groups);
        ownGroups = backend.getKeyGroupRange();
        for (int group : ownGroups) {
            backend.setCurrentKey(groupNames.get(group));
            groupResyncs[group] = resyncs.value();
            restoreSummary(group);
        }
        requireWithinLimit();
    }

    private <T> ValueState<T> state(ValueStateDescriptor<T> descriptor) throws Exception {
        return backend.getPartitionedState(VoidNamespace.INSTANCE, VoidNamespaceSerializer.INSTANCE, descriptor);
    }

    private void restoreSummary(int group) throws IOException {
        String summary = summaries.value();
        if (summary == null) {
            return;
        }
        String[] parts = summary.split(" ", 3);
        if (!parts[2].equals(join.stateLayout())) {
            throw new JobException(
                    "cannot resume lookup \"" + join.uid() + "\": its state holds " + parts[2] + ", and the job needs "
                            + join.stateLayout() + ".\n  Undo the change, or run with --from-scratch.");
        }
        count(group, Long.parseLong(parts[0]), Long.parseLong(parts[1]));
    }

    /** The row that has the key of the given one. */
    byte @Nullable [] find(byte[] probe) throws IOException {
        byte[] row = cache.get(probe);
        if (row == null && cache.size() < rows) {
            backend.setCurrentKey(Packed.flinkKey(probe));
            row = stored.value();
            if (row != null) {
                cache.put(row);
            }
        }
        return row;
    }

    /** Inserts, replaces or deletes a row, in one step. */
    void apply(byte[] change) throws IOException {
        String key = Packed.flinkKey(change);
        int group = groupOf(key);
        backend.setCurrentKeyAndKeyGroup(key, group);
        byte[] cached = cache.get(change);
        byte[] old = cached == null && cache.size() < rows ? stored.value() : cached;
        if (old != null) {
            count(group, -1, -old.length);
        }
        if (Packed.isDeletion(change)) {
            stored.clear();
            cache.remove(change);
        } else {
            stored.update(change);
            count(group, 1, change.length);
            requireWithinLimit();
            // A row that no fact has asked for pushes no other out.
            if (cached != null || cache.hasRoomFor(change)) {
                cache.put(change);
            }
        }
        if (groupResyncs[group] != null) {
            sent.update(Packed.isDeletion(change) ? null : groupResyncs[group]);
        }
        changedGroups.set(group);
    }

    /** Each key group is sent either end, with nothing between them, so the subtask's first acts for all its own. */
    void resync(byte[] end) throws Exception {
        if (groupOf(Packed.flinkKey(end)) != ownGroups.getStartKeyGroup()) {
            return;
        }
        Long id = Packed.resyncId(end);
        boolean begins = Packed.beginsResync(end);
        if (!begins) {
            if (!Arrays.asList(groupResyncs).contains(id)) {
                return;
            }
            removeRowsNotSentDuring(id);
        }
        for (int group : ownGroups) {
            groupResyncs[group] = begins && groupRows[group] > 0 ? id : null;
            backend.setCurrentKey(groupNames.get(group));
            resyncs.update(groupResyncs[group]);
        }
    }

    private void removeRowsNotSentDuring(Long resync) throws Exception {
        backend.applyToAllKeys(VoidNamespace.INSTANCE, VoidNamespaceSerializer.INSTANCE, storedRows, (key, row) -> {
            if (resync.equals(groupResyncs[groupOf(key)]) && !resync.equals(sent.value())) {
                apply(Packed.deletionOf(row.value()));
            } else {
                sent.clear();
            }
        });
    }

    /** Called before each checkpoint. */
    void saveSummaries() throws IOException {
        String layout = join.stateLayout();
        for (int group : changedGroups.stream().toArray()) {
            backend.setCurrentKey(groupNames.get(group));
            summaries.update(groupRows[group] + " " + groupBytes[group] + " " + layout);
        }
        changedGroups.clear();
    }

    long rows() {
        return rows;
    }

    long bytes() {
        return bytes;
    }

    long cachedRows() {
        return cache.size();
    }

    private int groupOf(String key) {
        return KeyGroupRangeAssignment.assignToKeyGroup(key, groupRows.length);
    }

    private void count(int group, long moreRows, long moreBytes) {
        groupRows[group] += moreRows;
        groupBytes[group] += moreBytes;
        rows += moreRows;
        bytes += moreBytes;
    }

    private void requireWithinLimit() {
        if (bytes > limit) {
            throw join.options()
                    .refusal(
                            LookupOptions.MAX_SIZE,
                            "lookup \"" + join.uid() + "\" cannot hold "
                                    + join.dimension().chosen().id()
                                    + ": one subtask has " + rows + " rows in " + bytes
                                    + " bytes, and state.max_size is " + limit
                                    + " bytes.\n  Raise it or the parallelism, or choose fewer of the dimension's columns in join.fields.");
        }
    }
}
