package rhumb.connector.file.parquet;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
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

    private final ParquetFile file;
    private final FileRows.Request request;
    private final @Nullable Field[] fields;
    private final List<Converted> conversions = new ArrayList<>();
    private final SeekableByteChannel channel;
    private @Nullable RowGroupRows rows;
    private int nextGroup;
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
                    "row group " + nextGroup + ", column \""
                            + request.wanted().get(column.position).name() + "\"",
                    e.getMessage() + ". Declare a wider type in the schema.",
                    e);
        }
    }

    private @Nullable RowGroupRows openNextGroup() {
        List<RowGroup> groups = file.footer().row_groups;
        while (nextGroup < groups.size()) {
            RowGroup group = groups.get(nextGroup++);
            if (group.num_rows > 0 && Bounds.mayMeet(request.conditions(), column -> bounds(group, column))) {
                groupsRead++;
                return new RowGroupRows(file, channel, nextGroup - 1, fields);
            }
        }
        return null;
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
        try {
            channel.close();
        } catch (IOException e) {
            throw FileExceptions.unreadable(file.path(), e);
        }
    }
}
