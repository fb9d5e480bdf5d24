package rhumb.connector.fluss.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDateTime;
import java.util.List;
import org.apache.fluss.row.GenericRow;
import org.apache.fluss.types.DataType;
import org.apache.fluss.types.DataTypeParser;
import org.apache.fluss.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.RowType;
import rhumb.spi.error.Location;
import rhumb.spi.option.Literals;
import rhumb.spi.option.Setting;
import rhumb.spi.option.TypeNames;
import rhumb.spi.schema.Conversion;
import rhumb.spi.schema.Fit;

/** The common rule has its own table. */
class FlussConversionsTest {
    private static final Location HERE = new Location("test", 1);

    /** A last field that is empty says that the value must be refused. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int           | BIGINT           | WIDER    | -7                            | -7
            int           | TINYINT          | NARROWER | 128                           |
            int           | STRING           | WIDER    | 42                            | 42
            bigint        | DECIMAL(19, 0)   | WIDER    | 9223372036854775807           | 9223372036854775807
            boolean       | TINYINT          | WIDER    | true                          | 1
            decimal(5,2)  | DECIMAL(5, 2)    | SAME     | -999.99                       | -999.99
            decimal(5,2)  | DECIMAL(5, 1)    | NARROWER | 1.20                          | 1.2
            decimal(40,9) | STRING           | SAME     | 0.000000001                   | 0.000000001
            string        | CHAR(2)          | NARROWER | 🐟🐟                          | 🐟🐟
            string        | CHAR(2)          | NARROWER | abc                           |
            bytes         | BINARY(3)        | NARROWER | AAA=                          |
            time          | STRING           | SAME     | -00:00:00.12                  | -00:00:00.12
            time          | TIME(3)          | NARROWER | 23:59:59.999                  | 86399999
            time          | TIME(3)          | NARROWER | 24:00:00                      |
            time          | TIME(3)          | NARROWER | -00:00:01                     |
            time          | TIME(6)          | NARROWER | 00:00:00.0001                 |
            time          | TIME(0)          | NARROWER | 00:00:00.5                    |
            date          | TIMESTAMP(0)     | WIDER    | 2024-02-29                    | 2024-02-29T00:00
            timestamp     | TIMESTAMP(6)     | SAME     | 1969-12-31T23:59:59.999       | 1969-12-31T23:59:59.999
            timestamp     | TIMESTAMP(6)     | SAME     | 2024-01-01T00:00:00.000000001 |
            timestamp     | TIMESTAMP(3)     | NARROWER | 2024-01-01T00:00:00.0001      |
            timestamp     | TIMESTAMP(9)     | NARROWER | 2263-01-01T00:00:00           |
            timestamp_tz  | TIMESTAMP_LTZ(0) | NARROWER | 2024-01-01T00:00:00.5Z        |
            """)
    void aValueConvertsExactlyOrNotAtAll(String from, String to, Fit fit, String literal, String expected) {
        Column column = column(from);
        DataType target = DataTypeParser.parse(to);
        Conversion conversion = FlussConversions.between(column, target);
        Object value = Literals.read(Setting.Scalar.of(literal, HERE), column);

        assertThat(conversion.fit()).isEqualTo(fit);
        if (expected == null) {
            assertThatThrownBy(() -> conversion.apply(value))
                    .isInstanceOf(RefusedValueException.class)
                    .hasMessageContaining("does not fit " + target);
        } else {
            assertThat(conversion.apply(value)).hasToString(expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            string           | INT                  | NONE
            bytes            | STRING               | NONE
            timestamp        | TIMESTAMP_LTZ(6)     | NONE
            GEOMETRY(4326)   | STRING               | NONE
            null             | INT                  | WIDER
            null             | INT NOT NULL         | NONE
            array<int>       | INT                  | NONE
            array<int>       | ARRAY<BIGINT>        | WIDER
            array<int>       | ARRAY<INT NOT NULL>  | NARROWER
            map<string, int> | MAP<STRING, INT>     | SAME
            map<string, int> | MAP<INT, INT>        | NONE
            """)
    void typesFitByTheirWorstPart(String from, String to, Fit fit) {
        assertThat(FlussConversions.between(column(from), DataTypeParser.parse(to))
                        .fit())
                .isEqualTo(fit);
    }

    @Test
    void aTimeThatFlussCouldNotReadBackIsRefused() {
        LocalDateTime time = LocalDateTime.parse("1969-12-31T23:59:59.999999");
        DataType timestamp = DataTypes.TIMESTAMP(6);

        assertThatThrownBy(() ->
                        FlussConversions.between(column("timestamp"), timestamp).apply(time))
                .hasMessageContaining("before 1970");
        assertThat(FlussConversions.between(column("timestamp"), DataTypes.STRING())
                        .apply(time))
                .hasToString(time.toString());
    }

    @Test
    void theFieldsOfARowAreMatchedByName() {
        Column column = Column.of(
                "c",
                new RowType(List.of(new RowType.Field("x", BasicType.INT), new RowType.Field("y", BasicType.INT))));
        DataType swapped = DataTypeParser.parse("ROW<y INT, x INT>");

        assertThat(FlussConversions.between(column, swapped).apply(List.of(1, 2)))
                .isEqualTo(GenericRow.of(2, 1));
        assertThat(FlussConversions.between(column, DataTypeParser.parse("ROW<x INT>"))
                        .fit())
                .isEqualTo(Fit.NONE);
    }

    @Test
    void neitherNullNorAnotherSridSlipsThrough() {
        DataType required = DataTypes.BYTES().copy(false);
        Conversion conversion = FlussConversions.between(column("GEOMETRY(4326)"), required);

        assertThatThrownBy(() -> conversion.apply(null)).hasMessageContaining("NOT NULL");
        assertThatThrownBy(() -> conversion.apply(new Geometry(0, new byte[21])))
                .hasMessageContaining("SRID 0 does not fit a column of SRID 4326");
    }

    private static Column column(String type) {
        return TypeNames.column("c", Setting.Scalar.of(type, HERE));
    }
}
