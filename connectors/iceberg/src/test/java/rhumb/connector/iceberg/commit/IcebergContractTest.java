package rhumb.connector.iceberg.commit;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Table;
import rhumb.connector.iceberg.Fixtures;
import rhumb.connector.iceberg.IcebergSinkFactory;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.spi.TableSinkFactory;
import rhumb.testing.sink.SinkContract;

/** In a local warehouse, judged by Iceberg's own catalog and reader. */
class IcebergContractTest extends SinkContract {
    @Override
    protected TableSinkFactory factory() {
        return new IcebergSinkFactory();
    }

    @Override
    protected Map<String, ?> options(String name) {
        return Map.of("iceberg.catalog.config.warehouse", folder().resolve("lake"), "table", name);
    }

    @Override
    protected List<? extends Map<String, ?>> read(String name) {
        Table table = Fixtures.throughHadoop(folder().resolve("lake"), "shop." + name);
        List<Map<String, Object>> rows = new ArrayList<>();
        for (List<Object> values : Fixtures.libraryRows(table)) {
            Map<String, Object> row = new HashMap<>();
            for (int i = 0; i < values.size(); i++) {
                row.put(table.schema().columns().get(i).name(), values.get(i));
            }
            rows.add(row);
        }
        return rows;
    }

    @Override
    protected Optional<Refusal> refusal() {
        LocalDateTime time = LocalDateTime.parse("2024-02-29T12:00:00.000001");
        return Optional.of(new Refusal(Column.of("seen", BasicType.TIMESTAMP), time, time.plusNanos(1)));
    }

    @Override
    protected Object preCommit(Object committable, long checkpoint) {
        return ((PendingCommit) committable).at(checkpoint);
    }
}
