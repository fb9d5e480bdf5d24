package rhumb.connector.iceberg.upkeep;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.StructLikeWrapper;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.position.LiveFile;
import rhumb.connector.iceberg.position.Staging;
import rhumb.connector.iceberg.resync.Claim;
import rhumb.connector.iceberg.resync.Removals;
import rhumb.connector.iceberg.write.Author;
import rhumb.connector.iceberg.write.FileWriter;

/**
 * Merges the authors' files, and leaves out their deleted rows. A new file holds the rows of one author and has its
 * tag, so they stay that author's.
 *
 * @param overrides are laid over the table's properties
 */
record Compaction(Table table, Map<String, String> overrides, List<Author> authors, Path scratch) {
    /** Iceberg's own 512 MiB would hold up a checkpoint for minutes. */
    private static final long TARGET_BYTES = 64 << 20;
    /** Readers skip by row group, and the writer keeps one on the heap. */
    private static final long ROW_GROUP_BYTES = 8 << 20;

    private record Group(String tag, int specId, StructLikeWrapper partition) {}

    private record Merge(String tag, List<LiveFile> inputs) {
        long bytes() {
            return inputs.stream().mapToLong(MergePolicy::liveBytes).sum();
        }
    }

    /** Takes the cheapest merges first, and at least one. False if some are left. */
    boolean run(MergePolicy.Pace pace, BooleanSupplier inTime, Upkeep.Commits commits) throws IOException {
        Map<String, String> properties = new HashMap<>(table.properties());
        properties.putAll(overrides);
        properties.putIfAbsent(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Long.toString(ROW_GROUP_BYTES));
        MergePolicy policy = new MergePolicy(
                PropertyUtil.propertyAsLong(properties, TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, TARGET_BYTES),
                pace,
                table.currentSnapshot() == null ? 0 : table.currentSnapshot().sequenceNumber());
        // The policy has chosen what goes into one file.
        properties.put(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Long.toString(Long.MAX_VALUE));
        List<Merge> merges = new ArrayList<>();
        groups().forEach((group, files) ->
                policy.merges(files).forEach(inputs -> merges.add(new Merge(group.tag(), inputs))));
        merges.sort(Comparator.comparingLong(Merge::bytes));

        Map<Merge, List<DataFile>> done = new LinkedHashMap<>();
        for (int i = 0; i < merges.size() && (i == 0 || inTime.getAsBoolean()); i++) {
            done.put(merges.get(i), write(merges.get(i), properties));
        }
        if (!done.isEmpty()) {
            commits.commit(table.uuid(), staging -> stage(done, staging));
        }
        return done.size() == merges.size();
    }

    private Map<Group, List<LiveFile>> groups() throws IOException {
        Collection<LiveFile> files = LiveFile.allOf(table, List.of()).values();
        Map<String, Long> resyncs = Removals.openResyncs(table);
        Map<Integer, StructLikeWrapper> partitions = new HashMap<>();
        table.specs().forEach((id, spec) -> partitions.put(id, StructLikeWrapper.forType(spec.partitionType())));
        Map<Group, List<LiveFile>> groups = new HashMap<>();
        for (Author author : authors) {
            Function<DataFile, Claim.Whose> judge = Claim.of(author, table).judge(author, table);
            Long resync = resyncs.get(author.tag());
            for (LiveFile file : files) {
                DataFile data = file.data();
                // Rows that a resync has sent must not be mixed with those that it will remove.
                boolean settled = resync == null
                        || (data.dataSequenceNumber() > resync
                                && Author.tagOf(data).equals(Optional.of(author.tag())));
                if (settled
                        && judge.apply(data) == Claim.Whose.OWN
                        && data.format() == FileFormat.PARQUET
                        && file.deletes().stream()
                                .noneMatch(deletes -> deletes.content() == FileContent.EQUALITY_DELETES)) {
                    StructLikeWrapper partition =
                            requireNonNull(partitions.get(data.specId())).copyFor(data.partition());
                    groups.computeIfAbsent(
                                    new Group(author.tag(), data.specId(), partition), first -> new ArrayList<>())
                            .add(file);
                }
            }
        }
        return groups;
    }

    private List<DataFile> write(Merge merge, Map<String, String> properties) throws IOException {
        // In format 3 a row that moves keeps its id, and the number of its last change.
        Schema schema = TableUtil.supportsRowLineage(table)
                ? MetadataColumns.schemaWithRowLineage(table.schema())
                : table.schema();
        DataFile first = merge.inputs().get(0).data();
        PartitionSpec spec = requireNonNull(table.specs().get(first.specId()));
        try (CloseableIterable<StructLike> merged = new MergedRows(table, schema, scratch).of(merge.inputs())) {
            Iterator<StructLike> rows = merged.iterator();
            return rows.hasNext()
                    ? List.of(new FileWriter(table, table::io, schema, properties, merge.tag())
                            .writeFile(spec, first.partition(), rows))
                    : List.of();
        }
    }

    /** Gives up each merge whose files another writer has removed, or deleted rows of, since they were read. */
    private void stage(Map<Merge, List<DataFile>> done, Staging staging) throws IOException {
        Snapshot current = staging.table().currentSnapshot();
        if (!table.currentSnapshot().equals(current)) {
            Map<String, LiveFile> now = LiveFile.allOf(staging.table(), List.of());
            for (Merge merge : List.copyOf(done.keySet())) {
                if (!merge.inputs().stream()
                        .allMatch(read -> isUnchanged(read, now.get(read.data().location())))) {
                    requireNonNull(done.remove(merge))
                            .forEach(file -> table.io().deleteFile(file.location()));
                }
            }
        }
        if (!done.isEmpty()) {
            staging.stage(transaction -> {
                RewriteFiles rewrite = transaction
                        .newRewrite()
                        .validateFromSnapshot(current.snapshotId())
                        .dataSequenceNumber(table.currentSnapshot().sequenceNumber());
                for (Merge merge : done.keySet()) {
                    for (LiveFile input : merge.inputs()) {
                        rewrite.deleteFile(input.data());
                        input.ownDeletes().forEach(rewrite::deleteFile);
                    }
                    requireNonNull(done.get(merge)).forEach(rewrite::addFile);
                }
                return rewrite;
            });
        }
    }

    private static boolean isUnchanged(LiveFile read, @Nullable LiveFile now) {
        return now != null && DeleteFileSet.of(read.deletes()).equals(DeleteFileSet.of(now.deletes()));
    }
}
