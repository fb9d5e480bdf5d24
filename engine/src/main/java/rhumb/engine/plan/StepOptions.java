package rhumb.engine.plan;

import java.util.List;
import rhumb.engine.lookup.LookupOptions;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;

/** The options that the engine adds to each connector's own. */
public final class StepOptions {
    static final Option<String> OUTPUT = Option.of(
                    "plugin_output", OptionType.TEXT, "The name by which later steps read this one.")
            .alsoSpelled("result_table_name");
    static final Option<List<String>> INPUT = Option.of(
                    "plugin_input",
                    OptionType.TEXTS,
                    "The `plugin_output` of each step to read. By default the step before this one.")
            .alsoSpelled("source_table_name");
    static final Option<Integer> PARALLELISM = Option.of(
            "parallelism",
            EnvOptions.PARALLELISM.type(),
            "How many subtasks this step has. By default the job's `parallelism`.");

    public static final OptionSet SOURCE = OptionSet.of(OUTPUT, PARALLELISM);
    /** All the options of a {@code dynamic_lookup} block. */
    public static final OptionSet LOOKUP = LookupOptions.ALL.plus(SOURCE);

    public static final OptionSet TRANSFORM = OptionSet.of(INPUT, OUTPUT, PARALLELISM);

    public static final OptionSet SINK = OptionSet.of(INPUT, PARALLELISM).ignoring("multi_table_sink_replica");

    private StepOptions() {}
}
