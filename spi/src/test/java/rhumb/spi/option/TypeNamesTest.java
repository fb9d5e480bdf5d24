package rhumb.spi.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;
import rhumb.spi.error.Location;

class TypeNamesTest {
    private static DataType type(String name) {
        return TypeNames.column("c", Setting.Scalar.of(name, new Location("job.conf", 7)))
                .type();
    }

    @Test
    void aRowMayStandInAMapOrAnArrayAndKeepsItsNamesAsWritten() {
        RowType count = new RowType(List.of(new RowType.Field("n", BasicType.INT)));
        RowType line = new RowType(List.of(
                new RowType.Field("unitPrice", new DecimalType(8, 2)),
                new RowType.Field("by site", new MapType(BasicType.STRING, count)),
                new RowType.Field("Stock", count)));

        assertThat(type("map<string, {n = int}>")).isEqualTo(new MapType(BasicType.STRING, count));
        assertThat(
                        type(
                                "ARRAY <{ unitPrice: \"decimal(8, 2)\", \"by site\" = map<string, {n=int}>\n Stock { n = int }, }>"))
                .isEqualTo(new ArrayType(line));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            array<{n int}>            | is written name = type, and not n int
            array<{n = int, n = int}> | two fields named "n"
            array<{n = itn}>          | column "c.n": there is no type ITN
            map<string, {n = int>     | there is no type
            array<>                   | there is no type
            """)
    void aSlipInARowIsNamed(String name, String message) {
        assertThatThrownBy(() -> type(name)).hasMessageContaining(message);
    }
}
