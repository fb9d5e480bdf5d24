package rhumb.engine.plan;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.TableSource;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;

/** The part of a plan that carries some of its tables. It shares the whole plan's connections. */
public final class PlanPart {
    private final Plan whole;
    private final Set<TableId> tables;

    private PlanPart(Plan whole, Set<TableId> tables) {
        this.whole = whole;
        this.tables = tables;
    }

    /** The chosen tables, and all that share a target with them. */
    public static PlanPart of(Plan whole, TableChoice choice) {
        Set<TableId> tables = choice.in(whole);
        List<List<TableId>> sharing = whole.sinks().stream()
                .flatMap(sink -> sink.sink().targets().stream())
                .map(Target::tables)
                .toList();
        for (int known = 0; known < tables.size(); ) {
            known = tables.size();
            sharing.stream().filter(ids -> !Collections.disjoint(ids, tables)).forEach(tables::addAll);
        }
        return new PlanPart(whole, tables);
    }

    /** All other tables. */
    public PlanPart rest() {
        Set<TableId> others = TableChoice.ALL.in(whole);
        others.removeAll(tables);
        return new PlanPart(whole, others);
    }

    public List<String> tableNames() {
        return tables.stream().map(TableId::toString).sorted().toList();
    }

    /** Whether any of the tables reaches the sink. */
    public boolean reaches(PlannedSink sink) {
        return holdsAny(sink.tables());
    }

    /** Only the sinks are cut down, so it serves for what is done to targets, and cannot run. */
    public Plan targets() {
        return with(
                whole.producers(),
                whole.sinks().stream()
                        .filter(this::reaches)
                        .map(sink -> partOf(sink, sink.inputs()))
                        .toList());
    }

    /** A job of its own. */
    public Plan job() {
        Map<Step, Producer> kept = new LinkedHashMap<>();
        for (Producer producer : whole.producers()) {
            if (!holdsAny(producer.tables())) {
                continue;
            }
            if (producer instanceof PlannedSource source) {
                kept.put(source.step(), partOf(source));
            } else if (producer instanceof PlannedTransform transform) {
                List<CatalogTable> given = transform.tables().stream()
                        .filter(table -> tables.contains(table.id()))
                        .toList();
                kept.put(
                        transform.step(),
                        new PlannedTransform(
                                transform.step(), transform.transform(), among(kept, transform.inputs()), given));
            } else {
                throw indivisible(producer.step());
            }
        }
        return with(
                List.copyOf(kept.values()),
                whole.sinks().stream()
                        .filter(this::reaches)
                        .map(sink -> partOf(sink, among(kept, sink.inputs())))
                        .toList());
    }

    private Plan with(List<Producer> producers, List<PlannedSink> sinks) {
        return new Plan(whole.name(), whole.home(), whole.env(), producers, sinks);
    }

    private PlannedSource partOf(PlannedSource source) {
        if (holdsAll(source.tables())) {
            return source;
        }
        TableSource part = source.source().only(tables).orElseThrow(() -> indivisible(source.step()));
        return new PlannedSource(source.step(), part, part.getProducedCatalogTables());
    }

    private PlannedSink partOf(PlannedSink sink, List<Producer> inputs) {
        return new PlannedSink(
                sink.step(),
                holdsAll(sink.tables())
                        ? sink.sink()
                        : sink.sink().only(tables).orElseThrow(() -> indivisible(sink.step())),
                inputs);
    }

    private static List<Producer> among(Map<Step, Producer> kept, List<Producer> inputs) {
        return inputs.stream()
                .map(Producer::step)
                .filter(kept::containsKey)
                .map(kept::get)
                .toList();
    }

    private boolean holdsAny(List<CatalogTable> some) {
        return some.stream().map(CatalogTable::id).anyMatch(tables::contains);
    }

    private boolean holdsAll(List<CatalogTable> some) {
        return some.stream().map(CatalogTable::id).allMatch(tables::contains);
    }

    private static JobException indivisible(Step step) {
        return new JobException(
                step.location(),
                "this " + step.connector() + " cannot work on only some of the job's tables.\n  Leave --table out.");
    }
}
