package rhumb.connector.mysql.cdc.stream;

import java.sql.Connection;
import rhumb.cdc.links.LinkStore;
import rhumb.cdc.plan.CdcPlan;
import rhumb.connector.mysql.cdc.binlog.BinlogAccess;
import rhumb.connector.mysql.cdc.links.LinkPlanner;
import rhumb.connector.mysql.cdc.plan.MySqlPlan;
import rhumb.spi.SourceStatus;

/** What the binlog's thread works with. The connection is for queries, and may idle for long once it streams. */
public record BinlogContext(
        CdcPlan plan,
        MySqlPlan mysql,
        BinlogAccess access,
        Connection connection,
        LinkStore store,
        LinkPlanner links,
        SourceStatus status) {}
