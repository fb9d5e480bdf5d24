package rhumb.engine.merge;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rhumb.core.event.Row;
import rhumb.spi.error.JobException;

/** Shards that could have a key in common, and the keys that they have gained and lost since the source was last asked. */
final class Rivals {
    /** How long a row that moves may differ between its two shards. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final long PAUSE_MILLIS = 200;

    private record Held(ShardReader by, Row row) {}

    private record Clash(Held one, Held other) {}

    private final List<ShardReader> shards;
    private final Map<ShardReader, Set<List<String>>> gained = new HashMap<>();
    private final Map<ShardReader, Set<List<String>>> lost = new HashMap<>();

    Rivals(List<ShardReader> shards) {
        this.shards = shards;
    }

    /** Says whether the change must wait for {@link #settle}. */
    boolean note(ShardReader shard, Row change) {
        ShardReader.Move move = shard.moveOf(change);
        move.gained().ifPresent(key -> add(gained, shard, key));
        move.lost().ifPresent(key -> add(lost, shard, key));
        return move.gained().isPresent() || move.lost().isPresent();
    }

    private static void add(Map<ShardReader, Set<List<String>>> keys, ShardReader shard, List<String> key) {
        keys.computeIfAbsent(shard, unseen -> new HashSet<>()).add(key);
    }

    /**
     * Throws if two shards have different rows under a gained key, and go on having them.
     *
     * @return the rows that have a key which another shard has lost. The target may hold the lost row in their place.
     */
    List<Row> settle() throws InterruptedException {
        Set<List<String>> doubtful = new HashSet<>();
        List<Row> survivors = new ArrayList<>();
        for (ShardReader shard : shards) {
            Set<List<String>> come = ofOthers(gained, shard);
            Set<List<String>> gone = ofOthers(lost, shard);
            Set<List<String>> asked = new HashSet<>(come);
            asked.addAll(gone);
            shard.rowsOf(asked).forEach((key, row) -> {
                if (come.contains(key)) {
                    doubtful.add(key);
                }
                if (gone.contains(key)) {
                    survivors.add(shard.asFarAsPassed(row));
                }
            });
        }
        gained.clear();
        lost.clear();
        requireApart(doubtful);
        return survivors;
    }

    private static Set<List<String>> ofOthers(Map<ShardReader, Set<List<String>>> keys, ShardReader shard) {
        return keys.entrySet().stream()
                .filter(each -> !each.getKey().equals(shard))
                .flatMap(each -> each.getValue().stream())
                .collect(Collectors.toSet());
    }

    private void requireApart(Set<List<String>> keys) throws InterruptedException {
        Set<List<String>> doubtful = keys;
        long start = System.nanoTime();
        while (!doubtful.isEmpty()) {
            Map<List<String>, Clash> clashes = clashesAmong(doubtful);
            if (clashes.isEmpty()) {
                return;
            } else if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw refusal(clashes.values().iterator().next());
            }
            doubtful = clashes.keySet();
            Thread.sleep(PAUSE_MILLIS);
        }
    }

    private Map<List<String>, Clash> clashesAmong(Set<List<String>> keys) {
        Map<List<String>, Held> first = new HashMap<>();
        Map<List<String>, Clash> clashes = new LinkedHashMap<>();
        for (ShardReader shard : shards) {
            shard.rowsOf(keys).forEach((key, row) -> {
                Held held = new Held(shard, row);
                Held earlier = first.putIfAbsent(key, held);
                if (earlier != null && !earlier.by().shard().agrees(earlier.row(), shard.shard(), row)) {
                    clashes.putIfAbsent(key, new Clash(earlier, held));
                }
            });
        }
        return clashes;
    }

    private static JobException refusal(Clash clash) {
        Shard one = clash.one().by().shard();
        return new JobException(MergedKeys.collision(
                        one.id(),
                        clash.other().by().shard().id(),
                        one.whole(),
                        clash.one().by().describeKeyOf(clash.one().row()),
                        one.key())
                + "\n  Or delete one of the two, and run the same command again."
                + " Where rows change as they move between shards, and stay in both for over "
                + PATIENCE.toSeconds() + " seconds, set disjoint_keys = true on this sink.");
    }
}
