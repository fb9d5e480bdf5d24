package rhumb.engine.state;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A lease on a disk. It ends with its process, however that ends, and no sooner. */
record LockedFile(Path workFolder, Path file, FileChannel channel) implements Lease {
    /** Closing any channel to a file frees the whole process's lock on it, so a held file is never opened again. */
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    /** Nothing while another run has it. */
    static synchronized Optional<Lease> tryAcquire(Path folder) throws IOException {
        Path file = folder.toRealPath().resolve(FILE);
        if (HELD_HERE.contains(file)) {
            return Optional.empty();
        }
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock() != null) {
                HELD_HERE.add(file);
                return Optional.of(new LockedFile(folder, file, channel));
            }
        } catch (OverlappingFileLockException expected) {
            // Another class loader's Rhumb has it.
        }
        channel.close();
        return Optional.empty();
    }

    @Override
    public boolean isOpen() {
        return channel.isOpen();
    }

    @Override
    public boolean isLost() {
        return false;
    }

    @Override
    public void check() {}

    @Override
    public void close() throws IOException {
        channel.close();
        HELD_HERE.remove(file);
    }
}
