package rhumb.e2e.fluss;

import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.e2e.fluss.FlussDatabase.layout;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;

class SchemaValidationTest {
    private static final List<String> MODES = List.of("strict", "target-superset", "permissive");
    private static final List<Object> AS_SENT = List.of(1, "Oslo", 700);

    /**
     * A target for the input (id INT key, name STRING, people INT).
     *
     * @param strictest the strictest mode that takes it, or "none"
     * @param row what the target holds in a mode that takes it
     * @param mismatch what a mode that refuses it says
     */
    private record Case(String table, String columns, String key, String strictest, List<Object> row, String mismatch) {
        boolean passes(String mode) {
            return MODES.contains(strictest) && MODES.indexOf(mode) >= MODES.indexOf(strictest);
        }
    }

    private static final List<Case> CASES = List.of(
            new Case("equal", "id INT; name STRING; people INT", "id", "strict", AS_SENT, ""),
            new Case(
                    "wider",
                    "id INT; note STRING; name STRING; people INT",
                    "id",
                    "target-superset",
                    Arrays.asList(1, null, "Oslo", 700),
                    "note +missing +STRING +<- not in the input"),
            new Case(
                    "narrower",
                    "id INT; people INT",
                    "id",
                    "permissive",
                    List.of(1, 700),
                    "name +STRING +missing +<- expected STRING"),
            new Case(
                    "reordered",
                    "people INT; name STRING; id INT",
                    "id",
                    "target-superset",
                    List.of(700, "Oslo", 1),
                    "The order differs"),
            new Case(
                    "widened",
                    "id BIGINT; name STRING; people DECIMAL(12, 2)",
                    "id",
                    "target-superset",
                    List.of(1L, "Oslo", new BigDecimal("700.00")),
                    "id +INT +BIGINT NOT NULL +<- the types differ"),
            new Case(
                    "narrowed",
                    "id INT; name CHAR(4); people SMALLINT",
                    "id",
                    "permissive",
                    List.of(1, "Oslo", (short) 700),
                    "people +INT +SMALLINT +<- not every value fits"),
            new Case(
                    "unconvertible",
                    "id INT; name DATE; people INT",
                    "id",
                    "none",
                    List.of(),
                    "name +STRING +DATE +<- cannot convert"),
            new Case(
                    "cased",
                    "id INT; Name STRING; people INT",
                    "id",
                    "permissive",
                    Arrays.asList(1, null, 700),
                    "\"Name\" differs in letter case"),
            new Case(
                    "required",
                    "id INT; name STRING NOT NULL; people INT",
                    "id",
                    "permissive",
                    AS_SENT,
                    "name +STRING +STRING NOT NULL +<- the input may be null"),
            new Case(
                    "unpaddable",
                    "id INT; name STRING; people INT; note STRING NOT NULL",
                    "id",
                    "none",
                    List.of(),
                    "note +missing +STRING NOT NULL +<- cannot be padded"),
            new Case(
                    "rekeyed",
                    "id INT; name STRING; people INT",
                    "name",
                    "none",
                    List.of(),
                    "the input has \\(id\\) and the target \\(name\\)"),
            new Case(
                    "keyless",
                    "id INT; name STRING; people INT",
                    "",
                    "none",
                    List.of(),
                    "the input has \\(id\\) and the target none"));

    @TempDir
    Path folder;

    private final FlussDatabase fluss = FlussDatabase.fresh();

    @ParameterizedTest
    @ValueSource(strings = {"permissive", "target-superset", "strict"})
    void eachModeTakesOrRefusesEachKindOfTarget(String mode) {
        CASES.forEach(target -> fluss.create(
                target.table(),
                target.key().isEmpty() ? layout(target.columns()) : layout(target.columns(), target.key())));

        for (Case target : CASES.stream().filter(target -> !target.passes(mode)).toList()) {
            Result refusal = job(mode, "[1, Oslo, 700]", Stream.of("absent", "equal", target.table()))
                    .run()
                    .assertRefused(
                            "Fluss table \"" + fluss.name() + "." + target.table() + "\"",
                            "schema-validation-mode = " + mode);
            assertThat(refusal.err()).containsPattern("column +input +target").containsPattern(target.mismatch());
            assertThat(fluss.rows(target.table())).isEmpty();
        }
        assertThat(fluss.exists("absent"))
                .as("another table of a refused job is created")
                .isFalse();
        assertThat(fluss.rows("equal")).as("another table of a refused job").isEmpty();

        List<Case> taken = CASES.stream().filter(target -> target.passes(mode)).toList();
        Result result = job(mode, "[1, Oslo, 700]", taken.stream().map(Case::table))
                .run()
                .assertDone();
        taken.forEach(target ->
                assertThat(fluss.rows(target.table())).as(target.table()).containsExactly(target.row()));
        assertThat(result.err().lines().filter(line -> line.contains("dropped: name")))
                .hasSize(mode.equals("permissive") ? 2 : 0);
    }

    @Test
    void theErrorListsEveryMismatchAtOnce() {
        fluss.create("cities", layout("people TINYINT; id INT; code STRING NOT NULL", "id"));

        job("strict", "[1, Oslo, 700]", Stream.of("cities")).run().assertRefused("""
                  column  input    target
                  id      INT      INT NOT NULL
                  name    STRING   missing          <- expected STRING
                  people  INT      TINYINT          <- not every value fits: expected INT
                  code    missing  STRING NOT NULL  <- cannot be padded with null
                  The order differs: the input has (id, people) and the target (people, id).
                """);
    }

    @Test
    void inPermissiveModeAValueThatDoesNotFitFailsItsRow() {
        fluss.create("cities", layout("id INT; name STRING; people SMALLINT", "id"));

        job("permissive", "[7, Oslo, 700000]", Stream.of("cities"))
                .run()
                .assertFailed("cities, key id=7", "column \"people\": 700000 does not fit SMALLINT");

        assertThat(fluss.rows("cities")).isEmpty();
    }

    @Test
    void anUnknownModeIsRefusedWithThoseThatExist() {
        job("lenient", "[1, Oslo, 700]", Stream.of("cities"))
                .run()
                .assertRefused("permissive, every-column, target-superset, strict", "\"lenient\"");
    }

    private Rhumb job(String mode, String row, Stream<String> tables) {
        String configs = tables.map(table -> """
                        { schema { table = %s, fields { id = int, name = string, people = int }, primaryKey { columnNames = [id] } }
                          rows = [{ kind = INSERT, fields = %s }] }
                        """.formatted(table, row)).collect(Collectors.joining());
        return Rhumb.job(
                folder,
                "env { parallelism = 1 }\nsource { FakeSource { tables_configs = [" + configs + "] } }\n"
                        + fluss.sink("schema-validation-mode = " + mode));
    }
}
