package rhumb.connector.elasticsearch.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rhumb.connector.elasticsearch.mapping.FieldFit;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Options;
import rhumb.spi.schema.Fit;

/** The rules for tables that go to one index. */
public final class SharedIndexRules {
    private SharedIndexRules() {}

    /** Refuses tables whose documents could overwrite each other. */
    public static void checkIds(List<Destination> destinations) {
        Options options = destinations.get(0).options();
        if (!options.get(SinkOptions.DISJOINT_KEYS)) {
            Set<TableId> wholes = new HashSet<>();
            meeting(destinations.stream()
                            .filter(each -> !each.ids().areGenerated())
                            .filter(each ->
                                    each.table().whole().map(wholes::add).orElse(true))
                            .toList())
                    .ifPresent(both -> {
                        throw options.refusal(
                                SinkOptions.INDEX,
                                both
                                        + "\n  Their documents could get the same id, and overwrite each other."
                                        + "\n  Give each its own index with \"${table_name}\", tell them apart with id_prefix ="
                                        + " \"${table_full_name}:\", or set disjoint_keys = true if their keys never meet.");
                    });
        }
    }

    /** Refuses tables of which {@code table_layouts} says what one index cannot be at once. */
    public static void checkLayouts(List<Destination> destinations) {
        Destination first = destinations.get(0);
        if (!first.options().has(SinkOptions.TABLE_LAYOUTS)) {
            return;
        }
        Map<String, Destination> owners = new HashMap<>();
        for (Destination each : destinations) {
            if (!each.settings().equals(first.settings())) {
                throw disagreement(first, each, "index_settings");
            }
            Stream.concat(each.table().columnNames().stream(), each.otherFields().keySet().stream())
                    .forEach(name -> {
                        Destination owner = owners.computeIfAbsent(name, unused -> each);
                        if (!owner.ownMapping(name).equals(each.ownMapping(name))) {
                            throw disagreement(owner, each, "mappings of \"" + name + "\"");
                        }
                    });
        }
    }

    private static JobException disagreement(Destination one, Destination other, String what) {
        return one.options()
                .refusal(
                        SinkOptions.TABLE_LAYOUTS,
                        both(one, other) + "\n  Their " + what
                                + " differ. Say it once for the whole sink, or give each table its own index.");
    }

    /** Names the first two tables that could make the same id. */
    public static Optional<String> meeting(List<Destination> destinations) {
        for (int i = 0; i < destinations.size(); i++) {
            DocumentIds ids = destinations.get(i).ids();
            for (Destination other : destinations.subList(i + 1, destinations.size())) {
                if (ids.mayStartWith(other.ids().prefix()) && other.ids().mayStartWith(ids.prefix())) {
                    return Optional.of(both(destinations.get(i), other));
                }
            }
        }
        return Optional.empty();
    }

    /** One mapping for each column name, which holds that column of every table. */
    public static Map<String, ObjectNode> fields(List<Destination> destinations) {
        Map<String, List<Destination>> owners = new LinkedHashMap<>();
        for (Destination destination : destinations) {
            for (String name : destination.table().columnNames()) {
                owners.computeIfAbsent(name, key -> new ArrayList<>()).add(destination);
            }
        }
        owners.forEach((name, tables) -> checkDots(name, tables.get(0), destinations));
        Map<String, ObjectNode> fields = new LinkedHashMap<>();
        owners.forEach((name, tables) -> fields.put(name, field(name, tables)));
        destinations.forEach(destination -> destination.otherFields().forEach(fields::putIfAbsent));
        return fields;
    }

    private static void checkDots(String name, Destination owner, List<Destination> destinations) {
        for (Destination other : name.contains(".") ? destinations : List.<Destination>of()) {
            Optional<String> fault = owner.rivalOf(column(owner, name), other);
            if (fault.isPresent() && !other.table().equals(owner.table())) {
                throw new JobException(both(owner, other) + "\n  " + fault.get());
            }
        }
    }

    private static ObjectNode field(String name, List<Destination> owners) {
        Map<ObjectNode, Destination> candidates = new LinkedHashMap<>();
        owners.forEach(owner -> candidates.putIfAbsent(owner.newField(column(owner, name)), owner));
        for (ObjectNode candidate : candidates.keySet()) {
            Stream<FieldFit> fits = owners.stream().map(owner -> owner.fit(column(owner, name), candidate));
            if (candidates.size() == 1 || fits.allMatch(each -> each.fit().compareTo(Fit.WIDER) <= 0)) {
                return candidate;
            }
        }
        List<Destination> rivals = List.copyOf(candidates.values());
        throw new JobException(
                both(rivals.get(0), rivals.get(1)) + "\n  Column \"" + name + "\" is "
                        + column(rivals.get(0), name).type() + " in one and "
                        + column(rivals.get(1), name).type()
                        + " in the other, and one field cannot hold both.\n  Give each table its own index, or rename the column.");
    }

    private static Column column(Destination destination, String name) {
        return destination.table().column(name).orElseThrow();
    }

    private static String both(Destination one, Destination other) {
        return "cannot write both " + one.table().id() + " and " + other.table().id() + " to index \"" + one.index()
                + "\"";
    }
}
