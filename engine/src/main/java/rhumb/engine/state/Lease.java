package rhumb.engine.state;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The right to change a job's state, which one run has at a time. It ends with its process, however that ends. */
record Lease(Path file, FileChannel channel) implements Closeable {
    /** Closing any channel to a file frees the whole process's lock on it, so a held file is never opened again. */
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    /** Nothing while another run has it. */
    static synchronized Optional<Lease> tryAcquire(Path folder) throws IOException {
        Path file = folder.toRealPath().resolve("lock");
        if (HELD_HERE.contains(file)) {
            return Optional.empty();
        }
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock() != null) {
                HELD_HERE.add(file);
                return Optional.of(new Lease(file, channel));
            }
        } catch (OverlappingFileLockException expected) {
            // Another class loader's Rhumb has it.
        }
        channel.close();
        return Optional.empty();
    }

    boolean isHeld() {
        return channel.isOpen();
    }

    @Override
    public void close() throws IOException {
        channel.close();
        HELD_HERE.remove(file);
    }
}
