package rhumb.connector.mysql.schema;

import java.io.Serializable;
import java.util.Locale;
import java.util.Map;
import rhumb.connector.mysql.connection.ServerVersion;
import rhumb.core.table.TableId;

/**
 * What a server's names and DDL mean beyond their text.
 *
 * @param foldsNames whether {@code lower_case_table_names} makes database and table names ignore letter case
 * @param explicitTimestampDefaults whether a TIMESTAMP is nullable unless it says otherwise, like other types
 * @param engine the default for a new table
 * @param collation the default for a new database
 * @param defaultCollations each character set's own
 */
public record ServerTraits(
        ServerVersion version,
        boolean foldsNames,
        boolean explicitTimestampDefaults,
        String engine,
        String collation,
        Map<String, String> defaultCollations)
        implements Serializable {
    public ServerTraits {
        defaultCollations = Map.copyOf(defaultCollations);
    }

    public ServerTraits on(ServerVersion release) {
        return new ServerTraits(release, foldsNames, explicitTimestampDefaults, engine, collation, defaultCollations);
    }

    /** The form in which two spellings of one database's or table's name are equal. */
    public String fold(String name) {
        return foldsNames ? name.toLowerCase(Locale.ROOT) : name;
    }

    public TableId fold(TableId id) {
        return foldsNames ? TableId.of(fold(id.database()), fold(id.table())) : id;
    }
}
