package rhumb.cdc.document.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;

/**
 * One entry of {@code documents}.
 *
 * @param table what it is to the rest of the job, as it was planned
 * @param watches the root's first
 */
public record Document(Node root, CatalogTable table, List<Watch> watches, long estimatedRoots)
        implements Serializable {
    public String name() {
        return root.name();
    }

    public List<String> rootKey() {
        return watches.get(0).columns();
    }

    public List<TableId> tables() {
        return watches.stream().map(Watch::table).distinct().toList();
    }

    /** Equal for two documents that are made alike. */
    public String fingerprint() {
        return UUID.nameUUIDFromBytes((rootKey() + describe(root)).getBytes(UTF_8))
                .toString();
    }

    /** Spelled out, since it is stored. */
    private static String describe(Node node) {
        return Arrays.asList(
                        node.name(),
                        node.shape(),
                        node.table(),
                        node.fields().stream()
                                .map(field -> field.source() + " AS " + field.name())
                                .toList(),
                        node.bare(),
                        node.where(),
                        node.orderBy(),
                        node.limit(),
                        node.joins(),
                        node.children().stream().map(Document::describe).toList())
                .toString();
    }
}
