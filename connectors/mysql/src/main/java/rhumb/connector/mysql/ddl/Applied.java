package rhumb.connector.mysql.ddl;

import java.util.List;

/** The schemas after a statement, and what it changed. */
public record Applied(MySqlSchemas schemas, List<TableChange> changes) {
    public Applied {
        changes = List.copyOf(changes);
    }
}
