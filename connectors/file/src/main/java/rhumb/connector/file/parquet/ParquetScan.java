package rhumb.connector.file.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.rows.Bounds;
import rhumb.connector.file.rows.FileColumns;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.connector.file.rows.FileRows;
import rhumb.core.table.Column;
import rhumb.core.type.DecimalType;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.scan.Scan;
import rhumb.spi.schema.Conversion;
import rhumb.spi.schema.Fit;

/** One pass over the row groups of a file that may hold a wanted row. */
final class ParquetScan implements Scan {
    private record Converted(int position, Conversion conversion) {}

    /** A larger row group is opened only in its turn, which bounds the memory. */
    private static final long MOST_BYTES_AHEAD = 8 << 20;

    private final ReadAhead ahead = new ReadAhead();
    private final Deque<Integer> waiting = new ArrayDeque<>();
    private final ParquetFile file;
    private final FileRows.Request request;
    private final @Nullable Field[] fields;
    private final List<Converted> conversions = new ArrayList<>();
    private final SeekableByteChannel channel;
    private @Nullable RowGroupRows rows;
    private int groupsRead;

    ParquetScan(ParquetFile file, FileRows.Request request) {
        this.file = file;
        this.request = request;
        this.fields = new Field[request.wanted().size()];
        for (int i = 0; i < fields.length; i++) {
            Column wanted = request.wanted().get(i);
            Column stored = file.schema().columns().get(wanted.name());
            if (stored == null) {
                continue;
            }
            Conversion conversion = FileColumns.reading(stored, wanted);
            if (conversion.fit() == Fit.NONE) {
                throw FileExceptions.unreadable(
                        file.path(),
                        "column \"" + wanted.name() + "\"",
                        "It is " + FileColumns.spell(stored) + ", which cannot be read as " + FileColumns.spell(wanted)
                                + ". Declare it as it is, and convert it in a Sql transform.");
            }
            fields[i] = file.schema().fields().get(wanted.name());
            if (conversion.fit() != Fit.SAME || stored.type() instanceof DecimalType) {
                conversions.add(new Converted(i, conversion));
            }
        }
        List<RowGroup> groups = file.footer().row_groups;
        for (int i = 0; i < groups.size(); i++) {
            RowGroup each = groups.get(i);
            if (each.num_rows > 0 && Bounds.mayMeet(request.conditions(), column -> bounds(each, column))) {
                waiting.add(i);
            }
        }
        try {
            this.channel = Files.newByteChannel(file.path());
        } catch (IOException e) {
            throw FileExceptions.unreadable(file.path(), e);
        }
    }

    @Override
    public @Nullable Object @Nullable [] next() {
        @Nullable Object[] row = rows == null ? null : rows.next();
        while (row == null) {
            rows = openNextGroup();
            if (rows == null) {
                return null;
            }
            row = rows.next();
        }
        for (int i = 0; i < conversions.size(); i++) {
            convert(conversions.get(i), row);
        }
        return row;
    }

    private void convert(Converted column, @Nullable Object[] row) {
        try {
            row[column.position] = column.conversion.apply(row[column.position]);
        } catch (RefusedValueException e) {
            throw FileExceptions.unreadable(
                    file.path(),
                    "row group " + (requireNonNull(rows).group() + 1) + ", column \""
                            + request.wanted().get(column.position).name() + "\"",
                    e.getMessage() + ". Declare a wider type in the schema.",
                    e);
        }
    }

    private @Nullable RowGroupRows openNextGroup() {
        while (!waiting.isEmpty() && ahead.hasRoom() && (ahead.isEmpty() || mayOpenEarly(waiting.element()))) {
            int next = waiting.remove();
            ahead.add(() -> new RowGroupRows(file, channel, next, fields));
        }
        if (ahead.isEmpty()) {
            return null;
        }
        groupsRead++;
        return ahead.take();
    }

    private boolean mayOpenEarly(int group) {
        List<ColumnChunk> chunks = file.footer().row_groups.get(group).columns;
        long bytes = Arrays.stream(fields)
                .filter(Objects::nonNull)
                .flatMap(field -> field.leaves().stream())
                .mapToLong(leaf -> chunks.get(leaf.index()).meta_data.total_uncompressed_size)
                .sum();
        return channel instanceof FileChannel && bytes <= MOST_BYTES_AHEAD;
    }

    private Bounds bounds(RowGroup group, String column) {
        Field field = file.schema().fields().get(column);
        if (field == null) {
            return request.inPath().contains(column) ? Bounds.UNKNOWN : Bounds.constant(null);
        }
        return new StoredBounds(file, group).of(field);
    }

    @Override
    public Counts counts() {
        return new Counts(1, Math.min(groupsRead, 1), file.footer().row_groups.size(), groupsRead);
    }

    @Override
    public void close() {
        ahead.close();
        try {
            channel.close();
        } catch (IOException e) {
            throw FileExceptions.unreadable(file.path(), e);
        }
    }
}
