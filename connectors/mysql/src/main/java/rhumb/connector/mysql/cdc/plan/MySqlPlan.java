package rhumb.connector.mysql.cdc.plan;

import java.io.Serializable;
import rhumb.connector.mysql.connection.ConnectionSettings;
import rhumb.connector.mysql.schema.ServerTraits;

/** What the running source knows of its server. It holds the password, so it never goes into state. */
public record MySqlPlan(
        ConnectionSettings connection,
        ServerTraits traits,
        BinlogBounds bounds,
        long serverId,
        boolean ignoresStatements,
        boolean serverLogsCascades)
        implements Serializable {}
