package rhumb.spi.tables;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Delivery;
import rhumb.spi.InputTable;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink.Ability;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;
import rhumb.spi.resync.UnownedRows;

/** The inputs of a sink of tables, of which several may share a table. */
public record TableWrites<W extends PlannedWrite>(Map<TableId, W> byInput) implements Serializable {
    public static final Option<Boolean> DISJOINT_KEYS = Option.of(
                    "disjoint_keys",
                    OptionType.BOOLEAN,
                    "Lets several tables share a target, by promising that no key is in two of them at once. See [shards](../tenants.md#a-row-that-moves-between-shards).")
            .withDefault(false);

    /** Throws a {@link JobException} for an input that no table could take. */
    public interface Planner<N, W> {
        W plan(InputTable input, N table, int inputsOfTheTable);
    }

    /** Leaves out what is refused, and adds that to the faults. */
    public static <N, W extends PlannedWrite> TableWrites<W> plan(
            SinkTableFactoryContext context, Faults faults, Function<CatalogTable, N> naming, Planner<N, W> planner) {
        Map<N, List<InputTable>> tables = new LinkedHashMap<>();
        for (InputTable input : context.inputs()) {
            faults.run(() -> tables.computeIfAbsent(naming.apply(input.table()), unseen -> new ArrayList<>())
                    .add(input));
        }
        Map<TableId, W> byInput = new LinkedHashMap<>();
        tables.forEach((name, inputs) -> faults.run(() -> {
            Map<TableId, W> sharing = new LinkedHashMap<>();
            int count = (int)
                    inputs.stream().map(input -> input.table().id()).distinct().count();
            inputs.forEach(
                    input -> faults.run(() -> sharing.put(input.table().id(), planner.plan(input, name, count))));
            requireRoom(inputs, List.copyOf(sharing.values()), context);
            if (sharing.values().stream().anyMatch(write -> write.upserts() && !write.keepsMovedRows())) {
                requireNoMoves(inputs, sharing.values().iterator().next().target(), context.options());
            }
            byInput.putAll(sharing);
        }));
        return new TableWrites<>(byInput);
    }

    /** For a keyed target that cannot tell which of its merged inputs has a row. */
    public static void requireNoMoves(List<InputTable> inputs, String target, Options options) {
        List<TableId> merged = inputs.stream()
                .filter(input -> input.table().whole().isPresent())
                .map(input -> input.table().id())
                .distinct()
                .toList();
        if (merged.size() > 1
                && inputs.stream().anyMatch(input -> input.changes().hasUpdatesOrDeletes())
                && !options.get(DISJOINT_KEYS)) {
            throw new JobException(
                    merged.get(0) + " and " + merged.get(1) + " are merged into " + target
                            + ", where a delete from one would take the other's row of that key."
                            + "\n  Set disjoint_keys = true if no key is ever in both, not even while a row moves from one to the other."
                            + "\n  Otherwise first make the shard a part of the key, with the Metadata transform and its primary_keys.");
        }
    }

    /** See {@link rhumb.spi.TableSink#keyToKeepApart}. */
    public List<String> keyToKeepApart(CatalogTable table, Options options) {
        W write = byInput.get(table.id());
        return write == null || !write.upserts() || options.get(DISJOINT_KEYS) ? List.of() : write.key();
    }

    public Collection<W> all() {
        return byInput.values();
    }

    /** The inputs of each table. */
    public Collection<List<W>> byTarget() {
        return all().stream()
                .collect(Collectors.groupingBy(W::target, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    public W of(CatalogTable input) {
        W write = byInput.get(input.id());
        if (write == null) {
            throw new JobException(
                    "cannot write " + input.id() + ": this run was planned without it.\n  Run the job again.");
        }
        return write;
    }

    public Delivery delivery() {
        return all().stream().allMatch(W::upserts) ? Delivery.KEYED : Delivery.APPEND;
    }

    /** The sink's own, and what every sink of tables can do. */
    public Set<Ability> abilities(Ability... own) {
        Set<Ability> abilities = EnumSet.of(Ability.READ_BACK, Ability.CHECK_ROWS, Ability.DEAD_LETTERS);
        abilities.addAll(List.of(own));
        if (all().stream().anyMatch(W::upserts)) {
            abilities.add(Ability.RESYNC);
        }
        return abilities;
    }

    private static void requireRoom(
            List<InputTable> inputs, List<? extends PlannedWrite> sharing, SinkTableFactoryContext context) {
        if (sharing.size() > 1
                && inputs.stream()
                                .map(InputTable::table)
                                .map(table -> table.whole().orElse(table.id()))
                                .distinct()
                                .count()
                        > 1
                && sharing.stream().anyMatch(PlannedWrite::upserts)
                && !context.options().get(DISJOINT_KEYS)) {
            throw new JobException(
                    sharing.get(0).input().id() + " and "
                            + sharing.get(1).input().id() + " both go to "
                            + sharing.get(0).target() + ", where rows with equal keys would overwrite each other."
                            + "\n  Give each its own with table = \"${table_name}\", or set disjoint_keys = true if no key is in both.");
        }
        UnownedRows.requireFit(context.options(), sharing.size());
    }
}
