package rhumb.sql.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.core.type.BasicType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RowType;
import rhumb.core.type.SqlType;
import rhumb.sql.TestRow;
import rhumb.sql.expression.Coercion;
import rhumb.sql.expression.Typed;
import rhumb.sql.syntax.Span;
import rhumb.sql.syntax.SqlException;

/** Every pair of types against the cast table, and every branching form against the least common type. */
class TypeRulesTest {
    private static final Span PLACE = new Span("a", 0, 1);
    private static final ValueType CARRIED =
            new ValueType(ValueType.GEOMETRY.dataType(), null, "local grid", false, false);
    private static final LocalDateTime MIDNIGHT = LocalDateTime.parse("2024-02-29T00:00");

    /** A type, and a value of it that means the same as those of the types that it can be cast to. */
    private record Sample(char letter, ValueType type, Object value) {}

    private static final List<Sample> SAMPLES = List.of(
            new Sample('0', ValueType.NULL, null),
            new Sample('b', ValueType.BOOLEAN, true),
            sample('t', "TINYINT", (byte) 1),
            sample('s', "SMALLINT", (short) 1),
            sample('i', "INT", 1),
            sample('l', "BIGINT", 1L),
            sample('n', "DECIMAL(12,2)", new BigDecimal("1.00")),
            sample('f', "FLOAT", 1f),
            sample('d', "DOUBLE", 1d),
            sample('S', "STRING", "1"),
            sample('J', "JSON", "1"),
            sample('B', "BINARY", TestRow.point(0).wkb()),
            sample('D', "DATE", MIDNIGHT.toLocalDate()),
            sample('T', "TIME", Duration.ZERO),
            sample('W', "TIMESTAMP", MIDNIGHT),
            sample('Z', "TIMESTAMP_TZ", MIDNIGHT.toInstant(ZoneOffset.UTC)),
            sample('a', "ARRAY<INT>", List.of(1)),
            sample('A', "ARRAY<BIGINT>", List.of(1L)),
            new Sample('M', TypeSpelling.mapOf(ValueType.STRING, ValueType.INT), Map.of("k", 1)),
            new Sample('R', ValueType.of(new RowType(List.of(new RowType.Field("k", BasicType.INT)))), List.of(1)),
            sample('p', "GEOMETRY(0)", TestRow.point(0)),
            sample('q', "GEOMETRY(4326)", TestRow.point(4326)),
            sample('r', "GEOMETRY(ANY)", TestRow.point(4326)),
            new Sample('c', CARRIED, TestRow.point(0)),
            sample('x', "GEOGRAPHY(4269)", TestRow.point(4269)),
            sample('y', "GEOGRAPHY(4326)", TestRow.point(4326)),
            sample('z', "GEOGRAPHY(ANY)", TestRow.point(4326)));

    /** From the row's type to the column's: Implicit, on Assignment, Explicit, or never. */
    private static final String CASTS = """
              0btsilnfd SJB DTWZ aAMR pqrc xyz
            0 IIIIIIIII III IIII IIII IIII III
            b .IEEEE... EE. .... .... .... ...
            t .EIIIIIAI EE. .... .... .... ...
            s .EAIIIIAI EE. .... .... .... ...
            i .EAAIIIAI EE. .... .... .... ...
            l .EAAAIAAI EE. ..EE .... .... ...
            n ..AAAAIAI EE. .... .... .... ...
            f ..AAAAAII EE. .... .... .... ...
            d ..AAAAAAI EE. .... .... .... ...
            S .EEEEEEEE IAE EEEE .... .... ...
            J .EEEEEEEE IIE EEEE .... .... ...
            B ......... EEI .... .... EEEE EEE
            D ......... EE. I.II .... .... ...
            T ......... EE. .I.. .... .... ...
            W ......... EE. EEII .... .... ...
            Z ......... EE. EEEI .... .... ...
            a ......... EE. .... II.. .... ...
            A ......... EE. .... AI.. .... ...
            M ......... EE. .... ..I. .... ...
            R ......... EE. .... ...I .... ...
            p ......... ..E .... .... I.I. ...
            q ......... ..E .... .... .II. ...
            r ......... ..E .... .... EEI. ...
            c ......... ..E .... .... ...I ...
            x ......... ..E .... .... .... I.I
            y ......... ..E .... .... .... .II
            z ......... ..E .... .... .... EEI
            """;

    /** The least common type of the row's and the column's. N is DECIMAL(21,2). */
    private static final String COMMON = """
              0btsilnfd SJB DTWZ aAMR pqrc xyz
            0 0btsilnfd SJB DTWZ aAMR pqrc xyz
            b bb....... ... .... .... .... ...
            t t.tsilndd ... .... .... .... ...
            s s.ssilndd ... .... .... .... ...
            i i.iiilndd ... .... .... .... ...
            l l.llllNdd ... .... .... .... ...
            n n.nnnNndd ... .... .... .... ...
            f f.dddddfd ... .... .... .... ...
            d d.ddddddd ... .... .... .... ...
            S S........ SS. .... .... .... ...
            J J........ SJ. .... .... .... ...
            B B........ ..B .... .... .... ...
            D D........ ... D.WZ .... .... ...
            T T........ ... .T.. .... .... ...
            W W........ ... W.WZ .... .... ...
            Z Z........ ... Z.ZZ .... .... ...
            a a........ ... .... aA.. .... ...
            A A........ ... .... AA.. .... ...
            M M........ ... .... ..M. .... ...
            R R........ ... .... ...R .... ...
            p p........ ... .... .... prr. ...
            q q........ ... .... .... rqr. ...
            r r........ ... .... .... rrr. ...
            c c........ ... .... .... ...c ...
            x x........ ... .... .... .... xzz
            y y........ ... .... .... .... zyz
            z z........ ... .... .... .... zzz
            """;

    private static Sample sample(char letter, String spelling, Object value) {
        return new Sample(letter, TypeSpelling.read(spelling), value);
    }

    private static char cell(String table, Sample row, Sample column) {
        List<String> lines = table.replace(" ", "").lines().toList();
        return lines.get(lines.get(0).indexOf(row.letter()) + 1)
                .charAt(lines.get(0).indexOf(column.letter()) + 1);
    }

    private static void forEachPair(BiConsumer<Sample, Sample> check) {
        SAMPLES.forEach(left -> SAMPLES.forEach(right -> check.accept(left, right)));
    }

    @Test
    void everyPairOfTypesIsCastExactlyWhereTheTableSays() {
        SoftAssertions.assertSoftly(softly -> forEachPair((from, to) -> {
            Typed column = Typed.column(0, from.type(), true);
            char found = Stream.of(CastRule.IMPLICIT, CastRule.ASSIGNMENT, CastRule.EXPLICIT)
                    .filter(use -> attempt(() -> Coercion.to(to.type(), column, use, PLACE))
                            .isPresent())
                    .map(use -> use.name().charAt(0))
                    .findFirst()
                    .orElse('.');
            softly.assertThat(found).as("%s to %s", from.type(), to.type()).isEqualTo(cell(CASTS, from, to));
        }));
    }

    @Test
    void bothSpellingsOfACastFollowTheTableAndKeepTheValue() {
        forEachPair((from, to) -> {
            if ("0MRc".indexOf(to.letter()) >= 0) {
                return;
            }
            TestRow row = new TestRow().with(from.type().toColumn("a", true), from.value());
            for (String cast : List.of("CAST(a AS " + to.type() + ")", "a::" + to.type())) {
                Optional<Typed> compiled = attempt(() -> row.compile(cast));
                assertThat(compiled.map(Typed::type).orElse(null))
                        .as("%s from %s", cast, from.type())
                        .isEqualTo(cell(CASTS, from, to) == '.' ? null : to.type());
                if (compiled.isPresent()
                        && !from.type().is(SqlType.STRING)
                        && !to.type().is(SqlType.STRING)) {
                    checkValue(from, to, () -> row.evaluate(compiled.get()));
                }
            }
        });
    }

    private static void checkValue(Sample from, Sample to, Supplier<Object> cast) {
        if (from.type().isAnySrid() && to.type().srid() != null && to.type().srid() != 4326) {
            assertThatThrownBy(cast::get).hasMessageContaining("a value with SRID 4326 is not a " + to.type());
        } else if (from.letter() == 'l' && to.type().hasDate()) {
            assertThat(cast.get().toString()).startsWith("1970-01-01T00:00:00.001");
        } else if (from.type().is(SqlType.BYTES) && to.letter() == 'r') {
            assertThat(cast.get()).isEqualTo(TestRow.point(0));
        } else {
            boolean unchanged = from.value() == null
                    || (from.type().isSpatial() && to.type().isSpatial());
            assertThat(cast.get())
                    .as("%s to %s", from.type(), to.type())
                    .isEqualTo(unchanged ? from.value() : to.value());
        }
    }

    @Test
    void aValueSurvivesTheWayThroughText() {
        SAMPLES.stream()
                .filter(sample -> "btsilnfdDTWZ".indexOf(sample.letter()) >= 0)
                .forEach(sample -> {
                    TestRow row = new TestRow().with(sample.type().toColumn("a", true), sample.value());
                    assertThat(row.evaluate("a::STRING::" + sample.type())).isEqualTo(sample.value());
                });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CASE WHEN yes THEN a ELSE b END",
                "CASE WHEN NOT yes THEN b WHEN yes THEN a END",
                "CASE yes WHEN TRUE THEN a ELSE b END",
                "COALESCE(a, b)",
                "COALESCE(NULL, a, b)",
                "IFNULL(a, b)",
                "NVL(a, b)",
                "NVL2(yes, a, b)",
                "IF(yes, a, b)",
                "MULTI_IF(NOT yes, b, yes, a, b)"
            })
    void everyBranchingFormHasTheLeastCommonType(String form) {
        forEachPair((left, right) -> {
            TestRow row = new TestRow()
                    .with("yes", BasicType.BOOLEAN, true)
                    .with(left.type().toColumn("a", true), left.value())
                    .with(right.type().toColumn("b", true), right.value());
            Optional<Sample> common = Stream.concat(
                            SAMPLES.stream(), Stream.of(sample('N', "DECIMAL(21,2)", new BigDecimal("1.00"))))
                    .filter(sample -> sample.letter() == cell(COMMON, left, right))
                    .findFirst();
            Optional<Typed> compiled = attempt(() -> row.compile(form));
            assertThat(compiled.map(Typed::type))
                    .as("%s and %s", left.type(), right.type())
                    .isEqualTo(common.map(Sample::type));
            assertThat(CommonType.of(left.type(), right.type())).isEqualTo(common.map(Sample::type));
            if (compiled.isPresent() && left.value() != null) {
                checkValue(left, common.orElseThrow(), () -> row.evaluate(compiled.get()));
            }
        });
    }

    @Test
    void aKindSurvivesACastAndBranchesThatAgreeOnIt() {
        TestRow row = new TestRow()
                .with("point", new GeometryType(GeometryKind.POINT), null)
                .with("line", new GeometryType(GeometryKind.LINESTRING), null);
        assertThat(row.compile("COALESCE(point::GEOMETRY(4326), point)").type())
                .isEqualTo(ValueType.GEOMETRY.withKind(GeometryKind.POINT));
        assertThat(row.compile("COALESCE(point, line)").type()).isEqualTo(ValueType.GEOMETRY);
    }

    private static Optional<Typed> attempt(Supplier<Typed> compile) {
        try {
            return Optional.of(compile.get());
        } catch (SqlException e) {
            assertThat(e).hasMessageMatching("(?s).*(there is no cast from|is needed|have no common type).*");
            return Optional.empty();
        }
    }
}
