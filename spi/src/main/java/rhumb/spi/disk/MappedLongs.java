package rhumb.spi.disk;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.UUID;
import rhumb.core.Internal;

/** An array of longs in a temporary file, so that its size is no concern of the heap. All start as zero. */
@Internal
public final class MappedLongs implements AutoCloseable {
    /** 64 MiB a mapping, since a process may have only some 65,000 of them. */
    private static final int PAGE_BITS = 23;

    private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;
    private static final int STEP = 1 << 17;
    private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(STEP * Long.BYTES);

    private final FileChannel file;
    private LongBuffer[] pages = new LongBuffer[0];
    private long size;

    public MappedLongs(Path folder) throws IOException {
        file = FileChannel.open(folder.resolve("index-" + UUID.randomUUID()), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
    }

    /** The room is written and not only mapped, so that a full disk is an exception here and no signal later. */
    public void reserve(long longs) throws IOException {
        while (size < longs) {
            int page = (int) (size >>> PAGE_BITS);
            if (page == pages.length) {
                pages = Arrays.copyOf(pages, page + 1);
                pages[page] = file.map(
                                FileChannel.MapMode.READ_WRITE, size * Long.BYTES, (long) Long.BYTES << PAGE_BITS)
                        .order(ByteOrder.nativeOrder())
                        .asLongBuffer();
            }
            for (ByteBuffer zeros = ZEROS.duplicate(); zeros.hasRemaining(); ) {
                file.write(zeros, size * Long.BYTES + zeros.position());
            }
            size += STEP;
        }
    }

    public long get(long index) {
        return pages[(int) (index >>> PAGE_BITS)].get((int) index & PAGE_MASK);
    }

    public void set(long index, long value) {
        pages[(int) (index >>> PAGE_BITS)].put((int) index & PAGE_MASK, value);
    }

    /** Gives the room back at once, which a mapping alone would hold until it is collected. */
    @Override
    public void close() throws IOException {
        pages = new LongBuffer[0];
        try (file) {
            if (file.isOpen()) {
                file.truncate(0);
            }
        }
    }
}
