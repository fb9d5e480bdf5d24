package rhumb.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Verify and repair in seeded races with a job and its writers. {@code -Drhumb.seeds} runs more of them. */
class VerifyProtocolTest {
    private static final int SEEDS = Integer.getInteger("rhumb.seeds", 500);

    private record Found(Counts counts, List<Difference> differences) {
        List<String> keys() {
            return differences.stream().map(Difference::key).toList();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDifferenceIsReportedOnlyIfItIsRealAndOneThatLastsAlwaysIs(ModelSync.Kind kind) throws InterruptedException {
        long inFlight = 0;
        long reported = 0;
        long outages = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            ModelSync sync = damagedAndBehind(kind, seed);
            List<String> lasting = quiet(sync.damaged);

            Found found = verify(sync, VerifyRequest.Action.CHECK);

            assertThat(found.keys())
                    .as("seed %d", seed)
                    .isSubsetOf(sync.seenDamaged)
                    .containsAll(lasting);
            assertThat(found.counts().undecided()).as("seed %d", seed).isZero();
            inFlight += found.counts().inFlight();
            reported += found.keys().size();
            outages += sync.outages;
        }
        assertThat(List.of(inFlight, reported, outages)).allMatch(count -> count > SEEDS / 2);
    }

    @ParameterizedTest
    @EnumSource
    void aRepairRemovesWhatItReportsAndNeverLeavesAnOlderRow(ModelSync.Kind kind) throws InterruptedException {
        for (int seed = 0; seed < SEEDS; seed++) {
            ModelSync sync = damagedAndBehind(kind, seed);

            Found found = verify(sync, VerifyRequest.Action.REPAIR);

            assertThat(found.differences()).as("seed %d", seed).allMatch(Difference::repaired);
            sync.settle();
            assertThat(sync.target).as("seed %d", seed).isEqualTo(sync.source);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRepairThatMayDeleteOnlyAShareDeletesAllOrNone(ModelSync.Kind kind) throws InterruptedException {
        long withheld = 0;
        long deleted = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            ModelSync sync = damagedAndBehind(kind, seed);
            List<String> extra = quiet(sync.damaged).stream()
                    .filter(key -> !sync.source.containsKey(key))
                    .toList();
            boolean mayDelete = seed % 2 == 0;
            TargetComparer comparer = sync.comparer();
            Terms terms = new Terms(Set.of(), mayDelete ? 0.99 : 0, new RefusedRepairs());

            try (Findings findings = new Findings(comparer, VerifyRequest.REPAIR, terms, new ArrayList<>());
                    InFlightFilter filter =
                            new InFlightFilter(comparer, sync.progress(Duration.ofMinutes(10)), findings, line -> {})) {
                filter.run();
                findings.deleteIfFew(sync);
                withheld += findings.withheld();
            }

            sync.settle();
            if (mayDelete) {
                assertThat(sync.target).as("seed %d", seed).isEqualTo(sync.source);
                deleted += extra.size();
            } else {
                assertThat(sync.target.keySet()).as("seed %d", seed).containsAll(extra);
                assertThat(sync.target).as("seed %d", seed).containsAllEntriesOf(sync.source);
            }
        }
        assertThat(List.of(withheld, deleted)).allMatch(count -> count > 0);
    }

    /** As a replay does, with no wait: so the keys are also those that the job is writing. */
    @ParameterizedTest
    @EnumSource
    void aRepairOfKeysInFlightLeavesNoOlderRowUnlessItSaysSo(ModelSync.Kind kind) {
        List<String> keys =
                IntStream.range(0, ModelSync.KEYS).mapToObj(Integer::toString).toList();
        long overtakings = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            ModelSync sync = damagedAndBehind(kind, seed);

            Map<String, String> failures;
            try (Repairer repairer = new Repairer(sync.comparer())) {
                failures = repairer.repair(keys);
            }

            sync.settle();
            assertThat(quiet(failures.keySet())).as("seed %d", seed).isEmpty();
            assertThat(without(failures, sync.target)).as("seed %d", seed).isEqualTo(without(failures, sync.source));
            overtakings += sync.overtakings;
        }
        assertThat(overtakings > 0).isEqualTo(kind == ModelSync.Kind.PLAIN);
    }

    @Test
    void besideAJobThatGetsNoFurtherNothingIsReportedOrWritten() throws InterruptedException {
        long undecided = 0;
        for (int seed = 0; seed < SEEDS / 50; seed++) {
            ModelSync sync = damagedAndBehind(ModelSync.Kind.VERSIONED, seed);
            sync.stall();
            Map<String, String> before = Map.copyOf(sync.target);

            Found found = verify(sync, VerifyRequest.Action.REPAIR);

            assertThat(found.keys()).as("seed %d", seed).isEmpty();
            assertThat(found.counts().undecided())
                    .as("seed %d", seed)
                    .isGreaterThanOrEqualTo(quiet(sync.damaged).size());
            assertThat(sync.target).as("seed %d", seed).isEqualTo(before);
            undecided += found.counts().undecided();
        }
        assertThat(undecided).isPositive();
    }

    @ParameterizedTest
    @EnumSource
    void onlyCheckpointsThatBeganAfterTheLastRestartHadReadTheLogProveDelivery(ModelSync.Kind kind) {
        ModelSync sync = damagedAndBehind(kind, 1);
        sync.stall();
        CatchUp wait = sync.progress(Duration.ofMinutes(1)).catchUpWith(sync.comparer());
        sync.emitAll();
        assertThat(wait.state()).isEqualTo(CatchUp.State.UNDER_WAY);

        sync.restart();
        sync.completeCheckpoints(3);
        sync.beginCheckpoint();
        sync.emitAll();
        for (int more = 0; wait.state() != CatchUp.State.DONE; more++) {
            assertThat(more).isLessThan(3);
            sync.completeCheckpoints(1);
        }

        assertThat(sync.hasDeliveredAll()).isTrue();
    }

    private static ModelSync damagedAndBehind(ModelSync.Kind kind, int seed) {
        ModelSync sync = new ModelSync(kind, seed);
        sync.damage();
        sync.writeBacklog();
        return sync;
    }

    private static Found verify(ModelSync sync, VerifyRequest.Action action) throws InterruptedException {
        VerifyRequest request = new VerifyRequest(action, ModelSync.KEYS, Duration.ofMinutes(10));
        List<Difference> listed = new ArrayList<>();
        TargetComparer comparer = sync.comparer();
        Findings findings = new Findings(comparer, request, Terms.strict(), listed);
        try (InFlightFilter filter =
                new InFlightFilter(comparer, sync.progress(request.patience()), findings, line -> {})) {
            filter.run();
        }
        return new Found(findings.counts(), listed);
    }

    private static List<String> quiet(Set<String> keys) {
        return keys.stream()
                .filter(key -> Integer.parseInt(key) >= ModelSync.FIRST_QUIET_KEY)
                .toList();
    }

    private static Map<String, String> without(Map<String, String> failures, Map<String, String> rows) {
        Map<String, String> rest = new TreeMap<>(rows);
        rest.keySet().removeAll(failures.keySet());
        return rest;
    }
}
