package rhumb.cdc.document.dirty;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rhumb.cdc.document.dirty.Epochs.Epoch;
import rhumb.cdc.document.tree.Tuple;

/** A set of keys in the order of their coming. Each holds the earliest epoch that waits for it. */
final class DirtyKeys {
    private final Map<Tuple, Epoch> keys = new LinkedHashMap<>();

    /** It takes over the hold on the epoch. */
    void add(Tuple key, Epoch held) {
        keys.merge(key, held, Epoch::earlier);
    }

    /** Moves all of the other's keys here. */
    void addAll(DirtyKeys other) {
        other.keys.forEach(this::add);
        other.keys.clear();
    }

    DirtyKeys take(int most) {
        DirtyKeys taken = new DirtyKeys();
        for (Iterator<Map.Entry<Tuple, Epoch>> next = keys.entrySet().iterator();
                next.hasNext() && taken.size() < most;
                next.remove()) {
            Map.Entry<Tuple, Epoch> entry = next.next();
            taken.keys.put(entry.getKey(), entry.getValue());
        }
        return taken;
    }

    /** Empties the set, which must not be empty, and passes on one hold on its earliest epoch. */
    Epoch drain() {
        Epoch earliest = keys.values().stream().reduce(Epoch::earlier).orElseThrow();
        keys.clear();
        return earliest;
    }

    /** Its keys need no more work. */
    void clear() {
        keys.values().forEach(Epoch::release);
        keys.clear();
    }

    List<Tuple> list() {
        return List.copyOf(keys.keySet());
    }

    int size() {
        return keys.size();
    }

    boolean isEmpty() {
        return keys.isEmpty();
    }
}
