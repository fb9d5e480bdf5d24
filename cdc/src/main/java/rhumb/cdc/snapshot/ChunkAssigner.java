package rhumb.cdc.snapshot;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import rhumb.cdc.state.Chunk;
import rhumb.cdc.state.ChunkAssignment;
import rhumb.cdc.state.ChunkAssignment.Stage;
import rhumb.cdc.state.KeyRange;
import rhumb.cdc.state.SnapshotProgress;
import rhumb.cdc.state.SnapshotRound;
import rhumb.core.table.TableId;

/** The pieces of one round's tables, each table's in key order. Finished neighbours are joined, so it stays small. */
final class ChunkAssigner {
    record Entry(TableId table, ChunkAssignment assignment) {}

    private final Map<TableId, List<ChunkAssignment>> assignments = new LinkedHashMap<>();
    /** The tables with a piece that is not done. */
    private final Set<TableId> open = new LinkedHashSet<>();

    private long nextId;

    ChunkAssigner(Map<TableId, List<ChunkAssignment>> saved) {
        saved.forEach((table, list) -> {
            list.forEach(assignment -> nextId = Math.max(nextId, assignment.id() + 1));
            put(table, list);
        });
    }

    static ChunkAssigner of(SnapshotRound round) {
        ChunkAssigner assigner = new ChunkAssigner(Map.of());
        round.coverage().forEach((table, coverage) -> {
            List<ChunkAssignment> list = new ArrayList<>();
            for (Chunk chunk : coverage.chunks()) {
                Stage stage = chunk.read() ? Stage.DONE : chunk.range().isLast() ? Stage.UNCUT : Stage.WAITING;
                list.add(new ChunkAssignment(assigner.nextId++, stage, new SnapshotProgress(List.of(chunk))));
            }
            assigner.put(table, list);
        });
        return assigner;
    }

    Map<TableId, List<ChunkAssignment>> assignments() {
        return new LinkedHashMap<>(assignments);
    }

    boolean isOpen(TableId table) {
        return open.contains(table);
    }

    boolean isDone() {
        return open.isEmpty();
    }

    Map<TableId, SnapshotProgress> coverage() {
        Map<TableId, SnapshotProgress> coverage = new HashMap<>();
        assignments.forEach((table, list) -> coverage.put(table, list.get(0).coverage()));
        return coverage;
    }

    Stream<Entry> in(Stage stage) {
        return open.stream()
                .flatMap(table -> of(table).stream()
                        .filter(assignment -> assignment.stage() == stage)
                        .map(assignment -> new Entry(table, assignment)));
    }

    Optional<ChunkAssignment> find(TableId table, Stage stage, LongPredicate id) {
        return of(table).stream()
                .filter(assignment -> assignment.stage() == stage && id.test(assignment.id()))
                .findFirst();
    }

    /** Takes the range off the front of the uncut piece. */
    void cut(TableId table, ChunkAssignment uncut, KeyRange front) {
        List<ChunkAssignment> list = new ArrayList<>(of(table));
        list.set(list.size() - 1, ChunkAssignment.of(uncut.id(), Stage.WAITING, front));
        if (!front.isLast()) {
            list.add(ChunkAssignment.of(nextId++, Stage.UNCUT, new KeyRange(front.upTo(), List.of())));
        }
        put(table, list);
    }

    void replace(TableId table, ChunkAssignment changed) {
        put(
                table,
                of(table).stream()
                        .map(assignment -> assignment.id() == changed.id() ? changed : assignment)
                        .toList());
    }

    /** Leaves what is not yet cut to a later round. */
    void abandon(TableId table) {
        find(table, Stage.UNCUT, id -> true).ifPresent(assignment -> replace(table, assignment.in(Stage.DONE)));
    }

    private List<ChunkAssignment> of(TableId table) {
        return assignments.getOrDefault(table, List.of());
    }

    private void put(TableId table, List<ChunkAssignment> list) {
        List<ChunkAssignment> joined = new ArrayList<>();
        for (ChunkAssignment assignment : list) {
            ChunkAssignment last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
            if (last != null && last.stage() == Stage.DONE && assignment.stage() == Stage.DONE) {
                // The greater id stays, so that none is given twice after a restart.
                joined.set(
                        joined.size() - 1,
                        new ChunkAssignment(
                                Math.max(last.id(), assignment.id()),
                                Stage.DONE,
                                last.coverage().followedBy(assignment.coverage())));
            } else {
                joined.add(assignment);
            }
        }
        assignments.put(table, List.copyOf(joined));
        if (joined.stream().allMatch(assignment -> assignment.stage() == Stage.DONE)) {
            open.remove(table);
        } else {
            open.add(table);
        }
    }
}
