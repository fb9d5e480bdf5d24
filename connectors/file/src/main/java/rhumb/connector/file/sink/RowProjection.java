package rhumb.connector.file.sink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.rows.RowWriter;
import rhumb.connector.file.table.Partitions;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.json.JsonValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.schema.Conversion;

/** Turns an input row into a file's values and its partition. Refusals are {@link RefusedValueException}s. */
final class RowProjection {
    private static final int ROWS_FOR_EACH_TRIAL = 1024;

    private final Output output;
    private final int[] positions;
    private final List<Conversion> conversions;
    private final int[] partitionPositions;
    private final List<Function<Object, String>> partitionTexts;
    private @Nullable RowWriter trial;
    private int tried;

    RowProjection(Output output) {
        CatalogTable input = output.input();
        this.output = output;
        this.positions = output.columns().stream()
                .map(Column::name)
                .mapToInt(input.columnNames()::indexOf)
                .toArray();
        this.conversions = output.columns().stream()
                .map(column -> Conversion.between(input.column(column.name()).orElse(column), column))
                .toList();
        this.partitionPositions =
                input.indexesOf(output.partitions().stream().map(Column::name).toList());
        this.partitionTexts = output.partitions().stream()
                .map(column -> JsonValues.textOf(column.type()))
                .toList();
    }

    @Nullable
    Object[] values(Row row) {
        @Nullable Object[] values = new Object[positions.length];
        for (int i = 0; i < values.length; i++) {
            Object value = positions[i] < 0 ? null : row.get(positions[i]);
            values[i] = conversions.get(i).apply(value, output.columns().get(i).name());
        }
        return values;
    }

    /** The row's folder below the sink's own; empty without partitions. */
    String partition(Row row) {
        String path = "";
        for (int i = 0; i < partitionPositions.length; i++) {
            Column column = output.partitions().get(i);
            Object value = row.get(partitionPositions[i]);
            String name = Partitions.folder(
                    column.name(), value == null ? null : partitionTexts.get(i).apply(value));
            if (name.length() > Partitions.LONGEST_NAME) {
                if (output.columns().stream().noneMatch(stored -> stored.name().equals(column.name()))) {
                    throw new RefusedValueException(Values.describe(value)
                                    + " is too long to name a folder. Set is_partition_field_write_in_file = true")
                            .inColumn(column.name());
                }
                name = Partitions.shortened(name);
            }
            path = i == 0 ? name : path + "/" + name;
        }
        return path;
    }

    /** Writes the values to no file. A writer that has refused a row is spoilt, so this is how one row is set aside. */
    void rehearse(@Nullable Object[] values) {
        try {
            RowWriter writer = trial == null || ++tried % ROWS_FOR_EACH_TRIAL == 0 || trial.bufferedBytes() > 1 << 20
                    ? output.writer(OutputStream.nullOutputStream())
                    : trial;
            trial = null;
            writer.write(values);
            trial = writer;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Throws for a row that the sink would refuse. */
    void check(Row row) {
        rehearse(values(row));
        requireNonNull(partition(row));
    }
}
