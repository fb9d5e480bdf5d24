package rhumb.engine.flink.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rhumb.spi.SourceDetails;
import rhumb.spi.SourceStatus;

/** The orders of signals that a real job does not make on demand. Its facts and its dimension each have one reader. */
class JobBoardTest {
    private final List<CompletableFuture<Long>> triggered = new ArrayList<>();
    private final List<OperatorEvent> sentToFacts = new ArrayList<>();
    private long now;
    private int attempt;
    private final JobBoard board = new JobBoard(this::trigger, () -> now);
    private final SourceProgress facts = board.add(new SourceRole("orders", List.of("named"), List.of()), () -> 1);
    private final SourceProgress dimension = board.add(new SourceRole("stores", List.of(), List.of("named")), () -> 1);

    private enum Says {
        BEHIND,
        WANTS_CHECKPOINT,
        CAUGHT_UP,
        ENDED,
        CLOSED
    }

    @BeforeEach
    void startReaders() {
        facts.readerStarted(0, attempt, sentToFacts::add);
        dimension.readerStarted(0, attempt, event -> {});
        tell(facts, Says.BEHIND);
        tell(dimension, Says.BEHIND);
    }

    @Test
    void aCheckpointOpensTheGateOnlyIfItBeganAfterTheDimensionCaughtUp() {
        board.checkpointBegins(1);
        tell(dimension, Says.CAUGHT_UP);
        board.checkpointCompleted(1);
        board.checkpointBegins(2);
        assertThat(sentToFacts).isEmpty();

        board.checkpointCompleted(2);
        checkpoint(3);
        assertThat(sentToFacts).hasSize(1);
    }

    @Test
    void nothingThatAFailedAttemptSaidOpensTheGateOrEndsTheRun() {
        tell(facts, Says.CAUGHT_UP);
        tell(dimension, Says.CAUGHT_UP);
        dimension.enumerator().status().caughtUp();
        board.checkpointBegins(1);
        assertThat(board.report().caughtUp()).isTrue();

        fail();
        tell(dimension, Says.CAUGHT_UP);
        assertThat(board.report().caughtUp()).isFalse();
        restart();
        board.take(report(dimension, attempt - 1, Says.ENDED, 0));
        tell(facts, Says.CAUGHT_UP);
        board.checkpointCompleted(1);
        // The enumerator's thread has yet to hear of the restart.
        checkpoint(2);
        assertThat(board.report().caughtUp()).isFalse();
        dimension.enumerator().reset();
        checkpoint(3);
        assertThat(board.report().caughtUp()).isFalse();
        assertThat(sentToFacts).isEmpty();

        dimension.enumerator().status().caughtUp();
        assertThat(board.report().caughtUp()).isTrue();
        checkpoint(4);
        assertThat(sentToFacts).hasSize(1);
    }

    @Test
    void aFailureShutsTheGateAgainAndTheEndOfTheDimensionOpensIt() {
        tell(dimension, Says.CAUGHT_UP);
        checkpoint(1);
        fail();
        restart();
        checkpoint(2);
        assertThat(sentToFacts).hasSize(1);

        tell(dimension, Says.ENDED);
        checkpoint(3);
        assertThat(sentToFacts).hasSize(2);
    }

    @Test
    void aBoundedSourceBesideOneThatHasCaughtUpCountsOnceACheckpointHasSeenItFinished() {
        tell(facts, Says.CAUGHT_UP);
        tell(dimension, Says.ENDED);
        checkpoint(1);
        assertThat(asksForACheckpoint()).isFalse();
        tell(dimension, Says.CLOSED);
        assertThat(board.report().caughtUp()).isFalse();

        assertThat(asksForACheckpoint()).isTrue();
        checkpoint(2);
        assertThat(board.report().caughtUp()).isTrue();
    }

    @Test
    void aCheckpointIsAskedForAtEachStartAndOnceForEachRequest() {
        assertThat(asksForACheckpoint()).isTrue();
        checkpoint(1);
        assertThat(asksForACheckpoint()).isFalse();

        tell(facts, Says.WANTS_CHECKPOINT);
        assertThat(asksForACheckpoint()).isTrue();
        facts.enumerator().status().requestCheckpoint();
        assertThat(asksForACheckpoint()).as("one is under way").isFalse();
        checkpoint(2);
        assertThat(asksForACheckpoint()).isTrue();
        checkpoint(3);
        assertThat(asksForACheckpoint()).isFalse();

        tell(dimension, Says.CAUGHT_UP);
        assertThat(asksForACheckpoint()).as("the gate waits for one").isTrue();
        checkpoint(4);
        fail();
        assertThat(asksForACheckpoint()).isFalse();
        restart();
        assertThat(asksForACheckpoint()).isTrue();
    }

    @Test
    void aCheckpointThatFlinkRefusesIsAskedForAgainAfterAPause() {
        checkpoint(1);
        tell(facts, Says.WANTS_CHECKPOINT);
        board.askForCheckpointIfWanted();
        triggered.get(0).completeExceptionally(new IllegalStateException("not all tasks run"));
        assertThat(asksForACheckpoint()).isFalse();

        now += TimeUnit.SECONDS.toNanos(1);
        assertThat(asksForACheckpoint()).isTrue();
    }

    @Test
    void rowsAddUpOverAttemptsAndAPositionEndsWithTheNextStart() {
        board.take(report(facts, attempt, Says.BEHIND, 5));
        fail();
        board.take(report(facts, attempt, Says.CLOSED, 7));
        assertThat(board.report().sources().get("orders").position()).isEqualTo("at 7");

        restart();
        assertThat(board.report().sources().get("orders").position()).isEmpty();
        board.take(report(facts, attempt, Says.BEHIND, 2));
        assertThat(board.report().rows()).isEqualTo(9);
    }

    @Test
    void lagIsWholeOnlyAfterACheckpointAndWhileEveryTaskIsHeard() {
        board.take(new TaskReport.OfSink("index 0", 700, false));
        assertThat(board.report().lagIsWhole()).isFalse();
        checkpoint(1);
        assertThat(board.report().lagMillis()).isEqualTo(700);
        assertThat(board.report().lagIsWhole()).isTrue();

        now += TimeUnit.SECONDS.toNanos(4);
        tell(facts, Says.BEHIND);
        tell(dimension, Says.BEHIND);
        assertThat(board.report().lagIsWhole()).as("the sink is silent").isFalse();
        board.take(new TaskReport.OfSink("index 0", 0, true));
        assertThat(board.report().lagIsWhole()).as("the sink has finished").isTrue();
        now += TimeUnit.SECONDS.toNanos(4);
        assertThat(board.report().lagIsWhole()).as("the readers are silent").isFalse();
    }

    private CompletableFuture<?> trigger() {
        triggered.add(new CompletableFuture<>());
        return triggered.get(triggered.size() - 1);
    }

    private boolean asksForACheckpoint() {
        int before = triggered.size();
        board.askForCheckpointIfWanted();
        return triggered.size() > before;
    }

    private void checkpoint(long number) {
        board.checkpointBegins(number);
        board.checkpointCompleted(number);
        triggered.forEach(request -> request.complete(number));
    }

    private void fail() {
        board.readerFailed(facts, 0);
        board.readerFailed(dimension, 0);
    }

    private void restart() {
        attempt++;
        dimension.enumerator().expectReset();
        startReaders();
    }

    private void tell(SourceProgress source, Says says) {
        board.take(report(source, attempt, says, 0));
    }

    private static TaskReport report(SourceProgress source, int ofAttempt, Says says, long rows) {
        SourceDetails details = new SourceDetails(rows == 0 ? "" : "at " + rows, Map.of("t", rows), Map.of());
        return new TaskReport.OfReader(
                source.role().uid(),
                0,
                ofAttempt,
                new SourceStatus.Reading(details, 0, 0, 0, true, false, says == Says.CAUGHT_UP),
                says == Says.WANTS_CHECKPOINT,
                says == Says.ENDED || says == Says.CLOSED,
                says == Says.CLOSED);
    }
}
