package rhumb.spi.storage;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import rhumb.core.Internal;

/**
 * Keeps this process from changing a folder of an object store once its lease on it has passed to another. A lock on a
 * disk needs none, since it is never taken from a process that lives.
 */
@Internal
public abstract class Fence {
    private static final Map<Path, Fence> BY_FOLDER = new ConcurrentHashMap<>();

    /** That of the nearest folder, from the path itself upwards, that this process has leased. */
    public static Optional<Fence> around(Path path) {
        for (Path folder = path; folder != null; folder = folder.getParent()) {
            Fence fence = BY_FOLDER.get(folder);
            if (fence != null) {
                return Optional.of(fence);
            }
        }
        return Optional.empty();
    }

    /** Throws a {@code JobException} if the lease is lost, and an {@code OutageException} if it may be. It is cheap. */
    public abstract void check();

    /** A local folder that lasts as long as the lease. */
    public abstract Path scratch();

    /** False if this process has a fence there already. */
    protected final boolean raise(Path folder) {
        return BY_FOLDER.putIfAbsent(folder, this) == null;
    }

    protected final void lower(Path folder) {
        BY_FOLDER.remove(folder, this);
    }
}
