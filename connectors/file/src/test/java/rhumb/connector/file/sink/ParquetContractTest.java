package rhumb.connector.file.sink;

import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rhumb.connector.file.Fixtures;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.spi.TableSinkFactory;
import rhumb.testing.sink.SinkContract;

/** Parquet files, as DuckDB reads them. */
class ParquetContractTest extends SinkContract {
    @Override
    protected TableSinkFactory factory() {
        return new LocalFileSinkFactory();
    }

    @Override
    protected Map<String, ?> options(String name) {
        return Map.of("path", folder().resolve(name), "file_format_type", "parquet", "data_save_mode", "APPEND_DATA");
    }

    @Override
    protected List<Map<String, String>> read(String name) throws SQLException {
        String files = "'" + folder().resolve(name) + "/part-*'";
        if (Fixtures.duckDb("FROM glob(" + files + ")").isEmpty()) {
            return List.of();
        }
        return Fixtures.duckDb("SELECT id, name FROM read_parquet(" + files + ")").stream()
                .map(row ->
                        row.get(1) == null ? Map.of("id", row.get(0)) : Map.of("id", row.get(0), "name", row.get(1)))
                .toList();
    }

    @Override
    protected boolean outlastsDrop() {
        return true;
    }

    @Override
    protected Optional<Refusal> refusal() {
        return Optional.of(
                new Refusal(Column.of("seen", BasicType.TIMESTAMP_TZ), Instant.EPOCH, Instant.EPOCH.plusNanos(1)));
    }
}
