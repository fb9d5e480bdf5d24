package rhumb.connector.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.spi.error.JobException;

class DebeziumUnitsTest {
    @Test
    void aCountWithNoUnitIsRefusedNamingTheOptionThatGivesIt() {
        assertThatThrownBy(() -> read(BasicType.TIMESTAMP, null, "1700000000000"))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll("\"seen\"", "columnScale");
        assertThat(read(BasicType.TIMESTAMP, 6, "1700000000000")).isEqualTo(LocalDateTime.parse("1970-01-20T16:13:20"));
        assertThat(read(new ArrayType(BasicType.TIMESTAMP), 3, "[1700000000000]"))
                .isEqualTo(List.of(LocalDateTime.parse("2023-11-14T22:13:20")));
    }

    private static Object read(DataType type, Integer scale, String value) {
        Column column = new Column("seen", type, true, null, scale, null, null, Map.of());
        return ((Row) new DebeziumDecoder(new CatalogTable("test", TableId.of("t"), List.of(column), List.of(), null))
                        .decode(("{\"op\": \"c\", \"after\": {\"seen\": " + value + "}}").getBytes(UTF_8)))
                .get(0);
    }
}
