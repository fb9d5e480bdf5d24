package rhumb.engine.run.local;

import java.io.Serializable;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.runtime.rpc.FencedRpcEndpoint;
import org.apache.flink.runtime.rpc.MainThreadValidatorUtil;
import org.apache.flink.runtime.rpc.RpcEndpoint;
import org.apache.flink.runtime.rpc.RpcServer;
import org.apache.flink.runtime.rpc.exceptions.EndpointNotStartedException;
import org.apache.flink.runtime.rpc.exceptions.RecipientUnreachableException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.flink.util.concurrent.FutureUtils;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One endpoint's main thread, which takes its calls in the order that they were made, from its start until it has stopped. */
final class Mailbox implements RpcServer {
    /** Flink's own, for a cluster in one process. */
    static final Duration USUAL_TIMEOUT = Duration.ofMinutes(5);

    private static final Logger LOGGER = LoggerFactory.getLogger(Mailbox.class);

    private enum State {
        IDLE,
        RUNNING,
        STOPPING,
        GONE
    }

    private final RpcEndpoint endpoint;
    private final MainThreadValidatorUtil mainThread;
    private final ExecutorService thread;
    private final ScheduledExecutorService timer;
    private final Executor answers;
    private final CompletableFuture<Void> termination = new CompletableFuture<>();

    /** Only the main thread uses it. */
    private State state = State.IDLE;

    Mailbox(RpcEndpoint endpoint, ScheduledExecutorService timer, Executor answers) {
        this.endpoint = endpoint;
        this.timer = timer;
        this.answers = answers;
        mainThread = new MainThreadValidatorUtil(endpoint);
        thread = Executors.newSingleThreadExecutor(new ExecutorThreadFactory("flink-" + endpoint.getEndpointId()));
    }

    RpcEndpoint endpoint() {
        return endpoint;
    }

    @Nullable
    Serializable fencingToken() {
        return endpoint instanceof FencedRpcEndpoint<?> fenced ? fenced.getFencingToken() : null;
    }

    @Override
    public void start() {
        post(
                () -> {
                    if (state == State.IDLE) {
                        state = State.RUNNING;
                        endpoint.internalCallOnStart();
                    }
                },
                this::end);
    }

    @Override
    public void stop() {
        tell(() -> state = state == State.RUNNING ? State.IDLE : state);
    }

    /** The endpoint takes calls until its own stop is complete. */
    CompletableFuture<Void> terminate() {
        post(
                () -> {
                    if (state == State.IDLE) {
                        end(null);
                    } else if (state == State.RUNNING) {
                        state = State.STOPPING;
                        var unused = endpoint.internalCallOnStop()
                                .whenComplete((done, failure) -> post(() -> end(failure), gone -> {}));
                    }
                },
                this::end);
        return termination;
    }

    private void end(@Nullable Throwable failure) {
        if (state != State.GONE) {
            state = State.GONE;
            thread.shutdown();
            answers.execute(() -> FutureUtils.doForward(null, failure, termination));
        }
    }

    void tell(ThrowingRunnable<Throwable> call) {
        whileRunning(call, failure -> {
            if (!(failure instanceof RecipientUnreachableException)) {
                LOGGER.error("A call to {} failed", getAddress(), failure);
            }
        });
    }

    <V> CompletableFuture<V> ask(Callable<CompletableFuture<V>> call, Duration timeout) {
        CompletableFuture<V> answer = new CompletableFuture<>();
        whileRunning(() -> FutureUtils.forward(call.call(), answer), answer::completeExceptionally);
        CompletableFuture<V> delivered = new CompletableFuture<>();
        FutureUtils.forwardAsync(answer.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS), delivered, answers);
        return delivered;
    }

    private void whileRunning(ThrowingRunnable<Throwable> call, Consumer<Throwable> failed) {
        post(
                () -> {
                    switch (state) {
                        case RUNNING, STOPPING -> call.run();
                        case IDLE -> throw new EndpointNotStartedException(getAddress() + " has not started");
                        case GONE -> throw unreachable();
                    }
                },
                failed);
    }

    private void post(ThrowingRunnable<Throwable> work, Consumer<Throwable> failed) {
        try {
            thread.execute(() -> {
                mainThread.enterMainThread();
                try {
                    work.run();
                } catch (Throwable e) {
                    ExceptionUtils.rethrowIfFatalErrorOrOOM(e);
                    failed.accept(e);
                } finally {
                    mainThread.exitMainThread();
                }
            });
        } catch (RejectedExecutionException e) {
            failed.accept(unreachable());
        }
    }

    private RecipientUnreachableException unreachable() {
        return new RecipientUnreachableException("this process", getAddress(), "a call after its end");
    }

    @Override
    public void runAsync(Runnable work) {
        tell(work::run);
    }

    @Override
    public <V> CompletableFuture<V> callAsync(Callable<V> work, Duration timeout) {
        return ask(() -> CompletableFuture.completedFuture(work.call()), timeout);
    }

    @Override
    public void scheduleRunAsync(Runnable work, long millis) {
        var unused = timer.schedule(() -> runAsync(work), millis, TimeUnit.MILLISECONDS);
    }

    @Override
    public CompletableFuture<Void> getTerminationFuture() {
        return termination;
    }

    @Override
    public String getAddress() {
        return endpoint.getEndpointId();
    }

    @Override
    public String getHostname() {
        return "localhost";
    }
}
