package rhumb.connector.elasticsearch.bulk;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import rhumb.connector.elasticsearch.client.ElasticsearchClient;
import rhumb.core.event.Row;
import rhumb.core.json.JsonBuffer;
import rhumb.spi.Backlog;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.letters.LetterWriter;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/**
 * Keeps several bulk requests under way. An id always takes the same lane, and a lane sends nothing new until its last
 * bulk is acknowledged, so changes to one document stay in order through any retry. For one calling thread.
 */
public final class BulkPipeline implements AutoCloseable {
    static final Option<Integer> MAX_BATCH_SIZE = Option.of(
            "max_batch_size",
            OptionType.integerFrom(1),
            "The most documents in one bulk request. Without it, requests are sized by bytes and time.");
    static final Option<Integer> MAX_BATCH_BYTES = Option.of(
                    "max_batch_bytes",
                    OptionType.integer(1, 256 << 20),
                    "The most bytes in one bulk request. A larger document goes alone.")
            .withDefault(2 << 20);
    static final Option<Integer> CONCURRENT_REQUESTS = Option.of(
                    "max_concurrent_requests",
                    OptionType.integer(1, 64),
                    "How many bulk requests each parallel writer keeps under way.")
            .withDefault(3);

    public static final OptionSet OPTIONS = OptionSet.of(MAX_BATCH_SIZE, MAX_BATCH_BYTES, CONCURRENT_REQUESTS);

    private final BulkLane[] lanes;
    private final Consumer<RuntimeException> onFailure;
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    private final AtomicLong changedAt = new AtomicLong(Long.MAX_VALUE);
    private volatile boolean closed;

    /** For work outside a running job. */
    public BulkPipeline(ElasticsearchClient client, Options options) {
        this(client, options, DeadLetters.NONE.open(), () -> {}, failure -> {});
    }

    /**
     * @param letters take each row whose document the server refuses
     * @param fence runs before each request, and throws once another writer has taken this one's place
     * @param onFailure gets a failure on another thread, which every method then throws
     */
    public BulkPipeline(
            ElasticsearchClient client,
            Options options,
            LetterWriter letters,
            Runnable fence,
            Consumer<RuntimeException> onFailure) {
        this.onFailure = onFailure;
        VersionClock versions = new VersionClock(fence);
        lanes = new BulkLane[options.get(CONCURRENT_REQUESTS)];
        for (int i = 0; i < lanes.length; i++) {
            lanes[i] = new BulkLane(
                    new BulkSender(client, versions, letters),
                    options.get(MAX_BATCH_BYTES),
                    options.find(MAX_BATCH_SIZE).orElse(Integer.MAX_VALUE),
                    () -> System.currentTimeMillis() - changedAt.get(),
                    this::fail);
        }
    }

    /** When the source made the changes that follow, if it says. That tells a backlog from a stream that keeps up. */
    public void changedAt(@Nullable Long epochMillis) {
        changedAt.lazySet(epochMillis == null || epochMillis == Backlog.NO_TIME ? Long.MAX_VALUE : epochMillis);
    }

    /** Replaces the whole document. The buffer is free again on return. Without its row, a refusal is a failure. */
    public void index(ActionLine action, String id, JsonBuffer document, @Nullable Row row) {
        laneOf(id).add(action, id, document.array(), document.size(), row);
        throwIfFailed();
    }

    public void delete(ActionLine action, String id) {
        laneOf(id).add(action, id, ArrayUtils.EMPTY_BYTE_ARRAY, 0, null);
        throwIfFailed();
    }

    /** When the oldest write was taken that the server has not acknowledged. Any thread may ask. */
    public long pendingSince() {
        return Arrays.stream(lanes).mapToLong(BulkLane::pendingSince).min().orElseThrow();
    }

    /** Returns once the server has acknowledged everything so far. */
    public void flush() {
        Arrays.stream(lanes).forEach(BulkLane::hurry);
        for (BulkLane lane : lanes) {
            lane.awaitAcknowledged();
        }
        throwIfFailed();
    }

    public void throwIfFailed() {
        RuntimeException thrown = failure.get();
        if (thrown != null) {
            throw thrown;
        }
    }

    /** Drops what is not sent yet. */
    @Override
    public void close() {
        closed = true;
        Arrays.stream(lanes).forEach(BulkLane::stop);
    }

    private BulkLane laneOf(String id) {
        // Scrambled, since the engine may have chosen this writer by a hash of the same key.
        long scrambled = Integer.toUnsignedLong(id.hashCode() * 0x9E3779B9);
        return lanes[(int) ((scrambled * lanes.length) >>> Integer.SIZE)];
    }

    private void fail(Throwable cause) {
        RuntimeException thrown = cause instanceof RuntimeException known
                ? known
                : new IllegalStateException("a bulk request failed", cause);
        if (!closed && failure.compareAndSet(null, thrown)) {
            Arrays.stream(lanes).forEach(BulkLane::stop);
            onFailure.accept(thrown);
        }
    }
}
