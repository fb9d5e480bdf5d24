package rhumb.spi.sink;

import java.util.List;
import java.util.Map;
import rhumb.spi.error.JobException;

/** The targets that are to take the place of a sink's own. Each method may be called again after a crash. */
public interface Replacements {
    /** What becomes of an old target that has to give up its name. */
    enum Displaced {
        COPIED,
        DELETED
    }

    /**
     * The rows that one target serves, and those that its replacement would.
     *
     * @param target as in a message
     */
    record Size(String target, long now, long after) {}

    /** Throws a {@link JobException} if it is knowable that a target cannot be replaced. Changes nothing. */
    void check();

    /** For each target that has any, as in a message, the number of its rows that are not known to be this job's. */
    Map<String, Long> rowsOfOthers();

    /** What they are made with. Those that were begun with another layout are not resumed. */
    String layout();

    /** Makes them, empty. */
    void create(String suffix);

    /** Removes those that do not serve. */
    void drop(String suffix);

    List<Size> sizes(String suffix);

    /** Lets them all serve under their targets' names, in one step, and tells the user what became of the old ones. */
    void swapIn(String suffix, Displaced displaced);
}
