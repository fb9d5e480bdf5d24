package rhumb.connector.mysql.document;

import rhumb.cdc.sql.Dialect;
import rhumb.cdc.sql.SqlSession;
import rhumb.connector.mysql.connection.ConnectionSettings;
import rhumb.connector.mysql.schema.TableMapping;

/** MySQL, for documents. */
public record MySqlDialect(ConnectionSettings settings, TableMapping mapping) implements Dialect {
    @Override
    public SqlSession openSession() {
        return new MySqlSession(settings, mapping);
    }
}
