package rhumb.connector.mysql.cdc.plan;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.plan.Bounds;
import rhumb.connector.mysql.cdc.binlog.BinlogOffset;
import rhumb.connector.mysql.cdc.binlog.GtidSet;
import rhumb.connector.mysql.cdc.plan.MySqlCdcOptions.StartupMode;
import rhumb.connector.mysql.cdc.plan.MySqlCdcOptions.StopMode;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/** Where a first run starts, and where the source ends. A field is set only in the mode that uses it. */
public record BinlogBounds(
        StartupMode startup,
        @Nullable BinlogOffset startOffset,
        @Nullable String startGtids,
        long startMillis,
        StopMode stop,
        @Nullable BinlogOffset stopOffset)
        implements Serializable {

    static final BinlogBounds DEFAULT = new BinlogBounds(StartupMode.INITIAL, null, null, 0, StopMode.NEVER, null);

    static BinlogBounds from(Options options) {
        StartupMode startup = options.get(MySqlCdcOptions.STARTUP_MODE);
        StopMode stop = options.get(MySqlCdcOptions.STOP_MODE);
        for (Option<?> option : List.of(
                MySqlCdcOptions.STARTUP_FILE, MySqlCdcOptions.STARTUP_POSITION, MySqlCdcOptions.STARTUP_GTIDS)) {
            requireMode(options, option, MySqlCdcOptions.STARTUP_MODE, StartupMode.SPECIFIC);
        }
        requireMode(options, MySqlCdcOptions.STARTUP_TIMESTAMP, MySqlCdcOptions.STARTUP_MODE, StartupMode.TIMESTAMP);
        requireMode(options, MySqlCdcOptions.STOP_FILE, MySqlCdcOptions.STOP_MODE, StopMode.SPECIFIC);
        requireMode(options, MySqlCdcOptions.STOP_POSITION, MySqlCdcOptions.STOP_MODE, StopMode.SPECIFIC);
        if (startup == StartupMode.SNAPSHOT_ONLY && stop != StopMode.NEVER) {
            throw options.refusal(
                    MySqlCdcOptions.STOP_MODE,
                    "stop.mode has no meaning with startup.mode = snapshot-only, which reads no binlog.\n"
                            + "  Remove one of the two.");
        }
        String gtids = options.find(MySqlCdcOptions.STARTUP_GTIDS)
                .map(GtidSet::toString)
                .orElse(null);
        BinlogOffset start = startup == StartupMode.SPECIFIC && gtids == null
                ? offset(options, MySqlCdcOptions.STARTUP_FILE, MySqlCdcOptions.STARTUP_POSITION)
                : null;
        BinlogOffset end = stop == StopMode.SPECIFIC
                ? offset(options, MySqlCdcOptions.STOP_FILE, MySqlCdcOptions.STOP_POSITION)
                : null;
        if (start != null && end != null && end.isBefore(start)) {
            throw options.refusal(
                    MySqlCdcOptions.STOP_POSITION,
                    "the stop position " + end + " is before the start position " + start + ".");
        }
        long millis = startup == StartupMode.TIMESTAMP ? options.get(MySqlCdcOptions.STARTUP_TIMESTAMP) : 0;
        if (millis > Instant.now().plus(Duration.ofMinutes(1)).toEpochMilli()) {
            throw options.refusal(
                    MySqlCdcOptions.STARTUP_TIMESTAMP,
                    "startup.timestamp is " + Instant.ofEpochMilli(millis) + ", which is in the future.\n"
                            + "  Give milliseconds since 1970.");
        }
        return new BinlogBounds(startup, start, gtids, millis, stop, end);
    }

    Bounds general() {
        return new Bounds(
                startup == StartupMode.INITIAL || startup == StartupMode.SNAPSHOT_ONLY,
                startup != StartupMode.SNAPSHOT_ONLY,
                startup == StartupMode.SPECIFIC || startup == StartupMode.TIMESTAMP,
                stop == StopMode.LATEST,
                stopOffset);
    }

    /** The start as the job file gives it. */
    String describeStart() {
        return switch (startup) {
            case SPECIFIC -> startup + " " + (startGtids == null ? startOffset : startGtids);
            case TIMESTAMP -> startup + " " + startMillis;
            default -> startup.toString();
        };
    }

    private static <M> void requireMode(Options options, Option<?> option, Option<M> modeOption, M mode) {
        if (options.has(option) && !options.get(modeOption).equals(mode)) {
            throw options.refusal(
                    option,
                    "option \"" + option.name() + "\" has no effect with " + modeOption.name() + " = "
                            + options.get(modeOption) + ".\n  Set " + modeOption.name() + " = " + mode
                            + ", or remove the option.");
        }
    }

    private static BinlogOffset offset(Options options, Option<String> file, Option<Long> position) {
        return new BinlogOffset(options.get(file), Math.max(BinlogOffset.FIRST_EVENT, options.get(position)));
    }
}
