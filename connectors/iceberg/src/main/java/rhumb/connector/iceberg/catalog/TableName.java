package rhumb.connector.iceberg.catalog;

import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import rhumb.core.event.Values;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.tables.PlannedWrite;

/** A table's place in a catalog. */
public record TableName(List<String> namespace, String name) implements Serializable {
    public static final String DEFAULT_NAMESPACE = "default";

    /** Each part names a folder, in a REST catalog's storage too. */
    private static final Pattern FOLDER = Pattern.compile("[^./\\\\\\p{Cntrl}][^/\\\\\\p{Cntrl}]{0,199}");

    public TableName {
        namespace = List.copyOf(namespace);
    }

    /** The namespace has dots between its levels, and is empty for the default one. */
    public static TableName of(String namespace, String name) {
        List<String> levels = List.of((namespace.isEmpty() ? DEFAULT_NAMESPACE : namespace).split("\\.", -1));
        for (String part : Stream.concat(levels.stream(), Stream.of(name)).toList()) {
            if (!FOLDER.matcher(part).matches()) {
                throw new JobException(Values.describe(part) + " cannot name an Iceberg table or namespace."
                        + "\n  Choose a name of 1 to 200 characters that has no slash and does not start with a dot.");
            }
        }
        return new TableName(levels, name);
    }

    public static TableName of(TableId id) {
        return of(id.schema().isEmpty() ? id.database() : id.database() + "." + id.schema(), id.table());
    }

    public TableId id() {
        return TableId.of(String.join(".", namespace), name);
    }

    public TableIdentifier identifier() {
        return TableIdentifier.of(Namespace.of(namespace.toArray(String[]::new)), name);
    }

    /** Files fit only the table that they were written for. */
    public void requireSame(UUID written, Table present) {
        if (!present.uuid().equals(written)) {
            throw PlannedWrite.replaced(describe());
        }
    }

    /** The table in a message. */
    public String describe() {
        return "Iceberg table \"" + id() + "\"";
    }
}
