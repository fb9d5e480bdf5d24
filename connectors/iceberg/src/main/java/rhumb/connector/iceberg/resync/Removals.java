package rhumb.connector.iceberg.resync;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PropertyUtil;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.position.Staging;
import rhumb.connector.iceberg.write.Author;
import rhumb.connector.iceberg.write.Boundary;

/** The resyncs and truncations of one transaction, and the claims that they rest on. */
public final class Removals {
    /** Before an author's tag. It holds an unfinished resync's id, a space, and the sequence number at its start. */
    private static final String RESYNC = "rhumb.resync.v1.";

    private final TableName name;
    private final Staging staging;
    /** As the transaction has made it so far. */
    private final Table table;

    private final Map<Author, Claim> claims = new HashMap<>();
    private long claimedAt;

    /** Whatever the transaction adds is these authors'. */
    public Removals(TableName name, Staging staging, List<Author> authors) throws IOException {
        this.name = name;
        this.staging = staging;
        this.table = staging.table();
        this.claimedAt = new History(table).now();
        for (Author author : authors) {
            claims.put(author, Claim.of(author, table));
        }
    }

    /** The sequence number at which each unfinished resync of the table began, by its author's tag. */
    public static Map<String, Long> openResyncs(Table table) {
        Map<String, Long> open = new HashMap<>();
        PropertyUtil.propertiesWithPrefix(table.properties(), RESYNC)
                .forEach((tag, text) -> open.put(tag, Long.valueOf(text.substring(text.indexOf(' ') + 1))));
        return open;
    }

    /** All batches before the boundary are staged. */
    public void pass(Boundary boundary) throws IOException {
        Author author = claims.keySet().stream()
                .filter(each -> each.tag().equals(boundary.author()))
                .findFirst()
                .orElse(null);
        if (author == null) {
            // Its table has been taken out of the job.
            return;
        }
        advanceClaims();
        String property = RESYNC + author.tag();
        String id = boundary.resync() + " ";
        String open = table.properties().getOrDefault(property, "");
        switch (boundary.kind()) {
            case RESYNC_BEGIN -> {
                if (!sweep(author, claimedAt, boundary).mayRemoveRows()) {
                    staging.changeProperties(Map.of(), List.of(property));
                } else if (!open.startsWith(id)) {
                    staging.changeProperties(Map.of(property, id + claimedAt), List.of());
                }
            }
            case RESYNC_END -> {
                if (open.startsWith(id)) {
                    remove(author, Long.parseLong(open.substring(id.length())), boundary);
                    staging.changeProperties(Map.of(), List.of(property));
                }
            }
            case TRUNCATION -> remove(author, claimedAt, boundary);
        }
    }

    /** The properties that hold the claims, once all is staged. */
    public Map<String, String> claims() throws IOException {
        advanceClaims();
        Map<String, String> properties = new HashMap<>();
        for (Map.Entry<Author, Claim> claim : claims.entrySet()) {
            properties.putAll(claim.getValue().asProperty(claim.getKey()));
        }
        return properties;
    }

    private void remove(Author author, long from, Boundary boundary) throws IOException {
        FileSweep sweep = sweep(author, from, boundary);
        sweep.stage(staging);
        if (!sweep.leavesOthers()) {
            claims.put(author, requireNonNull(claims.get(author)).aloneAt(claimedAt, author));
        }
    }

    private FileSweep sweep(Author author, long from, Boundary boundary) throws IOException {
        return new FileSweep(name, table, author, requireNonNull(claims.get(author)), from, boundary.key());
    }

    private void advanceClaims() throws IOException {
        staging.flush();
        long now = new History(table).now();
        claims.replaceAll((author, claim) -> claim.isAloneAt(claimedAt) ? claim.aloneAt(now, author) : claim);
        claimedAt = now;
    }
}
