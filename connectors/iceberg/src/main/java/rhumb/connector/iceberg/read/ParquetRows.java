package rhumb.connector.iceberg.read;

import java.io.IOException;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.IcebergErrors;
import rhumb.connector.iceberg.value.Cells;
import rhumb.spi.error.JobException;
import rhumb.spi.scan.Scan;

/** The rows of one data or delete file. Iceberg's own loop can neither skip by box nor say what it skipped. */
public final class ParquetRows implements AutoCloseable {
    private final String action;
    private final ParquetFileReader file;
    private final MessageType stored;
    private final ParquetValueReader<StructLike> values;
    private BiPredicate<MessageType, BlockMetaData> wanted = (schema, rowGroup) -> true;
    private int nextGroup;
    private int groupsRead;
    private long position;
    private long groupEnd;
    private long start;

    /** The constants are the values of columns that the file need not hold, by field id. */
    public ParquetRows(Table table, ContentFile<?> content, Schema columns, Map<Integer, ?> constants) {
        this(table, table.io(), content, columns, constants);
    }

    /** For a file outside the table's storage. */
    public ParquetRows(Table table, FileIO io, ContentFile<?> content, Schema columns, Map<Integer, ?> constants) {
        action = "read " + content.location();
        if (content.format() != FileFormat.PARQUET) {
            throw new JobException("cannot " + action + ": it is " + content.format()
                    + ", and Rhumb reads Parquet only." + "\n  Rewrite the table's files as Parquet.");
        }
        file = IcebergErrors.call(action, () -> open(io.newInputFile(content.location()), content));
        try {
            stored = withIds(table, file.getFileMetaData().getSchema());
            file.setRequestedSchema(ParquetSchemaUtil.pruneColumns(stored, columns));
            values = InternalReader.create(columns, stored, constants);
        } catch (RuntimeException e) {
            IcebergErrors.run(action, file::close);
            throw IcebergErrors.explain(action, e);
        }
    }

    /** Gives some columns of each row, deleted or not, in an object of the receiver's own. */
    public static void forEach(Table table, ContentFile<?> file, Schema columns, Consumer<Cells> receiver) {
        int[] all = IntStream.range(0, columns.columns().size()).toArray();
        try (ParquetRows rows = new ParquetRows(table, file, columns, Map.of())) {
            for (StructLike row = rows.next(); row != null; row = rows.next()) {
                receiver.accept(Cells.of(row, all));
            }
        }
    }

    /** Before the first row: leaves out the rows before a position, and the row groups that fail a test. */
    void restrict(long from, BiPredicate<MessageType, BlockMetaData> rowGroups) {
        start = from;
        wanted = rowGroups;
    }

    /** Null after the last. */
    public @Nullable StructLike next() {
        try {
            while (position < groupEnd || openNextGroup()) {
                StructLike row = values.read(null);
                if (position++ >= start) {
                    return row;
                }
            }
            return null;
        } catch (IOException | RuntimeException e) {
            throw IcebergErrors.explain(action + ", in row group " + nextGroup + " near row " + (position + 1), e);
        }
    }

    /** How many of the file's rows are behind. */
    long position() {
        return Math.max(position, start);
    }

    Scan.Counts counts() {
        return new Scan.Counts(1, 1, file.getRowGroups().size(), groupsRead);
    }

    @Override
    public void close() {
        IcebergErrors.run(action, file::close);
    }

    private boolean openNextGroup() throws IOException {
        while (nextGroup < file.getRowGroups().size()) {
            BlockMetaData group = file.getRowGroups().get(nextGroup++);
            groupEnd += group.getRowCount();
            if (groupEnd > Math.max(start, position) && wanted.test(stored, group)) {
                values.setPageSource(file.readRowGroup(nextGroup - 1));
                groupsRead++;
                return true;
            }
            position = groupEnd;
        }
        return false;
    }

    /** Files that were imported into a table have names only. */
    private static MessageType withIds(Table table, MessageType schema) {
        if (ParquetSchemaUtil.hasIds(schema)) {
            return schema;
        }
        String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        if (mapping == null) {
            throw new IllegalArgumentException("it has no field ids, and the table has no name mapping");
        }
        return ParquetSchemaUtil.applyNameMapping(schema, NameMappingParser.fromJson(mapping));
    }

    private static ParquetFileReader open(InputFile input, ContentFile<?> content) throws IOException {
        long length = input.getLength();
        if (length < content.fileSizeInBytes()) {
            throw new IOException("it is cut off at byte " + length + " of " + content.fileSizeInBytes());
        }
        ParquetReadOptions options = ParquetReadOptions.builder(new PlainParquetConfiguration())
                .usePageChecksumVerification()
                .build();
        return ParquetFileReader.open(new ParquetInput(input, length), options);
    }

    private record ParquetInput(InputFile input, long length) implements org.apache.parquet.io.InputFile {
        @Override
        public long getLength() {
            return length;
        }

        @Override
        public SeekableInputStream newStream() {
            org.apache.iceberg.io.SeekableInputStream stream = input.newStream();
            return new DelegatingSeekableInputStream(stream) {
                @Override
                public long getPos() throws IOException {
                    return stream.getPos();
                }

                @Override
                public void seek(long position) throws IOException {
                    stream.seek(position);
                }
            };
        }

        @Override
        public String toString() {
            return "the file";
        }
    }
}
