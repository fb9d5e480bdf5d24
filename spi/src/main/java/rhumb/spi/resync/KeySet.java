package rhumb.spi.resync;

import java.io.IOException;
import java.nio.file.Files;
import org.apache.flink.util.IOUtils;
import rhumb.core.Internal;
import rhumb.spi.StepFolder;
import rhumb.spi.disk.Chains;

/** A table's {@link WrittenKeys} as they were at one moment, indexed on the disk by their hashes. */
@Internal
public final class KeySet implements AutoCloseable {
    private final Chains hashes;

    public KeySet(WrittenKeys keys, StepFolder step) {
        try {
            hashes = new Chains(Files.createDirectories(step.scratch()));
            keys.forEach(key -> hashes.append(Chains.hashOf(key), 1));
        } catch (IOException e) {
            throw step.failure(e);
        }
    }

    public boolean contains(byte[] key) {
        return hashes.last(hashes.slotOf(Chains.hashOf(key))) != 0;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(hashes);
    }
}
