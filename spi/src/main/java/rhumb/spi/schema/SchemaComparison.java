package rhumb.spi.schema;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.Column;

/** Two schemas side by side, for a message. */
final class SchemaComparison {
    private final List<List<String>> lines = new ArrayList<>(List.of(List.of("column", "input", "target", "")));
    private final List<String> otherMismatches = new ArrayList<>();
    private boolean offersToDrop;

    /** One of the two sides may be null. An empty mismatch is none. */
    void add(@Nullable Column column, TargetSchema.@Nullable Field field, String mismatch) {
        lines.add(List.of(
                column != null ? column.name() : requireNonNull(field).name(),
                column == null ? "missing" : spell(column.type().toString(), column.nullable()),
                field == null ? "missing" : spell(field.type(), field.nullable()),
                mismatch.isEmpty() ? "" : "<- " + mismatch));
    }

    void addMismatch(String sentence) {
        otherMismatches.add(sentence);
    }

    void offerToDrop() {
        offersToDrop = true;
    }

    boolean hasMismatch() {
        return !otherMismatches.isEmpty()
                || lines.stream().anyMatch(line -> !line.get(3).isEmpty());
    }

    @Override
    public String toString() {
        String format = IntStream.range(0, 3)
                .mapToObj(cell -> "  %-" + width(cell) + "s")
                .collect(Collectors.joining("", "", "  %s"));
        StringBuilder text = new StringBuilder();
        lines.forEach(line ->
                text.append(format.formatted(line.toArray()).stripTrailing()).append('\n'));
        otherMismatches.forEach(sentence -> text.append("  ").append(sentence).append('\n'));
        return text + "  Mend the target, write to a new one, or reshape the input with a transform."
                + (offersToDrop
                        ? "\n  To drop the columns that the target lacks, set schema-validation-mode = permissive."
                        : "");
    }

    private int width(int cell) {
        return lines.stream().mapToInt(line -> line.get(cell).length()).max().orElseThrow();
    }

    private static String spell(String type, boolean nullable) {
        return nullable ? type : type + " NOT NULL";
    }
}
