package rhumb.engine.run;

import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.flink.SavedSplits;
import rhumb.engine.handover.HandOver;
import rhumb.engine.identity.JobIdentity;
import rhumb.engine.plan.EnvOptions;
import rhumb.engine.plan.LogHolds;
import rhumb.engine.plan.Plan;
import rhumb.engine.state.CheckpointStore;
import rhumb.engine.state.Start;
import rhumb.engine.state.StateFolder;
import rhumb.engine.state.TargetSetup;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Options;

/** A job that is ready to start: its targets checked and set up, and its state folder made its own. */
record Prepared(JobGraph graph, Configuration configuration, Start start) {
    /** Changes the state folder and the targets only once every check has passed. */
    static Prepared of(FlinkJob job, StateFolder state, Start.From from) {
        Run.requireNoneOnCluster(state);
        Plan plan = job.plan();
        CheckpointStore store = state.store();
        HandOver.finishInterrupted(plan, state);
        Start start = Start.of(plan, from);
        // Where this cannot read the checkpoint, Flink tries next, and the job fails with the reason if it cannot
        // either.
        plan.sources().forEach(source -> SavedSplits.checkStart(plan, source, start.checkpoint()));
        TargetSetup targets = start.checkTargets(plan);
        start.checkMergedKeys(plan);
        Prepared prepared = build(job, store, start);
        store.requireWritable();
        plan.letters().ifPresent(DeadLetterQueue::prepare);
        start.checkpoint().ifPresentOrElse(store::keepOnly, () -> {
            LogHolds.of(plan).releaseFormer();
            store.setAside();
        });
        store.noteOwner(plan.home());
        targets.apply();
        start.askForResyncs(plan);
        store.record(JobIdentity.of(plan));
        return prepared;
    }

    /** Tells the user where it resumes from. */
    Prepared announced() {
        start.checkpoint().ifPresent(checkpoint -> UserLog.info("Resuming from " + checkpoint + "."));
        return this;
    }

    private static Prepared build(FlinkJob job, CheckpointStore store, Start start) {
        Configuration configuration = job.settings();
        configuration.setString(
                "execution.checkpointing.dir", store.checkpoints().toString());
        configuration.setString(
                "execution.checkpointing.savepoint-dir", store.savepoints().toString());
        configuration.setString("execution.checkpointing.create-subdir", "false");
        start.checkpoint().ifPresent(checkpoint -> {
            configuration.setString(
                    "execution.state-recovery.path", checkpoint.location().toString());
            // Flink removes what it has claimed once a newer checkpoint is complete. But incremental checkpoints that
            // follow a claimed savepoint look for its files in their own folder, and cannot be restored.
            boolean unclaimable =
                    checkpoint.isSavepoint() && configuration.get(CheckpointingOptions.INCREMENTAL_CHECKPOINTS);
            configuration.setString("execution.state-recovery.claim-mode", unclaimable ? "NO_CLAIM" : "CLAIM");
        });
        try {
            return new Prepared(job.graph(configuration).getJobGraph(), configuration, start);
        } catch (IllegalArgumentException e) {
            Options env = job.plan().env();
            throw env.has(EnvOptions.FLINK)
                    ? env.refusal(EnvOptions.FLINK, "Flink refuses one of the flink.* settings: " + e.getMessage())
                    : e;
        }
    }
}
