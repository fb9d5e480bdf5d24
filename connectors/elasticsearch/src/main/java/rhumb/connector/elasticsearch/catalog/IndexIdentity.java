package rhumb.connector.elasticsearch.catalog;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.spi.StepFolder;

/**
 * What tells the indexes behind a name from others that have had it.
 *
 * @param uuids that of the index that takes the writes first
 */
public record IndexIdentity(List<String> uuids) {
    public static IndexIdentity of(List<IndexState> indexes) {
        List<String> uuids = indexes.stream().map(IndexState::uuid).toList();
        return new IndexIdentity(
                Stream.concat(uuids.stream().limit(1), uuids.stream().skip(1).sorted())
                        .toList());
    }

    public static IndexIdentity parse(String text) {
        return new IndexIdentity(List.of(text.split(" ", -1)));
    }

    /** The name's target in a message, by which the job's state knows it too. */
    public static String describe(String name) {
        return "index \"" + name + "\"";
    }

    /** That of the indexes which the job has been filling under the name. */
    public static Optional<IndexIdentity> notedIn(StepFolder folder, String name) {
        return folder.identityOf(describe(name)).map(IndexIdentity::parse);
    }

    /** An alias may gain indexes. It may lose old ones only where no row is ever revisited, as in a log. */
    public boolean continues(IndexIdentity earlier, boolean revisited) {
        return revisited ? uuids.containsAll(earlier.uuids) : !Collections.disjoint(uuids, earlier.uuids);
    }

    public String text() {
        return String.join(" ", uuids);
    }
}
