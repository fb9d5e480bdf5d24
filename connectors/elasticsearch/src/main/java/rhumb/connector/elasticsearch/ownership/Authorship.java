package rhumb.connector.elasticsearch.ownership;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rhumb.connector.elasticsearch.document.DocumentVersions;
import rhumb.connector.elasticsearch.plan.Destination;
import rhumb.connector.elasticsearch.plan.SinkOptions;
import rhumb.core.table.TableId;

/** Tells who wrote a document of one index, by the tag in its version, or else by its id. */
public final class Authorship {
    /** What a document is to some of the index's tables. */
    public enum Claim {
        OWN,
        /** An earlier release wrote it, and others may make the same id. */
        DOUBTFUL,
        /** Another job wrote it, or this one from another state folder, under an id that only the tables should make. */
        RIVAL,
        /** As a rival, but the job file says that others make such ids. */
        PEER,
        /** A person or another tool wrote it among the tables' documents. */
        STRANGE,
        /** It is another table's or job's, and in its place. */
        NONE;

        /** Whether the job file accounts for it as somebody else's. */
        public boolean isInPlace() {
            return this == PEER || this == NONE;
        }
    }

    private final List<Destination> destinations;
    private final boolean keysAreDisjoint;
    private final Map<TableId, Integer> tags = new HashMap<>();
    private final Map<Integer, TableId> tables = new HashMap<>();

    /**
     * @param destinations all that the sink has for the index
     * @param hasNeighbour whether another sink of the job writes there too
     */
    public Authorship(String author, List<Destination> destinations, boolean hasNeighbour) {
        this.destinations = destinations;
        keysAreDisjoint = destinations.get(0).options().get(SinkOptions.DISJOINT_KEYS) || hasNeighbour;
        List<TableId> untagged =
                destinations.stream().map(each -> each.table().id()).distinct().toList();
        // Of two tables whose tags collide neither keeps it, so that none inherits the documents of the other.
        for (String name = author + "\n"; !untagged.isEmpty(); name += "\n") {
            String start = name;
            untagged.stream()
                    .collect(Collectors.groupingBy(table -> DocumentVersions.tagFor(start + table)))
                    .forEach((tag, named) -> {
                        if (named.size() == 1 && tables.putIfAbsent(tag, named.get(0)) == null) {
                            tags.put(named.get(0), tag);
                        }
                    });
            untagged =
                    untagged.stream().filter(table -> !tags.containsKey(table)).toList();
        }
    }

    public List<Destination> destinations() {
        return destinations;
    }

    public boolean knows(TableId table) {
        return tags.containsKey(table);
    }

    public int tagOf(TableId table) {
        return requireNonNull(tags.get(table));
    }

    /** Tells the versions that the sink's other tables write, where a row may move to one of them and keep its id. */
    public Optional<LongPredicate> heirsOf(Destination destination) {
        int own = tagOf(destination.table().id());
        return destinations.size() > 1 && destination.isShard()
                ? Optional.of(version -> DocumentVersions.isTagged(version)
                        && DocumentVersions.tagOf(version) != own
                        && tables.containsKey(DocumentVersions.tagOf(version)))
                : Optional.empty();
    }

    /** Whether the job file says that others may write to the index. */
    public boolean isShared() {
        return keysAreDisjoint
                || destinations.stream().anyMatch(each -> !each.ids().prefix().isEmpty());
    }

    public Claim claimOn(String id, long version, Predicate<TableId> chosen) {
        if (DocumentVersions.isTagged(version)) {
            TableId table = tables.get(DocumentVersions.tagOf(version));
            if (table != null) {
                return chosen.test(table) ? Claim.OWN : Claim.NONE;
            }
        }
        if (!couldMake(id, chosen)) {
            boolean among = destinations.stream()
                    .anyMatch(each -> id.startsWith(each.ids().prefix())
                            && chosen.test(each.table().id()));
            return among && !DocumentVersions.isTagged(version) && !couldMake(id, chosen.negate())
                    ? Claim.STRANGE
                    : Claim.NONE;
        } else if (DocumentVersions.isOfEarlierRelease(version)) {
            return keysAreDisjoint || couldMake(id, chosen.negate()) ? Claim.DOUBTFUL : Claim.OWN;
        } else if (DocumentVersions.isTagged(version)) {
            return keysAreDisjoint ? Claim.PEER : Claim.RIVAL;
        }
        return Claim.STRANGE;
    }

    boolean couldMake(String id, Predicate<TableId> chosen) {
        for (Destination each : destinations) {
            if (chosen.test(each.table().id()) && each.ids().couldMake(id)) {
                return true;
            }
        }
        return false;
    }
}
