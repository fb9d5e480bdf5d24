package rhumb.connector.fluss;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.testing.FlussDatabase.layout;
import static rhumb.testing.Tables.row;
import static rhumb.testing.Tables.table;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.spi.TableSink;
import rhumb.testing.FlussDatabase;
import rhumb.testing.sink.SinkDriver;
import rhumb.testing.sink.SinkJob;

@Tag("server")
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

    @Test
    void eachModeTakesOrRefusesEachKindOfTarget() {
        CASES.forEach(target -> fluss.create(
                target.table(),
                target.key().isEmpty() ? layout(target.columns()) : layout(target.columns(), target.key())));
        for (String mode : MODES) {
            try (TableSink sink = job().plan(options(mode), inputs(CASES))) {
                for (int i = 0; i < CASES.size(); i++) {
                    if (!CASES.get(i).passes(mode)) {
                        assertThatThrownBy(sink.targets().get(i)::checkSchema)
                                .hasMessageContainingAll(
                                        "Fluss table \"" + fluss.name() + "."
                                                + CASES.get(i).table() + "\"",
                                        "schema-validation-mode = " + mode)
                                .hasMessageFindingMatch("column +input +target")
                                .hasMessageFindingMatch(CASES.get(i).mismatch());
                    }
                }
            }
            List<Case> taken =
                    CASES.stream().filter(target -> target.passes(mode)).toList();
            try (SinkDriver sink = job().start(options(mode), inputs(taken))) {
                Stream.of(inputs(taken)).forEach(input -> sink.write(row(input, 1, "Oslo", 700)));
                sink.checkpoint();
                taken.forEach(target -> assertThat(fluss.rows(target.table()))
                        .as(target.table())
                        .containsExactly(target.row()));
                // So that the next mode has to write its own.
                Stream.of(inputs(taken))
                        .forEach(input -> sink.write(Row.delete(input, 0, new Object[] {1, null, null})));
                sink.checkpoint();
            }
        }
    }

    @Test
    void theErrorListsEveryMismatchAtOnce() {
        fluss.create("cities", layout("people TINYINT; id INT; code STRING NOT NULL", "id"));

        assertThatThrownBy(() -> job().start(options("strict"), input("cities")))
                .hasMessageContaining("""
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
        try (SinkDriver sink = job().start(options("permissive"), input("cities"))) {
            assertThatThrownBy(() ->
                            sink.write(row(input("cities"), 7, "Oslo", 700_000)).checkpoint())
                    .hasMessageContainingAll("cities, key id=7", "column \"people\": 700000 does not fit SMALLINT");
        }
        assertThat(fluss.rows("cities")).isEmpty();
    }

    private SinkJob job() {
        return SinkJob.of(new FlussSinkFactory(), folder).sending(Changes.INSERTS);
    }

    private Map<String, ?> options(String mode) {
        return fluss.options("schema-validation-mode", mode);
    }

    private static CatalogTable[] inputs(List<Case> cases) {
        return cases.stream().map(target -> input(target.table())).toArray(CatalogTable[]::new);
    }

    private static CatalogTable input(String name) {
        return table(name, "id* INT", "name STRING", "people INT");
    }
}
