package rhumb.engine.identity;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSink;
import rhumb.engine.plan.PlannedSource;
import rhumb.engine.plan.Producer;
import rhumb.spi.Delivery;
import rhumb.spi.TableSink;
import rhumb.spi.TableSource;
import rhumb.spi.Target;

/**
 * What a job read and wrote when its state was saved. Resuming another job from that state would leave rows out in
 * silence: a new sink, say, would never see the snapshot. It holds no variable's value.
 *
 * <p>{@code job.json} has {@code format}, {@code checkpointed} for whether a checkpoint must exist, and {@code steps}
 * with each {@link StepIdentity} under its id. A text that a variable went into is stored as a digest.
 *
 * @param steps by their ids
 */
public record JobIdentity(Map<String, StepIdentity> steps) {
    public static JobIdentity of(Plan plan) {
        Map<String, StepIdentity> steps = new LinkedHashMap<>();
        PlannedIdentity.of(plan).forEach((id, step) -> steps.put(id, step.sealed()));
        return new JobIdentity(steps);
    }

    public boolean wroteTo(PlannedSink sink, Target target) {
        String id = sink.step().id();
        StepIdentity step = steps.get(id);
        return step != null
                && (step.tables().containsValue(target.describe())
                        || step.tables().containsValue(Seals.of(id, target.describe())));
    }

    /** Whether the plan is this very job, with no table more or less. */
    public boolean isOf(Plan plan) {
        return differencesFrom(plan, List.of()).isEmpty()
                && plan.sources().stream()
                        .allMatch(source -> savedTables(source).equals(tablesOf(source)));
    }

    /**
     * This job, once the tables' targets have been filled anew by the other. A sink's settings hold for all of its
     * tables, so they change only with all.
     */
    public JobIdentity rebuilt(Collection<String> tables, JobIdentity other) {
        if (isOfFormatOne()) {
            return this;
        }
        Map<String, StepIdentity> merged = new LinkedHashMap<>(steps);
        other.steps.forEach((id, step) -> {
            if (id.startsWith("sink ")) {
                merged.computeIfPresent(
                        id,
                        (same, saved) ->
                                tables.containsAll(step.tables().keySet()) ? step : saved.taking(tables, step));
            }
        });
        return new JobIdentity(merged);
    }

    /** Whether the job read the table, from that source. */
    public boolean read(PlannedSource source, TableId table) {
        return steps.containsKey(source.step().id()) && savedTables(source).contains(table.toString());
    }

    /** The edits of transforms that need no more than a resync of their tables. */
    public List<EditedTable> editedTables(Plan plan) {
        Map<String, PlannedIdentity> now = PlannedIdentity.of(plan);
        List<EditedTable> edited = new ArrayList<>();
        for (PlannedSink sink : plan.sinks()) {
            StepIdentity saved = steps.get(sink.step().id());
            if (saved != null
                    && sink.sink().delivery() == Delivery.KEYED
                    && sink.sink().can(TableSink.Ability.RESYNC)) {
                StepComparison comparison = new StepComparison(
                        saved, requireNonNull(now.get(sink.step().id())), Set.of());
                sink.tables().stream()
                        .map(CatalogTable::id)
                        .distinct()
                        .filter(table -> comparison.transformsOtherwise(table.toString()))
                        .forEach(table -> edited.addAll(resyncsOf(table, sink)));
            }
        }
        return edited;
    }

    /** None unless all of the table's rows can be sent again. */
    private static List<EditedTable> resyncsOf(TableId table, PlannedSink sink) {
        List<Producer> origins = sink.origins()
                .filter(origin -> origin.tables().stream().map(CatalogTable::id).anyMatch(table::equals))
                .toList();
        return origins.stream().allMatch(origin -> origin.can(TableSource.Ability.RESYNC_ON_REQUEST))
                ? origins.stream()
                        .map(origin -> new EditedTable((PlannedSource) origin, table, sink))
                        .toList()
                : List.of();
    }

    /** Every way in which the plan is not the job that this state belongs to, but for those edits. */
    public List<String> differencesFrom(Plan plan, List<EditedTable> resynced) {
        Map<String, PlannedIdentity> now = isOfFormatOne() ? FormatOne.stepsOf(plan) : PlannedIdentity.of(plan);
        Set<String> before = tablesIn(steps.values().stream());
        Set<String> staying = tablesIn(now.values().stream().map(PlannedIdentity::clear));
        staying.retainAll(before);
        Map<String, StepIdentity> saved = new LinkedHashMap<>(steps);
        if (isOfFormatOne()) {
            FormatOne.keepComparable(saved, now, staying);
        }
        List<String> differences = new ArrayList<>();
        saved.keySet().stream().filter(id -> !now.containsKey(id)).forEach(id -> differences.add(id + " is gone."));
        now.forEach((id, step) -> {
            StepIdentity earlier = saved.get(id);
            if (earlier == null) {
                differences.add(id + " is new.");
            } else {
                Set<String> mended = resynced.stream()
                        .filter(edit -> edit.sink().step().id().equals(id))
                        .map(edit -> edit.table().toString())
                        .collect(Collectors.toSet());
                differences.addAll(new StepComparison(earlier, step, staying).differences(mended));
            }
        });
        for (PlannedSource source : plan.sources()) {
            if (steps.containsKey(source.step().id())
                    && !source.source().resumesWithOtherTables()
                    && !savedTables(source).equals(tablesOf(source))) {
                differences.add(source.step().id() + ": its tables were " + savedTables(source) + " and are now "
                        + tablesOf(source) + ".");
            }
        }
        return differences;
    }

    private boolean isOfFormatOne() {
        return steps.values().stream().anyMatch(step -> step.settings().containsKey(FormatOne.INPUT));
    }

    private Set<String> savedTables(PlannedSource source) {
        return requireNonNull(steps.get(source.step().id())).tables().keySet();
    }

    private static Set<String> tablesOf(PlannedSource source) {
        return source.tables().stream()
                .map(table -> table.id().toString())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static Set<String> tablesIn(Stream<StepIdentity> steps) {
        return steps.flatMap(step -> step.tables().keySet().stream()).collect(Collectors.toCollection(TreeSet::new));
    }

    public ObjectNode toJson() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        steps.forEach((id, step) -> step.writeTo(json.putObject(id)));
        return json;
    }

    public static JobIdentity fromJson(JsonNode json) {
        Map<String, StepIdentity> steps = new LinkedHashMap<>();
        json.forEachEntry((id, node) -> steps.put(id, StepIdentity.read(id, node)));
        return new JobIdentity(steps);
    }
}
