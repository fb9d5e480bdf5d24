package rhumb.spi;

import rhumb.core.Internal;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** What to do with a target on a job's first start. They never act on a resume. */
public final class SaveModes {
    public enum Schema {
        CREATE_SCHEMA_WHEN_NOT_EXIST,
        RECREATE_SCHEMA,
        ERROR_WHEN_SCHEMA_NOT_EXIST,
        IGNORE
    }

    public enum Data {
        APPEND_DATA,
        DROP_DATA,
        ERROR_WHEN_DATA_EXISTS
    }

    public static final Option<Schema> SCHEMA = Option.of(
                    "schema_save_mode",
                    OptionType.oneOf(Schema.class),
                    "What a first start does about the target itself.")
            .withDefault(Schema.CREATE_SCHEMA_WHEN_NOT_EXIST);
    public static final Option<Data> DATA = Option.of(
                    "data_save_mode",
                    OptionType.oneOf(Data.class),
                    "What a first start does about rows that the target already holds. A folder of files that holds some is refused unless this is written out.")
            .withDefault(Data.APPEND_DATA);
    public static final OptionSet OPTIONS = OptionSet.of(SCHEMA, DATA);

    private SaveModes() {}

    /**
     * Refuses the modes that act on a target before the first row, for targets that only the rows name.
     *
     * @param targets as in a message: {@code indexes whose names depend on the rows}
     */
    @Internal
    public static void requireNoneActsOn(String targets, Options options) {
        boolean recreates = options.get(SCHEMA) == Schema.RECREATE_SCHEMA;
        if (recreates || options.get(DATA) != Data.APPEND_DATA) {
            Option<?> mode = recreates ? SCHEMA : DATA;
            throw options.refusal(
                    mode,
                    mode.name() + " = " + options.get(mode) + " cannot act on " + targets
                            + ".\n  Remove the option, or use a fixed name.");
        }
    }
}
