package rhumb.engine.flink;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import rhumb.engine.plan.EnvOptions;
import rhumb.engine.plan.Plan;
import rhumb.spi.JobMode;
import rhumb.spi.option.Options;

/** Flink's configuration for a job, wherever it runs. */
public final class FlinkSettings {
    /** What the order of changes, the state folder and listening on loopback rest on. */
    private static final Pattern RESERVED = Pattern.compile(
            "execution\\.(runtime-mode|target|state-recovery\\..*|savepoint.*|checkpointing\\.(mode|unaligned.*|dir|savepoint-dir|storage|create-subdir|externalized.*))"
                    + "|state\\.(checkpoints|savepoints)\\.dir|parallelism\\.default|jobmanager\\.execution\\.failover-strategy|.*[.-](address|host)");

    private FlinkSettings() {}

    public static Configuration of(Plan plan) {
        Options env = plan.env();
        Map<String, String> settings = new HashMap<>();
        settings.put("pipeline.name", plan.name());
        settings.put("pipeline.object-reuse", "true");
        settings.put("pipeline.generic-types", "false");
        settings.put("pipeline.closure-cleaner-level", "NONE");
        settings.put("pipeline.auto-watermark-interval", "0 ms");
        // Fixed, so that saved state opens at any parallelism.
        settings.put("pipeline.max-parallelism", "128");
        // Batch jobs too, since only this mode takes checkpoints.
        settings.put("execution.runtime-mode", "STREAMING");
        settings.put("execution.buffer-timeout.interval", "10 ms");
        settings.put("execution.checkpointing.interval", env.get(EnvOptions.CHECKPOINT_INTERVAL) + " ms");
        settings.put("execution.checkpointing.timeout", env.get(EnvOptions.CHECKPOINT_TIMEOUT) + " ms");
        settings.put("execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
        addRestarts(plan, settings);
        addLookupState(plan, settings);
        env.find(EnvOptions.FLINK).orElse(Map.of()).forEach((name, value) -> {
            if (RESERVED.matcher(name).matches()) {
                throw env.refusal(
                        EnvOptions.FLINK,
                        "flink." + name + " cannot be set, since Rhumb's guarantees rest on its own value for it."
                                + "\n  Remove it. Use --state for the place of checkpoints, and parallelism for the number of subtasks.");
            }
            settings.put(name, value);
        });
        return Configuration.fromMap(settings);
    }

    /** A dimension may exceed the heap, and a checkpoint should copy only what has changed in it. */
    private static void addLookupState(Plan plan, Map<String, String> settings) {
        plan.lookups().stream()
                .mapToInt(lookup -> lookup.step().parallelism())
                .max()
                .ifPresent(subtasks -> {
                    settings.put("state.backend.type", "rocksdb");
                    settings.put("state.backend.rocksdb.use-bloom-filter", "true");
                    // A large file's filter would not stay in the block cache whole, and be read again for each key.
                    settings.put("state.backend.rocksdb.memory.partitioned-index-filters", "true");
                    settings.put("execution.checkpointing.incremental", "true");
                    settings.put("execution.checkpointing.unaligned.enabled", "false");
                    // Outside the heap, and shared out among the slots. A cluster has its own.
                    settings.put("taskmanager.memory.managed.size", (64 + 64 * subtasks) + " mb");
                });
    }

    private static void addRestarts(Plan plan, Map<String, String> settings) {
        Optional<Integer> times = plan.env().find(EnvOptions.RETRY_TIMES);
        Optional<Integer> interval = plan.env().find(EnvOptions.RETRY_INTERVAL);
        boolean streaming = plan.mode() == JobMode.STREAMING;
        if (streaming && times.isEmpty() && interval.isEmpty()) {
            settings.put("restart-strategy.type", "exponential-delay");
            settings.put("restart-strategy.exponential-delay.initial-backoff", "1 s");
            settings.put("restart-strategy.exponential-delay.max-backoff", "30 s");
            settings.put("restart-strategy.exponential-delay.reset-backoff-threshold", "2 min");
        } else {
            settings.put("restart-strategy.type", "fixed-delay");
            settings.put(
                    "restart-strategy.fixed-delay.attempts",
                    times.orElse(streaming ? Integer.MAX_VALUE : 3).toString());
            settings.put("restart-strategy.fixed-delay.delay", interval.orElse(3) + " s");
        }
    }
}
