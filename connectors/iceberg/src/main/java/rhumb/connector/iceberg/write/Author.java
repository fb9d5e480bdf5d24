package rhumb.connector.iceberg.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import rhumb.connector.iceberg.read.Pruning;
import rhumb.core.table.TableId;
import rhumb.spi.StepFolder;
import rhumb.spi.resync.UnownedRows;

/**
 * One input table of one sink of one job, as its target knows it.
 *
 * @param tag 16 hex digits in the name of each of its data files, {@code <uuid>-<tag>-rhumb.parquet}
 * @param step names the sink in the table's log of commits, by the job's name alone
 * @param company who else writes to the target, by the job's own account
 */
public record Author(String tag, TableId source, String step, Company company, UnownedRows unowned, StepFolder folder)
        implements Serializable {
    public enum Company {
        NONE,
        OTHER_JOBS,
        OTHER_INPUTS
    }

    /** For rows that a person inserts. */
    public static final String PERSON = "0".repeat(16);
    /** For rows whose input is not known. */
    public static final String UNKNOWN = "";

    private static final int UUID_LENGTH = 36;
    private static final int MARK_LENGTH = 8;
    private static final Pattern FILE =
            Pattern.compile("[0-9a-f-]{36}(?:-([0-9a-f]{16}))?" + Pattern.quote(Pruning.OWN_FILE));

    public static String tagOf(String owner, String stepId, TableId source) {
        UUID hash = UUID.nameUUIDFromBytes((owner + "\n" + stepId + "\n" + source).getBytes(UTF_8));
        return HexFormat.of().toHexDigits(hash.getMostSignificantBits());
    }

    /** The name starts as the table's UUID does, since a renamed table may leave its folder to a new one. */
    public static String newFileName(Table table, String tag, String suffix) {
        return markOf(table)
                + UUID.randomUUID().toString().substring(MARK_LENGTH)
                + (tag.equals(UNKNOWN) ? "" : "-" + tag)
                + suffix;
    }

    /** Whether this author wrote the file of that name, whatever it holds, for this very table. */
    public boolean wrote(String fileName, Table table) {
        return fileName.startsWith(markOf(table)) && fileName.startsWith("-" + tag + "-", UUID_LENGTH);
    }

    private static String markOf(Table table) {
        return table.uuid().toString().substring(0, MARK_LENGTH);
    }

    /** None for a file that Rhumb did not write. */
    public static Optional<String> tagOf(DataFile file) {
        Matcher name = FILE.matcher(file.location().substring(file.location().lastIndexOf('/') + 1));
        return name.matches() ? Optional.of(name.group(1) == null ? UNKNOWN : name.group(1)) : Optional.empty();
    }

    /** Whether an input of a job wrote the file, and it was none of these. */
    public static boolean isOfAnotherJob(DataFile file, List<Author> authors) {
        return tagOf(file)
                .filter(tag -> !tag.equals(UNKNOWN) && !tag.equals(PERSON))
                .filter(tag -> authors.stream().noneMatch(author -> author.tag.equals(tag)))
                .isPresent();
    }

    public boolean shares() {
        return company == Company.OTHER_INPUTS;
    }
}
