package rhumb.spi.resync;

import rhumb.core.Internal;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** What becomes of rows that a sink would remove if it knew that its own job had written them. */
@Internal
public enum UnownedRows {
    FAIL,
    KEEP,
    DELETE;

    public static final Option<UnownedRows> OPTION = Option.of(
                    "unowned_rows",
                    OptionType.oneOf(UnownedRows.class),
                    "What a resync or a truncation does with rows that the source lacks and that somebody else may have"
                            + " written. FAIL stops the job before it removes any.")
            .withDefault(FAIL);

    /** Refuses to let one of the tables that share a target delete the rows of the others. */
    public static void requireFit(Options options, int tablesOfTheTarget) {
        if (tablesOfTheTarget > 1 && options.get(OPTION) == DELETE) {
            throw options.refusal(
                    OPTION,
                    "unowned_rows is DELETE, and several tables go to one target, so a resync of one would remove the rows of the others.\n  Use KEEP, and rhumb verify --repair --delete-others.");
        }
    }

    /** Throws the {@link #refusal} where there are such rows and this is {@link #FAIL}. */
    public void stopBefore(String target, TableId table, long rows, String doubt, boolean shared) {
        if (rows > 0 && this == FAIL) {
            throw refusal(target, table.toString(), rows, doubt, shared);
        }
    }

    /**
     * The stop under {@link #FAIL}.
     *
     * @param doubt why the rows may be another's, as a clause
     * @param shared whether several of the job's tables go to the target, so that no one of them may delete all
     */
    public static JobException refusal(String target, String table, long rows, String doubt, boolean shared) {
        return new JobException("cannot tell whether to remove " + rows + (rows == 1 ? " row" : " rows") + " of "
                + target + " that " + table + " lacks: " + doubt + "."
                + "\n  To leave such rows, set unowned_rows = KEEP on the sink and run the same command again."
                + (shared
                        ? "\n  Then rhumb verify --repair --delete-others removes those that none of the job's tables has."
                        : "\n  To remove them, set unowned_rows = DELETE."));
    }
}
