package rhumb.spi.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.RowType;
import rhumb.spi.error.Location;
import rhumb.spi.option.Literals;
import rhumb.spi.option.Setting;
import rhumb.spi.option.TypeNames;

class ConversionTest {
    private static final Location HERE = new Location("test", 1);

    /** A last field that is empty says that the value must be refused. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int           | int           | SAME     | 7                       | 7
            int           | bigint        | WIDER    | -7                      | -7
            int           | double        | WIDER    | 2147483647              | 2147483647
            int           | float         | NARROWER | 16777216                | 16777216
            int           | float         | NARROWER | 16777217                |
            int           | tinyint       | NARROWER | -128                    | -128
            int           | tinyint       | NARROWER | 128                     |
            int           | decimal(10,0) | WIDER    | -2147483648             | -2147483648
            int           | decimal(9,0)  | NARROWER | 1000000000              |
            int           | string        | WIDER    | 42                      | 42
            smallint      | float         | WIDER    | -32768                  | -32768
            bigint        | double        | NARROWER | 9007199254740994        | 9007199254740994
            bigint        | double        | NARROWER | 9007199254740993        |
            bigint        | double        | NARROWER | 9223372036854775807     |
            bigint        | decimal(19,0) | WIDER    | 9223372036854775807     | 9223372036854775807
            boolean       | tinyint       | WIDER    | true                    | 1
            boolean       | decimal(1,0)  | WIDER    | false                   | 0
            boolean       | decimal(1,1)  | NARROWER | true                    |
            boolean       | string        | WIDER    | true                    | true
            decimal(5,2)  | decimal(5,2)  | SAME     | -999.99                 | -999.99
            decimal(5,2)  | decimal(5,1)  | NARROWER | 1.20                    | 1.2
            decimal(5,2)  | decimal(5,1)  | NARROWER | 1.25                    |
            decimal(5,2)  | decimal(5,3)  | NARROWER | 100                     |
            decimal(5,2)  | int           | NARROWER | 1.50                    |
            decimal(2,0)  | tinyint       | WIDER    | -99                     | -99
            decimal(20,0) | bigint        | NARROWER | 9223372036854775808     |
            decimal(6,2)  | float         | WIDER    | 9999.99                 | 9999.99
            decimal(9,2)  | float         | NARROWER | 1234567.89              |
            decimal(15,2) | double        | WIDER    | 0.10                    | 0.1
            decimal(20,19)| double        | NARROWER | 0.1000000000000000001   |
            decimal(30,0) | double        | NARROWER | 1e23                    |
            decimal(65,0) | float         | NARROWER | 1e60                    |
            decimal(40,9) | string        | WIDER    | 0.000000001             | 0.000000001
            float         | double        | WIDER    | 0.1                     | 0.10000000149011612
            float         | decimal(2,1)  | NARROWER | 0.1                     | 0.1
            double        | float         | NARROWER | NaN                     | NaN
            double        | float         | NARROWER | 0.5                     | 0.5
            double        | float         | NARROWER | 0.1                     |
            double        | int           | NARROWER | 2.0                     | 2
            double        | int           | NARROWER | 2.5                     |
            double        | int           | NARROWER | NaN                     |
            double        | bigint        | NARROWER | 4611686018427387904     | 4611686018427387904
            double        | bigint        | NARROWER | 9223372036854775808     |
            double        | decimal(20,0) | NARROWER | 4611686018427387904     | 4611686018427387904
            double        | decimal(5,2)  | NARROWER | 0.1                     | 0.10
            double        | decimal(5,2)  | NARROWER | Infinity                |
            date          | timestamp     | WIDER    | 2024-02-29              | 2024-02-29T00:00:00
            time          | string        | WIDER    | -00:00:00.12            | -00:00:00.12
            """)
    void aValueConvertsUnchangedOrNotAtAll(String from, String to, Fit fit, String literal, String expected) {
        Conversion conversion = Conversion.between(column(from), column(to));
        Object value = value(literal, from);
        assertThat(conversion.fit()).isEqualTo(fit);
        if (expected == null) {
            assertThatThrownBy(() -> conversion.apply(value, "c"))
                    .isInstanceOf(RefusedValueException.class)
                    .hasMessageStartingWith("column \"c\": ")
                    .hasMessageEndingWith("does not fit " + column(to).type());
        } else {
            assertThat(conversion.apply(value)).isEqualTo(value(expected, to));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            string           | int                 | NONE
            int              | boolean             | NONE
            bytes            | string              | NONE
            timestamp        | timestamp_tz        | NONE
            timestamp        | date                | NONE
            null             | int                 | WIDER
            array<int>       | string              | NONE
            array<int>       | array<bigint>       | WIDER
            map<string, int> | map<string, int>    | SAME
            map<int, bigint> | map<string, int>    | NARROWER
            map<string, int> | map<int, int>       | NONE
            GEOMETRY(4326)   | GEOMETRY(4326)      | SAME
            GEOMETRY(4326)   | GEOMETRY(ANY)       | WIDER
            GEOMETRY(ANY)    | GEOMETRY(4326)      | NONE
            GEOMETRY(4326)   | GEOMETRY(3857)      | NONE
            GEOMETRY(4326)   | GEOGRAPHY(4326)     | NONE
            GEOMETRY(4326)   | string              | NONE
            """)
    void typesFitByTheirWorstPart(String from, String to, Fit fit) {
        assertThat(Conversion.between(column(from), column(to)).fit()).isEqualTo(fit);
    }

    @ParameterizedTest
    @CsvSource({"FLOAT, 6", "DOUBLE, 15"})
    void everyDecimalOfFewDigitsComesBackFromAFloatingPointColumn(BasicType floating, int digits) {
        Random random = new Random(digits);
        for (int i = 0; i < 2000; i++) {
            DecimalType type = new DecimalType(digits, random.nextInt(digits + 1));
            BigDecimal value = BigDecimal.valueOf(random.nextLong() % (long) Math.pow(10, digits), type.scale());
            Conversion there = Conversion.between(Column.of("c", type), Column.of("c", floating));
            Conversion back = Conversion.between(Column.of("c", floating), Column.of("c", type));
            assertThat(there.fit()).isEqualTo(Fit.WIDER);
            assertThat(back.apply(there.apply(value))).isEqualTo(value);
        }
    }

    @Test
    void thePartsOfANestedValueAreConvertedAndFieldsMatchedByName() {
        assertThat(Conversion.between(column("map<int, array<int>>"), column("map<string, array<bigint>>"))
                        .apply(Map.of(1, Arrays.asList(2, null))))
                .isEqualTo(Map.of("1", Arrays.asList(2L, null)));
        Conversion swapping = Conversion.between(row("x", "y"), row("y", "x"));
        assertThat(swapping.fit()).isEqualTo(Fit.WIDER);
        assertThat(swapping.apply(List.of(1, 2))).isEqualTo(List.of(2, 1));
        assertThat(Conversion.between(row("x", "y"), row("x")).fit()).isEqualTo(Fit.NONE);
    }

    @Test
    void neitherNullNorAnotherSridSlipsThrough() {
        Conversion shapes = Conversion.between(column("GEOMETRY(4326)"), column("GEOMETRY(4326)"))
                .notNull();
        assertThatThrownBy(() -> shapes.apply(null)).hasMessageContaining("NOT NULL");
        assertThatThrownBy(() -> shapes.apply(new Geometry(0, new byte[21])))
                .hasMessage("a shape with SRID 0 does not fit a column of SRID 4326");
        assertThat(Conversion.ofArray(shapes).fit()).isEqualTo(Fit.NARROWER);
    }

    private static Column row(String... names) {
        return Column.of(
                "c",
                new RowType(Arrays.stream(names)
                        .map(name -> new RowType.Field(name, BasicType.INT))
                        .toList()));
    }

    private static Object value(String literal, String type) {
        return Literals.read(Setting.Scalar.of(literal, HERE), column(type));
    }

    private static Column column(String type) {
        return TypeNames.column("c", Setting.Scalar.of(type, HERE));
    }
}
