package rhumb.engine.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rhumb.api.explain.Explanation.Field;
import rhumb.api.explain.Explanation.Fields;
import rhumb.api.explain.Explanation.State;
import rhumb.api.explain.Explanation.TargetRow;
import rhumb.core.table.Column;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.plan.Disclosures;
import rhumb.engine.plan.PlannedTransform;
import rhumb.engine.verify.TargetProbe.Finding;
import rhumb.spi.verify.ColumnDifference;

/**
 * What may be shown of a target's rows. One may be older than the transform that hashes or drops a column, and still hold
 * that in clear. So a value is shown only where the job would write just that, or where the column hides nothing.
 */
final class Holdings {
    private static final String CONCEALED = "(concealed)";

    /** The fields by which an index tells where a document lies. They are made of columns, and may show any. */
    private static final List<String> PLACE = List.of("_index", "_routing");

    // A database may spell a column in another case.
    private final Set<String> written = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> harmless = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    /** @param key the columns of the target's key, which is shown anyway */
    Holdings(TableFlow flow, List<String> key) {
        List<String> shown = Disclosures.along(flow.transforms()).columnsOf(flow.sourceTable());
        boolean hidesNothing = shown.size() == flow.sourceTable().columns().size();
        written.addAll(flow.table().columnNames());
        harmless.addAll(key);
        harmless.addAll(hidesNothing ? PLACE : List.of());
        written.stream()
                .filter(column -> hidesNothing || revealsItsInput(flow, column))
                .forEach(harmless::add);
    }

    /** @param isUnknown whether a step fails on the row, so that nobody knows what the target should hold */
    TargetRow rowOf(Finding finding, boolean isUnknown) {
        State state = stateOf(finding);
        boolean compared = finding.expected() == 1
                && finding.refusal() == null
                && finding.held().size() == 1;
        Predicate<String> shown = name -> harmless.contains(name)
                || (compared
                        && written.contains(name)
                        && finding.differences().stream().noneMatch(difference -> isIn(difference, name)));
        List<ColumnDifference> differences = finding.differences().stream()
                .map(difference -> harmless.stream().anyMatch(name -> isIn(difference, name))
                        ? difference
                        : new ColumnDifference(difference.column(), difference.expected(), CONCEALED))
                .toList();
        return new TargetRow(
                Optional.ofNullable(finding.key()),
                isUnknown ? State.REFUSED : state,
                finding.held().stream().map(values -> fieldsOf(values, shown)).toList(),
                differences,
                Optional.ofNullable(finding.refusal()));
    }

    private static State stateOf(Finding finding) {
        boolean holds = !finding.held().isEmpty();
        if (finding.refusal() != null) {
            return State.REFUSED;
        } else if (finding.expected() == 0) {
            return !holds
                    ? State.ABSENT
                    : finding.hasRival() ? State.TAKEN : finding.isForeign() ? State.FOREIGN : State.EXTRA;
        } else if (finding.expected() > 1 || finding.hasRival()) {
            return State.CONTESTED;
        } else if (!holds) {
            return State.MISSING;
        }
        return finding.held().size() == 1 && finding.differences().isEmpty() ? State.EQUAL : State.DIFFERENT;
    }

    private static Fields fieldsOf(Map<Column, @Nullable Object> values, Predicate<String> shown) {
        List<Field> fields = new ArrayList<>();
        values.forEach((column, value) -> fields.add(
                shown.test(column.name()) ? new Field(column, value, false) : new Field(column, null, true)));
        return new Fields(List.copyOf(fields));
    }

    private static boolean isIn(ColumnDifference difference, String column) {
        String path = difference.column();
        return path.regionMatches(true, 0, column, 0, column.length())
                && (path.length() == column.length() || ".[".indexOf(path.charAt(column.length())) >= 0);
    }

    private static boolean revealsItsInput(TableFlow flow, String column) {
        Optional<String> name = Optional.of(column);
        for (int i = flow.transforms().size() - 1; i >= 0; i--) {
            PlannedTransform planned = flow.transforms().get(i);
            name = name.flatMap(
                    output -> planned.transform().reveals(flow.table().id(), output));
        }
        return name.isPresent();
    }
}
