package rhumb.connector.fluss;

import static rhumb.testing.Tables.row;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.spi.TableSinkFactory;
import rhumb.testing.FlussDatabase;
import rhumb.testing.sink.SinkContract;

@Tag("server")
class FlussContractTest extends SinkContract {
    private final FlussDatabase fluss = FlussDatabase.fresh();

    @Override
    protected TableSinkFactory factory() {
        return new FlussSinkFactory();
    }

    @Override
    protected Map<String, ?> options(String name) {
        return fluss.options("table", name, "bucket.num", 2);
    }

    @Override
    protected List<? extends Map<String, ?>> read(String name) {
        List<String> names = fluss.info(name).getRowType().getFieldNames();
        List<Map<String, Object>> rows = new ArrayList<>();
        for (List<Object> values : fluss.rows(name)) {
            Map<String, Object> row = new HashMap<>();
            names.forEach(column -> row.put(column, values.get(names.indexOf(column))));
            rows.add(row);
        }
        return rows;
    }

    @Override
    protected Optional<Refusal> refusal() {
        LocalDateTime time = LocalDateTime.parse("2024-02-29T12:00:00.000001");
        return Optional.of(new Refusal(Column.of("seen", BasicType.TIMESTAMP), time, time.plusNanos(1)));
    }
}
