package rhumb.engine.explain;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rhumb.api.explain.Explanation.Field;
import rhumb.api.explain.Explanation.Fields;
import rhumb.api.explain.Explanation.Outcome;
import rhumb.api.explain.Explanation.Stage;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;
import rhumb.engine.deadletter.DeadLetter;
import rhumb.engine.deadletter.ExactJson;
import rhumb.engine.plan.Disclosures;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSource;
import rhumb.engine.plan.PlannedTransform;
import rhumb.engine.plan.Producer;
import rhumb.engine.plan.Step;
import rhumb.spi.EventMapper;
import rhumb.spi.TableTransform;
import rhumb.spi.error.JobException;
import rhumb.spi.source.Omission;
import rhumb.spi.source.RowReceiver;
import rhumb.spi.source.SourceRows;

/** What a source has under a key now, and what each transform makes of it. */
final class Trace {
    private final Plan plan;
    private final List<Stage> stages = new ArrayList<>();

    /** By a step's id, the rows that a letter of that step may name. */
    private final Map<String, List<Row>> suspects = new HashMap<>();

    private List<Row> rows = new ArrayList<>();

    /** What is known of the row at the step that it would have reached, had none left it out. */
    private Row outline;

    private String hint = "check the key, or look for what deleted the row";

    private Trace(Plan plan, RowKey key) {
        this.plan = plan;
        outline = key.outline();
    }

    static Trace of(Plan plan, Way way, SourceRows source, RowKey key) {
        Trace trace = new Trace(plan, key);
        trace.read(way.source(), source, key);
        for (int position = 0; position < way.transforms().size(); position++) {
            trace.map(way.transforms().subList(position, way.transforms().size()));
        }
        trace.reach(way.sink().step());
        return trace;
    }

    List<Stage> stages() {
        return List.copyOf(stages);
    }

    /** The stage at which the row ends, or else the last one. */
    Stage last() {
        return stages.get(stages.size() - 1);
    }

    /** As the sink would get them. */
    List<Row> rows() {
        return rows;
    }

    /** In the sink's columns, with null for each value that is not known. */
    Row outline() {
        return outline;
    }

    /** The next step, where the source has no such row. */
    String hint() {
        return hint;
    }

    boolean isNamedBy(DeadLetter letter) {
        return letter.table().equals(outline.table().id().toString())
                && suspects.getOrDefault(letter.step(), List.of()).stream().anyMatch(row -> names(letter, row));
    }

    private void read(PlannedSource step, SourceRows source, RowKey key) {
        List<Row> broken = new ArrayList<>();
        List<String> faults = new ArrayList<>();
        List<String> lookalikes = new ArrayList<>();
        RowReceiver receiver = new RowReceiver() {
            @Override
            public void row(Row row) {
                if (key.names(row)) {
                    rows.add(row);
                } else if (key.resembles(row)) {
                    lookalikes.add(key.describe(row));
                }
            }

            @Override
            public void unreadable(Row partial, String reason) {
                if (key.names(partial)) {
                    broken.add(partial);
                    faults.add(Disclosures.after(plan, step).screen(partial, reason));
                }
            }
        };
        step.step().run(() -> source.readKeys(key.columns(), List.of(key.parts()), receiver));
        if (!broken.isEmpty()) {
            rows = List.of();
            outline = broken.get(0);
            add(step, Outcome.FAILED, broken, Optional.of(faults.get(0)));
        } else if (!rows.isEmpty()) {
            outline = rows.get(0);
            add(step, Outcome.PASSED, rows, Optional.empty());
        } else {
            miss(step, key, lookalikes);
        }
        reach(step.step());
    }

    private void miss(PlannedSource step, RowKey key, List<String> lookalikes) {
        if (!lookalikes.isEmpty()) {
            hint = "ask for " + lookalikes.get(0) + ", which it has";
            add(step, Outcome.ABSENT, rows, Optional.empty());
            return;
        }
        Optional<Omission> omission =
                step.step().call(() -> step.source().whyAbsent(key.table().id(), key.columns(), key.parts()));
        if (omission.filter(Omission::isCertain).isPresent()) {
            add(
                    step,
                    Outcome.LEFT_OUT,
                    rows,
                    omission.map(known -> "the database has it, but " + known.condition() + " leaves it out."));
        } else {
            omission.ifPresent(maybe -> hint = "check the key, and whether " + maybe.condition() + " may leave it out");
            add(step, Outcome.ABSENT, rows, Optional.empty());
        }
    }

    /** Passes the first of the transforms that are still ahead. */
    private void map(List<PlannedTransform> ahead) {
        PlannedTransform step = ahead.get(0);
        TableTransform transform = step.transform();
        reach(step.step());
        CatalogTable input = outline.table();
        if (transform.identityFor(input.id()).isEmpty()) {
            return;
        }
        outline = step.outline(outline);
        if (rows.isEmpty()) {
            return;
        }
        List<Row> inputs = rows;
        rows = new ArrayList<>();
        EventMapper mapper = transform.createMapper();
        for (Row row : inputs) {
            try {
                mapper.map(row, result -> rows.add((Row) result));
            } catch (JobException e) {
                rows = List.of();
                add(
                        step,
                        Outcome.FAILED,
                        rows,
                        Optional.of(Disclosures.along(ahead).screen(row, e).getMessage()));
                return;
            }
        }
        if (rows.isEmpty()) {
            add(step, Outcome.LEFT_OUT, rows, transform.whyLeftOut(inputs.get(0)));
        } else {
            add(step, Outcome.PASSED, rows, Optional.empty());
        }
    }

    private void reach(Step step) {
        suspects.put(step.id(), rows.isEmpty() ? List.of(outline) : rows);
    }

    private void add(Producer producer, Outcome outcome, List<Row> given, Optional<String> reason) {
        List<String> shown = Disclosures.after(plan, producer).columnsOf(outline.table());
        Step step = producer.step();
        List<Fields> fields = given.stream().map(row -> fieldsOf(row, shown)).toList();
        stages.add(new Stage(step.id(), step.location().line(), outcome, fields, reason));
    }

    private static Fields fieldsOf(Row row, List<String> shown) {
        List<Field> fields = new ArrayList<>();
        for (Column column : row.table().columns()) {
            boolean concealed = !shown.contains(column.name());
            fields.add(new Field(column, concealed ? null : row.get(fields.size()), concealed));
        }
        return new Fields(List.copyOf(fields));
    }

    /** The letter of a table without a key is the row's if the plain values that both have are equal. */
    private static boolean names(DeadLetter letter, Row row) {
        CatalogTable table = row.table();
        Map<String, Object> values;
        try {
            values = letter.hasKey()
                    ? ExactJson.readKey(letter.key(), table)
                    : ExactJson.readScalars(String.valueOf(letter.row()), table);
        } catch (RefusedValueException ofAnotherKey) {
            return false;
        }
        List<String> names = table.columnNames();
        List<String> compared = values.keySet().stream()
                .filter(name -> letter.hasKey() || row.get(names.indexOf(name)) != null)
                .toList();
        return !compared.isEmpty()
                && compared.stream().allMatch(name -> Values.equal(values.get(name), row.get(names.indexOf(name))));
    }
}
