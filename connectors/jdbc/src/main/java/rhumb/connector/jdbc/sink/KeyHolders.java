package rhumb.connector.jdbc.sink;

import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.util.IOUtils;
import rhumb.core.table.TableId;
import rhumb.spi.StepFolder;
import rhumb.spi.disk.Chains;
import rhumb.spi.resync.WrittenKeys;

/**
 * Which inputs of a shared table have each key, so that a row that is inserted into its new shard outlives the delete from
 * its old one. It is one writer's index of the inputs' {@link WrittenKeys}, and knows a key's latest two holders.
 */
final class KeyHolders implements AutoCloseable {
    private static final int NOBODY = 0;

    private final Map<TableId, Integer> numbers = new HashMap<>();
    private final StepFolder folder;
    /** A chain's first member is the numbers of two holders, the later in the low half. */
    private final Chains pairs;

    /** All of this writer's keys must be stored by now. */
    KeyHolders(SinkPlan plan, PlannedTable anyInput) {
        folder = plan.ownership().folder();
        try {
            pairs = new Chains(Files.createDirectories(folder.scratch()));
            for (PlannedTable input : plan.inputsBeside(anyInput)) {
                Optional<WrittenKeys> written = plan.ownership().writtenKeysOf(input);
                if (written.isPresent()) {
                    written.get().forEach(key -> add(key, input));
                }
            }
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    boolean hasAnother(byte[] key, PlannedTable input) {
        return without(input, pairs.first(slotOf(key))) != NOBODY;
    }

    void add(byte[] key, PlannedTable input) {
        long slot = slotOf(key);
        pairs.setFirst(slot, without(input, pairs.first(slot)) << Integer.SIZE | numberOf(input));
    }

    /** Unless the input has the key already, it becomes the only one that does. */
    void take(byte[] key, PlannedTable input) {
        long slot = slotOf(key);
        if (without(input, pairs.first(slot)) == pairs.first(slot)) {
            pairs.setFirst(slot, numberOf(input));
        }
    }

    void remove(byte[] key, PlannedTable input) {
        long slot = slotOf(key);
        pairs.setFirst(slot, without(input, pairs.first(slot)));
    }

    private long without(PlannedTable input, long pair) {
        int number = numberOf(input);
        int later = (int) pair;
        long earlier = pair >>> Integer.SIZE;
        return later == number ? earlier : earlier == number ? later : pair;
    }

    private int numberOf(PlannedTable input) {
        return numbers.computeIfAbsent(input.input().id(), unseen -> numbers.size() + 1);
    }

    private long slotOf(byte[] key) {
        long hash = Chains.hashOf(key);
        try {
            if (pairs.append(hash, 1) == 0) {
                pairs.setFirst(pairs.slotOf(hash), NOBODY);
            }
        } catch (IOException e) {
            throw folder.failure(e);
        }
        return pairs.slotOf(hash);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(pairs);
    }
}
