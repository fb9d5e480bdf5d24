package rhumb.sql.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import rhumb.core.event.Values;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;
import rhumb.sql.TestRow;
import rhumb.sql.expression.SqlFunction;
import rhumb.sql.expression.Typed;
import rhumb.sql.syntax.SqlException;

class ExpressionsTest {
    private final TestRow row = new TestRow()
            .with(Column.of("n", BasicType.INT).notNull(), 7)
            .with("nothing", BasicType.INT, null)
            .with("big", BasicType.BIGINT, Long.MAX_VALUE)
            .with("price", new DecimalType(5, 2), new BigDecimal("12.50"))
            .with("active", BasicType.BOOLEAN, true)
            .with("name", BasicType.STRING, "Zoë 🌍")
            .with("two `words", BasicType.INT, 2)
            .with("seen", BasicType.TIMESTAMP, LocalDateTime.parse("2024-02-29T13:45:30.123456"))
            .with("doc", BasicType.STRING, "{\"a\": {\"b\": [1.10, \"two\", null]}, \"x y\": 5}")
            .with("tags", new ArrayType(BasicType.STRING), List.of("x", "y"))
            .with("scores", new MapType(BasicType.STRING, BasicType.INT), Map.of("a", 1, "b", 2))
            .with("address", new RowType(List.of(new RowType.Field("city", BasicType.STRING))), List.of("Oslo"))
            .with(
                    Column.of("place", new GeometryType(GeometryKind.POINT)).withOption(Column.SRID, 4326L),
                    TestRow.point(4326));

    @Test
    void eachCaseGivesItsTypeAndValueOrItsError() {
        SoftAssertions.assertSoftly(softly -> {
            for (String line : cases()) {
                String[] sides = line.split(" => ", 2);
                if (sides[1].startsWith("! ")) {
                    softly.assertThat(outcome(sides[0]))
                            .as(sides[0])
                            .startsWith("! ")
                            .contains(sides[1].substring(2));
                } else {
                    softly.assertThat(outcome(sides[0])).as(sides[0]).isEqualTo(sides[1]);
                }
            }
        });
    }

    @Test
    void everyFunctionHasACase() {
        String cases = String.join("\n", cases());
        assertThat(functions())
                .allSatisfy(function ->
                        assertThat(cases).containsPattern("\\b(" + String.join("|", function.names()) + ")\\b"));
    }

    @Test
    void noArgumentsOfAnyTypeCrashAFunctionOrGetANullThatItsTypeRulesOut() {
        List<String> arguments = List.of(
                "n",
                "-big",
                "big",
                "nothing",
                "NULL",
                "price",
                "1e300",
                "0",
                "name",
                "''",
                "'DAY'",
                "'$'",
                "active",
                "seen",
                "TIME '-30:00:00'",
                "tags",
                "scores",
                "place",
                "X'ff'");
        Random random = new Random(6);
        for (SqlFunction function : functions()) {
            int[] counts = IntStream.rangeClosed(0, 4).filter(function::takes).toArray();
            for (int attempt = 0; attempt < 40; attempt++) {
                String call = random.ints(counts[random.nextInt(counts.length)], 0, arguments.size())
                        .mapToObj(arguments::get)
                        .collect(Collectors.joining(", ", function.names().get(0) + "(", ")"));
                assertThat(outcome(call)).as(call).doesNotStartWith("crash");
            }
        }
    }

    @Test
    void whatIsConstantIsComputedWhenPlanningButNotTheClock() {
        assertThat(row.compile("UPPER('a') || (4000 + 326)").value()).isEqualTo("A4326");
        assertThat(row.compile("YEAR(NOW())").isConstant()).isFalse();
        assertThatThrownBy(() -> row.compile("n + 1 / 0")).hasMessageContaining("division by zero");
        assertThatThrownBy(() -> row.compile("REGEXP_LIKE(name, '[')"))
                .hasMessageContaining("not a regular expression");
    }

    @Test
    void theManualListsEachFunctionWithItsNamesAndParametersAndNoOther() throws IOException {
        assertThat(listed("sql-functions.md", "^\\| `\\w+\\(.*?\\)` \\|.*?\\|"))
                .containsExactlyElementsOf(functions().stream()
                        .map(function -> "| `%s(%s)` | %s |"
                                .formatted(
                                        function.names().get(0),
                                        function.parameters(),
                                        function.names().stream()
                                                .skip(1)
                                                .map(name -> "`" + name + "`")
                                                .collect(Collectors.joining(", "))))
                        .toList());
        assertThat(listed("spatial-functions.md", "^\\| `ST_[^|]*\\)` \\|"))
                .containsExactlyElementsOf(Functions.TABLE.functions().stream()
                        .filter(function -> function.names().get(0).startsWith("ST_"))
                        .map(function ->
                                "| `%s(%s)` |".formatted(String.join("`, `", function.names()), function.parameters()))
                        .toList());
    }

    private static List<String> listed(String page, String rowStart) throws IOException {
        return Pattern.compile(rowStart, Pattern.MULTILINE)
                .matcher(Files.readString(Path.of(System.getProperty("rhumb.checkout"), "docs", page)))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static List<SqlFunction> functions() {
        return Functions.TABLE.functions().stream()
                .filter(function -> !function.names().get(0).startsWith("ST_"))
                .toList();
    }

    private static List<String> cases() {
        try (InputStream file = TestRow.class.getResourceAsStream("expressions.txt")) {
            return new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String outcome(String expression) {
        try {
            Typed typed = row.compile(expression);
            Object value = row.evaluate(typed);
            return value == null && !typed.nullable() ? "crash: null" : typed.type() + " " + Values.describe(value);
        } catch (SqlException e) {
            return "! " + e.getMessage().substring(0, e.getMessage().lastIndexOf("\n  line "));
        } catch (RuntimeException e) {
            return "crash: " + e;
        }
    }
}
