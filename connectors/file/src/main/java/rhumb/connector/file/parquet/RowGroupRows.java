package rhumb.connector.file.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.core.type.MapType;
import rhumb.spi.error.JobException;

/** Puts one row group's rows together from the chosen columns. */
final class RowGroupRows {
    private final ParquetFile file;
    private final int group;
    private final @Nullable Field[] fields;
    /** By leaf; null for those that are not read. */
    private final ColumnCursor[] cursors;

    private long left;
    private Field.@Nullable Leaf current;

    /** A null field gives nulls. */
    RowGroupRows(ParquetFile file, SeekableByteChannel channel, int group, @Nullable Field[] fields) {
        this.file = file;
        this.group = group;
        this.fields = fields;
        this.cursors = new ColumnCursor[file.schema().leaves().size()];
        RowGroup stored = file.footer().row_groups.get(group);
        this.left = stored.num_rows;
        for (Field field : fields) {
            for (Field.Leaf leaf : field == null ? List.<Field.Leaf>of() : field.leaves()) {
                start(channel, leaf, stored.columns.get(leaf.index()).meta_data);
            }
        }
    }

    private void start(SeekableByteChannel channel, Field.Leaf leaf, ColumnMetaData chunk) {
        current = leaf;
        cursors[leaf.index()] = new ColumnCursor(channel, leaf, chunk);
        if (Codecs.UNREADABLE.contains(chunk.codec)) {
            throw FileExceptions.unreadable(
                    file.path(),
                    place(),
                    "It is compressed with " + chunk.codec
                            + ". Write it again with Snappy, Zstandard, gzip, Brotli or LZ4_RAW.");
        }
        try {
            cursors[leaf.index()].advance();
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            throw damaged(e);
        }
    }

    int group() {
        return group;
    }

    @Nullable
    Object @Nullable [] next() {
        if (left <= 0) {
            return null;
        }
        left--;
        @Nullable Object[] row = new Object[fields.length];
        try {
            for (int i = 0; i < row.length; i++) {
                Field field = fields[i];
                if (field instanceof Field.Leaf leaf) {
                    row[i] = take(leaf);
                } else if (field != null) {
                    row[i] = read(field);
                }
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            throw damaged(e);
        }
        return row;
    }

    private @Nullable Object take(Field.Leaf leaf) throws IOException {
        current = leaf;
        return cursors[leaf.index()].take();
    }

    private @Nullable Object read(Field field) throws IOException {
        if (field instanceof Field.Leaf leaf) {
            return take(leaf);
        }
        ColumnCursor first = cursors[field.leaves().get(0).index()];
        if (first.definition() < field.defined()) {
            passOver(field);
            return null;
        } else if (field instanceof Field.Converted converted) {
            return converted.conversion().apply(requireNonNull(read(converted.stored())));
        } else if (field instanceof Field.Repeated repeated) {
            List<@Nullable Object> elements = elements(repeated, first);
            return field.type() instanceof MapType ? asMap(elements) : elements;
        }
        List<@Nullable Object> members = new ArrayList<>();
        for (Field member : ((Field.Struct) field).fields()) {
            members.add(read(member));
        }
        return members;
    }

    private List<@Nullable Object> elements(Field.Repeated list, ColumnCursor first) throws IOException {
        List<@Nullable Object> elements = new ArrayList<>();
        if (first.definition() == list.defined()) {
            passOver(list);
            return elements;
        }
        do {
            elements.add(read(list.element()));
        } while (first.repetition() == list.repeated());
        return elements;
    }

    private static Map<@Nullable Object, @Nullable Object> asMap(List<@Nullable Object> entries) {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (Object entry : entries) {
            List<?> pair = (List<?>) requireNonNull(entry);
            map.put(pair.get(0), pair.get(1));
        }
        return map;
    }

    /** A null or an empty list has one entry in each column under it. */
    private void passOver(Field field) throws IOException {
        for (Field.Leaf leaf : field.leaves()) {
            take(leaf);
        }
    }

    private String place() {
        Field.Leaf leaf = requireNonNull(current);
        return "row group " + (group + 1) + ", column \"" + String.join(".", leaf.path()) + "\", the page at byte "
                + cursors[leaf.index()].pageOffset();
    }

    /** A damaged count makes a decoder ask for any amount of memory. */
    private JobException damaged(Throwable cause) {
        if (cause instanceof OutOfMemoryError) {
            return FileExceptions.unreadable(
                    file.path(), place(), "The page is damaged, or needs a larger heap.", cause);
        }
        boolean worded = cause.getMessage() != null
                && (cause instanceof IOException || cause.getClass() == IllegalArgumentException.class);
        return FileExceptions.unreadable(
                file.path(),
                place(),
                "The file is damaged: " + (worded ? cause.getMessage() : "the page cannot be decoded") + "."
                        + ParquetFile.RESTORE,
                cause);
    }
}
