package rhumb.engine.run.local;

import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.rpc.FencedRpcGateway;
import org.apache.flink.runtime.rpc.RpcEndpoint;
import org.apache.flink.runtime.rpc.RpcGateway;
import org.apache.flink.runtime.rpc.RpcServer;
import org.apache.flink.runtime.rpc.RpcService;
import org.apache.flink.runtime.rpc.exceptions.RpcConnectionException;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.flink.util.concurrent.FutureUtils;
import org.apache.flink.util.concurrent.ScheduledExecutor;
import org.apache.flink.util.concurrent.ScheduledExecutorServiceAdapter;
import org.jspecify.annotations.Nullable;

/** The endpoints of one cluster, by name. */
final class LocalRpcService implements RpcService {
    private final Map<String, Mailbox> mailboxes = new ConcurrentHashMap<>();
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            2, new ExecutorThreadFactory("flink-timer"), new ThreadPoolExecutor.DiscardPolicy());

    /** What a caller does with an answer may block, so it never runs on an endpoint's thread. It outlives the service by a moment. */
    private final ExecutorService answers = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            5,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            new ExecutorThreadFactory("flink-answer"));

    LocalRpcService() {
        // Each heartbeat cancels a time-out that lies days ahead.
        timer.setRemoveOnCancelPolicy(true);
    }

    @Override
    public <C extends RpcEndpoint & RpcGateway> RpcServer startServer(C endpoint, Map<String, String> loggingContext) {
        Mailbox mailbox = new Mailbox(endpoint, timer, answers);
        mailboxes.put(mailbox.getAddress(), mailbox);
        var unused = mailbox.getTerminationFuture()
                .whenComplete((done, failure) -> mailboxes.remove(mailbox.getAddress(), mailbox));
        return mailbox;
    }

    @Override
    public void stopServer(RpcServer server) {
        var unused = ((Mailbox) server).terminate();
    }

    @Override
    public <C extends RpcGateway> C getSelfGateway(Class<C> type, RpcServer server) {
        Mailbox mailbox = (Mailbox) server;
        return Gateway.to(mailbox, type, mailbox.fencingToken());
    }

    @Override
    public <C extends RpcGateway> CompletableFuture<C> connect(String address, Class<C> type) {
        return find(address, type, null);
    }

    @Override
    public <F extends Serializable, C extends FencedRpcGateway<F>> CompletableFuture<C> connect(
            String address, F fencingToken, Class<C> type) {
        return find(address, type, fencingToken);
    }

    private <C extends RpcGateway> CompletableFuture<C> find(
            String address, Class<C> type, @Nullable Serializable fencingToken) {
        Mailbox mailbox = mailboxes.get(address);
        return mailbox == null
                ? CompletableFuture.failedFuture(new RpcConnectionException("No endpoint has the address " + address))
                : mailbox.ask(
                        () -> CompletableFuture.completedFuture(Gateway.to(mailbox, type, fencingToken)),
                        Mailbox.USUAL_TIMEOUT);
    }

    @Override
    public ScheduledExecutor getScheduledExecutor() {
        return new ScheduledExecutorServiceAdapter(timer);
    }

    @Override
    public String getAddress() {
        return "";
    }

    @Override
    public int getPort() {
        return -1;
    }

    @Override
    public CompletableFuture<Void> closeAsync() {
        return FutureUtils.runAfterwards(
                FutureUtils.completeAll(
                        mailboxes.values().stream().map(Mailbox::terminate).toList()),
                timer::shutdownNow);
    }
}
