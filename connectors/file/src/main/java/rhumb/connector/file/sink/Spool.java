package rhumb.connector.file.sink;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOConsumer;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.util.function.BiConsumerWithException;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.event.ValueCodec;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Extent;
import rhumb.core.geometry.HilbertCurve;
import rhumb.core.table.CatalogTable;

/**
 * Rows that wait on the disk, and come back by partition and then along a Hilbert curve, in bounded memory.
 *
 * <p>A file starts with its version. Each row then has its partition, the x and y of its middle, and its values.
 */
final class Spool {
    static final long SORT_BYTES = 32 << 20;
    private static final int VERSION = 1;
    private static final int MOST_RUNS_MERGED = 128;
    private static final Comparator<Entry> ORDER = (left, right) -> {
        int partition = left.partition.compareTo(right.partition);
        return partition != 0 ? partition : Long.compare(left.position, right.position);
    };

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Entry(String partition, double x, double y, long position, byte[] values) {}

    private final CatalogTable table;
    private final Supplier<Path> newFile;
    private final long sortBytes;
    private final List<Path> files = new ArrayList<>();
    private final DataOutputSerializer values = new DataOutputSerializer(256);
    private final DataOutputSerializer encoded = new DataOutputSerializer(256);
    private @Nullable DurableFile current;

    Spool(CatalogTable table, Supplier<Path> newFile, long sortBytes) {
        this.table = table;
        this.newFile = newFile;
        this.sortBytes = sortBytes;
    }

    void restore(List<Path> sealed) {
        files.addAll(sealed);
    }

    void add(String partition, @Nullable Box box, @Nullable Object[] row) throws IOException {
        if (current == null) {
            current = DurableFile.create(newFile.get());
            current.write(VERSION);
        }
        double x = box == null ? Double.NaN : box.crossesAntimeridian() ? 180 : box.xmin() / 2 + box.xmax() / 2;
        double y = box == null ? Double.NaN : box.ymin() / 2 + box.ymax() / 2;
        values.clear();
        ValueCodec.writeRow(Row.insert(table, 0, row), values);
        write(new Entry(partition, Double.isFinite(x + y) ? x : Double.NaN, y, 0, values.getCopyOfBuffer()), current);
    }

    /** Makes the rows so far durable. */
    void seal() throws IOException {
        if (current != null) {
            current.close();
            files.add(current.path());
            current = null;
        }
    }

    List<Path> files() {
        return files;
    }

    void abandon() throws IOException {
        if (current != null) {
            current.discard();
        }
    }

    /** Gives all rows in order, and returns the files that held them, which the last checkpoint may still need. */
    List<Path> drain(BiConsumerWithException<String, @Nullable Object[], IOException> receiver) throws IOException {
        seal();
        List<Path> used = List.copyOf(files);
        files.clear();
        Extent extent = Extent.planar();
        read(
                used,
                null,
                entry -> extent.add(Double.isNaN(entry.x) ? null : new Box(entry.x, entry.y, entry.x, entry.y)));
        List<Path> runs = new ArrayList<>();
        try {
            sort(
                    used,
                    HilbertCurve.through(extent.box()),
                    runs,
                    entry -> receiver.accept(
                            entry.partition, ValueCodec.readRow(table, new DataInputDeserializer(entry.values))));
        } finally {
            for (Path run : runs) {
                Files.deleteIfExists(run);
            }
        }
        return used;
    }

    private void sort(List<Path> inputs, HilbertCurve curve, List<Path> runs, IOConsumer<Entry> sorted)
            throws IOException {
        List<Entry> batch = new ArrayList<>();
        long[] bytes = {0};
        read(inputs, curve, entry -> {
            batch.add(entry);
            bytes[0] += 80L + entry.values.length + (entry.partition.isEmpty() ? 0 : 48 + entry.partition.length());
            if (bytes[0] > sortBytes) {
                spill(batch, runs);
                bytes[0] = 0;
            }
        });
        if (runs.isEmpty()) {
            empty(batch, sorted);
            return;
        }
        spill(batch, runs);
        int merged = 0;
        for (; runs.size() - merged > MOST_RUNS_MERGED; merged += MOST_RUNS_MERGED) {
            List<Path> oldest = List.copyOf(runs.subList(merged, merged + MOST_RUNS_MERGED));
            try (OutputStream run = newRun(runs)) {
                merge(oldest, curve, entry -> write(entry, run));
            }
        }
        merge(runs.subList(merged, runs.size()), curve, sorted);
    }

    private void spill(List<Entry> batch, List<Path> runs) throws IOException {
        try (OutputStream run = newRun(runs)) {
            empty(batch, entry -> write(entry, run));
        }
    }

    private static void empty(List<Entry> batch, IOConsumer<Entry> sorted) throws IOException {
        batch.sort(ORDER);
        for (Entry entry : batch) {
            sorted.accept(entry);
        }
        batch.clear();
    }

    private OutputStream newRun(List<Path> runs) throws IOException {
        runs.add(newFile.get());
        OutputStream run = new BufferedOutputStream(Files.newOutputStream(runs.get(runs.size() - 1)), 1 << 16);
        run.write(VERSION);
        return run;
    }

    private static void merge(List<Path> runs, HilbertCurve curve, IOConsumer<Entry> sorted) throws IOException {
        try (CloseableRegistry cursors = new CloseableRegistry()) {
            PriorityQueue<Cursor> heads = new PriorityQueue<>(Comparator.comparing(Cursor::entry, ORDER));
            for (Path run : runs) {
                Cursor cursor = new Cursor(run, curve);
                cursors.registerCloseable(cursor);
                if (cursor.advance()) {
                    heads.add(cursor);
                }
            }
            for (Cursor least = heads.poll(); least != null; least = heads.poll()) {
                sorted.accept(least.entry());
                if (least.advance()) {
                    heads.add(least);
                }
            }
        }
    }

    private static void read(List<Path> files, @Nullable HilbertCurve curve, IOConsumer<Entry> entries)
            throws IOException {
        for (Path file : files) {
            try (Cursor cursor = new Cursor(file, curve)) {
                while (cursor.advance()) {
                    entries.accept(cursor.entry());
                }
            }
        }
    }

    /** Its length comes first, so that it is read in one piece. */
    private void write(Entry entry, OutputStream out) throws IOException {
        encoded.clear();
        encoded.writeInt(0);
        ValueCodec.writeText(entry.partition, encoded);
        encoded.writeDouble(entry.x);
        encoded.writeDouble(entry.y);
        ValueCodec.writeBytes(entry.values, encoded);
        ByteBuffer.wrap(encoded.getSharedBuffer()).putInt(encoded.length() - Integer.BYTES);
        out.write(encoded.getSharedBuffer(), 0, encoded.length());
    }

    private static final class Cursor implements Closeable {
        private final Path file;
        private final @Nullable HilbertCurve curve;
        private final DataInputStream in;
        private final byte[] length = new byte[Integer.BYTES];
        private long left;
        private @Nullable Entry entry;

        Cursor(Path file, @Nullable HilbertCurve curve) throws IOException {
            this.file = file;
            this.curve = curve;
            this.left = Files.size(file) - 1;
            this.in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 1 << 16));
            if (in.read() != VERSION) {
                in.close();
                throw new IOException(file + " is damaged, or from a newer Rhumb");
            }
        }

        boolean advance() throws IOException {
            if (left == 0) {
                return false;
            }
            int size = in.readNBytes(length, 0, length.length) < length.length
                    ? -1
                    : ByteBuffer.wrap(length).getInt();
            left -= length.length + (long) size;
            if (size < 0 || left < 0) {
                throw new EOFException(file + " is cut off");
            }
            byte[] bytes = new byte[size];
            in.readFully(bytes);
            DataInputDeserializer fields = new DataInputDeserializer(bytes);
            String partition = ValueCodec.readText(fields);
            double x = fields.readDouble();
            double y = fields.readDouble();
            entry = new Entry(
                    partition.isEmpty() ? "" : partition,
                    x,
                    y,
                    curve == null ? 0 : curve.position(x, y),
                    ValueCodec.readBytes(fields));
            return true;
        }

        Entry entry() {
            return requireNonNull(entry);
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
