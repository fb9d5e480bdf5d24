package rhumb.connector.iceberg.resync;

import static org.apache.flink.util.IterableUtils.toStream;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import rhumb.connector.iceberg.write.Author;

/**
 * Which of a table's rows are an author's where no file's name tells, as after a compaction. It is a table property in JSON,
 * brought up to date by each of the author's commits, so it outlives expired snapshots.
 *
 * @param step the log of commits that the author keeps
 * @param since the last sequence number at which none of the rows were the author's
 * @param aloneUntil the last one at which all were, or -1
 * @param inherits whether the files that Rhumb wrote without a tag are the author's
 */
public record Claim(String step, long since, long aloneUntil, boolean inherits) {
    public enum Whose {
        OWN,
        ANOTHERS,
        UNKNOWN
    }

    /** The start of the name of each sink's log of commits. */
    public static final String COMMITS = "rhumb.commits.v1.";

    private static final String PROPERTY = "rhumb.author.v1.";
    private static final long NEVER = -1;
    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** As of the table's current snapshot. */
    public static Claim of(Author author, Table table) throws IOException {
        History history = new History(table);
        String stored = table.properties().get(PROPERTY + author.tag());
        Claim claim = stored == null ? first(author, history) : MAPPER.readValue(stored, Claim.class);
        boolean alone = claim.isAloneAt(history.now())
                || history.hasNoFiles()
                || (claim.aloneUntil != NEVER
                        && history.after(claim.aloneUntil)
                                .filter(later -> later.stream().allMatch(Claim::addsNoRow))
                                .isPresent());
        return alone ? claim.aloneAt(history.now(), author) : claim;
    }

    /** A table may have commits of this sink from before files had tags. */
    private static Claim first(Author author, History history) throws IOException {
        Map<String, String> properties = history.table().properties();
        boolean wroteBefore = properties.containsKey(COMMITS + author.step());
        for (Map.Entry<String, String> property : properties.entrySet()) {
            // Jobs of one name share a log.
            if (property.getKey().startsWith(PROPERTY)
                    && MAPPER.readValue(property.getValue(), Claim.class).step.equals(author.step())) {
                wroteBefore = false;
            }
        }
        if (!wroteBefore) {
            return new Claim(author.step(), history.now(), NEVER, false);
        }
        List<String> writers = properties.keySet().stream()
                .filter(name -> name.startsWith(COMMITS) || name.startsWith(PROPERTY))
                .toList();
        boolean inherits = writers.size() == 1 && author.company() == Author.Company.NONE;
        boolean alone = inherits
                && toStream(history.retained())
                        .filter(snapshot -> !addsNoRow(snapshot))
                        .allMatch(snapshot -> toStream(history.addedBy(snapshot))
                                .allMatch(file -> Author.tagOf(file).equals(Optional.of(Author.UNKNOWN))));
        return new Claim(author.step(), 0, alone ? history.now() : NEVER, inherits);
    }

    private static boolean addsNoRow(Snapshot snapshot) {
        return DataOperations.REPLACE.equals(snapshot.operation())
                || DataOperations.DELETE.equals(snapshot.operation());
    }

    boolean isAloneAt(long sequence) {
        return aloneUntil == sequence;
    }

    /** An input that shares its table never is, since one commit has the rows of all. */
    Claim aloneAt(long sequence, Author author) {
        return author.shares() ? this : new Claim(step, 0, sequence, inherits);
    }

    Map<String, String> asProperty(Author author) throws IOException {
        return Map.of(PROPERTY + author.tag(), MAPPER.writeValueAsString(this));
    }

    /** Tells whose rows each of the table's committed files holds. */
    public Function<DataFile, Whose> judge(Author author, Table table) {
        Appends appends = Appends.of(table);
        return file -> {
            Optional<String> tag = Author.tagOf(file);
            if (tag.isPresent() && !tag.get().equals(Author.UNKNOWN)) {
                return tag.get().equals(author.tag()) ? Whose.OWN : Whose.ANOTHERS;
            } else if (tag.isEmpty() && appends.added(file)) {
                return Whose.ANOTHERS;
            } else if (file.dataSequenceNumber() <= aloneUntil || (tag.isPresent() && inherits)) {
                return Whose.OWN;
            }
            return file.dataSequenceNumber() <= since ? Whose.ANOTHERS : Whose.UNKNOWN;
        };
    }
}
