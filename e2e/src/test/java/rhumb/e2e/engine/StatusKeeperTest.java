package rhumb.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.Variables;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.Planner;
import rhumb.engine.state.StateFolder;
import rhumb.engine.status.Phase;
import rhumb.engine.status.RunStatus;
import rhumb.engine.status.StatusKeeper;
import rhumb.spi.SourceDetails;

/** {@code verify} takes a healthy job's position as proof that all before it has been emitted. */
class StatusKeeperTest {
    private static final SourceDetails STREAMING = new SourceDetails("binlog.000001:9", Map.of("t", 5L), Map.of());

    @TempDir
    Path folder;

    @Test
    void aSourceThatReadsATableAgainHasNoPosition() {
        assertThat(after(new SourceDetails("", Map.of("t", 7L), Map.of("t", 900L)), Phase.SNAPSHOT)
                        .positions())
                .isEmpty();
    }

    @Test
    void aSourceThatSaysNothingKeepsItsRowsAndShowsItsPositionOnlyOnceTheJobIsDown() {
        RunStatus healthy = after(SourceDetails.NONE, Phase.STREAMING);
        assertThat(healthy.positions()).isEmpty();
        assertThat(healthy.rows()).isEqualTo(5);

        assertThat(after(SourceDetails.NONE, Phase.STOPPED).positions().values())
                .containsExactly(STREAMING.position());
    }

    /** The status of a job whose source was streaming, and then said that. */
    private RunStatus after(SourceDetails said, Phase phase) {
        Rhumb job = Rhumb.job(folder, "source { FakeSource { schema.fields { id = int } } }\nsink { Console {} }");
        AtomicReference<RunStatus> latest = new AtomicReference<>();
        try (Plan plan = Planner.plan(JobFile.read(job.file(), new Variables(Map.of(), Map.of())), Optional.empty());
                StateFolder state = StateFolder.lock(job.state())) {
            StatusKeeper keeper = new StatusKeeper(plan, state, latest::set);
            keeper.note(plan.sources().get(0), STREAMING);
            keeper.publish(Phase.STREAMING);
            assertThat(latest.get().positions().values()).containsExactly(STREAMING.position());

            keeper.note(plan.sources().get(0), said);
            keeper.publish(phase);
        }
        return latest.get();
    }
}
