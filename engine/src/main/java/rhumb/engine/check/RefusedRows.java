package rhumb.engine.check;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import rhumb.core.event.Row;

/** Counts one table's rows and those that would be refused, and keeps a few examples of each kind of reason. */
public final class RefusedRows implements DryRun.Receiver {
    private static final int MOST_KINDS = 20;
    private static final int EXAMPLES_OF_A_KIND = 5;
    /** What differs between two reasons of one kind: a row's key, and numbers outside quoted names. */
    private static final Pattern PARTICULARS = Pattern.compile("(\"[^\"]*\")|=\"[^\"]*\"|-?\\d[\\d.E]*");

    private final Map<String, List<String>> examplesByKind = new LinkedHashMap<>();
    private long rows;
    private long refused;

    @Override
    public void accept(Row row, Optional<String> refusal) {
        rows++;
        if (refusal.isEmpty()) {
            return;
        }
        refused++;
        String reason = refusal.get();
        String kind = PARTICULARS.matcher(reason).replaceAll("$1");
        if (examplesByKind.size() < MOST_KINDS) {
            examplesByKind.putIfAbsent(kind, new ArrayList<>());
        }
        List<String> examples = examplesByKind.get(kind);
        if (examples != null && examples.size() < EXAMPLES_OF_A_KIND) {
            String name = row.table().primaryKey().isPresent() ? row.describe() : row.describe() + ", row " + rows;
            examples.add(reason.contains(row.describe()) ? reason : name + ": " + reason);
        }
    }

    public long rows() {
        return rows;
    }

    public long refused() {
        return refused;
    }

    /** Each names its row. */
    public List<String> examples() {
        return examplesByKind.values().stream().flatMap(List::stream).toList();
    }
}
