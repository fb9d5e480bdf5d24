package rhumb.connector.postgres.range;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.fetch.RowBatch;
import rhumb.cdc.state.KeyRange;
import rhumb.connector.postgres.connection.CopyLines;
import rhumb.connector.postgres.schema.PostgresColumn;
import rhumb.connector.postgres.value.BinaryRowDecoder;
import rhumb.connector.postgres.value.CopyRowDecoder;

/** Streams the ranges of one scan, in the order of a unique key. It serves one thread. */
public final class RangeReader {
    private final TableScan scan;
    private final int batchRows;
    private final boolean binary;
    private final Function<byte[], @Nullable Object[]> decoder;

    public RangeReader(TableScan scan, int batchRows) {
        this.scan = scan;
        this.batchRows = batchRows;
        List<PostgresColumn> columns = scan.definition().columns();
        binary = BinaryRowDecoder.reads(columns);
        decoder = binary ? new BinaryRowDecoder(columns)::read : new CopyRowDecoder(columns)::read;
    }

    /** Reads a range with one COPY, on the caller's thread. A failure in the middle of it ends the connection. */
    public void read(Connection connection, KeyRange range, RowBatch.Receiver receiver)
            throws SQLException, InterruptedException {
        SplitKey key = scan.key();
        long overhead =
                RowBatch.OVERHEAD_OF_A_VALUE * scan.definition().columns().size();
        String select = scan.selectRows(range);
        try (CopyLines lines =
                binary ? CopyLines.selectBinary(connection, select) : CopyLines.select(connection, select)) {
            for (byte[] line = next(lines); line != null; ) {
                List<@Nullable Object[]> rows = new ArrayList<>();
                long bytes = 0;
                for (; line != null && rows.size() < batchRows && bytes < RowBatch.ENOUGH_BYTES; line = next(lines)) {
                    rows.add(decoder.apply(line));
                    bytes += line.length + overhead;
                }
                receiver.accept(new RowBatch(
                        rows,
                        bytes,
                        index -> key.isUnique() ? new KeyRange(key.literals(rows.get(index)), range.upTo()) : range));
            }
        }
    }

    private byte @Nullable [] next(CopyLines lines) throws SQLException {
        return binary ? lines.nextTuple() : lines.next();
    }
}
