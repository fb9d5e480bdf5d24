package rhumb.engine.run.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.flink.runtime.rpc.FencedRpcEndpoint;
import org.apache.flink.runtime.rpc.FencedRpcGateway;
import org.apache.flink.runtime.rpc.RpcService;
import org.apache.flink.runtime.rpc.RpcTimeout;
import org.apache.flink.runtime.rpc.exceptions.EndpointNotStartedException;
import org.apache.flink.runtime.rpc.exceptions.FencingTokenException;
import org.apache.flink.runtime.rpc.exceptions.RecipientUnreachableException;
import org.apache.flink.runtime.rpc.exceptions.RpcConnectionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LocalRpcServiceTest {
    private static final String LEADER = "leader";

    public interface Notes extends FencedRpcGateway<String> {
        void add(int note);

        CompletableFuture<List<Integer>> all();

        CompletableFuture<Void> never(@RpcTimeout Duration timeout);
    }

    private static final class Notebook extends FencedRpcEndpoint<String> implements Notes {
        final List<Integer> notes = new ArrayList<>();
        final CompletableFuture<Void> stopped = new CompletableFuture<>();

        Notebook(RpcService service) {
            super(service, "notebook", LEADER);
        }

        @Override
        public void add(int note) {
            validateRunsInMainThread();
            if (note < 0) {
                throw new IllegalArgumentException("negative");
            }
            notes.add(note);
        }

        @Override
        public CompletableFuture<List<Integer>> all() {
            return CompletableFuture.completedFuture(List.copyOf(notes));
        }

        @Override
        public CompletableFuture<Void> never(Duration timeout) {
            return new CompletableFuture<>();
        }

        @Override
        protected CompletableFuture<Void> onStop() {
            return stopped;
        }
    }

    private final LocalRpcService service = new LocalRpcService();
    private final Notebook notebook = new Notebook(service);

    @AfterEach
    void close() throws Exception {
        notebook.stopped.complete(null);
        service.close();
        assertThat(notebook.getTerminationFuture()).isCompleted();
    }

    @Test
    void callsArriveInOrderAndOneThatFailsStopsNoOther() throws Exception {
        Notes notes = started(LEADER);
        IntStream.range(-1, 1000).forEach(notes::add);
        assertThat(notes.all().get()).isEqualTo(IntStream.range(0, 1000).boxed().toList());
    }

    @Test
    void aCallForAnotherLeaderIsRefused() throws Exception {
        Notes stale = started("earlier");
        stale.add(1);
        assertThatThrownBy(stale.all()::get).hasCauseInstanceOf(FencingTokenException.class);
        assertThat(notebook.getSelfGateway(Notes.class).all().get()).isEmpty();
    }

    @Test
    void anUnansweredCallEndsAtItsOwnTimeOut() throws Exception {
        assertThatThrownBy(started(LEADER).never(Duration.ofMillis(1))::get).hasCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void anEndpointAnswersOnlyFromItsStartUntilItsStopIsComplete() throws Exception {
        assertThatThrownBy(service.connect("other", Notes.class)::get).hasCauseInstanceOf(RpcConnectionException.class);
        assertThatThrownBy(service.connect("notebook", Notes.class)::get)
                .hasCauseInstanceOf(EndpointNotStartedException.class);
        Notes notes = started(LEADER);

        CompletableFuture<Void> closed = notebook.closeAsync();
        notes.add(1);
        assertThat(notes.all().get()).containsExactly(1);
        assertThat(closed).isNotDone();

        notebook.stopped.complete(null);
        closed.get();
        assertThatThrownBy(notes.all()::get).hasCauseInstanceOf(RecipientUnreachableException.class);
    }

    private Notes started(String token) throws Exception {
        notebook.start();
        return service.connect("notebook", token, Notes.class).get();
    }
}
