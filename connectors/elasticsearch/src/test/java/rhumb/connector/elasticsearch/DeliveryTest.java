package rhumb.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.elasticsearch.DirectSink.delete;
import static rhumb.connector.elasticsearch.DirectSink.insert;
import static rhumb.connector.elasticsearch.DirectSink.json;

import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.BasicType;
import rhumb.spi.Changes;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.testing.Await;
import rhumb.testing.SearchClient;
import rhumb.testing.SearchProxy;
import rhumb.testing.TcpProxy;
import rhumb.testing.TestServers;

/** Order, retries and memory while the server is slow, overloaded or away. */
@Tag("server")
class DeliveryTest {
    private static final CatalogTable TABLE = DirectSink.tableOf(BasicType.STRING);

    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();
    private SearchProxy front;

    @BeforeEach
    void startFront() throws IOException {
        front = SearchProxy.before(search);
    }

    @AfterEach
    void stopFront() {
        front.close();
    }

    private DirectSink open(String options) {
        return DirectSink.open(front.url(), index, options, TABLE);
    }

    private Map<String, String> values() {
        Map<String, String> values = new HashMap<>();
        search.documents(index)
                .forEach((id, document) -> values.put(id, document.get("v").asText()));
        return values;
    }

    private static Row[] rows(int count, int length) {
        return IntStream.range(0, count)
                .mapToObj(id -> insert(TABLE, id, "x".repeat(length)))
                .toArray(Row[]::new);
    }

    /** One change in four is a delete. The map follows what the index should hold. */
    private static void putOrDelete(
            DirectSink sink, Random random, int id, String value, Map<String, String> expected) {
        if (random.nextInt(4) == 0) {
            sink.write(delete(TABLE, id, null));
            expected.remove("" + id);
        } else {
            sink.write(insert(TABLE, id, value));
            expected.put("" + id, value);
        }
    }

    private static int changesIn(String body) {
        return (int) body.lines().filter(line -> line.contains("\"_id\"")).count();
    }

    @Test
    void aRowLeavesWithoutAFlush() {
        try (DirectSink sink = open("")) {
            sink.write(insert(TABLE, 1, "a"));
            Await.await("the row is there", () -> search.document(index, "1").isPresent());
        }
    }

    @Test
    void ofABacklogOnFewIdsOnlyTheLastStatesAreSent() {
        CountDownLatch written = new CountDownLatch(1);
        AtomicInteger sent = new AtomicInteger();
        front.onBulk(bulk -> {
            written.await();
            sent.addAndGet(changesIn(bulk.body()));
            return front.forward(bulk);
        });
        Random random = new Random(3);
        Map<String, String> expected = new HashMap<>();
        try (DirectSink sink = open("'max_batch_size': 400, 'max_concurrent_requests': 1")) {
            for (int change = 0; change < 20_000; change++) {
                int id = random.nextInt(change < 1000 ? 20 : 600);
                putOrDelete(sink, random, id, "v" + change, expected);
            }
            written.countDown();
            sink.flush();
        }
        assertThat(values()).isEqualTo(expected);
        assertThat(sent.get()).isBetween(600, 400 + 400 + 600);
    }

    @Test
    void lateChangesWaitForNewerStatesThoughTheServerIsFreeAndLeaveWhenTheBacklogEnds() throws InterruptedException {
        AtomicInteger sent = new AtomicInteger();
        front.onBulk(bulk -> {
            sent.addAndGet(changesIn(bulk.body()));
            return front.forward(bulk);
        });
        long madeAt = System.currentTimeMillis() - 60_000;
        Map<String, String> expected = new HashMap<>();
        try (DirectSink sink = open("'max_batch_size': 400, 'max_concurrent_requests': 1")) {
            for (int change = 0; change < 10_000; change++) {
                sink.writeMadeAt(madeAt, insert(TABLE, change % 50, "v" + change));
                expected.put("" + change % 50, "v" + change);
                if (change % 10 == 0) {
                    Thread.sleep(1);
                }
            }
            Await.await("the last states, with no flush", () -> values().equals(expected));
        }
        assertThat(sent.get()).isLessThan(5_000);
    }

    @Test
    void theLastChangeOfEachIdWinsThroughRejectedItemsAndLostOrCutReplies() {
        Random faults = new Random(1);
        AtomicInteger rejected = new AtomicInteger();
        front.onBulk(bulk -> switch (faults.nextInt(12)) {
            case 0 -> new SearchProxy.Response(429, "");
            case 1 -> new SearchProxy.Response(502, front.forward(bulk).body());
            case 2 -> new SearchProxy.Response(200, "{\"items\":[]}");
            case 3 -> new SearchProxy.Response(200, "{\"items\":[{\"index\":{\"sta");
            default -> front.rejecting(bulk, item -> faults.nextInt(40) == 0 && rejected.incrementAndGet() > 0);
        });
        Random random = new Random(2);
        Map<String, String> expected = new HashMap<>();
        try (DirectSink sink = open("'max_batch_size': 20, 'max_concurrent_requests': 6")) {
            for (int change = 0; change < 600; change++) {
                int id = random.nextInt(100);
                putOrDelete(sink, random, id, "v" + change, expected);
            }
            sink.flush();
        }
        assertThat(rejected).hasPositiveValue();
        assertThat(values()).isEqualTo(expected);
    }

    @Test
    void aRejectedItemIsNotSentAfterALaterChangeThatPassed() {
        CountDownLatch filled = new CountDownLatch(1);
        AtomicBoolean rejected = new AtomicBoolean();
        front.onBulk(bulk -> {
            filled.await();
            return front.rejecting(bulk, item -> item.contains("\"old\"") && !rejected.getAndSet(true));
        });
        try (DirectSink sink = open("'max_concurrent_requests': 1")) {
            sink.write(
                    insert(TABLE, 1, "first"),
                    insert(TABLE, 1, "old"),
                    delete(TABLE, 1, null),
                    insert(TABLE, 1, "new"));
            filled.countDown();
            sink.flush();
        }
        assertThat(rejected).isTrue();
        assertThat(values()).isEqualTo(Map.of("1", "new"));
    }

    @Test
    void aRequestThatTimedOutAndIsAppliedLateChangesNothing() throws Exception {
        List<SearchProxy.Request> late = new CopyOnWriteArrayList<>();
        Set<String> held = ConcurrentHashMap.newKeySet();
        front.onBulk(bulk -> {
            if (bulk.body().contains("\"old\"")
                    && held.add(bulk.body().substring(bulk.body().indexOf("_id")))) {
                late.add(bulk);
                new CountDownLatch(1).await();
            }
            return front.forward(bulk);
        });
        open("").close();
        try (DirectSink sink = DirectSink.plan(
                front.url(), index, "'request_timeout_ms': 500, 'max_batch_size': 1", Changes.CHANGELOG, TABLE)) {
            sink.write(
                            insert(TABLE, 1, "old"),
                            insert(TABLE, 2, "old"),
                            insert(TABLE, 1, "new"),
                            delete(TABLE, 2, null))
                    .flush();
        }
        assertThat(late).hasSize(2);
        for (SearchProxy.Request bulk : late) {
            assertThat(front.forward(bulk).body()).contains("version_conflict");
        }
        assertThat(values()).isEqualTo(Map.of("1", "new"));
    }

    @ParameterizedTest
    @MethodSource("rhumb.testing.TestServers#searchServers")
    void aDocumentFromAWriterWhoseClockWasAheadIsStillReplaced(SearchClient server) {
        DirectSink sink = DirectSink.open(server.url(), index + "-clock", "", TABLE);
        server.put("/" + index + "-clock/_doc/1?version_type=external&version=" + Long.MAX_VALUE, json("{'v': 'old'}"));
        sink.deliver(insert(TABLE, 1, "new"));
        assertThat(server.source(index + "-clock", "1")).hasValue("{\"id\":1,\"v\":\"new\"}");
    }

    @Test
    void aStalledServerBlocksTheWriterOnceItsBuffersAreFull() throws Exception {
        CountDownLatch stalled = new CountDownLatch(1);
        CountDownLatch resume = new CountDownLatch(1);
        front.onBulk(bulk -> {
            stalled.countDown();
            resume.await();
            return front.forward(bulk);
        });
        AtomicInteger taken = new AtomicInteger();
        try (DirectSink sink = open("'max_batch_bytes': 20000, 'max_concurrent_requests': 2")) {
            Thread writer = new Thread(() -> {
                for (Row row : rows(300, 1000)) {
                    sink.write(row);
                    taken.incrementAndGet();
                }
            });
            writer.start();
            stalled.await();
            Await.await("the writer waits", () -> writer.getState() == Thread.State.WAITING);
            assertThat(taken).hasValueLessThan(2 * 2 * 20);
            resume.countDown();
            writer.join();
            sink.flush();
        }
        assertThat(search.count(index)).isEqualTo(300);
    }

    @Test
    void aServerThatStopsReadingTimesOut() {
        open("").close();
        try (TcpProxy network = TcpProxy.to(front.port());
                DirectSink sink = DirectSink.plan(
                        "http://127.0.0.1:" + network.port(),
                        index,
                        "'request_timeout_ms': 1000, 'max_retry_count': 1",
                        Changes.CHANGELOG,
                        TABLE)) {
            sink.write(insert(TABLE, 1, "a")).flush();
            network.stall();
            assertThatThrownBy(() -> sink.write(rows(1, 16 << 20)).flush())
                    .isInstanceOf(OutageException.class)
                    .hasMessageContaining("did not answer in time");
        }
    }

    @Test
    void aDeadHostIsPassedOver() {
        try (TcpProxy dead = TcpProxy.to(URI.create(search.url()).getPort())) {
            dead.refuse();
            DirectSink.open("http://127.0.0.1:" + dead.port() + "," + search.url(), index, "'max_batch_size': 2", TABLE)
                    .deliver(rows(20, 1));
        }
        assertThat(search.count(index)).isEqualTo(20);
    }

    @Test
    void aReadOnlyIndexIsWaitedForAndThenAnOutage() {
        String settings = "/" + index + "/_settings";
        try (DirectSink sink = open("'max_retry_count': 1")) {
            search.put(settings, json("{'index.blocks.write': true}"));
            assertThatThrownBy(() -> open("")).hasMessageContaining("read-only", "index.blocks.write");
            front.onBulk(bulk -> {
                SearchProxy.Response refusal = front.forward(bulk);
                search.put(settings, json("{'index.blocks.write': false}"));
                return refusal;
            });
            sink.write(insert(TABLE, 1, "a")).flush();
            front.onBulk(front::forward);
            search.put(settings, json("{'index.blocks.write': true}"));
            assertThatThrownBy(() -> sink.write(insert(TABLE, 2, "b")).flush())
                    .isInstanceOf(OutageException.class)
                    .hasMessageContaining("cluster_block_exception");
        }
        assertThat(values()).isEqualTo(Map.of("1", "a"));
    }

    @Test
    void aRefusedRowIsNotRetriedAndEndsAQuietJob() {
        search.put("/" + index, json("{'mappings': {'properties': {'v': {'type': 'ip'}}}}"));
        AtomicInteger bulks = new AtomicInteger();
        CountDownLatch written = new CountDownLatch(1);
        front.onBulk(bulk -> {
            bulks.incrementAndGet();
            written.await();
            return front.forward(bulk);
        });
        try (DirectSink sink = open("")) {
            sink.write(insert(TABLE, 7, "no address"));
            written.countDown();
            sink.awaitFailure("cannot write db.t, key id=7 to index \"" + index, "column \"v\"", "not an IP");
        }
        assertThat(bulks).hasValue(1);
    }

    @Test
    void anIndexDeletedUnderTheJobFailsTheNextCheckpoint() {
        try (DirectSink sink = open("")) {
            sink.write(insert(TABLE, 1, "a")).flush();
            search.delete("/" + index);
            assertThatThrownBy(() -> sink.write(insert(TABLE, 2, "b")).flush())
                    .isInstanceOf(JobException.class)
                    .hasMessageContainingAll("was deleted while the job ran", "--from-scratch");
        }
    }

    @Test
    void aProxyWithASmallLimitGetsSmallerBulks() {
        AtomicInteger refused = new AtomicInteger();
        CountDownLatch filled = new CountDownLatch(1);
        front.onBulk(bulk -> {
            filled.await();
            return bulk.body().length() > 20_000 && refused.incrementAndGet() > 0
                    ? new SearchProxy.Response(413, "")
                    : front.forward(bulk);
        });
        try (DirectSink sink = open("'max_concurrent_requests': 1")) {
            sink.write(rows(100, 1000));
            filled.countDown();
            sink.flush();
        }

        assertThat(refused).hasPositiveValue();
        assertThat(search.count(index)).isEqualTo(100);
    }

    @Test
    void aDocumentAboveTheServersLimitFailsItsRow() {
        assertThatThrownBy(() -> DirectSink.open(search.url(), index, "", TABLE).deliver(rows(1, 100 << 20)))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll("db.t, key id=0", "HTTP 413", "http.max_content_length");
    }

    @Test
    void noRowIsLostWhileTheServerIsAway() {
        Row[] rows = rows(200, 1000);
        try (TcpProxy network = TcpProxy.to(URI.create(search.url()).getPort());
                Warnings warnings = new Warnings();
                DirectSink sink = DirectSink.open("http://127.0.0.1:" + network.port(), index, "", TABLE)) {
            sink.write(Arrays.copyOf(rows, 100)).flush();
            network.refuse();
            sink.write(Arrays.copyOfRange(rows, 100, 200));
            warnings.await("cannot reach http://127.0.0.1:" + network.port() + ": ");
            network.resume();
            sink.flush();
        }

        assertThat(search.count(index)).isEqualTo(200);
    }

    @Test
    void closingTheWriterBreaksOffItsRequest() throws InterruptedException {
        open("").close();
        CountDownLatch sent = new CountDownLatch(1);
        front.onBulk(bulk -> {
            sent.countDown();
            new CountDownLatch(1).await();
            return front.forward(bulk);
        });
        ThreadGroup threads = new ThreadGroup("writer");
        Thread writer = new Thread(threads, () -> {
            try (DirectSink sink = open("'request_timeout_ms': 3600000").write(insert(TABLE, 1, "a"))) {
                Await.await("the bulk is under way", () -> sent.getCount() == 0);
            }
        });
        writer.start();
        writer.join();

        Await.await(
                "no lane is left",
                () -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> threads.equals(thread.getThreadGroup())
                                && thread.getName().equals("elasticsearch-bulk")));
        assertThat(sent.getCount()).isZero();
    }
}
