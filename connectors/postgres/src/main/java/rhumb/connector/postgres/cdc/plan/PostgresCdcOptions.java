package rhumb.connector.postgres.cdc.plan;

import java.util.List;
import java.util.Locale;
import rhumb.cdc.connection.ServerOptions;
import rhumb.cdc.plan.Bounds;
import rhumb.cdc.plan.CdcOptions;
import rhumb.cdc.plan.TableOptions;
import rhumb.connector.postgres.cdc.slot.SlotNames;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** The options of the Postgres-CDC source. */
public final class PostgresCdcOptions {
    public enum StartupMode {
        INITIAL,
        EARLIEST,
        LATEST,
        SNAPSHOT_ONLY;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    enum OnUnloggedValue {
        FAIL,
        READ;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private enum StopMode {
        NEVER,
        LATEST;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private enum Plugin {
        PGOUTPUT;

        @Override
        public String toString() {
            return "pgoutput";
        }
    }

    static final Option<List<String>> SCHEMA_NAMES = Option.of(
            "schema-names",
            OptionType.TEXTS,
            "The schemas to look in. With no option that names tables, all their tables are read.");
    static final Option<StartupMode> STARTUP_MODE = Option.of(
                    "startup.mode",
                    OptionType.oneOf(StartupMode.class),
                    "Where a first run starts. `initial` reads the tables and then their changes, `snapshot-only` just the tables,"
                            + " `latest` the changes from now on, and `earliest` those that an existing slot holds.")
            .withDefault(StartupMode.INITIAL);
    private static final Option<StopMode> STOP_MODE = Option.of(
                    "stop.mode",
                    OptionType.oneOf(StopMode.class),
                    "`latest` ends the source where the log ended at the start of the run or the end of its snapshot, and removes its slot.")
            .withDefault(StopMode.NEVER);
    static final Option<OnUnloggedValue> ON_UNLOGGED_VALUE = Option.of(
                    "on_unlogged_value",
                    OptionType.oneOf(OnUnloggedValue.class),
                    "For a sink that appends, where a change lacks a large or generated value that the job has not kept. `read` takes"
                            + " the table's, which may be a later one, and leaves the change out if its row is gone.")
            .withDefault(OnUnloggedValue.FAIL);

    private static final Option<Plugin> PLUGIN = Option.of(
            "decoding.plugin.name",
            OptionType.oneOf(Plugin.class),
            "Accepted for SeaTunnel's job files. Every server has this plugin.");

    public static final OptionSet ALL = ServerOptions.ALL
            .plus(TableOptions.ALL)
            .plus(OptionSet.of(
                    SCHEMA_NAMES,
                    SlotNames.SLOT,
                    SlotNames.PUBLICATION,
                    STARTUP_MODE,
                    STOP_MODE,
                    CdcOptions.SPLIT_SIZE,
                    CdcOptions.FETCH_SIZE,
                    CdcOptions.EXACTLY_ONCE,
                    CdcOptions.SCHEMA_CHANGES,
                    CdcOptions.ON_TRUNCATE,
                    ON_UNLOGGED_VALUE,
                    PLUGIN))
            .plus(CdcOptions.OF_SEATUNNEL);

    private PostgresCdcOptions() {}

    public static Bounds bounds(Options options) {
        StartupMode startup = options.get(STARTUP_MODE);
        boolean stops = options.get(STOP_MODE) == StopMode.LATEST;
        if (startup == StartupMode.SNAPSHOT_ONLY && stops) {
            throw options.refusal(
                    STOP_MODE,
                    "stop.mode has no meaning with startup.mode = snapshot-only, which reads no log.\n  Remove one of the two.");
        }
        return new Bounds(
                startup == StartupMode.INITIAL || startup == StartupMode.SNAPSHOT_ONLY,
                startup != StartupMode.SNAPSHOT_ONLY,
                false,
                stops,
                null);
    }
}
