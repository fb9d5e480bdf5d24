package rhumb.cli;

import com.fasterxml.jackson.databind.node.TextNode;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.api.explain.Explanation;
import rhumb.api.explain.Explanation.Field;
import rhumb.api.explain.Explanation.Fields;
import rhumb.api.explain.Explanation.Route;
import rhumb.api.explain.Explanation.Stage;
import rhumb.api.explain.Explanation.State;
import rhumb.api.explain.Explanation.TargetRow;
import rhumb.engine.explain.ExplanationJson;
import rhumb.spi.error.Figures;

/** The result of {@code rhumb explain}, for people and as JSON. */
final class ExplainReport {
    private static final int MOST_ROWS = 10;
    private static final int LONGEST_VALUE = 200;

    /** Escape codes, line breaks, and what is invisible or turns the text around. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private final Explanation explanation;
    private final List<String> lines = new ArrayList<>();

    ExplainReport(Explanation explanation) {
        this.explanation = explanation;
    }

    String json() {
        return printable(ExplanationJson.of(explanation).toPrettyString().lines());
    }

    String text() {
        lines.clear();
        lines.add(explanation.table() + ", key " + explanation.key());
        Set<List<String>> shown = new HashSet<>();
        for (Route route : explanation.routes()) {
            // What several routes have in common from their start is shown once.
            List<String> steps = route.stages().stream().map(Stage::step).toList();
            for (int i = 0; i < steps.size(); i++) {
                if (shown.add(steps.subList(0, i + 1))) {
                    describe(route.stages().get(i));
                }
            }
            describe(route);
        }
        explanation.deadLetters().forEach(letter -> {
            heading("dead letter of " + letter.step() + ", " + letter.time().truncatedTo(ChronoUnit.SECONDS)
                    + letter.position().map(position -> ", at " + position).orElse(""));
            quote(letter.reason());
        });
        explanation.job().ifPresent(run -> {
            heading("job: " + run.phase().replace('_', ' ')
                    + run.lag()
                            .map(lag -> ", lag " + Figures.time(lag.toMillis()))
                            .orElse(""));
            run.error().ifPresent(this::quote);
        });
        heading(explanation.sentence());
        return printable(lines.stream());
    }

    private void describe(Stage stage) {
        heading(stage.step() + ", line " + stage.line()
                + switch (stage.outcome()) {
                    case PASSED ->
                        stage.rows().size() == 1
                                ? ""
                                : ": " + Figures.rows(stage.rows().size());
                    case ABSENT -> ": no such row";
                    case LEFT_OUT -> ": left out";
                    case FAILED -> ": fails";
                });
        describe(stage.rows());
        stage.reason().ifPresent(this::quote);
    }

    private void describe(Route route) {
        route.caveat().ifPresent(caveat -> {
            heading(route.target() + ": not compared");
            quote(caveat);
        });
        List<TargetRow> rows = route.rows().stream()
                .sorted(Comparator.comparing(row -> row.state() == State.EQUAL))
                .toList();
        firstOf(rows, row -> {
            heading(route.target()
                    + row.key().map(key -> ", key " + TextNode.valueOf(key)).orElse("") + ": " + words(row));
            describe(row.held());
            row.differences()
                    .forEach(column -> lines.add("  ! " + column.column() + ": expected " + column.expected()
                            + ", found " + column.found()));
            row.reason().ifPresent(this::quote);
        });
    }

    private static String words(TargetRow row) {
        return switch (row.state()) {
            case EQUAL -> "equal";
            case ABSENT -> "no such row";
            case MISSING -> "missing";
            case DIFFERENT ->
                row.held().size() == 1 ? "different" : "there " + row.held().size() + " times";
            case EXTRA -> "extra";
            case FOREIGN -> "extra, not known to be this job's";
            case TAKEN -> "another source row's";
            case CONTESTED -> "the key of several source rows";
            case REFUSED -> row.held().isEmpty() ? "no such row" : "an earlier version";
        };
    }

    private void describe(List<Fields> rows) {
        int first = lines.size();
        firstOf(rows, row -> {
            if (lines.size() > first) {
                lines.add("");
            }
            int width = row.fields().stream()
                    .mapToInt(field -> field.column().name().length())
                    .max()
                    .orElse(0);
            row.fields().forEach(field -> {
                String name = field.column().name();
                lines.add("  " + name + " ".repeat(width + 2 - name.length()) + valueOf(field));
            });
        });
    }

    private static String valueOf(Field field) {
        if (field.concealed()) {
            return "(concealed)";
        }
        String text = field.value() instanceof byte[] bytes
                ? "0x" + HexFormat.of().formatHex(bytes)
                : ExplanationJson.textOf(field);
        return text.codePointCount(0, text.length()) <= LONGEST_VALUE
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_VALUE)) + "...";
    }

    private <T> void firstOf(List<T> rows, Consumer<T> describing) {
        rows.stream().limit(MOST_ROWS).forEach(describing);
        if (rows.size() > MOST_ROWS) {
            lines.add("  ... and " + Figures.number(rows.size() - MOST_ROWS) + " more. --json has them all.");
        }
    }

    private void heading(String text) {
        lines.add("");
        lines.add(text);
    }

    /** A reason may quote a text with line breaks, which must not pass for lines of the report. */
    private void quote(String reason) {
        reason.lines().forEach(line -> lines.add("  | " + line));
    }

    /** The escapes are those of JSON, which so stays what it is. */
    private static String printable(Stream<String> lines) {
        return lines.map(line -> UNPRINTABLE
                        .matcher(line)
                        .replaceAll(found -> found.group()
                                .chars()
                                .mapToObj(unit -> Matcher.quoteReplacement(
                                        "\\u" + HexFormat.of().toHexDigits((char) unit)))
                                .collect(Collectors.joining())))
                .collect(Collectors.joining("\n"));
    }
}
